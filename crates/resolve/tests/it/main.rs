//! Resolving through the public API.

mod target;
