//! The decorations that bear on a module's needs, applied directly or through groups.

use hashbrown::HashMap;
use spirv::{BuiltIn, Decoration, Op};

use super::Instruction;
use crate::Error;

#[derive(Default)]
pub(super) struct Decorations(HashMap<(u32, Option<u32>), Decorated>);

/// What is said of one ID or one member.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Decorated {
    pub(crate) spec_id: Option<u32>,
    pub(crate) array_stride: Option<u32>,
    pub(crate) matrix_stride: Option<u32>,
    pub(crate) offset: Option<u32>,
    pub(crate) alignment: Option<u32>,
    pub(crate) set: Option<u32>,
    pub(crate) binding: Option<u32>,
    pub(crate) is_block: bool,
    pub(crate) is_buffer_block: bool,
    pub(crate) is_row_major: bool,
    pub(crate) is_packed: bool,
    pub(crate) is_workgroup_size: bool,
}

impl Decorations {
    pub(super) fn of(&self, id: u32) -> Decorated {
        self.0.get(&(id, None)).copied().unwrap_or_default()
    }

    pub(super) fn of_member(&self, id: u32, member: u32) -> Decorated {
        self.0.get(&(id, Some(member))).copied().unwrap_or_default()
    }

    pub(super) fn read(&mut self, instruction: Instruction<'_>) -> Result<(), Error> {
        match instruction.op {
            Some(Op::Decorate) => {
                let [id, decoration] = instruction.first()?;
                self.add(id, None, Decorated::by(decoration, instruction.after(2)));
            }
            Some(Op::MemberDecorate) => {
                let [id, member, decoration] = instruction.first()?;
                self.add(id, Some(member), Decorated::by(decoration, instruction.after(3)));
            }
            Some(Op::GroupDecorate) => {
                let group = self.of(instruction.first::<1>()?[0]);
                instruction.after(1).iter().for_each(|&id| self.add(id, None, group));
            }
            Some(Op::GroupMemberDecorate) => {
                let group = self.of(instruction.first::<1>()?[0]);
                for target in instruction.after(1).chunks_exact(2) {
                    self.add(target[0], Some(target[1]), group);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn add(&mut self, id: u32, member: Option<u32>, new: Decorated) {
        if new == Decorated::default() {
            return;
        }
        let old = self.0.entry((id, member)).or_default();
        *old = Decorated {
            spec_id: new.spec_id.or(old.spec_id),
            array_stride: new.array_stride.or(old.array_stride),
            matrix_stride: new.matrix_stride.or(old.matrix_stride),
            offset: new.offset.or(old.offset),
            alignment: new.alignment.or(old.alignment),
            set: new.set.or(old.set),
            binding: new.binding.or(old.binding),
            is_block: new.is_block || old.is_block,
            is_buffer_block: new.is_buffer_block || old.is_buffer_block,
            is_row_major: new.is_row_major || old.is_row_major,
            is_packed: new.is_packed || old.is_packed,
            is_workgroup_size: new.is_workgroup_size || old.is_workgroup_size,
        };
    }
}

impl Decorated {
    fn by(decoration: u32, parameters: &[u32]) -> Self {
        let (mut new, value) = (Self::default(), parameters.first().copied());
        match Decoration::from_u32(decoration) {
            Some(Decoration::SpecId) => new.spec_id = value,
            Some(Decoration::ArrayStride) => new.array_stride = value,
            Some(Decoration::MatrixStride) => new.matrix_stride = value,
            Some(Decoration::Offset) => new.offset = value,
            Some(Decoration::Alignment) => new.alignment = value,
            Some(Decoration::DescriptorSet) => new.set = value,
            Some(Decoration::Binding) => new.binding = value,
            Some(Decoration::Block) => new.is_block = true,
            Some(Decoration::BufferBlock) => new.is_buffer_block = true,
            Some(Decoration::RowMajor) => new.is_row_major = true,
            Some(Decoration::CPacked) => new.is_packed = true,
            Some(Decoration::BuiltIn) => {
                new.is_workgroup_size = value == Some(BuiltIn::WorkgroupSize as u32);
            }
            _ => {}
        }
        new
    }
}
