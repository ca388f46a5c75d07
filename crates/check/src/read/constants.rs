//! Constants, with the values that were given for specialization.

use spirv::Op;
use spirv_target_attr::Capability;
use spirv_target_attr::internal::Quoted;

use super::ids::Definition;
use super::types::{Kind, TypeIndex};
use super::{Contents, Instruction};
use crate::specialization::{Given, Literal};
use crate::{Error, ErrorKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct ValueIndex(u32);

/// Values refer to each other by index, so no depth of nesting recurses, even to drop them.
pub(super) enum Value {
    /// The bits of a scalar, with zeros above its width.
    Scalar(u64),
    /// The first elements, and the value of any after them.
    Composite(Vec<ValueIndex>, ValueIndex),
    /// An address within the variable at this position.
    Address(u32),
    Unfolded(Unfolded),
}

/// Why a constant, or a size that depends on one, has no value.
#[derive(Clone, Copy)]
pub(crate) enum Unfolded {
    /// The instruction at this position is one that we cannot evaluate.
    Opaque(u32),
    /// SPIR-V leaves the result of the instruction at this position undefined, for this reason.
    Undefined(u32, &'static str),
    /// This ID is not that of an integer constant.
    NotConstant(u32),
    /// A size is this, which is less than one.
    NotPositive(i64),
}

impl ValueIndex {
    /// The null value of every type: a zero whose elements are itself.
    pub(super) const NULL: Self = Self(0);
}

impl Contents<'_> {
    /// The bits of a scalar constant.
    pub(crate) fn integer(&self, id: u32) -> Result<u64, Unfolded> {
        match self.ids.get(id) {
            Definition::Constant(_, value) => self.bits(value, id),
            _ => Err(Unfolded::NotConstant(id)),
        }
    }

    /// A constant that must be at least one.
    pub(crate) fn size(&self, id: u32) -> Result<u64, Unfolded> {
        let bits = self.integer(id)?;
        positive(bits, self.ids.type_of(id).map_or(Kind::Other, |ty| self.ty(ty).kind))
    }

    /// A component of a constant vector, which must be at least one.
    pub(crate) fn size_along(&self, id: u32, axis: u32) -> Result<u64, Unfolded> {
        let Definition::Constant(ty, vector) = self.ids.get(id) else {
            return Err(Unfolded::NotConstant(id));
        };
        positive(self.bits(self.element(vector, axis), id)?, self.component(ty))
    }

    pub(super) fn read_constant(&mut self, instruction: Instruction<'_>) -> Result<(), Error> {
        let [ty, id] = instruction.first()?;
        let ty = self.type_operand(instruction, ty)?;
        let opaque = Value::Unfolded(Unfolded::Opaque(instruction.at));
        let value = match instruction.op {
            Some(Op::ConstantTrue | Op::SpecConstantTrue) => self.store(Value::Scalar(1)),
            Some(Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull) => ValueIndex::NULL,
            Some(Op::Constant | Op::SpecConstant) => {
                let low = u64::from(instruction.first::<3>()?[2]);
                let high = u64::from(instruction.operands.get(3).copied().unwrap_or(0));
                let width = self.foldable_width(ty);
                let scalar = width.map(|width| Value::Scalar(truncate(high << 32 | low, width)));
                self.store(scalar.unwrap_or(opaque))
            }
            Some(Op::ConstantComposite | Op::SpecConstantComposite) => {
                let elements = instruction.after(2).iter().map(|&id| self.operand(id)).collect();
                let rest = self.store(opaque);
                self.store(Value::Composite(elements, rest))
            }
            Some(Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT) => {
                let every = self.operand(instruction.first::<3>()?[2]);
                self.store(Value::Composite(Vec::new(), every))
            }
            Some(Op::SpecConstantOp) => {
                let [_, _, opcode] = instruction.first()?;
                let folded = self.fold(instruction.at, opcode, ty, instruction.after(3));
                folded.unwrap_or_else(|| self.store(opaque))
            }
            Some(Op::Undef) => {
                self.store(Value::Unfolded(Unfolded::Undefined(instruction.at, "OpUndef")))
            }
            _ => self.store(opaque),
        };
        let decorated = self.decorations.of(id);
        let value = match decorated.spec_id {
            Some(spec_id) => self.specialize(instruction.at, spec_id, ty)?.unwrap_or(value),
            None => value,
        };
        if decorated.is_workgroup_size {
            self.workgroup_size = Some(id);
        }
        self.ids.set(id, Definition::Constant(ty, value));
        Ok(())
    }

    pub(super) fn store(&mut self, value: Value) -> ValueIndex {
        self.values.push(value);
        ValueIndex(self.values.len() as u32 - 1)
    }

    pub(super) fn value(&self, index: ValueIndex) -> &Value {
        &self.values[index.0 as usize]
    }

    /// The value of an ID that a constant is made from.
    pub(super) fn operand(&mut self, id: u32) -> ValueIndex {
        match self.ids.get(id) {
            Definition::Constant(_, value) => value,
            Definition::Variable(_, position) => self.store(Value::Address(position)),
            _ => self.store(Value::Unfolded(Unfolded::NotConstant(id))),
        }
    }

    /// An element of a composite. What is not a composite stands for each of its own elements.
    pub(super) fn element(&self, composite: ValueIndex, position: u32) -> ValueIndex {
        match self.value(composite) {
            Value::Composite(first, rest) => *first.get(position as usize).unwrap_or(rest),
            _ => composite,
        }
    }

    /// The bits of a value that comes from `id`.
    pub(super) fn bits(&self, value: ValueIndex, id: u32) -> Result<u64, Unfolded> {
        match *self.value(value) {
            Value::Scalar(bits) => Ok(bits),
            Value::Unfolded(cause) => Err(cause),
            _ => Err(Unfolded::NotConstant(id)),
        }
    }

    /// The width of a scalar or of a vector's components, if a `u64` can hold them.
    pub(super) fn foldable_width(&self, ty: TypeIndex) -> Option<u32> {
        self.component(ty).width().filter(|width| (1..=64).contains(width))
    }

    fn specialize(&mut self, at: u32, id: u32, ty: TypeIndex) -> Result<Option<ValueIndex>, Error> {
        self.spec_ids.push(id);
        let Some(given) = self.specialization.get(id) else { return Ok(None) };
        let kind = self.ty(ty).kind;
        // OpenCL's integer types have no sign, whatever the source said.
        let is_signless = self.declares(Capability::Kernel);
        match convert(given.literal, kind, is_signless, at) {
            Some(value) => Ok(Some(self.store(value))),
            None => Err(mismatch(at, id, given, kind)),
        }
    }
}

pub(super) fn truncate(bits: u64, width: u32) -> u64 {
    bits & u64::MAX >> (64 - width)
}

pub(super) fn sign_extend(bits: u64, width: u32) -> i64 {
    ((bits << (64 - width)) as i64) >> (64 - width)
}

fn positive(bits: u64, kind: Kind) -> Result<u64, Unfolded> {
    match kind {
        Kind::Int { width: width @ 1..=64, is_signed: true } if sign_extend(bits, width) < 0 => {
            Err(Unfolded::NotPositive(sign_extend(bits, width)))
        }
        _ if bits == 0 => Err(Unfolded::NotPositive(0)),
        _ => Ok(bits),
    }
}

/// The value of a literal as a constant of some type, if it is one.
fn convert(literal: Literal, kind: Kind, is_signless: bool, at: u32) -> Option<Value> {
    const MAX_F16: f64 = 65504.0;
    let width = kind.width().filter(|width| (1..=64).contains(width))?;
    let values = 1_i128 << width;
    let float = |value: f64| match width {
        64 => Some(Value::Scalar(value.to_bits())),
        _ if value.is_finite() && (value as f32).is_infinite() => None,
        32 => Some(Value::Scalar((value as f32).to_bits().into())),
        _ if matches!(kind, Kind::Float { encoding: None, .. })
            && value.is_finite()
            && value.abs() > MAX_F16 =>
        {
            None
        }
        // No size can depend on a narrow float, so its bits are not worked out.
        _ => Some(Value::Unfolded(Unfolded::Opaque(at))),
    };
    match (kind, literal) {
        (_, Literal::Hex(bits)) => (bits < values as u128).then_some(Value::Scalar(bits as u64)),
        (Kind::Bool, Literal::Bool(value)) => Some(Value::Scalar(value.into())),
        (Kind::Bool, Literal::Decimal(value @ (0 | 1))) => Some(Value::Scalar(value as u64)),
        (Kind::Int { is_signed, .. }, Literal::Decimal(value)) => {
            let least = if is_signed || is_signless { -values / 2 } else { 0 };
            let end = if is_signed { values / 2 } else { values };
            (least..end).contains(&value).then(|| Value::Scalar(truncate(value as u64, width)))
        }
        (Kind::Float { .. }, Literal::Decimal(value)) => float(value as f64),
        (Kind::Float { .. }, Literal::Float(bits)) => float(f64::from_bits(bits)),
        _ => None,
    }
}

fn mismatch(at: u32, id: u32, given: &Given, kind: Kind) -> Error {
    let ty = match kind {
        Kind::Bool => "a boolean".to_owned(),
        Kind::Int { width, is_signed: true } => format!("a signed {width}-bit integer"),
        Kind::Int { width, is_signed: false } => format!("an unsigned {width}-bit integer"),
        Kind::Float { width, .. } => format!("a float of {width} bits"),
        _ => "a composite".to_owned(),
    };
    let message =
        format!("specialization constant {id} is {ty}, which cannot hold {}", Quoted(&given.text));
    Error::at_word(at, ErrorKind::SpecValue, message)
}
