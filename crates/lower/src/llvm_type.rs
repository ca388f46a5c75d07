//! The LLVM types that a function's types become, in both of their spellings.

use std::fmt;

use spirv_target_attr::ScalarType;

use crate::Type;
use crate::spell::{Commas, Escaped};

/// A type of LLVM IR. `Display` gives that spelling, and [`mlir`](Self::mlir) the LLVM dialect's.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LlvmType {
    /// An integer of this many bits.
    Integer(u32),
    /// `f16`, `bf16`, `f32`, `f64`, `f80` or `f128`.
    Float(ScalarType),
    /// A pointer into this address space.
    Pointer(u32),
    /// A vector of this many integers, floats or pointers.
    Vector(u32, Box<LlvmType>),
    /// An array of this many elements.
    Array(u64, Box<LlvmType>),
    /// A struct.
    Struct(Vec<LlvmType>),
    /// A struct with no padding.
    PackedStruct(Vec<LlvmType>),
    /// A name, and the [`Struct`](Self::Struct) or [`PackedStruct`](Self::PackedStruct) that it
    /// stands for. LLVM IR is written with the latter, which has the same layout.
    NamedStruct(String, Box<LlvmType>),
    /// What must first be converted, such as an `index` in a struct. No lowered type has one.
    Unconverted(Box<Type>),
    /// Any other type, as MLIR spells it. It has no size and no spelling in LLVM IR.
    Opaque(String),
}

impl LlvmType {
    /// The LLVM dialect's spelling, such as `!llvm.array<4 x ptr<1>>`.
    pub fn mlir(&self) -> impl fmt::Display {
        InMlir { ty: self, is_nested: false }
    }

    /// Whether the LLVM dialect takes it as it is.
    pub(crate) fn is_converted(&self) -> bool {
        match self {
            Self::Unconverted(_) => false,
            Self::Vector(_, inner) | Self::Array(_, inner) | Self::NamedStruct(_, inner) => {
                inner.is_converted()
            }
            Self::Struct(fields) | Self::PackedStruct(fields) => {
                fields.iter().all(Self::is_converted)
            }
            Self::Integer(_) | Self::Float(_) | Self::Pointer(_) | Self::Opaque(_) => true,
        }
    }
}

impl fmt::Display for LlvmType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(bits) => write!(f, "i{bits}"),
            Self::Float(float) => match float_name(*float) {
                Some(name) => f.write_str(name),
                None => float.fmt(f),
            },
            Self::Pointer(0) => f.write_str("ptr"),
            Self::Pointer(space) => write!(f, "ptr addrspace({space})"),
            Self::Vector(length, element) => write!(f, "<{length} x {element}>"),
            Self::Array(length, element) => write!(f, "[{length} x {element}]"),
            Self::Struct(fields) => write!(f, "{{ {} }}", Commas(fields.iter())),
            Self::PackedStruct(fields) => write!(f, "<{{ {} }}>", Commas(fields.iter())),
            Self::NamedStruct(_, body) => body.fmt(f),
            Self::Unconverted(ty) => ty.fmt(f),
            Self::Opaque(text) => f.write_str(text),
        }
    }
}

/// LLVM's name for a float type, if it has that type.
pub(crate) fn float_name(float: ScalarType) -> Option<&'static str> {
    Some(match float {
        ScalarType::F16 => "half",
        ScalarType::BF16 => "bfloat",
        ScalarType::F32 => "float",
        ScalarType::F64 => "double",
        ScalarType::F80 => "x86_fp80",
        ScalarType::F128 => "fp128",
        _ => return None,
    })
}

struct InMlir<'a> {
    ty: &'a LlvmType,
    /// Inside another type of the LLVM dialect, the dialect's name is left out.
    is_nested: bool,
}

impl fmt::Display for InMlir<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = if self.is_nested { "" } else { "!llvm." };
        match self.ty {
            LlvmType::Integer(bits) => write!(f, "i{bits}"),
            LlvmType::Float(float) => float.fmt(f),
            LlvmType::Pointer(0) => write!(f, "{prefix}ptr"),
            LlvmType::Pointer(space) => write!(f, "{prefix}ptr<{space}>"),
            LlvmType::Vector(length, element) => write!(f, "vector<{length}x{}>", element.mlir()),
            LlvmType::Array(length, element) => {
                write!(f, "{prefix}array<{length} x {}>", nested(element))
            }
            LlvmType::Struct(_) | LlvmType::PackedStruct(_) => {
                write!(f, "{prefix}struct<{}>", Body(self.ty))
            }
            LlvmType::NamedStruct(name, body) => {
                write!(f, "{prefix}struct<{}, {}>", Escaped(name), Body(body))
            }
            LlvmType::Unconverted(ty) => ty.fmt(f),
            LlvmType::Opaque(text) => f.write_str(text),
        }
    }
}

/// The fields of a struct.
struct Body<'a>(&'a LlvmType);

impl fmt::Display for Body<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            LlvmType::Struct(fields) => write!(f, "({})", Commas(fields.iter().map(nested))),
            LlvmType::PackedStruct(fields) => {
                write!(f, "packed ({})", Commas(fields.iter().map(nested)))
            }
            other => nested(other).fmt(f),
        }
    }
}

fn nested(ty: &LlvmType) -> InMlir<'_> {
    InMlir { ty, is_nested: true }
}
