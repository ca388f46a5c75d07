//! The keys and the interners that the benchmarks and the comparison share.

pub mod interners;
pub mod keys;
