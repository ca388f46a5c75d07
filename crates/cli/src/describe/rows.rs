//! A target's facts as named rows, which `show` lists and `diff` compares.

use std::collections::HashSet;

use spirv_target::resolve::vulkan::{Feature, Property};
use spirv_target::resolve::{Abilities, Device, Limits, Origin, Target};
use spirv_target::verdict::{Offers, Requirement};
use spirv_target::{Capability, Extension, Named, Support};

use super::json::origin_name;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Section {
    Version,
    Limit,
    Capability,
    Extension,
    MatrixShape,
    Vulkan,
    Feature,
}

pub(crate) struct Row {
    pub(crate) section: Section,
    pub(crate) name: String,
    pub(crate) value: String,
}

pub(crate) const YES: &str = "yes";
pub(crate) const NO: &str = "no";
pub(crate) const UNKNOWN: &str = "unknown";

impl Section {
    /// Its name in JSON, which stays the same whatever becomes of the title.
    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::Version => "version",
            Self::Limit => "limits",
            Self::Capability => "capabilities",
            Self::Extension => "extensions",
            Self::MatrixShape => "cooperativeMatrixShapes",
            Self::Vulkan => "vulkanProperties",
            Self::Feature => "vulkanFeatures",
        }
    }

    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Version => "Version",
            Self::Limit => "Limits",
            Self::Capability => "Capabilities",
            Self::Extension => "Extensions",
            Self::MatrixShape => "Matrix shapes",
            Self::Vulkan => "Vulkan",
            Self::Feature => "Vulkan features",
        }
    }
}

/// The rows of each of `targets`. They have the same names in the same order, so Vulkan's facts
/// are there only if every target has them.
pub(crate) fn rows<const N: usize>(
    targets: [&Target<'_>; N],
    with_features: bool,
) -> [Vec<Row>; N] {
    let mut seen = HashSet::new();
    let listed = targets.iter().flat_map(|target| shape_names(target.abilities()));
    let shapes = Vec::from_iter(listed.filter(|shape| seen.insert(shape.clone())));
    let are_all_vulkan = targets.iter().all(|target| target.vulkan_facts().is_some());

    targets.map(|target| {
        let (abilities, unknown) = (target.abilities(), target.unknown_capabilities());
        let mut rows = Vec::new();
        let mut add =
            |section, name: &str, value| rows.push(Row { section, name: name.to_owned(), value });
        add(
            Section::Version,
            "SPIR-V",
            abilities.version.name().trim_start_matches('v').to_owned(),
        );
        for &limit in Limits::PROPERTIES {
            let value = match (abilities.stated_limits.get(limit), abilities.limits.get(limit)) {
                (Some(stated), _) => stated.to_string(),
                (None, Some(floor)) => format!("at least {floor}"),
                (None, None) => UNKNOWN.to_owned(),
            };
            add(Section::Limit, limit.name(), value);
        }
        for &each in Capability::all() {
            let has = (!unknown.contains(each)).then(|| abilities.capabilities.contains(each));
            add(Section::Capability, each.name(), word(has.into()));
        }
        for &each in Extension::all() {
            let offers = target.members().iter().map(|it| it.offer(&Requirement::Extension(each)));
            let is_lacked = offers.flatten().any(|offer| offer.support == Support::No);
            let is_listed = abilities.extensions.contains(each);
            let has = (is_listed || is_lacked).then_some(is_listed);
            add(Section::Extension, each.name(), word(has.into()));
        }
        let may_have_shapes =
            (abilities.capabilities | unknown).contains(Capability::CooperativeMatrixKHR);
        let is_open = may_have_shapes && abilities.matrix_shapes.is_none();
        let own_shapes = HashSet::<String>::from_iter(shape_names(abilities));
        for shape in &shapes {
            let has = Some(own_shapes.contains(shape)).filter(|&has| has || !is_open);
            add(Section::MatrixShape, shape, word(has.into()));
        }
        if let Some(facts) = target.vulkan_facts().filter(|_| are_all_vulkan) {
            let api = facts.api_version();
            add(Section::Vulkan, "apiVersion", format!("{}.{}", api.major, api.minor));
            for &each in Property::ALL.iter().filter(|each| !Limits::PROPERTIES.contains(each)) {
                let spell =
                    |value| if each.is_mask() { format!("{value:#x}") } else { format!("{value}") };
                add(
                    Section::Vulkan,
                    each.name(),
                    facts.property(each).map_or(UNKNOWN.to_owned(), spell),
                );
            }
            for each in Feature::all().filter(|_| with_features) {
                add(Section::Feature, each.name(), word(facts.feature(each)));
            }
        }
        rows
    })
}

/// Whose facts these are, in one line.
pub(crate) fn source(device: &Device) -> String {
    let mut parts = vec![device.label()];
    parts.extend(
        device.vendor_id.zip(device.device_id).map(|(vendor, id)| format!("{vendor:04x}:{id:04x}")),
    );
    let version =
        device.driver.as_ref().map(|driver| &driver.version).filter(|version| !version.is_empty());
    parts.extend(version.map(|version| format!("driver {version}")));
    parts.push(match device.origin {
        Origin::Catalogue { report_id, .. } => {
            format!("vulkan.gpuinfo.org report {report_id} (CC BY 4.0)")
        }
        other => origin_name(other).to_owned(),
    });
    parts.join(", ")
}

fn word(support: Support) -> String {
    String::from(match support {
        Support::Yes => YES,
        Support::No => NO,
        Support::Unknown => UNKNOWN,
    })
}

/// The Khronos shapes, then NVIDIA's.
fn shape_names(abilities: &Abilities) -> impl Iterator<Item = String> {
    macro_rules! name {
        ($shape:ident, $ending:expr) => {
            format!(
                "{}x{}x{} {} * {} + {} -> {}, {}{}",
                $shape.m_size,
                $shape.n_size,
                $shape.k_size,
                $shape.a_type,
                $shape.b_type,
                $shape.c_type,
                $shape.result_type,
                $shape.scope,
                $ending,
            )
        };
    }
    let khr = abilities.matrix_shapes.iter().flatten();
    let nv = abilities.nv_matrix_shapes.iter().flatten();
    khr.map(|shape| name!(shape, if shape.acc_sat { ", saturating" } else { "" }))
        .chain(nv.map(|shape| name!(shape, ", NV")))
}
