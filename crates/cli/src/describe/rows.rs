//! A target's facts as named rows, which `show` lists and `diff` compares.

use spirv_target::resolve::vulkan::{Feature, Property};
use spirv_target::resolve::{Device, Limits, Origin, Target};
use spirv_target::{Capability, CoopMatrixPropsKhrKey, Extension, Named, Support};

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
    let mut seen = std::collections::HashSet::new();
    let listed =
        targets.iter().flat_map(|target| target.abilities().matrix_shapes.iter().flatten());
    let shapes: Vec<_> = listed.filter(|&shape| seen.insert(shape)).collect();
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
            add(Section::Extension, each.name(), word(abilities.extensions.contains(each).into()));
        }
        let may_have_shapes =
            (abilities.capabilities | unknown).contains(Capability::CooperativeMatrixKHR);
        for shape in &shapes {
            let has = abilities.matrix_shapes.as_ref().map(|all| all.contains(shape));
            add(
                Section::MatrixShape,
                &shape_name(shape),
                word(has.or((!may_have_shapes).then_some(false)).into()),
            );
        }
        if let Some(facts) = target.vulkan_facts().filter(|_| are_all_vulkan) {
            let api = facts.api_version();
            add(Section::Vulkan, "apiVersion", format!("{}.{}", api.major, api.minor));
            for &each in &Property::ALL[Limits::PROPERTIES.len()..] {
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

fn shape_name(shape: &CoopMatrixPropsKhrKey) -> String {
    let CoopMatrixPropsKhrKey {
        m_size,
        n_size,
        k_size,
        a_type,
        b_type,
        c_type,
        result_type,
        scope,
        ..
    } = shape;
    let saturating = if shape.acc_sat { ", saturating" } else { "" };
    format!(
        "{m_size}x{n_size}x{k_size} {a_type} * {b_type} + {c_type} -> {result_type}, {scope}{saturating}"
    )
}
