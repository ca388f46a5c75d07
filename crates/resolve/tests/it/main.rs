//! Resolving through the public API.

mod target;
mod catalogue;
mod lookup;
mod registered;
#[cfg(feature = "live")]
mod live;
mod processors;
mod profiles;
mod reports;
