//! Looking a key up, and interning it on a miss.

use std::fmt;
use std::ptr::{self, NonNull};
use std::sync::{Arc, PoisonError};

use crate::handle::Entry;
use crate::hash::KeyHasher;
use crate::index::Index;
use crate::shard::Shard;
use crate::shortcuts::Shortcuts;
use crate::sync::{AtomicPtr, Mutex, Ordering};
use crate::{ForeignHandle, Interned, Key, Kind, Uniquer, Usage};

/// Only misses contend for a shard. Under loom one shard makes every pair of threads meet.
const SHARDS: usize = if cfg!(uniquer_loom) { 1 } else { 8 };

/// The values of one [`Kind`] in a [`Uniquer`]. It keeps the whole uniquer alive.
pub struct Table<K: Kind> {
    shards: Arc<Shards<K>>,
    uniquer: Uniquer,
}

pub(crate) struct Shards<K: Kind> {
    /// Each shard's current index, or null while it is empty.
    indexes: [AtomicPtr<Index<Entry<K>>>; SHARDS],
    hasher: KeyHasher,
    shortcuts: Shortcuts<Entry<K>>,
    writers: [OwnCacheLines<Mutex<Shard<K>>>; SHARDS],
}

/// Keeps a writer off the cache lines that hits read. Processors fetch lines in pairs.
#[repr(align(128))]
pub(crate) struct OwnCacheLines<T>(pub(crate) T);

impl<K: Kind> Table<K> {
    pub(crate) fn new(shards: Arc<Shards<K>>, uniquer: Uniquer) -> Self {
        Self { shards, uniquer }
    }

    /// The one handle for the value that `key` describes.
    ///
    /// # Panics
    ///
    /// Where [`try_intern`](Self::try_intern) gives an error.
    #[inline(always)]
    #[track_caller]
    pub fn intern<Q: Key<K> + ?Sized>(&self, key: &Q) -> Interned<'_, K> {
        self.try_intern(key).expect("a key's handles belong to the uniquer that interns it")
    }

    /// The one handle for the value that `key` describes, unless the key holds a handle from
    /// another uniquer.
    ///
    /// # Panics
    ///
    /// Past some two billion values of one kind.
    #[inline(always)]
    pub fn try_intern<Q: Key<K> + ?Sized>(
        &self,
        key: &Q,
    ) -> Result<Interned<'_, K>, ForeignHandle> {
        let hash = self.shards.hasher.hash(key);
        // SAFETY: the entry comes from this table's shortcuts.
        let shortcut = self.shards.shortcuts.get(hash).map(|entry| unsafe { self.handle(entry) });
        match shortcut {
            Some(handle) if key.matches(handle.get()) => Ok(handle),
            _ => self.find_or_insert(key, hash),
        }
    }

    /// The handle for `key` if its value is already stored. This takes no lock.
    pub fn get<Q: Key<K> + ?Sized>(&self, key: &Q) -> Option<Interned<'_, K>> {
        self.find(key, self.shards.hasher.hash(key))
    }

    /// How many values this table has, and the memory that they take.
    pub fn usage(&self) -> Usage {
        self.shards.usage()
    }

    #[inline(always)]
    fn index(&self, hash: u32) -> Option<&Index<Entry<K>>> {
        let index = self.shards.indexes[hash as usize % SHARDS].load(Ordering::Acquire);
        // SAFETY: an index is filled before its release store, and lives as long as its shard.
        unsafe { index.as_ref() }
    }

    /// # Safety
    ///
    /// `entry` comes from the shortcuts, an index or a shard of this table.
    #[inline(always)]
    unsafe fn handle(&self, entry: NonNull<Entry<K>>) -> Interned<'_, K> {
        // SAFETY: they all give out only initialised entries, and `self` keeps the uniquer alive.
        unsafe { Interned::new(entry) }
    }

    #[inline]
    fn find<Q: Key<K> + ?Sized>(&self, key: &Q, hash: u32) -> Option<Interned<'_, K>> {
        // SAFETY: this is called only on entries from an index of this table.
        let handle = |entry| unsafe { self.handle(entry) };
        self.index(hash)?.find(hash, |entry| key.matches(handle(entry).get())).map(handle)
    }

    #[inline(always)]
    fn find_or_insert<Q: Key<K> + ?Sized>(
        &self,
        key: &Q,
        hash: u32,
    ) -> Result<Interned<'_, K>, ForeignHandle> {
        let likeliest = self.index(hash).and_then(|index| index.likeliest(hash));
        // SAFETY: the entry comes from an index of this table.
        match likeliest.map(|entry| unsafe { self.handle(entry) }) {
            Some(handle) if key.matches(handle.get()) => Ok(handle),
            _ => self.search_then_insert(key, hash),
        }
    }

    #[cold]
    #[inline(never)]
    fn search_then_insert<Q: Key<K> + ?Sized>(
        &self,
        key: &Q,
        hash: u32,
    ) -> Result<Interned<'_, K>, ForeignHandle> {
        if let Some(handle) = self.find(key, hash) {
            return Ok(handle);
        }
        let number = hash as usize % SHARDS;
        // A key that panicked has left the shard as it was.
        let mut shard =
            self.shards.writers[number].0.lock().unwrap_or_else(PoisonError::into_inner);
        // Another thread may have stored the value since the search above.
        if let Some(handle) = self.find(key, hash) {
            return Ok(handle);
        }
        let publish = |index: *const Index<Entry<K>>| {
            self.shards.indexes[number].store(index.cast_mut(), Ordering::Release);
        };
        // SAFETY: `self.uniquer` made these shards and holds them until it is dropped.
        let entry = unsafe { shard.insert(key, hash, self.uniquer.id(), publish) }?;
        shard.has_shortcuts = shard.has_shortcuts && self.shards.shortcuts.add(hash, entry);
        // SAFETY: the entry comes from a shard of this table.
        Ok(unsafe { self.handle(entry) })
    }
}

impl<K: Kind> Shards<K> {
    pub(crate) fn new() -> Self {
        Self {
            indexes: std::array::from_fn(|_| AtomicPtr::new(ptr::null_mut())),
            hasher: KeyHasher::default(),
            shortcuts: Shortcuts::new(),
            // The shards start at sizes spread over one doubling, so they grow at different times.
            // Memory per value is then level at every size, where it would be a sawtooth.
            writers: std::array::from_fn(|number| {
                OwnCacheLines(Mutex::new(Shard::new(SHARDS + number)))
            }),
        }
    }

    pub(crate) fn usage(&self) -> Usage {
        let writers = self.writers.iter();
        let shards =
            writers.map(|shard| shard.0.lock().unwrap_or_else(PoisonError::into_inner).usage());
        shards.chain([Usage { values: 0, bytes: size_of::<Self>() + self.shortcuts.bytes() }]).sum()
    }
}

impl<K: Kind> Clone for Table<K> {
    fn clone(&self) -> Self {
        Self::new(Arc::clone(&self.shards), self.uniquer.clone())
    }
}

impl<K: Kind> fmt::Debug for Table<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Table").field(&std::any::type_name::<K>()).finish()
    }
}
