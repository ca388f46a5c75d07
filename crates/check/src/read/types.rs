//! Types. Each is summed up when it is declared, from types that were declared before it.

use hashbrown::HashMap;
use spirv::{FPEncoding, Op};
use spirv_target_attr::{Capability, ScalarType, Signedness, StorageClass};

use super::binary::instructions;
use super::ids::Definition;
use super::layout::Layout;
use super::{Contents, Instruction, Unfolded};
use crate::{Error, ErrorKind};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct TypeIndex(u32);

#[derive(Clone, Copy)]
pub(crate) struct Type {
    pub(crate) kind: Kind,
    pub(crate) layout: Result<Layout, Unfolded>,
    /// The scalars in it, but not those behind its pointers.
    pub(crate) holds: Widths,
    /// The struct that it is, or that it is an array of.
    pub(crate) structure: Option<u32>,
    /// How many descriptors it takes as a resource. An array of unknown length takes at least one.
    pub(crate) descriptors: u64,
}

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Bool,
    Int {
        width: u32,
        is_signed: bool,
    },
    Float {
        width: u32,
        encoding: Option<u32>,
    },
    Vector {
        component: TypeIndex,
        count: u64,
    },
    Pointer {
        class: Option<StorageClass>,
        pointee: Option<TypeIndex>,
    },
    /// The operands are the IDs of its scope, rows, columns and use.
    CooperativeMatrix {
        component: TypeIndex,
        operands: [u32; 4],
    },
    Other,
}

/// A set of the scalar types that are not 32 bits wide.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Widths(u8);

impl Widths {
    pub(crate) const I8: Self = Self(1);
    pub(crate) const I16: Self = Self(2);
    pub(crate) const I64: Self = Self(4);
    pub(crate) const F16: Self = Self(8);
    pub(crate) const F64: Self = Self(16);
    const BF16: Self = Self(32);
    pub(crate) const ANY_16: Self = Self::I16.with(Self::F16).with(Self::BF16);
    pub(crate) const NARROW: Self = Self::ANY_16.with(Self::I8);

    /// Those that have a capability of their own for arithmetic.
    pub(crate) const CAPABILITIES: [(Self, Capability); 5] = [
        (Self::I8, Capability::Int8),
        (Self::I16, Capability::Int16),
        (Self::I64, Capability::Int64),
        (Self::F16, Capability::Float16),
        (Self::F64, Capability::Float64),
    ];

    pub(crate) const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl Kind {
    /// The scalar type as MLIR names it. An integer's sign is up to the instruction that reads it.
    pub(crate) fn scalar(self, signedness: Signedness) -> Option<ScalarType> {
        match self {
            Self::Int { width, .. } => ScalarType::integer(width, signedness),
            Self::Float { width, encoding: None } => ScalarType::from_name(&format!("f{width}")),
            Self::Float { encoding: Some(encoding), .. } => match FPEncoding::from_u32(encoding)? {
                FPEncoding::BFloat16KHR => Some(ScalarType::BF16),
                FPEncoding::Float8E4M3EXT => Some(ScalarType::F8E4M3FN),
                FPEncoding::Float8E5M2EXT => Some(ScalarType::F8E5M2),
            },
            _ => None,
        }
    }

    /// The bits of a scalar.
    pub(crate) fn width(self) -> Option<u32> {
        match self {
            Self::Bool => Some(1),
            Self::Int { width, .. } | Self::Float { width, .. } => Some(width),
            _ => None,
        }
    }
}

impl Contents<'_> {
    #[inline]
    pub(crate) fn ty(&self, index: TypeIndex) -> &Type {
        &self.types[index.0 as usize]
    }

    /// The component of a vector, or else the type itself.
    pub(crate) fn component(&self, index: TypeIndex) -> Kind {
        match self.ty(index).kind {
            Kind::Vector { component, .. } => self.ty(component).kind,
            kind => kind,
        }
    }

