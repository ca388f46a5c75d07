//! A number that tells live uniquers apart.

use std::sync::{Mutex, PoisonError};

/// Half a word, so that it shares one with the hash in each entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct OwnerId(u32);

/// The sole right to an [`OwnerId`]. IDs are reused, since a server may make billions of uniquers.
pub(crate) struct Owner(OwnerId);

struct Pool {
    issued: u32,
    returned: Vec<OwnerId>,
}

static POOL: Mutex<Pool> = Mutex::new(Pool { issued: 0, returned: Vec::new() });

impl Owner {
    pub(crate) fn new() -> Self {
        let mut pool = POOL.lock().unwrap_or_else(PoisonError::into_inner);
        Self(pool.returned.pop().unwrap_or_else(|| {
            pool.issued = pool.issued.checked_add(1).expect("fewer than 2^32 live uniquers");
            OwnerId(pool.issued)
        }))
    }

    pub(crate) fn id(&self) -> OwnerId {
        self.0
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        POOL.lock().unwrap_or_else(PoisonError::into_inner).returned.push(self.0);
    }
}
