//! A fixed-size hash index that any number of readers probe while one writer adds to it.
//!
//! An outgrown index cannot be freed, since a reader may still be in it. So it is made of segments,
//! which the next index to be built takes over. A reader that lingers then finds the wrong entries,
//! but never a wrong address.

use std::ptr::NonNull;
use std::sync::Arc;

use crate::bucket::{Bucket, SLOTS, Tag};
use crate::slabs::Location;
use crate::sync::Lock;

/// Eight kilobytes, so that the list of segments stays in the cache.
const SEGMENT_BUCKETS: usize = if cfg!(uniquer_loom) { 1 } else { 256 };

/// Finds the locations of entries by their hash.
pub(crate) struct Index {
    buckets: usize,
    /// The first bucket of each segment. Thin pointers save a hit an instruction and half the cache.
    starts: Box<[NonNull<Bucket>]>,
    /// Only the last may be short.
    segments: Box<[Arc<[Bucket]>]>,
}

/// The segments of all the indexes of one table.
pub(crate) struct Segments(Lock<Pool>);

#[derive(Default)]
struct Pool {
    spare: Vec<Arc<[Bucket]>>,
    /// The size of all segments, spare or not.
    bytes: usize,
}

// SAFETY: `starts` only borrows from `segments`, which any thread may share.
unsafe impl Send for Index {}
// SAFETY: as for `Send`.
unsafe impl Sync for Index {}

impl Index {
    pub(crate) fn buckets(&self) -> usize {
        self.buckets
    }

    /// How many entries to add before moving to a larger index.
    #[inline]
    pub(crate) fn capacity(&self) -> usize {
        // An entry that overflows its bucket costs a hit a mispredicted branch. While the table fits
        // in the cache, half full is 6% faster than three quarters; past that they are level.
        const CACHED_BUCKETS: usize = if cfg!(uniquer_loom) { 1 } else { 8192 };
        let quarters_filled = if self.buckets < CACHED_BUCKETS { 2 } else { 3 };
        (self.buckets * SLOTS * quarters_filled).div_ceil(4)
    }

    /// Its size without the segments.
    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.starts) + size_of_val(&*self.segments)
    }

    /// The location that [`find`](Self::find) would try first, which is nearly always the right one.
    #[inline(always)]
    pub(crate) fn likeliest(&self, hash: u32) -> Option<Location> {
        let (home, tag) = self.home(hash);
        // SAFETY: `home` is less than the number of buckets.
        unsafe { self.bucket(home) }.candidates(tag).next()
    }

    /// The first answer that `accept` gives for a location that may have this hash.
    #[inline]
    pub(crate) fn find<T>(
        &self,
        hash: u32,
        mut accept: impl FnMut(Location) -> Option<T>,
    ) -> Option<T> {
        let (home, tag) = self.home(hash);
        for bucket in self.buckets_from(home) {
            let mut candidates = bucket.candidates(tag);
            let found = candidates.find_map(&mut accept);
            if found.is_some() || !candidates.overflows {
                return found;
            }
        }
        None
    }

    /// Makes an entry visible to readers.
    ///
    /// # Safety
    ///
    /// No other thread is inserting. The entry at `location` is initialised, in the slabs of the
    /// table whose segments these are.
    #[inline]
    pub(crate) unsafe fn insert(&self, hash: u32, location: Location) {
        let (home, tag) = self.home(hash);
        let added = self.buckets_from(home).any(|bucket| bucket.try_push(tag, location));
        assert!(added, "an index is replaced before it is full");
    }

    /// Scales the hash to the number of buckets, which need not be a power of two. The fraction that
    /// is left over differs most between the keys of one bucket, so it gives the tag.
    #[inline(always)]
    fn home(&self, hash: u32) -> (usize, Tag) {
        let scaled = u64::from(hash) * self.buckets as u64;
        ((scaled >> 32) as usize, Tag::new(scaled as u32))
    }

    /// Each bucket once, going round from `first`.
    #[inline(always)]
    fn buckets_from(&self, first: usize) -> impl Iterator<Item = &Bucket> {
        (first..first + self.buckets).map(|at| {
            // SAFETY: `first` is a home, so `at` is less than twice the number of buckets.
            unsafe { self.bucket(at.checked_sub(self.buckets).unwrap_or(at)) }
        })
    }

    /// # Safety
    ///
    /// `at` is less than the number of buckets.
    #[inline(always)]
    unsafe fn bucket(&self, at: usize) -> &Bucket {
        // SAFETY: every segment but the last is whole, and together they have all the buckets.
        unsafe {
            self.starts.get_unchecked(at / SEGMENT_BUCKETS).add(at % SEGMENT_BUCKETS).as_ref()
        }
    }
}

impl Segments {
    pub(crate) fn new() -> Self {
        Self(Lock::new(Pool::default()))
    }

    /// An empty index.
    pub(crate) fn index(&self, buckets: usize) -> Index {
        assert!(buckets > 0 && u32::try_from(buckets).is_ok());
        let firsts = (0..buckets).step_by(SEGMENT_BUCKETS);
        let segments: Box<[Arc<[Bucket]>]> =
            firsts.map(|first| self.segment(SEGMENT_BUCKETS.min(buckets - first))).collect();
        let starts = segments.iter().map(|segment| NonNull::from(&**segment).cast()).collect();
        Index { buckets, starts, segments }
    }

    /// Lets later indexes have the segments of one whose successor has been published.
    pub(crate) fn reuse(&self, outgrown: &Index) {
        let whole = outgrown.segments.iter().filter(|segment| segment.len() == SEGMENT_BUCKETS);
        self.0.lock().spare.extend(whole.cloned());
    }

    pub(crate) fn bytes(&self) -> usize {
        let pool = self.0.lock();
        pool.bytes + pool.spare.capacity() * size_of::<Arc<[Bucket]>>()
    }

    fn segment(&self, buckets: usize) -> Arc<[Bucket]> {
        let mut pool = self.0.lock();
        if let Some(spare) = pool.spare.pop_if(|_| buckets == SEGMENT_BUCKETS) {
            drop(pool);
            spare.iter().for_each(Bucket::clear);
            return spare;
        }
        // The reference counts take the room of one more bucket.
        pool.bytes += (buckets + 1) * size_of::<Bucket>();
        drop(pool);
        (0..buckets).map(|_| Bucket::default()).collect()
    }
}