    pub(super) fn read_type(&mut self, instruction: Instruction<'_>) -> Result<(), Error> {
        let [id] = instruction.first()?;
        let opaque = Type {
            kind: Kind::Other,
            layout: Err(Unfolded::Opaque(instruction.at)),
            holds: Widths::default(),
            structure: None,
            descriptors: 1,
        };
        let scalar = |kind, bits: u32, holds| {
            let layout = Ok(Layout::scalar(bits.div_ceil(8).next_power_of_two().into()));
            Type { kind, layout, holds, ..opaque }
        };
        let pointer = |class, pointee| {
            let kind = Kind::Pointer { class: StorageClass::from_number(class), pointee };
            scalar(kind, self.pointer_bits, Widths::default())
        };
        let ty = match instruction.op {
            Some(Op::TypeBool) => scalar(Kind::Bool, 32, Widths::default()),
            Some(Op::TypeInt) => {
                let [_, width, signedness] = instruction.first()?;
                let holds = match width {
                    8 => Widths::I8,
                    16 => Widths::I16,
                    64 => Widths::I64,
                    _ => Widths::default(),
                };
                scalar(Kind::Int { width, is_signed: signedness == 1 }, width, holds)
            }
            Some(Op::TypeFloat) => {
                let [_, width] = instruction.first()?;
                let encoding = instruction.operands.get(2).copied();
                let holds = match (width, encoding) {
                    (16, None) => Widths::F16,
                    (16, Some(_)) => Widths::BF16,
                    (64, _) => Widths::F64,
                    _ => Widths::default(),
                };
                scalar(Kind::Float { width, encoding }, width, holds)
            }
            Some(op @ (Op::TypeVector | Op::TypeVectorIdEXT)) => {
                let [_, component, count] = instruction.first()?;
                let component = self.type_operand(instruction, component)?;
                let count = if op == Op::TypeVector { Ok(count.into()) } else { self.size(count) };
                let Type { layout, holds, .. } = *self.ty(component);
                let is_opencl = self.declares(Capability::Kernel);
                Type {
                    kind: count.map_or(Kind::Other, |count| Kind::Vector { component, count }),
                    layout: layout.and_then(|scalar| Ok(Layout::vector(scalar, count?, is_opencl))),
                    holds,
                    ..opaque
                }
            }
            Some(Op::TypeMatrix) => {
                let [_, column, columns] = instruction.first()?;
                let column = self.ty(self.type_operand(instruction, column)?);
                let Kind::Vector { count: rows, .. } = column.kind else {
                    return Err(instruction.malformed("has columns that are not vectors"));
                };
                let layout = column.layout.map(|one| Layout::matrix(one, rows, columns.into()));
                Type { layout, holds: column.holds, ..opaque }
            }
            Some(op @ (Op::TypeArray | Op::TypeRuntimeArray)) => {
                let [_, element] = instruction.first()?;
                let element = *self.ty(self.type_operand(instruction, element)?);
                let length = match op {
                    Op::TypeArray => self.size(instruction.first::<3>()?[2]),
                    _ => Ok(0),
                };
                let stride = self.decorations.of(id).array_stride;
                Type {
                    kind: Kind::Other,
                    layout: element.layout.and_then(|one| Ok(Layout::array(one, length?, stride))),
                    descriptors: element.descriptors.saturating_mul(length.unwrap_or(1).max(1)),
                    ..element
                }
            }
            Some(Op::TypeStruct) => self.structure(instruction, opaque)?,
            Some(Op::TypePointer) => {
                let [_, class, pointee] = instruction.first()?;
                pointer(class, Some(self.type_operand(instruction, pointee)?))
            }
            Some(Op::TypeForwardPointer | Op::TypeUntypedPointerKHR) => {
                pointer(instruction.first::<2>()?[1], None)
            }
            Some(Op::TypeCooperativeMatrixKHR) => {
                let [_, component, operands @ ..] = instruction.first::<6>()?;
                let component = self.type_operand(instruction, component)?;
                let holds = self.ty(component).holds;
                Type { kind: Kind::CooperativeMatrix { component, operands }, holds, ..opaque }
            }
            _ => opaque,
        };
        self.widths = self.widths.with(ty.holds);
        self.ids.set(id, Definition::Type(TypeIndex(self.types.len() as u32)));
        self.types.push(ty);
        Ok(())
    }

    /// The type that an operand names, which must have been declared.
    pub(super) fn type_operand(&self, user: Instruction<'_>, id: u32) -> Result<TypeIndex, Error> {
        match self.ids.get(id) {
            Definition::Type(index) => Ok(index),
            _ => Err(find_cycle(self.words, user.at, id).unwrap_or_else(|| {
                user.malformed(&format!("uses %{id}, which is not a type declared before it"))
            })),
        }
    }

    fn structure(&self, instruction: Instruction<'_>, opaque: Type) -> Result<Type, Error> {
        let [id] = instruction.first()?;
        let (mut members, mut holds, mut unfolded) = (Vec::new(), Widths::default(), None);
        for (position, &member) in (0..).zip(instruction.after(1)) {
            let member = self.ty(self.type_operand(instruction, member)?);
            holds = holds.with(member.holds);
            match member.layout {
                Ok(layout) => members.push((layout, self.decorations.of_member(id, position))),
                Err(cause) => unfolded = unfolded.or(Some(cause)),
            }
        }
        let layout = Layout::structure(&members, self.decorations.of(id).is_packed);
        Ok(Type { layout: unfolded.map_or(Ok(layout), Err), holds, structure: Some(id), ..opaque })
    }
}

/// Looks for a cycle among the types from position `from` on, starting with the type `first`.
#[cold]
fn find_cycle(words: &[u32], from: u32, first: u32) -> Option<Error> {
    let later = instructions(words).map_while(Result::ok).filter(|later| later.at >= from);
    let types = later.filter_map(|ty| {
        let parts = match ty.op? {
            Op::TypeStruct => ty.after(1),
            Op::TypePointer => ty.operands.get(2..3)?,
            Op::TypeVector | Op::TypeMatrix | Op::TypeArray | Op::TypeRuntimeArray => {
                ty.operands.get(1..2)?
            }
            _ => return None,
        };
        Some((*ty.operands.first()?, (ty.at, parts.iter(), false)))
    });
    let mut unfinished: HashMap<_, _> = types.collect();
    let mut path = vec![first];
    while let Some(&id) = path.last() {
        let next = unfinished.get_mut(&id).and_then(|(_, parts, is_on_path)| {
            *is_on_path = true;
            parts.next().copied()
        });
        match next.map(|part| (part, unfinished.get(&part))) {
            Some((part, Some(&(at, _, true)))) => {
                let message = format!("the type %{part} is cyclic: it contains itself");
                return Some(Error::at_word(at, ErrorKind::CyclicType, message));
            }
            Some((part, _)) => path.push(part),
            None => {
                unfinished.remove(&id);
                path.pop();
            }
        }
    }
    None
}
