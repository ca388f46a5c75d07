//! What the instructions in a function use.

use spirv::{MemoryAccess, Op};
use spirv_target_attr::{Scope, StorageClass};

use super::constants::Value;
use super::debug::Site;
use super::ids::Definition;
use super::types::{Kind, TypeIndex, Widths};
use super::{Contents, Instruction};
use crate::Error;

/// Something that an entry point needs more for if it reaches it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Use {
    /// The global variable at this position.
    Variable(u32),
    /// A physical pointer to these 8- or 16-bit scalars.
    NarrowPointer(Widths),
    /// An atomic operation on a value of this type.
    Atomic(Atomic, StorageClass, TypeIndex),
    MemoryScope(Scope),
    Clock(Scope),
    GroupOperation,
    /// A group operation on one of the types of `shaderSubgroupExtendedTypes`.
    ExtendedGroupType,
    ClusteredRotate,
    /// `OpFmaKHR` on floats of this width.
    FusedMultiplyAdd(u32),
    /// A value of a cooperative-matrix type.
    Matrix(TypeIndex),
    /// The types of A, B, C and the result, and the `CooperativeMatrixOperands`.
    MatrixProduct([TypeIndex; 4], u32),
}

/// The groups of atomic operations that Vulkan has features for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Atomic {
    Plain,
    FloatAdd,
    FloatMinMax,
}

/// Where a scalar type is first computed with, to show why its capability is declared.
#[derive(Clone, Copy)]
pub(crate) struct Witness {
    pub(crate) holds: Widths,
    /// The ID of a named variable, or else the witness is the instruction.
    pub(crate) variable: Option<u32>,
    pub(crate) site: Site,
}

