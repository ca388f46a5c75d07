use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Barrier;
use std::sync::mpsc::channel;
use std::thread;
use std::time::Duration;

use spirv_target_uniquer::{Arena, ForeignHandle, Key, Uniquer};

use crate::kinds::{Path, Symbol};

#[test]
fn racing_threads_get_the_same_handles() {
    const THREADS: usize = 8;
    const VALUES: usize = 20_000;
    let uniquer = Uniquer::new();
    let (symbols, paths) = (uniquer.table::<Symbol>(), uniquer.table::<Path>());
    let start = Barrier::new(THREADS);
    let work = |backwards: bool| {
        start.wait();
        let mut seen = vec![None; VALUES];
        for step in 0..VALUES {
            let n = if backwards { VALUES - 1 - step } else { step };
            let names = [n.to_string(), (n / 7).to_string()];
            let path =
                paths.intern(&names.each_ref().map(|name| symbols.intern(name.as_str()))[..]);
            assert!(path.get().iter().map(|symbol| *symbol.get()).eq(&names));
            seen[n] = Some(path);
        }
        seen
    };
    let seen: Vec<_> = thread::scope(|scope| {
        let workers: Vec<_> = (0..THREADS).map(|n| scope.spawn(move || work(n % 4 == 0))).collect();
        workers.into_iter().map(|worker| worker.join().unwrap()).collect()
    });
    assert!(seen.iter().all(|handles| *handles == seen[0]));
    assert_eq!(uniquer.usage().values, 2 * VALUES);
}

#[test]
fn a_reader_finds_every_stored_value_while_its_index_is_reused() {
    let symbols = Uniquer::new().table::<Symbol>();
    let names: Vec<String> = (0..2000).map(|n| format!("early {n}")).collect();
    let handles: Vec<_> = names.iter().map(|name| symbols.intern(name.as_str())).collect();
    thread::scope(|scope| {
        let writer = scope.spawn(|| (0..200_000).for_each(|n| _ = symbols.intern(&*n.to_string())));
        while !writer.is_finished() {
            for (name, &handle) in names.iter().zip(&handles) {
                assert_eq!(symbols.get(name.as_str()), Some(handle));
            }
        }
    });
}

/// A key that runs a closure while its shard is locked.
struct WhileLocked<F>(F);

impl<F> std::hash::Hash for WhileLocked<F> {
    fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
}

impl<F: Fn()> Key<Symbol> for WhileLocked<F> {
    fn matches(&self, _: &&str) -> bool {
        false
    }

    fn store<'cx>(&self, _: &Arena<'cx>) -> Result<&'cx str, ForeignHandle> {
        self.0();
        Ok("")
    }
}

#[test]
fn hits_go_on_while_a_writer_holds_the_lock() {
    let symbols = Uniquer::new().table::<Symbol>();
    let names: Vec<String> = (0..5000).map(|n| n.to_string()).collect();
    let intern_all = || names.iter().map(|name| symbols.intern(name.as_str())).collect::<Vec<_>>();
    let before = intern_all();
    thread::scope(|scope| {
        symbols.intern(&WhileLocked(|| {
            let (sender, receiver) = channel();
            scope.spawn(move || sender.send(intern_all()));
            // The limit only turns a deadlock into a failure.
            assert_eq!(receiver.recv_timeout(Duration::from_secs(60)).as_ref(), Ok(&before));
        }));
    });
}

#[test]
fn a_key_that_interns_in_its_own_table_panics_whatever_the_shard() {
    let symbols = Uniquer::new().table::<Symbol>();
    for name in (0..64).map(|n| n.to_string()) {
        let nested = WhileLocked(|| _ = symbols.intern(name.as_str()));
        assert!(catch_unwind(AssertUnwindSafe(|| symbols.intern(&nested))).is_err());
        assert_eq!(*symbols.intern(name.as_str()).get(), name);
    }
}

#[test]
fn a_key_can_find_a_table_while_another_thread_waits_for_usage() {
    let uniquer = Uniquer::new();
    let symbols = uniquer.table::<Symbol>();
    thread::scope(|scope| {
        symbols.intern(&WhileLocked(|| {
            let (sender, receiver) = channel();
            scope.spawn(|| uniquer.usage());
            thread::sleep(Duration::from_millis(50));
            let uniquer = &uniquer;
            scope.spawn(move || sender.send(uniquer.table::<Path>()));
            assert!(receiver.recv_timeout(Duration::from_secs(60)).is_ok());
        }));
    });
}
