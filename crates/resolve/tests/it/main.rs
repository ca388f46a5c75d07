//! Resolving through the public API.

mod target;
mod catalogue;
mod lookup;
mod registered;
#[cfg(feature = "live")]
mod live;
mod profiles;
mod reports;
