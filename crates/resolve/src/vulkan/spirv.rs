//! The one mapping from Vulkan facts to SPIR-V, by the tables of `vk.xml`.

use spirv_target_attr::{Capability, CapabilitySet, Extension, ExtensionSet, Support, Version};

use super::{DeviceExtension, Facts, Feature, Property, Provider};
use crate::generated::vulkan_spirv::{CAPABILITIES, EXTENSIONS};

/// One way for a device to offer a SPIR-V capability or extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Enable {
    /// The device needs any one of these,
    pub providers: &'static [Provider],
    /// and this.
    pub condition: Condition,
}

/// What an [`Enable`] asks of a device beyond a version or an extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Condition {
    /// Nothing.
    Always,
    /// A feature.
    Has(Feature),
    /// Some bits of a mask.
    Bits(Property, u32),
}

/// A row of `vk.xml`. Aliases have a row each, and one capability has no number yet.
pub(crate) struct Rule<T: 'static> {
    pub(crate) name: &'static str,
    pub(crate) enabled: Option<T>,
    pub(crate) any_of: &'static [Enable],
}

impl Enable {
    /// The ways to offer a capability. There are none for those that Vulkan does not allow.
    pub fn of_capability(capability: Capability) -> impl Iterator<Item = Self> {
        ways(CAPABILITIES, capability)
    }

    /// The ways to offer an extension. There are none for those that Vulkan does not allow.
    pub fn of_extension(extension: Extension) -> impl Iterator<Item = Self> {
        ways(EXTENSIONS, extension)
    }
}

fn ways<T: PartialEq + Copy>(rules: &'static [Rule<T>], wanted: T) -> impl Iterator<Item = Enable> {
    rules
        .iter()
        .filter(move |rule| rule.enabled == Some(wanted))
        .flat_map(|rule| rule.any_of)
        .copied()
}

impl Facts {
    /// The highest SPIR-V version, by the specification's appendix "Vulkan Environment for SPIR-V".
    pub fn spirv_version(&self) -> Version {
        let api = self.api_version();
        match (api.major, api.minor) {
            (0, _) | (1, 0) => Version::V1_0,
            (1, 1) if self.extension(DeviceExtension::VK_KHR_spirv_1_4).is_yes() => Version::V1_4,
            (1, 1) => Version::V1_3,
            (1, 2) => Version::V1_5,
            _ => Version::V1_6,
        }
    }

    /// Whether the device offers something in this way.
    pub fn enables(&self, enable: Enable) -> Support {
        self.provides_any(enable.providers)
            & match enable.condition {
                Condition::Always => Support::Yes,
                Condition::Has(feature) => self.reported_feature(feature),
                Condition::Bits(mask, bits) => self.has_bits(mask, bits),
            }
    }

    /// Whether a module may declare a capability.
    pub fn capability(&self, capability: Capability) -> Support {
        Support::any(Enable::of_capability(capability).map(|enable| self.enables(enable)))
    }

    /// Whether a module may declare an extension.
    pub fn spirv_extension(&self, extension: Extension) -> Support {
        Support::any(Enable::of_extension(extension).map(|enable| self.enables(enable)))
    }

    /// The capabilities that the device is known to have. Implications add nothing here.
    pub fn capabilities(&self) -> CapabilitySet {
        self.satisfied(CAPABILITIES).filter_map(|rule| rule.enabled).collect()
    }

    /// The SPIR-V extensions that the device is known to have.
    pub fn spirv_extensions(&self) -> ExtensionSet {
        self.satisfied(EXTENSIONS).filter_map(|rule| rule.enabled).collect()
    }

    /// [`capabilities`](Self::capabilities) as `vk.xml` names them, in order of name.
    pub(crate) fn capability_names(&self) -> impl Iterator<Item = &'static str> {
        self.satisfied(CAPABILITIES).map(|rule| rule.name)
    }

    /// The capabilities of which the report does not say whether the device has them.
    pub fn unknown_capabilities(&self) -> CapabilitySet {
        let possible = CAPABILITIES.iter().filter(|rule| self.meets(rule) == Support::Unknown);
        possible.filter_map(|rule| rule.enabled).collect::<CapabilitySet>() - self.capabilities()
    }

    fn satisfied<T>(&self, rules: &'static [Rule<T>]) -> impl Iterator<Item = &'static Rule<T>> {
        rules.iter().filter(|rule| self.meets(rule).is_yes())
    }

    fn meets<T>(&self, rule: &Rule<T>) -> Support {
        Support::any(rule.any_of.iter().map(|&enable| self.enables(enable)))
    }
}
