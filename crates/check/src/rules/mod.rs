//! The rules that turn what a module holds into what it needs.
//!
//! Rule IDs and their meaning are those of the Vulkan specification 1.4.360.

pub(crate) mod citation;
mod declared;
mod floats;
mod instructions;
mod matrices;
mod resources;
mod workgroup;

use std::sync::Arc;

use spirv::{ExecutionMode, ExecutionModel};
use spirv_target_attr::verdict::{Need, Requirement};
use spirv_target_attr::{Capability, StorageClass};
use spirv_target_resolve::vulkan::{Fact, Feature, Property};

use crate::module::EntryNeeds;
use crate::read::{Contents, Entry, Instruction, Site, Unfolded, Use, Variable};
use crate::{EntryPoint, Error, ErrorKind, Module, Stage, WorkgroupVariable};

/// The ID of one of the rules that the specification lists under "Runtime SPIR-V Validation".
macro_rules! runtime {
    ($($part:expr),*) => { concat!("VUID-RuntimeSpirv-", $($part),*) };
}
use runtime;

/// The answer can be as large as the entry points times what they share, so it has a limit: this
/// many steps, and so many more for each word. A step is a call, a use or a byte of text.
const FREE_STEPS: usize = 1 << 25;
const STEPS_PER_WORD: usize = 256;
/// However large the module, this bounds the memory that the answer takes.
const MAX_OWN_BYTES: usize = 32 << 20;

/// One entry point while the rules are applied to it.
struct Rules<'a> {
    contents: &'a Contents<'a>,
    entry: &'a Entry,
    uses: &'a [(Use, Site)],
    needs: Vec<Need<Fact>>,
}

pub(crate) fn apply(contents: Contents<'_>) -> Result<Module, Error> {
    let shared_needs: Arc<[_]> = declared::needs(&contents).into();
    // Each entry point gets its own copy of these if it is asked for all its needs.
    let shared_bytes = bytes_of(&shared_needs, &[]);
    let mut steps_left = contents.words.len().saturating_mul(STEPS_PER_WORD).max(FREE_STEPS);
    let mut bytes_left = MAX_OWN_BYTES;
    let mut walker = contents.graph.walker();
    let mut entry_points = Vec::with_capacity(contents.entries.len());
    for entry in &contents.entries {
        let (uses, steps) = walker.reach(entry.function);
        let rules = Rules { contents: &contents, entry, uses: &uses, needs: Vec::new() };
        let modes = contents.modes.get(&entry.function).map_or(0, Vec::len);
        let entry_point = rules.apply(&shared_needs)?;
        let own_bytes = bytes_of(entry_point.own_needs(), &entry_point.workgroup_variables);
        steps_left = steps_left
            .checked_sub(steps + modes + shared_bytes)
            .ok_or_else(|| too_much("too many entry points share too much of the module"))?;
        bytes_left = bytes_left.checked_sub(own_bytes).ok_or_else(|| {
            too_much(format!("the entry points' needs take over {} MiB", MAX_OWN_BYTES >> 20))
        })?;
        entry_points.push(entry_point);
    }
    let Contents { version, capabilities, extensions, spec_ids, .. } = contents;
    Ok(Module { version, capabilities, extensions, spec_ids, shared_needs, entry_points })
}

fn too_much(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Limit, message).with_help("split the module")
}

/// Roughly the bytes that these take.
fn bytes_of(needs: &[Need<Fact>], variables: &[WorkgroupVariable]) -> usize {
    let causes = needs.iter().map(|need| need.because.len());
    let names = variables.iter().map(|variable| variable.name.as_ref().map_or(0, String::len));
    causes.chain(names).map(|text| text + 48).sum()
}

impl<'a> Rules<'a> {
    fn apply(mut self, shared_needs: &Arc<[Need<Fact>]>) -> Result<EntryPoint, Error> {
        let stage = self.entry.stage;
        let workgroup_size = self.workgroup_size()?;
        let (workgroup_memory, workgroup_variables) = self.workgroup_memory()?;
        let push_constant_bytes = self.push_constants()?;
        self.stages();
        if stage == Stage::COMPUTE {
            self.narrow_storage();
            self.descriptors();
            self.float_controls();
            self.instructions();
            self.matrices(workgroup_size, workgroup_memory)?;
        }
        Ok(EntryPoint {
            name: self.entry.name.clone(),
            stage,
            workgroup_size,
            workgroup_memory,
            workgroup_variables,
            push_constant_bytes,
            needs: EntryNeeds::new(Arc::clone(shared_needs), self.needs),
        })
    }

