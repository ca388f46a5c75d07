//! The standard library's primitives, or loom's when the model checker runs this same code.

#[cfg(uniquer_loom)]
use loom::sync;
#[cfg(not(uniquer_loom))]
use std::sync;

pub(crate) use sync::Mutex;
pub(crate) use sync::atomic::{AtomicPtr, AtomicU32, AtomicU64, Ordering};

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
