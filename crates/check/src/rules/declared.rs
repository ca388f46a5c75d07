//! The version, capabilities and extensions, which hold for every entry point.

use spirv::ExecutionModel;
use spirv_target_attr::Capability;
use spirv_target_attr::internal::Quoted;
use spirv_target_attr::verdict::{Need, Requirement};
use spirv_target_resolve::vulkan::Fact;

use super::citation::{
    CAPABILITY_IS_SUPPORTED, EXTENSION_IS_SUPPORTED, SHADER_IS_DECLARED, VERSION, cited,
};
use crate::Declared::{Known, Unknown};
use crate::read::{Contents, Widths};

const THE_MODULE: &str = "the module";

pub(super) fn needs(contents: &Contents<'_>) -> Vec<Need<Fact>> {
    let need = |requirement, because: &str| cited(Need::any_of([requirement], because));
    let too_new = |what: String, rule| {
        let because = format!("the module declares {what}, which is newer than our tables");
        need(Requirement::Unrecognized, &because).by_rule(rule)
    };
    let mut needs = vec![match contents.version {
        Known(version) => need(Requirement::Version(version), THE_MODULE),
        Unknown((major, minor)) => too_new(format!("SPIR-V {major}.{minor}"), VERSION),
    }];
    // A capability that we do not know may imply Shader.
    let knows_all = contents.capabilities.iter().all(|capability| capability.known().is_some());
    if knows_all && !contents.declares(Capability::Shader) {
        let because = "a module without the capability Shader";
        needs.push(need(Requirement::Api(Fact::OtherApi), because).by_rule(SHADER_IS_DECLARED));
    }
    let implied = used_by_implication(contents).map(Known);
    needs.extend(contents.capabilities.iter().copied().chain(implied).map(|capability| {
        match capability {
            Known(capability) => {
                let because = witness(contents, capability);
                need(Requirement::Capability(capability), because.as_deref().unwrap_or(THE_MODULE))
            }
            Unknown(number) => too_new(format!("the capability {number}"), CAPABILITY_IS_SUPPORTED),
        }
    }));
    needs.extend(contents.extensions.iter().map(|extension| match extension {
        Known(extension) => need(Requirement::Extension(*extension), THE_MODULE),
        Unknown(name) => too_new(format!("the extension {}", Quoted(name)), EXTENSION_IS_SUPPORTED),
    }));
    needs
}

/// The capabilities that are declared only by implication, and that a type or a stage relies on.
///
/// The rest are not needs. `MultiViewport` implies `Geometry`, yet devices without geometry shaders
/// have it, and run the modules that declare it.
fn used_by_implication<'a>(contents: &'a Contents<'_>) -> impl Iterator<Item = Capability> + 'a {
    let has_stage =
        |model| contents.entries.iter().any(|entry| entry.stage.number() == model as u32);
    let has_tessellation = has_stage(ExecutionModel::TessellationControl)
        || has_stage(ExecutionModel::TessellationEvaluation);
    let stages = [
        (true, Capability::Shader),
        (true, Capability::Kernel),
        (has_stage(ExecutionModel::Geometry), Capability::Geometry),
        (has_tessellation, Capability::Tessellation),
    ];
    let types =
        Widths::CAPABILITIES.map(|(scalar, needed)| (contents.widths.meets(scalar), needed));
    stages.into_iter().chain(types).filter_map(|(is_used, capability)| {
        let is_implied =
            contents.declares(capability) && !contents.capabilities.contains(&Known(capability));
        (is_used && is_implied).then_some(capability)
    })
}

/// A variable or a source line that has the scalar type of a capability.
fn witness(contents: &Contents<'_>, capability: Capability) -> Option<String> {
    let (scalar, _) = Widths::CAPABILITIES.into_iter().find(|&(_, own)| own == capability)?;
    let mut all = contents.witnesses.iter().filter(|witness| witness.holds.meets(scalar));
    let name = all.clone().find_map(|witness| contents.text(witness.variable?));
    let instruction = all.find(|witness| witness.variable.is_none());
    match (name, instruction.map(|witness| contents.describe_site(witness.site))) {
        (Some(name), Some(site)) => Some(format!("the variable {}, like {site},", Quoted(&name))),
        (Some(name), None) => Some(format!("the variable {}", Quoted(&name))),
        (None, site) => site,
    }
}