    /// The rules on which stages may use subgroups and cooperative matrices.
    fn stages(&mut self) {
        let Some(bit) = stage_bit(self.entry.stage) else { return };
        let first = |wanted: fn(&Use) -> bool| self.uses.iter().find(|(used, _)| wanted(used));
        let rules = [
            (
                first(|used| matches!(used, Use::GroupOperation)),
                Property::SubgroupSupportedStages,
                runtime!("None-06343"),
            ),
            (
                first(|used| matches!(used, Use::Matrix(_))),
                Property::CooperativeMatrixSupportedStages,
                runtime!("cooperativeMatrixSupportedStages-08985"),
            ),
        ];
        for (used, mask, rule) in rules {
            if let Some(&(_, site)) = used {
                let (site, stage) = (self.contents.describe_site(site), self.entry.stage);
                self.need_fact(Fact::Bits(mask, bit), format!("{site} in the {stage} stage"), rule);
            }
        }
    }

    /// The entry point's execution modes, each with its parameters.
    fn modes(&self) -> impl Iterator<Item = (ExecutionMode, &'a [u32])> + use<'a> {
        let all = self.contents.modes.get(&self.entry.function).into_iter().flatten();
        all.filter_map(|mode| Some((ExecutionMode::from_u32(mode.operands[1])?, mode.after(2))))
    }

    /// The variables that the entry point reaches, each with its first use.
    fn variables(&self) -> impl Iterator<Item = (&'a Variable, Site)> + use<'a> {
        let variables = &self.contents.variables;
        self.uses.iter().filter_map(move |&(used, site)| match used {
            Use::Variable(position) => Some((&variables[position as usize], site)),
            _ => None,
        })
    }

    /// Those of one storage class, in the order of their declarations.
    fn variables_in(&self, class: StorageClass) -> Vec<(&'a Variable, Site)> {
        let mut found = Vec::from_iter(self.variables().filter(|(v, _)| v.class == Some(class)));
        found.sort_unstable_by_key(|(variable, _)| variable.at);
        found
    }

    fn need(&mut self, requirement: Requirement<Fact>, because: String, rule: &'static str) {
        self.needs.push(Need::any_of([requirement], because).by_rule(rule));
    }

    fn need_fact(&mut self, fact: Fact, because: String, rule: &'static str) {
        self.need(Requirement::Api(fact), because, rule);
    }

    fn need_feature(&mut self, feature: Feature, because: String, rule: &'static str) {
        self.need_fact(Fact::Feature(feature), because, rule);
    }

    fn need_capability(&mut self, capability: Capability, because: String, rule: &'static str) {
        self.need(Requirement::Capability(capability), because, rule);
    }

    /// A size that we cannot work out leaves the verdict open. One that is invalid is an error in
    /// the module, or in the values given for it, at the position `at` unless it has its own.
    fn known<T>(
        &mut self,
        size: Result<T, Unfolded>,
        at: u32,
        what: impl Fn() -> String,
    ) -> Result<Option<T>, Error> {
        let (at, predicate) = match size {
            Ok(size) => return Ok(Some(size)),
            Err(Unfolded::Opaque(at)) => {
                let name = Instruction::at(self.contents.words, at).name();
                let because = format!(
                    "{} depends on {name} (at byte {:#x}), which we cannot evaluate",
                    what(),
                    at * 4
                );
                self.needs.push(Need::any_of([Requirement::Unrecognized], because));
                return Ok(None);
            }
            Err(Unfolded::Undefined(at, cause)) => (at, format!("depends on {cause}")),
            Err(Unfolded::NotConstant(id)) => (
                at,
                format!("depends on %{id}, which is not an integer constant declared before it"),
            ),
            Err(Unfolded::NotPositive(size)) => {
                (at, format!("has an extent of {size}, and the least allowed is 1"))
            }
        };
        Err(Error::at_word(at, ErrorKind::BadConstant, format!("{} {predicate}", what())))
    }
}

/// A stage's bit in `VkShaderStageFlags`.
fn stage_bit(stage: Stage) -> Option<u32> {
    Some(match ExecutionModel::from_u32(stage.number())? {
        ExecutionModel::Vertex => 0x1,
        ExecutionModel::TessellationControl => 0x2,
        ExecutionModel::TessellationEvaluation => 0x4,
        ExecutionModel::Geometry => 0x8,
        ExecutionModel::Fragment => 0x10,
        ExecutionModel::GLCompute => 0x20,
        ExecutionModel::TaskNV | ExecutionModel::TaskEXT => 0x40,
        ExecutionModel::MeshNV | ExecutionModel::MeshEXT => 0x80,
        ExecutionModel::RayGenerationKHR => 0x100,
        ExecutionModel::AnyHitKHR => 0x200,
        ExecutionModel::ClosestHitKHR => 0x400,
        ExecutionModel::MissKHR => 0x800,
        ExecutionModel::IntersectionKHR => 0x1000,
        ExecutionModel::CallableKHR => 0x2000,
        _ => return None,
    })
}
