//! The attributes through their public API. Expected values are MLIR 22's.

mod identity;
mod names;
mod queries;
mod verdict;
