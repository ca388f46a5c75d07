//! Tests of the public interface.

mod assembly;
#[cfg(feature = "mir")]
mod mir;
mod sema;
mod subtarget;
