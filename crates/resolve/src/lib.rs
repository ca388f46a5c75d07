//! Turns a GPU's name, ID, report or profile into a SPIR-V target environment.
//!
//! Every source gives a [`Device`], which holds [`vulkan::Facts`]. One mapping turns those into a
//! [`Target`], whose attribute is an export of the facts and whose notes say what it could not carry.

pub mod amd;
pub mod catalogue;
mod device;
mod driver;
mod generated;
#[cfg(feature = "live")]
pub mod live;
mod lookup_error;
pub mod profiles;
mod quote;
pub mod report;
mod resolver;
mod target;
pub mod vulkan;

pub use device::{Device, Origin};
pub use driver::{Driver, DriverInfo};
pub use lookup_error::{LookupError, LookupErrorKind};
pub use resolver::Resolver;
pub use target::{Abilities, Limits, Member, Note, Target};
