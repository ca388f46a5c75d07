//! Every interleaving of the real code, under the C11 memory model. Run with
//! `RUSTFLAGS="--cfg uniquer_loom" cargo test -p spirv-target-uniquer --test loom --release`.
#![cfg(uniquer_loom)]

use std::hash::{Hash, Hasher};

use loom::thread;
use spirv_target_uniquer::{Arena, ForeignHandle, Key, Table, Uniquer, kind};

kind!(Number<'cx> = u32);

/// All keys collide: each reader then meets every entry, and the hasher's seed changes nothing.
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

/// Sizes at which the next insert makes the first index, fits, grows the shortcuts, grows the
/// index, overflows a bucket, adds a slab and drops the shortcuts.
const SIZES: [u32; 7] = [0, 1, 2, 4, 6, 8, 16];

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
