//! The types that builtins take, and the conversions that OpenCL C 2.0 makes between them.

use core::fmt;

/// The type of an argument or a parameter. It prints in the notation of
/// [`Argument::parse`](super::Argument::parse).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Type {
    /// A number or a boolean: `i32`.
    Scalar(Scalar),
    /// A vector with this many lanes: `v4f32`.
    Vector(u8, Scalar),
    /// A pointer: `global*i32`.
    Pointer(AddressSpace, Pointee),
    /// A C string: `str`.
    Str,
    /// `__amdgpu_buffer_rsrc_t`: `rsrc`.
    Rsrc,
    /// `__amdgpu_texture_t`: `texture`.
    Texture,
    /// `_Complex float`: `complex`.
    Complex,
    /// Any structure: `struct`.
    Struct,
}

/// A boolean, an integer or a real floating-point type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scalar {
    /// `bool`.
    Bool,
    /// `char`.
    I8,
    /// `unsigned char`.
    U8,
    /// `short`.
    I16,
    /// `unsigned short`.
    U16,
    /// `int`.
    I32,
    /// `unsigned`.
    U32,
    /// `long`.
    I64,
    /// `unsigned long`.
    U64,
    /// OpenCL's `half`, which is not the same type as `_Float16`.
    Half,
    /// `_Float16`.
    F16,
    /// `__bf16`.
    Bf16,
    /// `float`.
    F32,
    /// `double`.
    F64,
}

/// Where a pointer points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AddressSpace {
    /// In a parameter, wherever the argument points. In an argument, the same as `Generic`.
    Any,
    /// The flat address space.
    Generic,
    /// Device memory.
    Global,
    /// LDS.
    Local,
    /// Read-only device memory.
    Constant,
    /// Scratch memory.
    Private,
    /// Address space 7, of buffer fat pointers: `as7`.
    Buffer,
}

/// What a pointer points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pointee {
    /// `void`.
    Void,
    /// A number or a boolean.
    Scalar(Scalar),
    /// A vector with this many lanes.
    Vector(u8, Scalar),
    /// A structure, or any other type that no builtin's parameter points to.
    Other,
}

impl Type {
    pub(super) fn parse(text: &str) -> Option<Self> {
        if let Some((space, pointee)) = text.split_once('*') {
            let space = AddressSpace::ALL.into_iter().find(|known| known.name() == space)?;
            let pointee = match pointee {
                "void" => Pointee::Void,
                _ if pointee.contains('*') => return None,
                _ => match Self::parse(pointee)? {
                    Self::Scalar(scalar) => Pointee::Scalar(scalar),
                    Self::Vector(lanes, scalar) => Pointee::Vector(lanes, scalar),
                    _ => Pointee::Other,
                },
            };
            return Some(Self::Pointer(space, pointee));
        }
        if let Some(vector) = text.strip_prefix('v') {
            let (lanes, element) = vector.split_at(vector.find(|c: char| !c.is_ascii_digit())?);
            let lanes = lanes.parse().ok().filter(|&lanes| lanes > 0)?;
            return Some(Self::Vector(lanes, Scalar::parse(element)?));
        }
        Some(match text {
            "str" => Self::Str,
            "rsrc" => Self::Rsrc,
            "texture" => Self::Texture,
            "complex" => Self::Complex,
            "struct" => Self::Struct,
            _ => Self::Scalar(Scalar::parse(text)?),
        })
    }

    /// Whether a value of this type may be passed for `parameter`. Null pointer constants, which
    /// depend on the value, are left to the caller.
    pub(super) fn converts_to(self, parameter: Self) -> bool {
        match (self, parameter) {
            (Self::Scalar(_) | Self::Complex, Self::Scalar(_)) => true,
            (Self::Pointer(..) | Self::Str, Self::Scalar(Scalar::Bool)) => true,
            (Self::Vector(lanes, from), Self::Vector(wanted, to)) => {
                let is_binary16 = |scalar| matches!(scalar, Scalar::Half | Scalar::F16);
                lanes == wanted && (from == to || is_binary16(from) && is_binary16(to))
            }
            _ => match (self.pointer(), parameter.pointer()) {
                (Some((space, pointee)), Some((wanted_space, wanted))) => {
                    // A string parameter is a pointer to `char` in any address space.
                    (parameter == Self::Str || wanted_space.contains(space))
                        && pointee.converts_to(wanted)
                }
                _ => self == parameter,
            },
        }
    }

