//! What a target's attribute does not say, or says too boldly.

use std::fmt::{self, Display};

use spirv_target_amdgpu::Processor;
use spirv_target_attr::{Capability, CapabilitySet, ExtensionSet, Named, Version};

use super::{Limits, Member, Target};
use crate::vulkan::{ApiVersion, Property};
use crate::{Device, Driver, Origin};

/// Something to know before relying on a target's attribute. `Display` gives one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note {
    /// There is no evidence for this device, only for its vendor's others.
    Fallback,
    /// A member is an AMD processor, so its part of the attribute rests on LLVM's model of the
    /// hardware. This takes the place of [`UnknownCapabilities`](Self::UnknownCapabilities) when
    /// there is no device.
    Processor(Processor),
    /// A report omits some limits, so the floors of its Vulkan version stand in.
    #[non_exhaustive]
    Floors {
        /// Whose report.
        member: String,
        /// Its Vulkan version.
        api: ApiVersion,
        /// Each limit and its floor.
        limits: Vec<(Property, u32)>,
    },
    /// Some members have a lower limit than the others.
    #[non_exhaustive]
    Lowered {
        /// The limit.
        limit: Property,
        /// The value that holds on all.
        value: u32,
        /// The members that have that value.
        set_by: Vec<String>,
        /// The best that any member has.
        best: u32,
    },
    /// A bare name stands for several drivers, and the poorest lacks what the richest has.
    #[non_exhaustive]
    HeldBack {
        /// The poorest driver.
        by: Driver,
        /// The richest driver.
        best: Driver,
        /// The richest driver's SPIR-V version, if it is later.
        version: Option<Version>,
        /// What only the richest has.
        capabilities: CapabilitySet,
    },
    /// The catalogue has only reports from layers over another API for this device.
    Layered,
    /// The catalogue has a phone GPU's newest driver, which most phones never get.
    NewestPhoneDriver,
    /// The members share neither `Shader` nor `Kernel`, so no module runs on all of them.
    NothingRuns,
    /// No subgroup size can be asked for on every member, so the attribute has no range.
    NoSubgroupRange,
    /// The reports do not say whether the device has these, so they are left out.
    UnknownCapabilities(CapabilitySet),
    /// The device has cooperative matrices, but of unknown shapes.
    UnknownMatrixShapes,
    /// MLIR 22 lacks some names, so [`Target::env`] leaves them out or spells them its way.
    #[non_exhaustive]
    NotInMlir {
        /// The capabilities left out.
        capabilities: CapabilitySet,
        /// The extensions left out.
        extensions: ExtensionSet,
        /// The capabilities kept under another name.
        respelled: CapabilitySet,
    },
    /// MLIR's implications allow capabilities that the device lacks. Each is given after the one
    /// that implies it.
    Implied(Vec<(Capability, Capability)>),
}

