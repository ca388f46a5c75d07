//! What a kernel can need of Vulkan that no attribute can hold.

use std::fmt;

use spirv_target_attr::verdict::{Limit, Offer, Offers, Requirement};
use spirv_target_attr::{Support, Version};

use super::{DeviceExtension, Facts, Feature, Property, Provider};

/// A Vulkan fact that a [`Need`](spirv_target_attr::verdict::Need) can ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fact {
    /// A Vulkan version or extension.
    Provider(Provider),
    /// A feature.
    Feature(Feature),
    /// All of these bits of a mask.
    Bits(Property, u32),
    /// A limit of at least this much.
    AtLeast(Property, u64),
    /// An enumerant with exactly this value.
    Equals(Property, u32),
    /// One of the flexible shapes of `VK_NV_cooperative_matrix2`, which no report lists.
    FlexibleMatrixShape,
    /// This many bytes of workgroup memory beside what workgroup-scope matrices reserve.
    MemoryBesideMatrices(u64),
    /// A client API other than Vulkan, such as an OpenCL kernel needs. No Vulkan device meets it.
    OtherApi,
}

/// The compute stage, among `VkShaderStageFlags`.
const COMPUTE_STAGE: u32 = 0x20;

/// What a report leaves out is unknown, unless the Vulkan version guarantees enough.
impl Offers<Fact> for Facts {
    fn offer(&self, requirement: &Requirement<Fact>) -> Option<Offer> {
        Some(match *requirement {
            Requirement::Version(version) => self.offers_version(version).into(),
            Requirement::Capability(capability) => self.capability(capability).into(),
            Requirement::Extension(extension) => self.spirv_extension(extension).into(),
            Requirement::Limit(limit, wanted) => {
                self.offers_amount(Property::of_limit(limit)?, wanted)
            }
            Requirement::SubgroupSize(wanted) => self.offers_subgroups(wanted),
            Requirement::MatrixShape(pattern) => {
                let is_listed =
                    self.matrix_shapes().map(|all| all.iter().any(|shape| pattern.matches(shape)));
                let has_shape = self.or_unstated(is_listed) | self.may_have_unlisted_shapes();
                (self.feature(Feature::cooperativeMatrix) & has_shape).into()
            }
            Requirement::Api(Fact::Provider(provider)) => self.provides(provider).into(),
            Requirement::Api(Fact::Feature(feature)) => self.feature(feature).into(),
            Requirement::Api(Fact::Bits(mask, bits)) => self.has_bits(mask, bits).into(),
            Requirement::Api(Fact::AtLeast(limit, wanted)) => {
                self.offers_amount(limit, wanted.into())
            }
            Requirement::Api(Fact::Equals(property, wanted)) => {
                self.or_unstated(self.property(property).map(|value| value == wanted)).into()
            }
            Requirement::Api(Fact::FlexibleMatrixShape) => {
                (self.has_flexible_shapes() & self.or_unstated(None)).into()
            }
            Requirement::Api(Fact::MemoryBesideMatrices(wanted)) => {
                let all = self.property(Property::MaxComputeSharedMemorySize);
                let reserved = Property::CooperativeMatrixWorkgroupScopeReservedSharedMemory;
                match all.zip(self.property(reserved)) {
                    Some((all, reserved)) => {
                        Offer::up_to(all.saturating_sub(reserved).into(), wanted.into())
                    }
                    None => {
                        let has_scope = self.feature(Feature::cooperativeMatrixWorkgroupScope);
                        (has_scope & self.or_unstated(None)).into()
                    }
                }
            }
            Requirement::Api(Fact::OtherApi) => Support::No.into(),
            _ => return None,
        })
    }
}

impl Facts {
    fn offers_version(&self, version: Version) -> Support {
        let by_extension = version == Version::V1_4 && self.api_version().is_at_least(1, 1);
        Support::from(version <= self.spirv_version())
            | Support::from(by_extension) & self.extension(DeviceExtension::VK_KHR_spirv_1_4)
    }