    pub(super) fn pointer(self) -> Option<(AddressSpace, Pointee)> {
        match self {
            Self::Pointer(space, pointee) => Some((space, pointee)),
            Self::Str => Some((AddressSpace::Constant, Pointee::Scalar(Scalar::I8))),
            _ => None,
        }
    }
}

impl Scalar {
    const ALL: [Self; 14] = {
        use Scalar::*;
        [Bool, I8, U8, I16, U16, I32, U32, I64, U64, Half, F16, Bf16, F32, F64]
    };

    fn parse(text: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|scalar| scalar.name() == text)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::I8 => "i8",
            Self::U8 => "u8",
            Self::I16 => "i16",
            Self::U16 => "u16",
            Self::I32 => "i32",
            Self::U32 => "u32",
            Self::I64 => "i64",
            Self::U64 => "u64",
            Self::Half => "half",
            Self::F16 => "f16",
            Self::Bf16 => "bf16",
            Self::F32 => "f32",
            Self::F64 => "f64",
        }
    }

    /// The size in bits and whether it is signed, for an integer type. A boolean fills a byte.
    pub(super) fn integer(self) -> Option<(u32, bool)> {
        match self {
            Self::Bool | Self::U8 => Some((8, false)),
            Self::I8 => Some((8, true)),
            Self::I16 | Self::U16 => Some((16, self == Self::I16)),
            Self::I32 | Self::U32 => Some((32, self == Self::I32)),
            Self::I64 | Self::U64 => Some((64, self == Self::I64)),
            Self::Half | Self::F16 | Self::Bf16 | Self::F32 | Self::F64 => None,
        }
    }

    /// Whether these are a signed and an unsigned integer of one size.
    pub(super) fn differs_only_in_sign(self, other: Self) -> bool {
        self.integer().is_some_and(|(bits, signed)| other.integer() == Some((bits, !signed)))
    }

    /// `value` after a cast to this type.
    pub(super) fn wrap(self, value: i128) -> i128 {
        match self.integer() {
            _ if self == Self::Bool => i128::from(value != 0),
            Some((bits, signed)) => wrap(value, bits, signed),
            None => value,
        }
    }
}

/// The low `bits` of `value`, as a signed or an unsigned number.
pub(super) fn wrap(value: i128, bits: u32, signed: bool) -> i128 {
    let unused = i128::BITS - bits;
    if signed { value << unused >> unused } else { value & (u128::MAX >> unused) as i128 }
}

impl AddressSpace {
    const ALL: [Self; 7] = {
        use AddressSpace::*;
        [Any, Generic, Global, Local, Constant, Private, Buffer]
    };

    fn name(self) -> &'static str {
        match self {
            Self::Any => "any",
            Self::Generic => "generic",
            Self::Global => "global",
            Self::Local => "local",
            Self::Constant => "constant",
            Self::Private => "private",
            Self::Buffer => "as7",
        }
    }

    fn contains(self, other: Self) -> bool {
        match self {
            Self::Any => true,
            Self::Generic => other != Self::Constant,
            _ => self == other,
        }
    }
}

impl Pointee {
    fn converts_to(self, wanted: Self) -> bool {
        match (self, wanted) {
            (Self::Void, _) | (_, Self::Void) => true,
            (Self::Scalar(from), Self::Scalar(to)) if from != to => {
                from != Scalar::Bool && to != Scalar::Bool && from.differs_only_in_sign(to)
            }
            _ => self == wanted,
        }
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Scalar(scalar) => scalar.fmt(f),
            Self::Vector(lanes, scalar) => write!(f, "v{lanes}{scalar}"),
            Self::Pointer(space, pointee) => {
                write!(f, "{}*", space.name())?;
                match pointee {
                    Pointee::Void => f.write_str("void"),
                    Pointee::Scalar(scalar) => scalar.fmt(f),
                    Pointee::Vector(lanes, scalar) => Self::Vector(lanes, scalar).fmt(f),
                    Pointee::Other => Self::Struct.fmt(f),
                }
            }
            Self::Str => f.write_str("str"),
            Self::Rsrc => f.write_str("rsrc"),
            Self::Texture => f.write_str("texture"),
            Self::Complex => f.write_str("complex"),
            Self::Struct => f.write_str("struct"),
        }
    }
}