impl Target<'_> {
    /// What the attribute does not say, or says too boldly.
    pub fn notes(&self) -> Vec<Note> {
        let abilities = self.abilities();
        let is_fallback = self.devices().any(|device| device.origin == Origin::Fallback);
        let range = [Property::MinSubgroupSize, Property::MaxSubgroupSize]
            .map(|end| abilities.limits.get(end));
        let has_no_range = matches!(range, [Some(min), Some(max)] if min > max);
        let lacks_shapes = abilities.capabilities.contains(Capability::CooperativeMatrixKHR)
            && abilities.matrix_shapes.is_none()
            && self.members().iter().any(|member| !matches!(member, Member::Attribute(_)));

        let mut notes = Vec::from_iter(is_fallback.then_some(Note::Fallback));
        notes.extend(self.members().iter().find_map(|member| match member {
            Member::Processor(id) => Some(Note::Processor(id.processor())),
            _ => None,
        }));
        notes.extend(self.catalogue_caveats());
        notes.extend(self.floors());
        notes.extend(self.nothing_runs());
        notes.extend(self.held_back());
        notes.extend(Limits::PROPERTIES.iter().filter_map(|&limit| self.lowered(limit)));
        notes.extend(has_no_range.then_some(Note::NoSubgroupRange));
        let unknown = self.unknown_capabilities();
        let has_gaps = !unknown.is_empty() && self.devices().next().is_some();
        notes.extend(has_gaps.then_some(Note::UnknownCapabilities(unknown)));
        notes.extend(lacks_shapes.then_some(Note::UnknownMatrixShapes));
        notes.extend(self.not_in_mlir());
        notes.extend(self.implied());
        notes
    }

    /// The members by their drivers where that tells them apart, and else in full.
    fn short_label(&self, member: &Member<'_>) -> String {
        let name = member.device().map(|device| &device.name);
        let is_one_model =
            self.members().iter().all(|other| other.device().map(|device| &device.name) == name);
        let driver = member.device().and_then(|device| device.driver_id());
        driver
            .filter(|_| is_one_model && self.members().len() > 1)
            .map_or_else(|| member.label(), |id| id.to_string())
    }

    fn catalogue_caveats(&self) -> impl Iterator<Item = Note> {
        let is_catalogued = |device: &&Device| matches!(device.origin, Origin::Catalogue { .. });
        let drivers = || {
            let devices = self.devices().filter(is_catalogued);
            devices.filter_map(|device| Some((device.driver_id()?, device.vendor_id?)))
        };
        let phones = [Driver::ARM, Driver::IMAGINATION, Driver::QUALCOMM, Driver::SAMSUNG];
        let is_phone = drivers().any(|(driver, _)| phones.contains(&driver));
        // A name with `@` asked for the layer.
        let is_layered = !self.name().contains('@')
            && drivers().next().is_some()
            && drivers().all(|(driver, vendor)| !driver.is_native_on(vendor));
        is_layered
            .then_some(Note::Layered)
            .into_iter()
            .chain(is_phone.then_some(Note::NewestPhoneDriver))
    }

    fn nothing_runs(&self) -> Option<Note> {
        let has = |model| self.abilities().capabilities.contains(model);
        let runs = has(Capability::Shader) || has(Capability::Kernel);
        (self.members().len() > 1 && !runs).then_some(Note::NothingRuns)
    }

    fn held_back(&self) -> Option<Note> {
        let name = &self.devices().next()?.name;
        let mut drivers = Vec::new();
        for member in self.members() {
            let device = member.device().filter(|device| device.name == *name)?;
            drivers.push((
                device.driver_id()?,
                device.facts.spirv_version(),
                device.facts.capabilities(),
            ));
        }
        drivers.sort_by_key(|&(_, version, capabilities)| (version, capabilities.len()));
        let (&(by, lowest, least), &(best, highest, most)) = (drivers.first()?, drivers.last()?);
        let (version, capabilities) = ((highest > lowest).then_some(highest), most - least);
        (by != best && (version.is_some() || !capabilities.is_empty())).then_some(Note::HeldBack {
            by,
            best,
            version,
            capabilities,
        })
    }

    fn floors(&self) -> impl Iterator<Item = Note> {
        self.members().iter().filter_map(|member| {
            let facts = &member.device()?.facts;
            let api = facts.api_version();
            let omitted =
                Limits::PROPERTIES.iter().filter(|&&limit| facts.property(limit).is_none());
            let limits: Vec<_> =
                omitted.filter_map(|&limit| Some((limit, limit.floor(api)?))).collect();
            (!limits.is_empty()).then(|| Note::Floors { member: member.label(), api, limits })
        })
    }

    fn lowered(&self, limit: Property) -> Option<Note> {
        let value = self.abilities().limits.get(limit)?;
        let values =
            || self.members().iter().filter_map(|member| Some((member, member.limit(limit)?)));
        let best =
            values().map(|(_, value)| value).reduce(|a, b| limit.worse_and_better(a, b).1)?;
        let mut set_by: Vec<String> = values()
            .filter(|&(_, theirs)| theirs == value)
            .map(|(member, _)| self.short_label(member))
            .collect();
        set_by.dedup();
        (best != value).then_some(Note::Lowered { limit, value, set_by, best })
    }

    fn not_in_mlir(&self) -> Option<Note> {
        let all = self.env_with_all_names();
        let written = || all.capabilities().iter().copied();
        let capabilities: CapabilitySet =
            written().filter(|each| each.mlir_name().is_none()).collect();
        let extensions: ExtensionSet =
            all.extensions().iter().copied().filter(|each| each.mlir_name().is_none()).collect();
        let is_respelled =
            |each: &Capability| each.mlir_name().is_some_and(|name| name != each.name());
        let has_devices = self.devices().next().is_some();
        let respelled: CapabilitySet =
            written().filter(|each| has_devices && is_respelled(each)).collect();
        (capabilities.len() + extensions.len() + respelled.len() > 0).then_some(Note::NotInMlir {
            capabilities,
            extensions,
            respelled,
        })
    }

    fn implied(&self) -> Option<Note> {
        let triple = self.env().triple();
        let granted = *triple.allowed_capabilities() - self.abilities().capabilities;
        let pairs: Vec<_> =
            granted.iter().filter_map(|each| Some((triple.why_allowed(each)?[0], each))).collect();
        (!pairs.is_empty()).then_some(Note::Implied(pairs))
    }
}