impl Contents<'_> {
    pub(super) fn read_in_function(&mut self, instruction: Instruction<'_>) -> Result<(), Error> {
        let site = Site { at: instruction.at, line: self.debug.line };
        // No instruction in a function begins with a type unless that is the type of its result,
        // and this holds for opcodes that are newer than our tables too.
        let mut result_type = None;
        if let [first, result, ..] = *instruction.operands {
            if let Definition::Type(ty) = self.ids.get(first) {
                result_type = Some(ty);
                self.ids.set(result, Definition::Value(ty));
                self.note_result(instruction, ty, result, site);
            }
        }
        for &id in pointer_operands(instruction) {
            match self.ids.get(id) {
                Definition::Variable(_, position) => self.graph.note(Use::Variable(position), site),
                Definition::Constant(_, value) => {
                    if let Value::Address(position) = *self.value(value) {
                        self.graph.note(Use::Variable(position), site);
                    }
                }
                _ => {}
            }
        }
        let Some(op) = instruction.op else { return Ok(()) };
        match op {
            Op::FunctionCall => self.graph.call(instruction.first::<3>()?[2], instruction.at),
            Op::Load => self.note_memory_access(instruction.after(3), site),
            Op::Store | Op::CopyMemory => self.note_memory_access(instruction.after(2), site),
            Op::CooperativeMatrixLoadKHR => self.note_memory_access(instruction.after(5), site),
            Op::CooperativeMatrixStoreKHR => self.note_memory_access(instruction.after(4), site),
            Op::MemoryBarrier => self.note_memory_scope(instruction.first::<1>()?[0], site),
            Op::ControlBarrier | Op::ControlBarrierArriveINTEL | Op::ControlBarrierWaitINTEL => {
                self.note_memory_scope(instruction.first::<2>()?[1], site);
            }
            Op::AtomicStore => {
                let [pointer, scope, _, value] = instruction.first()?;
                self.note_atomic(op, pointer, scope, self.ids.type_of(value), site);
            }
            _ if is_atomic(op) => {
                let [_, _, pointer, scope] = instruction.first()?;
                self.note_atomic(op, pointer, scope, result_type, site);
            }
            _ if is_group_operation(op) => {
                self.note_group_operation(instruction, result_type, site);
            }
            Op::ReadClockKHR => {
                if let Some(scope) = self.scope(instruction.first::<3>()?[2]) {
                    self.graph.note(Use::Clock(scope), site);
                }
            }
            Op::FmaKHR => {
                if let Some(width) = result_type.and_then(|ty| self.component(ty).width()) {
                    self.graph.note(Use::FusedMultiplyAdd(width), site);
                }
            }
            Op::CooperativeMatrixMulAddKHR => {
                let [_, _, factors @ ..] = instruction.first::<5>()?;
                let ([Some(a), Some(b), Some(c)], Some(result)) =
                    (factors.map(|id| self.ids.type_of(id)), result_type)
                else {
                    return Err(instruction.malformed("has an operand that is not defined"));
                };
                let flags = instruction.operands.get(5).copied().unwrap_or(0);
                self.graph.note(Use::MatrixProduct([a, b, c, result], flags), site);
                [a, b, c].into_iter().for_each(|ty| self.graph.note(Use::Matrix(ty), site));
            }
            // A line lasts until the end of its block.
            Op::Branch | Op::BranchConditional | Op::Switch | Op::Return | Op::ReturnValue => {
                self.debug.line = None;
            }
            _ => {}
        }
        Ok(())
    }

    /// Keeps the first named variable, and the first instruction with a line, for each scalar type.
    pub(super) fn note_witness(&mut self, holds: Widths, variable: Option<u32>, site: Site) {
        let seen = self.witnessed[usize::from(variable.is_some())];
        if holds.without(seen) == Widths::default() {
            return;
        }
        if variable.map_or(site.line.is_some(), |id| self.text(id).is_some()) {
            self.witnessed[usize::from(variable.is_some())] = seen.with(holds);
            self.witnesses.push(Witness { holds, variable, site });
        }
    }

    #[inline]
    fn note_result(&mut self, instruction: Instruction<'_>, index: TypeIndex, id: u32, site: Site) {
        let ty = self.ty(index);
        match ty.kind {
            Kind::CooperativeMatrix { .. } => self.graph.note(Use::Matrix(index), site),
            Kind::Pointer { class, pointee: Some(pointee) } => {
                let holds = self.ty(pointee).holds;
                if instruction.op == Some(Op::Variable) {
                    self.note_witness(holds, Some(id), site);
                } else if class == Some(StorageClass::PhysicalStorageBuffer)
                    && holds.meets(Widths::NARROW)
                {
                    self.graph.note(Use::NarrowPointer(holds), site);
                }
            }
            _ if ty.holds == Widths::default() => {}
            _ => {
                // The storage capabilities are enough to load and convert narrow values.
                let only_moves = matches!(
                    instruction.op,
                    Some(Op::Load | Op::CopyObject | Op::FConvert | Op::SConvert | Op::UConvert)
                );
                let holds = if only_moves { ty.holds.without(Widths::NARROW) } else { ty.holds };
                self.note_witness(holds, None, site);
            }
        }
    }

    fn note_atomic(&mut self, op: Op, pointer: u32, scope: u32, ty: Option<TypeIndex>, site: Site) {
        self.note_memory_scope(scope, site);
        let atomic = match op {
            Op::AtomicFAddEXT => Atomic::FloatAdd,
            Op::AtomicFMinEXT | Op::AtomicFMaxEXT => Atomic::FloatMinMax,
            _ => Atomic::Plain,
        };
        let pointer = self.ids.type_of(pointer).map(|pointer| self.ty(pointer).kind);
        if let (Some(Kind::Pointer { class: Some(class), .. }), Some(ty)) = (pointer, ty) {
            self.graph.note(Use::Atomic(atomic, class, ty), site);
        }
    }

    fn note_group_operation(
        &mut self,
        instruction: Instruction<'_>,
        result_type: Option<TypeIndex>,
        site: Site,
    ) {
        const EXTENDED: Widths = Widths::I8.with(Widths::I16).with(Widths::I64).with(Widths::F16);
        self.graph.note(Use::GroupOperation, site);
        let type_at = |position| self.ids.type_of(*instruction.operands.get(position)?);
        let value_type = match instruction.op {
            Some(Op::GroupNonUniformAllEqual) => type_at(3),
            Some(Op::GroupNonUniformPartitionEXT) => type_at(2),
            _ => result_type,
        };
        if value_type.is_some_and(|ty| self.ty(ty).holds.meets(EXTENDED)) {
            self.graph.note(Use::ExtendedGroupType, site);
        }
        if instruction.op == Some(Op::GroupNonUniformRotateKHR) && instruction.operands.len() > 5 {
            self.graph.note(Use::ClusteredRotate, site);
        }
    }

    /// A mask is followed by an alignment, and then by a scope for each bit that has one.
    fn note_memory_access(&mut self, operands: &[u32], site: Site) {
        let Some((&mask, parameters)) = operands.split_first() else { return };
        let count = |bits: MemoryAccess| (mask & bits.bits()).count_ones() as usize;
        let scoped = MemoryAccess::MAKE_POINTER_AVAILABLE | MemoryAccess::MAKE_POINTER_VISIBLE;
        for &scope in parameters.iter().skip(count(MemoryAccess::ALIGNED)).take(count(scoped)) {
            self.note_memory_scope(scope, site);
        }
    }

    fn note_memory_scope(&mut self, id: u32, site: Site) {
        if let Some(scope @ (Scope::Device | Scope::QueueFamily)) = self.scope(id) {
            self.graph.note(Use::MemoryScope(scope), site);
        }
    }

    fn scope(&self, id: u32) -> Option<Scope> {
        Scope::from_number(self.integer(id).ok()?.try_into().ok()?)
    }
}

