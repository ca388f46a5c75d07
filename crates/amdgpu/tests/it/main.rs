//! Tests of the public interface.

mod assembly;
#[cfg(feature = "mir")]
mod mir;
mod sema;
mod subtarget;

/// A generator for fresh cases. It prints its `SEED`, which repeats the run when set.
fn seeded() -> fastrand::Rng {
    let seed = std::env::var("SEED").map_or_else(|_| fastrand::u64(..), |s| s.parse().unwrap());
    println!("SEED={seed}");
    fastrand::Rng::with_seed(seed)
}
