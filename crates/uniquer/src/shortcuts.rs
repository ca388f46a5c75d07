//! A sparse array of pointers in front of a small table's indexes.
//!
//! Most tables stay small, and for them a slot picked by the hash alone halves the cost of a hit.
//! The first entry to claim a slot keeps it; the others are found through the index, still without
//! a lock. A large table stops using its shortcuts, which would only add a cache miss.

use std::ptr::{self, NonNull};
use std::sync::Arc;

use crate::sync::{AtomicPtr, Lock, Ordering};

/// With this many slots an entry or more, at most one entry in 32 finds its slot taken.
const SLOTS_PER_ENTRY: usize = if cfg!(uniquer_loom) { 1 } else { 16 };
const FEWEST_SLOTS: usize = if cfg!(uniquer_loom) { 2 } else { 64 };
const GROWTH: usize = if cfg!(uniquer_loom) { 2 } else { 4 };
/// Half a megabyte, which a second-level cache holds.
const MOST_SLOTS: usize = if cfg!(uniquer_loom) { 4 } else { 1 << 16 };
/// Past this, too many entries have no slot for the shortcuts to pay.
const MOST_ENTRIES: usize = if cfg!(uniquer_loom) { 8 } else { MOST_SLOTS / 4 };

pub(crate) struct Shortcuts<E> {
    /// Null while the table is empty, and again once it is large.
    current: AtomicPtr<Slots<E>>,
    writer: Lock<Writer<E>>,
}

struct Slots<E> {
    /// Leaves the bits of a hash that number a slot.
    shift: u32,
    slots: Box<[AtomicPtr<E>]>,
}

struct Writer<E> {
    /// Each entry and its hash, to fill a larger array from. `None` once the table is large.
    entries: Option<Vec<(u64, NonNull<E>)>>,
    /// The last is current. A reader may still be in an earlier one.
    arrays: Vec<Arc<Slots<E>>>,
}

// SAFETY: the writer only copies its pointers; it never follows them.
unsafe impl<E> Send for Writer<E> {}

impl<E> Shortcuts<E> {
    pub(crate) fn new() -> Self {
        let writer = Writer { entries: Some(Vec::new()), arrays: Vec::new() };
        Self { current: AtomicPtr::new(ptr::null_mut()), writer: Lock::new(writer) }
    }

    /// An entry given to [`add`](Self::add) that may have this hash.
    #[inline(always)]
    pub(crate) fn get(&self, hash: u64) -> Option<NonNull<E>> {
        // SAFETY: an array is filled before its release store, and lives as long as `self`.
        let array = unsafe { self.current.load(Ordering::Acquire).as_ref() }?;
        NonNull::new(array.slot(hash).load(Ordering::Acquire))
    }

    /// Offers a slot to a new entry, and says whether later entries should be offered too.
    pub(crate) fn add(&self, hash: u64, entry: NonNull<E>) -> bool {
        let mut writer = self.writer.lock();
        let writer = &mut *writer;
        let Some(entries) = writer.entries.as_mut().filter(|all| all.len() < MOST_ENTRIES) else {
            writer.entries = None;
            self.current.store(ptr::null_mut(), Ordering::Release);
            return false;
        };
        entries.push((hash, entry));
        let wanted = MOST_SLOTS.min(entries.len() * SLOTS_PER_ENTRY);
        match writer.arrays.last() {
            Some(array) if array.slots.len() >= wanted => array.offer(hash, entry),
            outgrown => {
                let len = outgrown.map_or(FEWEST_SLOTS, |array| GROWTH * array.slots.len());
                let array = Arc::new(Slots::new(len));
                entries.iter().for_each(|&(hash, entry)| array.offer(hash, entry));
                let address = Arc::as_ptr(&array);
                writer.arrays.push(array);
                self.current.store(address.cast_mut(), Ordering::Release);
            }
        }
        true
    }

    pub(crate) fn bytes(&self) -> usize {
        let writer = self.writer.lock();
        let entries = writer.entries.as_ref().map_or(0, Vec::capacity);
        let arrays = writer.arrays.iter().map(|array| size_of_val(&*array.slots));
        entries * size_of::<(u64, NonNull<E>)>() + arrays.sum::<usize>()
    }
}

impl<E> Slots<E> {
    fn new(len: usize) -> Self {
        assert!(len > 1 && len.is_power_of_two());
        let slots = (0..len).map(|_| AtomicPtr::new(ptr::null_mut())).collect();
        Self { shift: u64::BITS - len.ilog2(), slots }
    }

    #[inline(always)]
    fn slot(&self, hash: u64) -> &AtomicPtr<E> {
        // SAFETY: the shift leaves a number below the length, which is a power of two.
        unsafe { self.slots.get_unchecked((hash >> self.shift) as usize) }
    }

    fn offer(&self, hash: u64, entry: NonNull<E>) {
        let slot = self.slot(hash);
        if slot.load(Ordering::Relaxed).is_null() {
            slot.store(entry.as_ptr(), Ordering::Release);
        }
    }
}
