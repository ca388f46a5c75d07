//! Atomics, scopes, clocks and group operations.

use spirv_target_attr::{Capability, Scope, StorageClass};
use spirv_target_resolve::vulkan::Feature;

use super::{Rules, runtime};
use crate::read::{Atomic, Kind, TypeIndex, Use};

/// The features for plain, adding and min/max atomics on floats of 16, 32 and 64 bits.
const BUFFER_FLOAT_ATOMICS: [[Feature; 3]; 3] = [
    [
        Feature::shaderBufferFloat16Atomics,
        Feature::shaderBufferFloat16AtomicAdd,
        Feature::shaderBufferFloat16AtomicMinMax,
    ],
    [
        Feature::shaderBufferFloat32Atomics,
        Feature::shaderBufferFloat32AtomicAdd,
        Feature::shaderBufferFloat32AtomicMinMax,
    ],
    [
        Feature::shaderBufferFloat64Atomics,
        Feature::shaderBufferFloat64AtomicAdd,
        Feature::shaderBufferFloat64AtomicMinMax,
    ],
];
const SHARED_FLOAT_ATOMICS: [[Feature; 3]; 3] = [
    [
        Feature::shaderSharedFloat16Atomics,
        Feature::shaderSharedFloat16AtomicAdd,
        Feature::shaderSharedFloat16AtomicMinMax,
    ],
    [
        Feature::shaderSharedFloat32Atomics,
        Feature::shaderSharedFloat32AtomicAdd,
        Feature::shaderSharedFloat32AtomicMinMax,
    ],
    [
        Feature::shaderSharedFloat64Atomics,
        Feature::shaderSharedFloat64AtomicAdd,
        Feature::shaderSharedFloat64AtomicMinMax,
    ],
];
const IMAGE_FLOAT_ATOMICS: [Feature; 3] = [
    Feature::shaderImageFloat32Atomics,
    Feature::shaderImageFloat32AtomicAdd,
    Feature::shaderImageFloat32AtomicMinMax,
];

impl Rules<'_> {
    pub(super) fn instructions(&mut self) {
        let contents = self.contents;
        let mut needed = Vec::new();
        for &(used, site) in self.uses {
            if let Use::MemoryScope(scope) = used {
                if let Some((capability, rule)) = self.for_memory_scope(scope) {
                    let because = format!("the {scope} scope of {}", contents.describe_site(site));
                    self.need_capability(capability, because, rule);
                }
            }
            let Some((feature, rule)) = self.feature_for(used) else { continue };
            if needed.contains(&feature) {
                continue;
            }
            needed.push(feature);
            let detail = match used {
                Use::Atomic(_, class, ty) => {
                    let width = contents.component(ty).width().unwrap_or_default();
                    format!(" on {width} bits in {class} storage")
                }
                Use::Clock(scope) => format!(" with the {scope} scope"),
                Use::ExtendedGroupType => " on an 8-, 16- or 64-bit type".to_owned(),
                Use::ClusteredRotate => " with a cluster size".to_owned(),
                _ => String::new(),
            };
            self.need_feature(feature, contents.describe_site(site) + &detail, rule);
        }
    }

    fn for_memory_scope(&self, scope: Scope) -> Option<(Capability, &'static str)> {
        match scope {
            Scope::Device if self.contents.declares(Capability::VulkanMemoryModel) => Some((
                Capability::VulkanMemoryModelDeviceScope,
                runtime!("vulkanMemoryModel-06265"),
            )),
            Scope::QueueFamily => {
                Some((Capability::VulkanMemoryModel, runtime!("vulkanMemoryModel-06266")))
            }
            _ => None,
        }
    }

    fn feature_for(&self, used: Use) -> Option<(Feature, &'static str)> {
        Some(match used {
            Use::Atomic(atomic, class, ty) => return self.for_atomic(atomic, class, ty),
            Use::Clock(Scope::Subgroup) => {
                (Feature::shaderSubgroupClock, runtime!("shaderSubgroupClock-06267"))
            }
            Use::Clock(Scope::Device) => {
                (Feature::shaderDeviceClock, runtime!("shaderDeviceClock-06268"))
            }
            Use::ExtendedGroupType => {
                (Feature::shaderSubgroupExtendedTypes, runtime!("None-06275"))
            }
            Use::ClusteredRotate => (
                Feature::shaderSubgroupRotateClustered,
                runtime!("shaderSubgroupRotateClustered-09566"),
            ),
            Use::FusedMultiplyAdd(16) => {
                (Feature::shaderFmaFloat16, runtime!("shaderFmaFloat16-10977"))
            }
            Use::FusedMultiplyAdd(32) => {
                (Feature::shaderFmaFloat32, runtime!("shaderFmaFloat32-10978"))
            }
            Use::FusedMultiplyAdd(64) => {
                (Feature::shaderFmaFloat64, runtime!("shaderFmaFloat64-10979"))
            }
            _ => return None,
        })
    }

    /// The rules on float atomics accept any of several features. The features' own definitions are
    /// stricter, and name one for each storage class, width and operation.
    fn for_atomic(
        &self,
        atomic: Atomic,
        class: StorageClass,
        ty: TypeIndex,
    ) -> Option<(Feature, &'static str)> {
        let is_buffer = matches!(
            class,
            StorageClass::StorageBuffer
                | StorageClass::Uniform
                | StorageClass::PhysicalStorageBuffer
        );
        let (row, rule) = match (self.contents.ty(ty).kind, class) {
            (Kind::Int { width: 64, .. }, _) if is_buffer => {
                return Some((Feature::shaderBufferInt64Atomics, runtime!("None-06278")));
            }
            (Kind::Int { width: 64, .. }, StorageClass::Workgroup) => {
                return Some((Feature::shaderSharedInt64Atomics, runtime!("None-06279")));
            }
            (Kind::Int { width: 64, .. }, StorageClass::Image) => {
                return Some((Feature::shaderImageInt64Atomics, runtime!("None-06288")));
            }
            (Kind::Vector { .. }, _) => {
                let rule = runtime!("shaderFloat16VectorAtomics-09581");
                return Some((Feature::shaderFloat16VectorAtomics, rule));
            }
            (Kind::Float { width: 32, .. }, StorageClass::Image) => {
                return Some((IMAGE_FLOAT_ATOMICS[atomic as usize], runtime!("None-06286")));
            }
            (Kind::Float { width: 16, .. }, _) => (0, runtime!("None-06337")),
            (Kind::Float { width: 32, .. }, _) => (1, runtime!("None-06338")),
            (Kind::Float { width: 64, .. }, _) => (2, runtime!("None-06339")),
            _ => return None,
        };
        let features = match class {
            StorageClass::Workgroup => SHARED_FLOAT_ATOMICS,
            _ if is_buffer => BUFFER_FLOAT_ATOMICS,
            _ => return None,
        };
        Some((features[row][atomic as usize], rule))
    }
}
