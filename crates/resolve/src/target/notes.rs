//! What a target's attribute does not say, or says too boldly.

use std::fmt::{self, Display};

use spirv_target_attr::{Capability, CapabilitySet, ExtensionSet, Named};

use super::{Limits, Member, Target};
use crate::Origin;
use crate::vulkan::{ApiVersion, Property};

/// Something to know before relying on a target's attribute. `Display` gives one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note {
    /// There is no evidence for this device, only for its vendor's others.
    Fallback,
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
            && self.devices().next().is_some();

        let mut notes = Vec::from_iter(is_fallback.then_some(Note::Fallback));
        notes.extend(self.floors());
        notes.extend(Limits::PROPERTIES.iter().filter_map(|&limit| self.lowered(limit)));
        notes.extend(has_no_range.then_some(Note::NoSubgroupRange));
        let unknown = self.unknown_capabilities();
        notes.extend((!unknown.is_empty()).then_some(Note::UnknownCapabilities(unknown)));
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
                    "{} is {value}, set by {}; the best is {best}",
                    limit.name(),
                    brief(set_by)
                )
            }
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
