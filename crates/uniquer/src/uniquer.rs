//! The owner of all tables, and so of all values.

use std::any::{Any, TypeId};
use std::fmt;
use std::iter::Sum;
use std::sync::{Arc, Mutex, PoisonError};

use hashbrown::HashMap;

use crate::table::Shards;
use crate::{Kind, Table};

/// A set of [`Table`]s whose values may hold handles to one another.
///
/// A clone is the same uniquer. Its memory is freed when it, its clones and its tables are all gone.
#[derive(Clone)]
pub struct Uniquer(Arc<Shared>);

/// What a uniquer or a table holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Usage {
    /// The number of distinct values.
    pub values: usize,
    /// The heap bytes of the values and their indexes, unused room included.
    pub bytes: usize,
}

/// Tells live uniquers apart: it is the address of what a uniquer and its clones share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct OwnerId(usize);

struct Shared {
    kinds: Mutex<HashMap<TypeId, Arc<dyn AnyShards>>>,
}

trait AnyShards: Any + Send + Sync {
    fn usage(&self) -> Usage;
}

impl Uniquer {
    /// An empty uniquer.
    pub fn new() -> Self {
        Self(Arc::new(Shared { kinds: Mutex::default() }))
    }

    /// This uniquer's one table of kind `K`. Finding it takes a lock, so keep it.
    pub fn table<K: Kind>(&self) -> Table<K> {
        let mut kinds = self.0.kinds.lock().unwrap_or_else(PoisonError::into_inner);
        let shards = kinds.entry(TypeId::of::<K>()).or_insert_with(|| Arc::new(Shards::<K>::new()));
        let shards: Arc<dyn Any + Send + Sync> = shards.clone();
        Table::new(shards.downcast().expect("shards are filed under their kind"), self.clone())
    }

    /// How many values all the tables have, and the memory that they take.
    pub fn usage(&self) -> Usage {
        let kinds = self.0.kinds.lock().unwrap_or_else(PoisonError::into_inner);
        let all: Vec<Arc<dyn AnyShards>> = kinds.values().cloned().collect();
        // A key may ask for a table while its shard is locked, so never hold both locks.
        drop(kinds);
        all.iter().map(|shards| shards.usage()).sum()
    }

    pub(crate) fn id(&self) -> OwnerId {
        OwnerId(Arc::as_ptr(&self.0).addr())
    }
}

impl Default for Uniquer {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Uniquer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Uniquer({:p})", self.0)
    }
}

impl<K: Kind> AnyShards for Shards<K> {
    fn usage(&self) -> Usage {
        Shards::usage(self)
    }
}

impl Sum for Usage {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |total, part| Self {
            values: total.values + part.values,
            bytes: total.bytes + part.bytes,
        })
    }
}
