//! Resolving through the public API.

mod target;
mod catalogue;
mod lookup;
mod registered;
#[cfg(feature = "live")]
mod live;
mod offers;
mod processors;
mod profiles;
mod reports;
