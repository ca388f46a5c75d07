//! Buffers, descriptors and push constants.

use std::collections::BTreeMap;

use spirv_target_attr::verdict::{Need, Requirement};
use spirv_target_attr::{Capability, StorageClass};
use spirv_target_resolve::vulkan::{Fact, Property};

use super::{Rules, runtime};
use crate::read::{Use, Widths};
use crate::{Error, Stage};

const PUSH_CONSTANT_SIZE: &str = "VUID-VkPushConstantRange-size-00298";
const DESCRIPTOR_SETS: &str = "VUID-VkPipelineLayoutCreateInfo-setLayoutCount-00286";
const STORAGE_BUFFERS: &str = "VUID-VkPipelineLayoutCreateInfo-descriptorType-03018";

impl Rules<'_> {
    pub(super) fn push_constants(&mut self) -> Result<u64, Error> {
        let contents = self.contents;
        let mut largest = 0;
        for (variable, site) in self.variables_in(StorageClass::PushConstant) {
            let Some(ty) = variable.ty else { continue };
            let name = contents.describe_variable(variable, site);
            let what = || format!("the size of {name}");
            let layout = self.known(contents.ty(ty).layout, variable.at, what)?;
            let bytes = layout.map_or(0, |layout| layout.extent());
            largest = largest.max(bytes);
            if bytes > 0 && self.entry.stage == Stage::COMPUTE {
                let fact = Fact::AtLeast(Property::MaxPushConstantsSize, bytes);
                let because = format!("{bytes} bytes of push constants in {name}");
                self.need_fact(fact, because, PUSH_CONSTANT_SIZE);
            }
        }
        Ok(largest)
    }

    /// The least that any pipeline layout for this entry point must hold.
    pub(super) fn descriptors(&mut self) {
        let sets = self.variables().filter_map(|(v, site)| Some((v.decorated.set?, v, site)));
        if let Some((set, variable, site)) = sets.max_by_key(|&(set, v, _)| (set, !v.at)) {
            let (count, name) =
                (u64::from(set) + 1, self.contents.describe_variable(variable, site));
            let because =
                format!("{name} is in descriptor set {set}, so the layout has {count} or more");
            let fact = Fact::AtLeast(Property::MaxBoundDescriptorSets, count);
            self.need_fact(fact, because, DESCRIPTOR_SETS);
        }
        // Variables with one set and binding share their descriptors.
        let mut bindings = BTreeMap::new();
        for (variable, _) in self.variables_in(StorageClass::StorageBuffer) {
            if let (Some(set), Some(binding)) = (variable.decorated.set, variable.decorated.binding)
            {
                let count = variable.ty.map_or(1, |ty| self.contents.ty(ty).descriptors);
                let most = bindings.entry((set, binding)).or_insert(count);
                *most = count.max(*most);
            }
        }
        if let Some(count) = bindings.into_values().reduce(u64::saturating_add) {
            let fact = Fact::AtLeast(Property::MaxPerStageDescriptorStorageBuffers, count);
            let because = format!("{count} storage buffer{}", if count == 1 { "" } else { "s" });
            self.need_fact(fact, because, STORAGE_BUFFERS);
        }
    }

    /// The rules on 8- and 16-bit elements, each for the first object that it applies to.
    pub(super) fn narrow_storage(&mut self) {
        let contents = self.contents;
        // With untyped pointers, what matters is how wide each access is.
        if contents.declares(Capability::UntypedPointersKHR) {
            return;
        }
        for &(used, site) in self.uses {
            let (class, holds, variable) = match used {
                Use::NarrowPointer(holds) => (StorageClass::PhysicalStorageBuffer, holds, None),
                Use::Variable(position) => {
                    let variable = &contents.variables[position as usize];
                    let (Some(class), Some(ty)) = (variable.class, variable.ty) else { continue };
                    if class == StorageClass::Workgroup && !variable.is_block {
                        continue;
                    }
                    (class, contents.ty(ty).holds, Some(variable))
                }
                _ => continue,
            };
            let Some([bytes, halves]) = narrow_rules(class) else { continue };
            for (bits, scalars, (capability, rule)) in
                [(8, Widths::I8, bytes), (16, Widths::ANY_16, halves)]
            {
                if !holds.meets(scalars) || self.cites(rule) {
                    continue;
                }
                let object = match variable {
                    Some(variable) => contents.describe_variable(variable, site),
                    None => contents.describe_site(site),
                };
                // Access to bytes will do for 16 bits, unless the module insists.
                let will_do = (bits == 16 && !contents.declares(capability)).then_some(bytes.0);
                let any_of = [capability].into_iter().chain(will_do).map(Requirement::Capability);
                let because = format!("{object}, with {bits}-bit elements in {class} storage,");
                self.needs.push(Need::any_of(any_of, because).by_rule(rule));
            }
        }
    }

    fn cites(&self, rule: &'static str) -> bool {
        self.needs.iter().rev().any(|need| need.rule == Some(rule))
    }
}

/// The capability and the rule for 8-bit elements in a storage class, and those for 16-bit ones.
fn narrow_rules(class: StorageClass) -> Option<[(Capability, &'static str); 2]> {
    Some(match class {
        StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer => [
            (Capability::StorageBuffer8BitAccess, runtime!("storageBuffer8BitAccess-06328")),
            (Capability::StorageBuffer16BitAccess, runtime!("storageBuffer16BitAccess-11161")),
        ],
        StorageClass::Uniform => [
            (
                Capability::UniformAndStorageBuffer8BitAccess,
                runtime!("uniformAndStorageBuffer8BitAccess-06329"),
            ),
            (
                Capability::UniformAndStorageBuffer16BitAccess,
                runtime!("uniformAndStorageBuffer16BitAccess-06332"),
            ),
        ],
        StorageClass::PushConstant => [
            (Capability::StoragePushConstant8, runtime!("storagePushConstant8-06330")),
            (Capability::StoragePushConstant16, runtime!("storagePushConstant16-06333")),
        ],
        StorageClass::Workgroup => [
            (
                Capability::WorkgroupMemoryExplicitLayout8BitAccessKHR,
                runtime!("workgroupMemoryExplicitLayout8BitAccess-10756"),
            ),
            (
                Capability::WorkgroupMemoryExplicitLayout16BitAccessKHR,
                runtime!("workgroupMemoryExplicitLayout16BitAccess-10757"),
            ),
        ],
        _ => return None,
    })
}
