//! Every interleaving of the real code, under the C11 memory model. Run with
//! `RUSTFLAGS="--cfg uniquer_loom" cargo test -p spirv-target-uniquer --test loom --release`.
#![cfg(uniquer_loom)]

use std::hash::{Hash, Hasher};

use loom::thread;
use spirv_target_uniquer::{Arena, ForeignHandle, Key, Table, Uniquer, kind};

kind!(Number<'cx> = u32);

/// All keys collide, so that each reader meets every entry.
struct Colliding(u32);

impl Hash for Colliding {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl Key<Number> for Colliding {
    fn matches(&self, stored: &u32) -> bool {
        self.0 == *stored
    }

    fn store<'cx>(&self, _: &Arena<'cx>) -> Result<u32, ForeignHandle> {
        Ok(self.0)
    }
}

fn model(run: impl Fn() + Send + Sync + 'static) {
    let mut builder = loom::model::Builder::new();
    // Filling the table beforehand takes more steps than loom allows by default.
    builder.max_branches = 10_000;
    builder.check(run);
}

fn address_of(numbers: &Table<Number>, number: u32) -> usize {
    let value = numbers.intern(&Colliding(number)).get();
    assert_eq!(*value, number);
    std::ptr::from_ref(value).addr()
}

/// Two threads intern a number each, in a table that holds `0..stored`.
fn race(stored: u32, ours: u32, theirs: u32) {
    model(move || {
        let numbers = Uniquer::new().table::<Number>();
        let before: Vec<usize> = (0..stored).map(|number| address_of(&numbers, number)).collect();
        let shared = numbers.clone();
        let other = thread::spawn(move || address_of(&shared, theirs));
        let found = [address_of(&numbers, ours), other.join().unwrap()];

        assert_eq!(found, [address_of(&numbers, ours), address_of(&numbers, theirs)]);
        assert!((0..stored).map(|number| address_of(&numbers, number)).eq(before));
        assert_eq!(numbers.usage().values, stored.max(ours.max(theirs) + 1) as usize);
    });
}

/// Sizes at which the next insert makes the first index, grows it, reuses a segment, overflows a
/// bucket, and grows and drops the shortcuts.
const SIZES: [u32; 7] = [0, 1, 2, 3, 4, 6, 8];

#[test]
fn racing_inserts_of_one_key_agree() {
    SIZES.into_iter().for_each(|stored| race(stored, stored, stored));
}

#[test]
fn racing_inserts_of_two_keys_both_last() {
    SIZES.into_iter().for_each(|stored| race(stored, stored, stored + 1));
}

#[test]
fn a_lock_free_search_never_misses_what_was_already_stored() {
    for stored in SIZES.into_iter().skip(1) {
        model(move || {
            let numbers = Uniquer::new().table::<Number>();
            (0..stored).for_each(|number| _ = address_of(&numbers, number));
            let shared = numbers.clone();
            let writer = thread::spawn(move || address_of(&shared, stored));
            assert!(numbers.get(&Colliding(stored - 1)).is_some());
            writer.join().unwrap();
        });
    }
}

/// A key that lets the other thread run each time that it is compared.
struct Lingering(Colliding);

impl Hash for Lingering {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl Key<Number> for Lingering {
    fn matches(&self, stored: &u32) -> bool {
        thread::yield_now();
        self.0.matches(stored)
    }

    fn store<'cx>(&self, arena: &Arena<'cx>) -> Result<u32, ForeignHandle> {
        self.0.store(arena)
    }
}

#[test]
fn a_reader_that_lingers_in_a_reused_index_still_finds_its_value() {
    // The reader's index is the second. The fourth value outgrows it, and the seventh reuses it.
    for wanted in 0..3 {
        model(move || {
            let numbers = Uniquer::new().table::<Number>();
            (0..3).for_each(|number| _ = address_of(&numbers, number));
            let shared = numbers.clone();
            let writer = thread::spawn(move || (3..7).for_each(|n| _ = address_of(&shared, n)));
            let found = numbers.get(&Lingering(Colliding(wanted)));
            assert_eq!(found.map(|found| *found.get()), Some(wanted));
            writer.join().unwrap();
        });
    }
}
