//! The standard library's primitives, or loom's when the model checker runs this same code.

#[cfg(uniquer_loom)]
use loom::sync;
#[cfg(not(uniquer_loom))]
use std::sync;

pub(crate) use sync::atomic::{AtomicPtr, AtomicU32, AtomicU64, Ordering};

/// A mutex on cache lines of its own, away from those that hits read. Processors fetch lines in pairs.
#[repr(align(128))]
pub(crate) struct Lock<T>(sync::Mutex<T>);

impl<T> Lock<T> {
    pub(crate) fn new(value: T) -> Self {
        Self(sync::Mutex::new(value))
    }

    /// Ignores poisoning: a user's key and a full table panic only between whole changes.
    #[inline]
    pub(crate) fn lock(&self) -> sync::MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }
}

/// Lets loom see the plain write and reads of an entry. It is empty otherwise.
pub(crate) struct Publication(#[cfg(uniquer_loom)] loom::cell::UnsafeCell<()>);

impl Publication {
    pub(crate) fn new() -> Self {
        Self(
            #[cfg(uniquer_loom)]
            loom::cell::UnsafeCell::new(()),
        )
    }

    /// Fails the model unless the write happened before this read.
    #[inline(always)]
    pub(crate) fn check_visible(&self) {
        #[cfg(uniquer_loom)]
        self.0.with(|_| ());
    }
}