fn is_atomic(op: Op) -> bool {
    (Op::AtomicLoad..=Op::AtomicXor).contains(&op)
        || matches!(op, Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT)
}

fn is_group_operation(op: Op) -> bool {
    (Op::GroupNonUniformElect..=Op::GroupNonUniformQuadSwap).contains(&op)
        || matches!(op, Op::GroupNonUniformRotateKHR | Op::GroupNonUniformPartitionEXT)
}

/// The operands that may name a global variable. A literal must not be among them, since it may
/// happen to equal a variable's ID. With an unknown opcode, every operand may be one.
#[inline]
fn pointer_operands(instruction: Instruction<'_>) -> &[u32] {
    let Some(op) = instruction.op else { return instruction.operands };
    let range = match op {
        Op::Load
        | Op::ImageTexelPointer
        | Op::ArrayLength
        | Op::GenericCastToPtrExplicit
        | Op::CompositeInsert
        | Op::RawAccessChainNV
        | Op::CooperativeMatrixLoadKHR
        | Op::CooperativeMatrixLoadNV
        | Op::CooperativeMatrixLoadTensorNV
        | Op::CooperativeVectorLoadNV
        | Op::MaskedGatherINTEL
        | Op::TensorReadARM => 2..3,
        Op::Store | Op::CopyMemory | Op::CopyMemorySized => 0..2,
        Op::LifetimeStart
        | Op::LifetimeStop
        | Op::CooperativeMatrixStoreKHR
        | Op::CooperativeMatrixStoreNV
        | Op::CooperativeMatrixStoreTensorNV
        | Op::CooperativeVectorStoreNV
        | Op::MaskedScatterINTEL
        | Op::SubgroupBlockPrefetchINTEL
        | Op::TensorWriteARM => 0..1,
        Op::UntypedArrayLengthKHR => 3..4,
        Op::UntypedGroupAsyncCopyKHR => 3..5,
        Op::CooperativeVectorMatrixMulNV => 4..5,
        Op::CooperativeVectorMatrixMulAddNV => 4..8,
        Op::ExtInst | Op::ExtInstWithForwardRefsKHR => return extended_operands(instruction),
        Op::Variable => 3..4,
        Op::UntypedVariableKHR => 4..5,
        Op::CompositeExtract
        | Op::VectorShuffle
        | Op::LoopMerge
        | Op::SelectionMerge
        | Op::BranchConditional
        | Op::Switch
        | Op::LoopControlINTEL
        | Op::TaskSequenceCreateALTERA
        | Op::CooperativeMatrixReduceNV
        | Op::CooperativeMatrixMulAddKHR
        | Op::SubgroupMatrixMultiplyAccumulateINTEL
        | Op::ImageSampleFootprintNV
        | Op::ImageSparseRead => 0..0,
        _ if takes_only_values(op) => 0..0,
        _ => return instruction.operands,
    };
    let operands = instruction.after(range.start);
    &operands[..range.len().min(operands.len())]
}

/// `OpenCL.std` has literals in its vector loads and stores, after the pointer.
fn extended_operands(instruction: Instruction<'_>) -> &[u32] {
    // These are vloadn, vload_halfn, vstore_half_r, vstore_halfn_r, vloada_halfn and vstorea_halfn_r.
    const END_WITH_A_LITERAL: [u32; 6] = [171, 174, 176, 178, 179, 181];
    match instruction.after(3) {
        [number, operands @ .., _] if END_WITH_A_LITERAL.contains(number) => operands,
        _ => instruction.after(4),
    }
}

/// The runs of opcodes that take no pointer. Most of a module is these, and many have literals.
fn takes_only_values(op: Op) -> bool {
    [
        Op::ImageSampleImplicitLod..=Op::ImageQuerySamples,
        Op::SNegate..=Op::FUnordGreaterThanEqual,
        Op::GroupAll..=Op::GroupSMax,
        Op::ImageSparseSampleImplicitLod..=Op::ImageSparseTexelsResident,
        Op::GroupNonUniformElect..=Op::GroupNonUniformQuadSwap,
        Op::SDot..=Op::SUDotAccSat,
        Op::GroupIAddNonUniformAMD..=Op::GroupSMaxNonUniformAMD,
        Op::ArbitraryFloatSinCosPiALTERA..=Op::ArbitraryFloatPowNINTEL,
        Op::FixedSqrtALTERA..=Op::FixedExpALTERA,
        Op::GroupIMulKHR..=Op::GroupLogicalXorKHR,
    ]
    .iter()
    .any(|run| run.contains(&op))
        && op != Op::Select
}
