//! Catches a key that interns in its own table.
//!
//! That would deadlock, but only when the hash's seed put both values in one shard, so it would
//! pass most tests. Only a miss comes here.

use std::cell::Cell;

#[cfg(not(uniquer_loom))]
std::thread_local!(static INSERTING_IN: Cell<usize> = const { Cell::new(0) });
#[cfg(uniquer_loom)]
loom::thread_local!(static INSERTING_IN: Cell<usize> = Cell::new(0));

/// Marks this thread as inserting in a table, until it is dropped.
pub(crate) struct Inserting {
    outer: usize,
}

impl Inserting {
    #[inline]
    pub(crate) fn new<T>(table: &T) -> Self {
        let table = std::ptr::from_ref(table).addr();
        let outer = INSERTING_IN.with(|current| current.replace(table));
        assert!(outer != table, "a key must not intern while it is stored; intern its parts first");
        Self { outer }
    }
}

impl Drop for Inserting {
    #[inline]
    fn drop(&mut self) {
        INSERTING_IN.with(|current| current.set(self.outer));
    }
}
