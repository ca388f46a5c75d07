//! The rules behind the needs that a kernel has whatever it was read from.

use spirv_target_attr::verdict::{Limit, Need, Requirement};
use spirv_target_resolve::vulkan::{Enable, Fact};

use super::runtime;

pub(super) const VERSION: &str = "VUID-VkShaderModuleCreateInfo-pCode-08737";
pub(super) const SHADER_IS_DECLARED: &str = "VUID-VkShaderModuleCreateInfo-pCode-08738";
const CAPABILITY_IS_VULKANS: &str = "VUID-VkShaderModuleCreateInfo-pCode-08739";
pub(super) const CAPABILITY_IS_SUPPORTED: &str = "VUID-VkShaderModuleCreateInfo-pCode-08740";
const EXTENSION_IS_VULKANS: &str = "VUID-VkShaderModuleCreateInfo-pCode-08741";
pub(super) const EXTENSION_IS_SUPPORTED: &str = "VUID-VkShaderModuleCreateInfo-pCode-08742";

/// The need, citing the rule that a compute shader breaks if it relies on the first alternative
/// and the device lacks it.
pub(crate) fn cited(need: Need<Fact>) -> Need<Fact> {
    let rule = match need.any_of.first() {
        Some(Requirement::Version(_)) => VERSION,
        Some(&Requirement::Capability(it)) => match Enable::of_capability(it).next() {
            Some(_) => CAPABILITY_IS_SUPPORTED,
            None => CAPABILITY_IS_VULKANS,
        },
        Some(&Requirement::Extension(it)) => match Enable::of_extension(it).next() {
            Some(_) => EXTENSION_IS_SUPPORTED,
            None => EXTENSION_IS_VULKANS,
        },
        Some(Requirement::Limit(Limit::WorkgroupSizeX, _)) => runtime!("x-06429"),
        Some(Requirement::Limit(Limit::WorkgroupSizeY, _)) => runtime!("y-06430"),
        Some(Requirement::Limit(Limit::WorkgroupSizeZ, _)) => runtime!("z-06431"),
        Some(Requirement::Limit(Limit::WorkgroupInvocations, _)) => runtime!("x-06432"),
        Some(Requirement::Limit(Limit::WorkgroupMemory, _)) => runtime!("Workgroup-06530"),
        _ => return need,
    };
    need.by_rule(rule)
}
