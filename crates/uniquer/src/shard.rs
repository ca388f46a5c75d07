//! The memory of one shard, which only the holder of its lock adds to.

use std::mem::MaybeUninit;
use std::ptr::NonNull;
use std::sync::Arc;

use bumpalo::Bump;

use crate::handle::Entry;
use crate::index::{Index, Location};
use crate::owner::OwnerId;
use crate::{Arena, ForeignHandle, Key, Kind, Usage};

/// A slab adds a sixteenth to the shard, so at most that much is unused. Bumpalo doubles instead,
/// which is why it holds only the parts of values that vary in length.
const SLAB_GROWTH: usize = 16;
const SMALLEST_SLAB: usize = 8;

pub(crate) struct Shard<K: Kind> {
    /// Whether the table was still small when this shard last asked.
    pub(crate) has_shortcuts: bool,
    len: usize,
    /// How many buckets the first index has.
    first_buckets: usize,
    slabs: Vec<Slab<Entry<K>>>,
    /// The last is current. A reader may still be in an earlier one, so none is freed early; their
    /// sizes double, so together they are no larger than the last.
    indexes: Vec<Arc<Index<Entry<K>>>>,
    bump: Bump,
}

/// Room for entries, filled by bumping `len`. Handles point into it while it fills, so it is
/// reached only through raw pointers.
struct Slab<E> {
    room: NonNull<[MaybeUninit<E>]>,
    len: usize,
}

// SAFETY: the shard owns its slabs, and `Kind` requires their values to be `Send` and `Sync`.
unsafe impl<K: Kind> Send for Shard<K> {}

impl<K: Kind> Shard<K> {
    pub(crate) fn new(first_buckets: usize) -> Self {
        Self {
            has_shortcuts: true,
            len: 0,
            first_buckets,
            slabs: Vec::new(),
            indexes: Vec::new(),
            bump: Bump::new(),
        }
    }

    /// Stores the value of a key that the shard lacks. If that takes a new index, it is filled and
    /// then given to `publish`; it lives as long as the shard.
    ///
    /// # Safety
    ///
    /// The shard belongs to the uniquer `owner`, and is dropped with it.
    #[inline]
    pub(crate) unsafe fn insert(
        &mut self,
        key: &(impl Key<K> + ?Sized),
        hash: u32,
        owner: OwnerId,
        publish: impl FnOnce(*const Index<Entry<K>>),
    ) -> Result<NonNull<Entry<K>>, ForeignHandle> {
        // The user's code runs first, so that a panic or an error in it changes nothing.
        let value = key.store(&Arena::new(&self.bump, owner))?;
        // SAFETY: `store` can borrow only from `self.bump`, from entries of `owner`, or for ever.
        let entry = unsafe { Entry::new(value, hash, owner) };

        if self.indexes.last().is_none_or(|index| index.capacity() <= self.len) {
            publish(self.grow_index());
        }
        if self.slabs.last().is_none_or(|slab| slab.len == slab.room.len()) {
            self.add_slab();
        }
        let last = self.slabs.len() - 1;
        let slab = &mut self.slabs[last];
        let location = Location::new(last, slab.len);
        // SAFETY: the slab is not full, and nothing points to its first unused position.
        let stored = unsafe {
            let stored = slab.start().add(slab.len);
            stored.write(entry);
            stored
        };
        slab.len += 1;
        self.len += 1;
        // SAFETY: `&mut self` makes this the only writer, and the entry has just been written.
        unsafe { self.current_index().insert(hash, location) };
        Ok(stored)
    }

    pub(crate) fn usage(&self) -> Usage {
        let slabs = self.slabs.iter().map(|slab| slab.room.len() * size_of::<Entry<K>>());
        let indexes = self.indexes.iter().map(|index| index.bytes());
        let bytes = slabs.chain(indexes).sum::<usize>() + self.bump.allocated_bytes();
        Usage { values: self.len, bytes }
    }

    fn current_index(&self) -> &Index<Entry<K>> {
        self.indexes.last().expect("the first insert makes an index")
    }

    #[cold]
    fn grow_index(&mut self) -> *const Index<Entry<K>> {
        let buckets = self.indexes.last().map_or(self.first_buckets, |old| 2 * old.buckets());
        let index = Index::new(buckets);
        for (number, slab) in self.slabs.iter().enumerate() {
            index.set_slab(number, slab.start());
            for position in 0..slab.len {
                // SAFETY: positions below `len` are initialised, and the index is not shared yet.
                unsafe {
                    let hash = slab.start().add(position).as_ref().hash;
                    index.insert(hash, Location::new(number, position));
                }
            }
        }
        let index = Arc::new(index);
        let address = Arc::as_ptr(&index);
        self.indexes.push(index);
        address
    }

    #[cold]
    fn add_slab(&mut self) {
        let room = Box::new_uninit_slice(SMALLEST_SLAB.max(self.len / SLAB_GROWTH));
        let slab = Slab { room: NonNull::from(Box::leak(room)), len: 0 };
        self.current_index().set_slab(self.slabs.len(), slab.start());
        self.slabs.push(slab);
    }
}

impl<E> Slab<E> {
    fn start(&self) -> NonNull<E> {
        self.room.cast()
    }
}

impl<E> Drop for Slab<E> {
    fn drop(&mut self) {
        // SAFETY: `room` came from `Box::leak`, and no handle outlives the uniquer.
        drop(unsafe { Box::from_raw(self.room.as_ptr()) });
    }
}
