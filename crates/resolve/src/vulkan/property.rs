//! The numbers that a device states.

use super::ApiVersion;

/// What makes one device's value better than another's.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Better {
    Higher,
    Lower,
    MoreBits,
    /// `VkShaderFloatControlsIndependence`, whose best is 1, then 0, then 2.
    MoreIndependent,
}

macro_rules! properties {
    ($($variant:ident $name:literal $better:ident,)*) => {
        /// A limit, mask or enumerant that bears on compute shaders.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Property {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Property {
            /// Every property.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in Vulkan.
            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            fn better(self) -> Better {
                [$(Better::$better),*][self as usize]
            }
        }
    };
}

properties! {
    MaxComputeSharedMemorySize "maxComputeSharedMemorySize" Higher,
    MaxComputeWorkGroupInvocations "maxComputeWorkGroupInvocations" Higher,
    MaxComputeWorkGroupSizeX "maxComputeWorkGroupSize[0]" Higher,
    MaxComputeWorkGroupSizeY "maxComputeWorkGroupSize[1]" Higher,
    MaxComputeWorkGroupSizeZ "maxComputeWorkGroupSize[2]" Higher,
    SubgroupSize "subgroupSize" Higher,
    MinSubgroupSize "minSubgroupSize" Lower,
    MaxSubgroupSize "maxSubgroupSize" Higher,
    MaxComputeWorkgroupSubgroups "maxComputeWorkgroupSubgroups" Higher,
    MaxPushConstantsSize "maxPushConstantsSize" Higher,
    MaxBoundDescriptorSets "maxBoundDescriptorSets" Higher,
    MaxPerStageDescriptorStorageBuffers "maxPerStageDescriptorStorageBuffers" Higher,
    SubgroupSupportedOperations "subgroupSupportedOperations" MoreBits,
    SubgroupSupportedStages "subgroupSupportedStages" MoreBits,
    RequiredSubgroupSizeStages "requiredSubgroupSizeStages" MoreBits,
    DenormBehaviorIndependence "denormBehaviorIndependence" MoreIndependent,
    RoundingModeIndependence "roundingModeIndependence" MoreIndependent,
    CooperativeMatrixSupportedStages "cooperativeMatrixSupportedStages" MoreBits,
    CooperativeMatrixFlexibleDimensionsMaxDimension "cooperativeMatrixFlexibleDimensionsMaxDimension" Higher,
    CooperativeMatrixWorkgroupScopeMaxWorkgroupSize "cooperativeMatrixWorkgroupScopeMaxWorkgroupSize" Higher,
    CooperativeMatrixWorkgroupScopeReservedSharedMemory "cooperativeMatrixWorkgroupScopeReservedSharedMemory" Lower,
}

impl Property {
    /// The least that any device of this Vulkan version has, for the limits that have a floor.
    ///
    /// The figures are from the specification's table "Required Limits".
    pub fn floor(self, api: ApiVersion) -> Option<u32> {
        let (before_1_4, since_1_4) = match self {
            Self::MaxComputeSharedMemorySize => (16384, 16384),
            Self::MaxComputeWorkGroupInvocations
            | Self::MaxComputeWorkGroupSizeX
            | Self::MaxComputeWorkGroupSizeY
            | Self::MaxPushConstantsSize => (128, 256),
            Self::MaxComputeWorkGroupSizeZ => (64, 64),
            Self::SubgroupSize => (1, 1),
            Self::MaxBoundDescriptorSets => (4, 7),
            Self::MaxPerStageDescriptorStorageBuffers => (4, 4),
            _ => return None,
        };
        Some(if api.is_at_least(1, 4) { since_1_4 } else { before_1_4 })
    }

    /// Whether its value is a set of flags.
    pub fn is_mask(self) -> bool {
        self.better() == Better::MoreBits
    }

    /// Whether zero is what a tool writes when it did not ask, since no device can have it.
    pub(super) fn zero_is_unknown(self) -> bool {
        // Vulkan 1.1 requires basic subgroup operations in the compute stage.
        let is_required = matches!(
            self,
            Self::MinSubgroupSize
                | Self::SubgroupSupportedOperations
                | Self::SubgroupSupportedStages
        );
        is_required || self.better() == Better::Higher
    }

    /// What holds of both values, and what either promises.
    pub(crate) fn worse_and_better(self, a: u32, b: u32) -> (u32, u32) {
        let independence = |value: u32| if value < 2 { value + 1 } else { 0 };
        let a_is_worse = match self.better() {
            Better::MoreBits => return (a & b, a | b),
            Better::Higher => a < b,
            Better::Lower => a > b,
            Better::MoreIndependent => independence(a) < independence(b),
        };
        if a_is_worse { (a, b) } else { (b, a) }
    }
}
