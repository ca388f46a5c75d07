//! A fixed-size hash index that any number of readers probe while one writer adds to it.
//!
//! A slot is filled once and never changes. The writer fills it and then sets its tag with a
//! release store. A reader that acquires the tag therefore sees the slot, the slab pointer and the
//! entry, and needs no lock.

use std::ptr::{self, NonNull};

use crate::sync::{AtomicPtr, AtomicU32, AtomicU64, Ordering};

/// The slots of a bucket. With their tags they fill half a cache line.
const SLOTS: usize = 6;
const LOW_BITS: u64 = 0x0101_0101_0101;
const HIGH_BITS: u64 = LOW_BITS << 7;

/// The most slabs that a shard can have.
pub(crate) const MAX_SLABS: usize = 256;

/// Finds entries of type `E` by their hash.
pub(crate) struct Index<E> {
    buckets: Box<[Bucket]>,
    slabs: [AtomicPtr<E>; MAX_SLABS],
}

/// Where an entry is: a slab and a position in it. Half the size of a pointer, it halves the index.
#[derive(Clone, Copy)]
pub(crate) struct Location(u32);

#[derive(Default)]
#[repr(align(32))]
struct Bucket {
    /// A byte for each slot: zero while it is empty, then seven hash bits under a set high bit.
    /// Slots fill in order.
    tags: AtomicU64,
    slots: [AtomicU32; SLOTS],
}

impl Location {
    pub(crate) fn new(slab: usize, position: usize) -> Self {
        assert!(slab < MAX_SLABS && position < 1 << 24, "too many values of one kind");
        Self((position * MAX_SLABS + slab) as u32)
    }
}

impl<E> Index<E> {
    pub(crate) fn new(buckets: usize) -> Self {
        assert!(buckets > 0 && u32::try_from(buckets).is_ok());
        Self {
            buckets: (0..buckets).map(|_| Bucket::default()).collect(),
            slabs: std::array::from_fn(|_| AtomicPtr::new(ptr::null_mut())),
        }
    }

    pub(crate) fn buckets(&self) -> usize {
        self.buckets.len()
    }

    /// How many entries to add before moving to a larger index.
    pub(crate) fn capacity(&self) -> usize {
        // An entry that overflows its bucket costs a hit a mispredicted branch. While the table fits
        // in the cache that is most of the hit, so few may; past that, memory matters more.
        const CACHED_BUCKETS: usize = 8192;
        match self.buckets() {
            buckets @ ..CACHED_BUCKETS => buckets * 9 / 4,
            buckets => buckets * 9 / 2,
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.buckets)
    }

    /// The entry that [`find`](Self::find) would try first, which is nearly always the right one.
    #[inline(always)]
    pub(crate) fn likeliest(&self, hash: u32) -> Option<NonNull<E>> {
        // SAFETY: `home` is less than the number of buckets.
        let bucket = unsafe { self.buckets.get_unchecked(self.home(hash)) };
        let matches = matching(bucket.tags.load(Ordering::Acquire), hash);
        // SAFETY: `matches` is not zero and comes from this bucket's acquired tags.
        (matches != 0).then(|| unsafe { self.first_of(bucket, matches) })
    }

    /// The first entry that may have this hash and that `is_wanted`.
    #[inline]
    pub(crate) fn find(
        &self,
        hash: u32,
        mut is_wanted: impl FnMut(NonNull<E>) -> bool,
    ) -> Option<NonNull<E>> {
        let mut at = self.home(hash);
        loop {
            let bucket = &self.buckets[at];
            let tags = bucket.tags.load(Ordering::Acquire);
            let mut matches = matching(tags, hash);
            while matches != 0 {
                // SAFETY: `matches` is not zero and comes from this bucket's acquired tags.
                let entry = unsafe { self.first_of(bucket, matches) };
                if is_wanted(entry) {
                    return Some(entry);
                }
                matches &= matches - 1;
            }
            // `capacity` leaves some bucket with room, so the search ends.
            if first_empty(tags).is_some() {
                return None;
            }
            at = self.after(at);
        }
    }

    /// Records where a slab starts, before any of its entries is inserted.
    pub(crate) fn set_slab(&self, slab: usize, start: NonNull<E>) {
        self.slabs[slab].store(start.as_ptr(), Ordering::Relaxed);
    }

    /// Makes an entry visible to readers.
    ///
    /// # Safety
    ///
    /// No other thread is inserting. The slab of `location` has been set, lives as long as the
    /// index is read, and has an initialised entry at that position.
    #[inline]
    pub(crate) unsafe fn insert(&self, hash: u32, location: Location) {
        let mut at = self.home(hash);
        loop {
            let bucket = &self.buckets[at];
            let tags = bucket.tags.load(Ordering::Relaxed);
            if let Some(slot) = first_empty(tags) {
                bucket.slots[slot].store(location.0, Ordering::Relaxed);
                bucket.tags.store(tags | tag(hash) << (8 * slot), Ordering::Release);
                return;
            }
            at = self.after(at);
        }
    }

    /// Scales the hash to the number of buckets, which need not be a power of two.
    #[inline(always)]
    fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.buckets.len() as u64) >> 32) as usize
    }

    fn after(&self, bucket: usize) -> usize {
        if bucket + 1 == self.buckets.len() { 0 } else { bucket + 1 }
    }

    /// # Safety
    ///
    /// `matches` is a non-empty subset of what [`matching`] gave for tags acquired from `bucket`.
    #[inline(always)]
    unsafe fn first_of(&self, bucket: &Bucket, matches: u64) -> NonNull<E> {
        // SAFETY: `matching` sets bits only in the low `SLOTS` bytes.
        let slot = unsafe { bucket.slots.get_unchecked(matches.trailing_zeros() as usize / 8) };
        let location = slot.load(Ordering::Relaxed) as usize;
        let slab = self.slabs[location % MAX_SLABS].load(Ordering::Relaxed);
        // SAFETY: `matching` picks only filled slots, whose locations `insert` was promised are valid.
        unsafe { NonNull::new_unchecked(slab).add(location / MAX_SLABS) }
    }
}

/// Seven bits of the hash's square. Plain bits would not do: consecutive keys have evenly spaced
/// hashes, so at some sizes the neighbours in a bucket would all share a tag.
#[inline(always)]
fn tag(hash: u32) -> u64 {
    u64::from(hash.wrapping_mul(hash) >> 25 | 0x80)
}

/// The high bit of each byte of `tags` that is the tag of `hash`, and rarely of one more.
///
/// An empty slot never matches: it differs from every tag in its high bit.
#[inline(always)]
fn matching(tags: u64, hash: u32) -> u64 {
    let difference = tags ^ (tag(hash) * LOW_BITS);
    difference.wrapping_sub(LOW_BITS) & !difference & HIGH_BITS
}

#[inline(always)]
fn first_empty(tags: u64) -> Option<usize> {
    let empty = !tags & HIGH_BITS;
    (empty != 0).then(|| empty.trailing_zeros() as usize / 8)
}