    fn has_flexible_shapes(&self) -> Support {
        self.feature(Feature::cooperativeMatrixFlexibleDimensions)
            | self.feature(Feature::cooperativeMatrixProperties2)
    }

    /// A device that is known to have flexible shapes may well have one that its list lacks.
    fn may_have_unlisted_shapes(&self) -> Support {
        Support::from(self.has_flexible_shapes().is_yes()) & self.or_unstated(None)
    }

    fn offers_amount(&self, limit: Property, wanted: u128) -> Offer {
        match (self.property(limit), self.property_or_floor(limit)) {
            (Some(stated), _) => Offer::up_to(stated.into(), wanted),
            (None, Some(floor)) if self.is_guarantee() => Offer::up_to(floor.into(), wanted),
            (None, Some(floor)) => Offer::at_least(floor.into(), wanted),
            (None, None) => self.or_unstated((wanted == 0).then_some(true)).into(),
        }
    }

    fn offers_subgroups(&self, wanted: u32) -> Offer {
        let can_ask = self.feature(Feature::subgroupSizeControl)
            & self.has_bits(Property::RequiredSubgroupSizeStages, COMPUTE_STAGE);
        let bound = |end| self.property(end).filter(|_| can_ask != Support::No).map(i128::from);
        let (least, most) = (bound(Property::MinSubgroupSize), bound(Property::MaxSubgroupSize));
        // A profile's subgroup size is a lower bound, and promises no one size.
        let Some(default) = self.property(Property::SubgroupSize).filter(|_| !self.is_guarantee())
        else {
            let in_range =
                least.zip(most).map(|(least, most)| (least..=most).contains(&wanted.into()));
            let on_request = can_ask & Support::from(in_range) & wanted.is_power_of_two().into();
            return self.or_unstated(on_request.is_yes().then_some(true)).into();
        };
        let mut offer = Offer::subgroups(default.into(), least, most, wanted);
        if wanted != default {
            let lacks_range = can_ask != Support::No && least.zip(most).is_none();
            offer.support = if lacks_range { Support::Unknown } else { offer.support & can_ask };
        }
        if offer.support == Support::Unknown { Support::Unknown.into() } else { offer }
    }
}

impl Property {
    /// The property that states a limit.
    pub fn of_limit(limit: Limit) -> Option<Self> {
        Some(match limit {
            Limit::WorkgroupMemory => Self::MaxComputeSharedMemorySize,
            Limit::WorkgroupInvocations => Self::MaxComputeWorkGroupInvocations,
            Limit::WorkgroupSizeX => Self::MaxComputeWorkGroupSizeX,
            Limit::WorkgroupSizeY => Self::MaxComputeWorkGroupSizeY,
            Limit::WorkgroupSizeZ => Self::MaxComputeWorkGroupSizeZ,
            _ => return None,
        })
    }
}

impl fmt::Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Provider(provider) => provider.fmt(f),
            Self::Feature(feature) if feature.is_property() => {
                write!(f, "the Vulkan property {feature}")
            }
            Self::Feature(feature) => write!(f, "the Vulkan feature {feature}"),
            Self::Bits(mask, COMPUTE_STAGE) if mask.name().ends_with("Stages") => {
                write!(f, "the compute stage in {}", mask.name())
            }
            Self::Bits(mask, bits) => write!(f, "the bits {bits:#x} in {}", mask.name()),
            Self::AtLeast(limit, wanted) => write!(f, "{} of at least {wanted}", limit.name()),
            Self::FlexibleMatrixShape => f.write_str("a flexible matrix shape that fits"),
            Self::MemoryBesideMatrices(wanted) => {
                write!(f, "{wanted} bytes of workgroup memory that matrices do not reserve")
            }
            Self::OtherApi => f.write_str("a client API other than Vulkan"),
            Self::Equals(property, wanted) => write!(f, "{} = {wanted}", property.name()),
        }
    }
}
