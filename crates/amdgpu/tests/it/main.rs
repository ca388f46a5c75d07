//! Tests of the public interface.

mod assembly;
#[cfg(feature = "mir")]
mod mir;
mod sema;
mod subtarget;

/// A generator for fresh cases. It prints its `SEED`, which repeats the run when set.
fn seeded() -> fastrand::Rng {
    fastrand::Rng::with_seed(spirv_target_tests::seed())
}