/// A list that stays on one line: its first few items, then how many more there are.
fn brief(items: impl IntoIterator<Item = impl Display>) -> String {
    const SHOWN: usize = 6;
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_at_checked(SHOWN) {
        Some((shown, rest)) if rest.len() > 1 => {
            format!("{} and {} more", shown.join(", "), rest.len())
        }
        _ => items.join(", "),
    }
}

impl Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fallback => f.write_str(
                "this device is not in the catalogue; the target is a conservative stand-in",
            ),
            Self::Processor(processor) => write!(
                f,
                "{processor} is the hardware as LLVM 22 models it, for compute; a Vulkan driver \
                 may offer more or less, so name a device for that"
            ),
            Self::Floors { member, api, limits } => write!(
                f,
                "{member} does not state some limits; using what Vulkan {}.{} guarantees: {}",
                api.major,
                api.minor,
                brief(limits.iter().map(|(limit, floor)| format!("{} = {floor}", limit.name()))),
            ),
            Self::Lowered { limit: Property::SubgroupSize, value, set_by, best } => write!(
                f,
                "subgroupSize differs: {value} on {}, up to {best} elsewhere; a kernel must not assume either",
                brief(set_by)
            ),
            Self::Lowered { limit, value, set_by, best } => {
                write!(
                    f,
                    "{} is {value}, set by {}; elsewhere it reaches {best}",
                    limit.name(),
                    brief(set_by)
                )
            }
            Self::HeldBack { by, best, version, capabilities } => {
                let version = version.map(|later| format!("SPIR-V {later}"));
                let lacks = brief(version.into_iter().chain(capabilities.iter().map(|each| each.to_string())));
                write!(f, "{by} lacks {lacks}; add `@{best}` to count on that driver alone")
            }
            Self::Layered => f.write_str("the only reports are from a layer over another API; a native driver may differ"),
            Self::NewestPhoneDriver => f.write_str("this is the newest driver on record; many phones have an older one that offers less"),
            Self::NothingRuns => f.write_str("the targets share neither Shader nor Kernel, so no module runs on all of them"),
            Self::NoSubgroupRange => f.write_str(
                "no subgroup size can be asked for everywhere, so the range is left out",
            ),
            Self::UnknownCapabilities(unknown) => {
                write!(f, "left out because the data does not say: {}", brief(unknown.iter()))
            }
            Self::UnknownMatrixShapes => {
                f.write_str("the cooperative-matrix shapes are unknown, so none is listed")
            }
            Self::NotInMlir { capabilities, extensions, respelled } => {
                let names =
                    capabilities.iter().map(Named::name).chain(extensions.iter().map(Named::name));
                let spelled = respelled
                    .iter()
                    .filter_map(|each| Some(format!("{each} as {}", each.mlir_name()?)));
                let parts = [("left out", brief(names)), ("respelled", brief(spelled))];
                let parts = parts.iter().filter(|(_, names)| !names.is_empty());
                let parts: Vec<String> =
                    parts.map(|(action, names)| format!("{action} {names}")).collect();
                write!(f, "for MLIR 22, {}", parts.join("; "))
            }
            Self::Implied(pairs) => write!(
                f,
                "MLIR will also allow what the device lacks: {}",
                brief(
                    pairs.iter().map(|(cause, granted)| format!("{granted} (implied by {cause})"))
                ),
            ),
        }
    }
}
