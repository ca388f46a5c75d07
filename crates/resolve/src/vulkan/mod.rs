//! What a Vulkan device states, with unknown kept apart from false, and the SPIR-V that it enables.

mod builder;
mod fact;
mod facts;
pub(crate) mod names;
mod packed;
mod property;
pub(crate) mod spirv;
pub(crate) mod structs;
mod version;

pub use builder::{BadValue, FactsBuilder, Value};
pub use fact::Fact;
pub(crate) use fact::property_of;
pub use facts::Facts;
pub use names::{DeviceExtension, Feature, Provider};
#[doc(hidden)]
pub use packed::{EXTENSION_WORDS, FEATURE_WORDS, PackedFacts};
pub use property::Property;
pub use spirv::{Condition, Enable};
pub use version::ApiVersion;
