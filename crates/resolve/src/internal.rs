//! What the generator of our tables needs. None of it is promised.

use spirv_target_attr::Support;

pub use crate::report::profile::read_profiles_as_stated;
pub use crate::vulkan::packed::PackedFacts;
use crate::vulkan::{Facts, Feature};

/// The rule that names are matched by, and the vendors that it knows.
pub mod key {
    pub use crate::catalogue::key::{
        AMD, APPLE, ARM, BROADCOM, IMAGINATION, INTEL, Key, NVIDIA, QUALCOMM, compact,
    };
}

/// The facts as the catalogue stores them.
pub fn packed(facts: &Facts) -> PackedFacts {
    facts.to_packed()
}

/// What a report says of a feature, whether or not anything defines it.
pub fn stated_feature(facts: &Facts, feature: Feature) -> Support {
    facts.stated_feature(feature)
}
