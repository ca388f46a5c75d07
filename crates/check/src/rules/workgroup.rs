//! The size of a workgroup, and its memory.

use spirv::{ExecutionMode, ExecutionModel};
use spirv_target_attr::StorageClass;
use spirv_target_attr::internal::Quoted;
use spirv_target_attr::verdict::{Limit, Need, Requirement};
use spirv_target_resolve::vulkan::{Fact, Feature};

use super::citation::cited;
use super::{Rules, runtime};
use crate::read::{Site, Unfolded, Variable, align};
use crate::{Error, ErrorKind, Stage, WorkgroupVariable};

/// How many variables a message names, largest first.
const NAMED_VARIABLES: usize = 4;

impl Rules<'_> {
    pub(super) fn workgroup_size(&mut self) -> Result<Option<[u32; 3]>, Error> {
        use ExecutionModel::{GLCompute, Kernel, MeshEXT, MeshNV, TaskEXT, TaskNV};
        let (contents, entry) = (self.contents, self.entry);
        let model = ExecutionModel::from_u32(entry.stage.number());
        if !matches!(model, Some(GLCompute | Kernel | TaskNV | MeshNV | TaskEXT | MeshEXT)) {
            return Ok(None);
        }
        let literal =
            |size| if size == 0 { Err(Unfolded::NotPositive(0)) } else { Ok(u64::from(size)) };
        let (mut axes, mut is_by_id) = (None, false);
        for (mode, parameters) in self.modes() {
            match (mode, parameters) {
                (ExecutionMode::LocalSize, &[x, y, z]) => axes = Some([x, y, z].map(literal)),
                (ExecutionMode::LocalSizeId, &[x, y, z]) => {
                    (axes, is_by_id) = (Some([x, y, z].map(|id| contents.size(id))), true);
                }
                (ExecutionMode::LocalSize | ExecutionMode::LocalSizeId, _) => {
                    let cause = format!("{mode:?} of {} lacks three sizes", Quoted(&entry.name));
                    return Err(Error::at_word(entry.at, ErrorKind::Malformed, cause));
                }
                (ExecutionMode::SubgroupSize, &[size]) if entry.stage.is_compute() => {
                    let because = format!("the kernel asks for subgroups of {size}");
                    self.needs.push(Need::any_of([Requirement::SubgroupSize(size)], because));
                }
                _ => {}
            }
        }
        if is_by_id && entry.stage == Stage::COMPUTE {
            let because = "the execution mode LocalSizeId".to_owned();
            self.need_feature(Feature::maintenance4, because, runtime!("LocalSizeId-06434"));
        }
        let builtin =
            contents.workgroup_size.map(|id| [0, 1, 2].map(|axis| contents.size_along(id, axis)));
        let Some([x, y, z]) = builtin.or(axes) else { return Ok(None) };
        let what = || format!("the workgroup size of {}", Quoted(&entry.name));
        let size = x.and_then(|x| Ok([x, y?, z?]));
        let Some(size) = self.known(size, entry.at, what)? else { return Ok(None) };
        let [Ok(x), Ok(y), Ok(z)] = size.map(u32::try_from) else {
            let cause = format!("{} does not fit in 32 bits", what());
            return Err(Error::at_word(entry.at, ErrorKind::BadConstant, cause));
        };
        Need::workgroup_size([x, y, z]).into_iter().for_each(|need| self.need_within_limit(need));
        Ok(Some([x, y, z]))
    }

    /// Blocks alias each other, so the largest counts. Any other variables follow it, in the order
    /// of their declarations, each at the next offset that std430 allows.
    pub(super) fn workgroup_memory(&mut self) -> Result<(u64, Vec<WorkgroupVariable>), Error> {
        let contents = self.contents;
        let mut variables = self.variables_in(StorageClass::Workgroup);
        variables.sort_by_key(|(variable, _)| !variable.is_block);
        let (mut end, mut shares, mut sized) = (0, Vec::new(), Vec::new());
        for &(variable, site) in &variables {
            let Some(ty) = variable.ty else { continue };
            let what = || format!("the size of {}", contents.describe_variable(variable, site));
            let Some(layout) = self.known(contents.ty(ty).layout, variable.at, what)? else {
                continue;
            };
            let alignment = layout.alignment.max(variable.decorated.alignment.unwrap_or(1).into());
            let (offset, bytes) = match variable.is_block {
                true => (0, layout.extent()),
                false => (align(end, alignment), layout.bytes),
            };
            end = end.max(offset.saturating_add(bytes));
            let name = contents.variable_name(variable);
            shares.push(WorkgroupVariable { id: variable.id, name, offset, bytes });
            sized.push((variable, site, bytes));
        }
        if end > 0 {
            let because = self.describe_memory(end, sized);
            let need = Need::limit(Limit::WorkgroupMemory, end.into(), because);
            self.need_within_limit(need);
        }
        let initialized = variables.iter().find(|(variable, _)| variable.has_initializer);
        if let (Some(&(variable, site)), Stage::COMPUTE) = (initialized, self.entry.stage) {
            self.need_feature(
                Feature::shaderZeroInitializeWorkgroupMemory,
                format!("the initializer of {}", contents.describe_variable(variable, site)),
                runtime!("shaderZeroInitializeWorkgroupMemory-06372"),
            );
        }
        Ok((end, shares))
    }

    /// A target's limits bind a kernel too, though not by a rule of Vulkan's. Task and mesh shaders
    /// have limits of their own, which we do not hold.
    fn need_within_limit(&mut self, need: Need<Fact>) {
        match self.entry.stage {
            Stage::COMPUTE => self.needs.push(cited(need)),
            Stage::KERNEL => self.needs.push(need),
            _ => {}
        }
    }

    fn describe_memory(&self, total: u64, mut shares: Vec<(&Variable, Site, u64)>) -> String {
        let amount = |bytes: u64| {
            if bytes == u64::MAX { format!("at least {bytes}") } else { bytes.to_string() }
        };
        let describe = |variable, site| self.contents.describe_variable(variable, site);
        if let [(variable, site, _)] = shares[..] {
            let (total, variable) = (amount(total), describe(variable, site));
            return format!("{total} bytes of workgroup memory in {variable}");
        }
        shares.sort_by_key(|&(_, _, bytes)| std::cmp::Reverse(bytes));
        let (named, others) = shares.split_at(NAMED_VARIABLES.min(shares.len()));
        let mut parts = Vec::from_iter(named.iter().map(|&(variable, site, bytes)| {
            format!("{} in {}", amount(bytes), describe(variable, site))
        }));
        let sum =
            |shares: &[(_, _, u64)]| shares.iter().fold(0, |sum: u64, s| sum.saturating_add(s.2));
        if !others.is_empty() {
            parts.push(format!("{} in {} more", amount(sum(others)), others.len()));
        }
        match total.checked_sub(sum(&shares)) {
            Some(0) => {}
            Some(padding) => parts.push(format!("{padding} of padding")),
            None => parts.push("with blocks sharing their memory".to_owned()),
        }
        format!("{} bytes of workgroup memory: {}", amount(total), parts.join(", "))
    }
}
