//! An argument of a call: its type and, if the compiler knows it, its value.

use alloc::format;

use super::NotationErrorKind::Syntax;
use super::integer::Integer;
use super::{AddressSpace, Language, NotationError, Pointee, Scalar, Type};
use crate::message::Quoted;

/// An argument of a call to a builtin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Argument<'a> {
    pub(super) ty: Type,
    constant: Option<Constant<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Constant<'a> {
    Integer(i128),
    Float(f64),
    Text(&'a str),
}

impl<'a> Argument<'a> {
    /// A value that is known only at run time.
    pub fn runtime(ty: Type) -> Self {
        let ty = match ty {
            Type::Pointer(AddressSpace::Any, pointee) => {
                Type::Pointer(AddressSpace::Generic, pointee)
            }
            _ => ty,
        };
        Self { ty, constant: None }
    }

    /// An integer constant cast to `ty`, which wraps it as C does.
    pub fn integer(ty: Type, value: i128) -> Self {
        let value = if let Type::Scalar(scalar) = ty { scalar.wrap(value) } else { value };
        Self { constant: Some(Constant::Integer(value)), ..Self::runtime(ty) }
    }

    /// A floating-point constant cast to `ty`. If `ty` is an integer type that cannot hold it,
    /// C leaves the result undefined, and it is no constant.
    pub fn float(ty: Type, value: f64) -> Self {
        let constant = match ty {
            Type::Scalar(scalar) if scalar.integer().is_some() => {
                truncate(value, scalar).map(Constant::Integer)
            }
            _ => Some(Constant::Float(value)),
        };
        Self { constant, ..Self::runtime(ty) }
    }

    /// A string literal with these contents.
    pub fn string(text: &'a str) -> Self {
        Self { ty: Type::Str, constant: Some(Constant::Text(text)) }
    }

    /// Reads `TYPE`, which is a run-time value, or `TYPE=VALUE`, which is a constant.
    ///
    /// | Type | Spelling |
    /// | --- | --- |
    /// | Scalar | `bool i8 u8 i16 u16 i32 u32 i64 u64 half f16 bf16 f32 f64` |
    /// | Vector | `v4f32` |
    /// | Pointer | `global*i32`, in `generic`, `global`, `local`, `constant`, `private` or `as7` |
    /// | Descriptor | `rsrc`, `texture` |
    /// | Other | `complex`, `struct`, `str` |
    ///
    /// A value is a C literal with an optional sign or, after `str=`, the contents of a string.
    /// A bare number, such as `-1`, has the type that C gives it.
    pub fn parse(text: &'a str) -> Result<Self, NotationError> {
        if let Some((scalar, constant)) = number(text) {
            return Ok(Self { ty: Type::Scalar(scalar), constant: Some(constant) });
        }
        let (name, value) = text.split_once('=').map_or((text, None), |(name, v)| (name, Some(v)));
        let Some(ty) = Type::parse(name) else {
            let message = format!("{} is not a type", Quoted(name));
            return Err(NotationError::new(Syntax, 0..name.len(), message)
                .with_help("write TYPE or TYPE=VALUE, such as `v4f32`, `global*i32` or `i32=-1`"));
        };
        let Some(value) = value else { return Ok(Self::runtime(ty)) };
        let message = match (ty, number(value)) {
            (Type::Str, _) => return Ok(Self::string(value)),
            (Type::Rsrc | Type::Texture | Type::Struct, _) => {
                format!("there are no constants of type {ty}")
            }
            (_, Some((_, Constant::Integer(value)))) => return Ok(Self::integer(ty, value)),
            (Type::Pointer(..), _) => format!("a constant {ty} is made from an integer"),
            (_, Some((_, Constant::Float(value)))) => return Ok(Self::float(ty, value)),
            _ => format!("{} is not a number", Quoted(value)),
        };
        Err(NotationError::new(Syntax, name.len() + 1..text.len(), message))
    }

    /// The value, if this is an integer constant expression.
    pub(super) fn integer_constant(&self) -> Option<i128> {
        match (self.ty, self.constant?) {
            (Type::Scalar(scalar), Constant::Integer(value)) => scalar.integer().map(|_| value),
            _ => None,
        }
    }

    /// The value as a parameter of type `scalar` gets it, if that folds to a constant.
    pub(super) fn folded(&self, scalar: Scalar) -> Option<i128> {
        match (self.ty, self.constant?) {
            (Type::Scalar(_) | Type::Complex, Constant::Integer(value)) => {
                match self.integer_constant() {
                    Some(_) => Some(scalar.wrap(value)),
                    None => truncate(value as f64, scalar),
                }
            }
            (Type::Scalar(_) | Type::Complex, Constant::Float(value)) => truncate(value, scalar),
            _ => None,
        }
    }

    pub(super) fn text(&self) -> Option<&'a str> {
        if let Some(Constant::Text(text)) = self.constant { Some(text) } else { None }
    }

    pub(super) fn is_constant(&self) -> bool {
        self.constant.is_some()
    }

    /// Whether this is a null pointer constant, which converts to every pointer type.
    pub(super) fn is_null(&self) -> bool {
        let generic_void = Type::Pointer(AddressSpace::Generic, Pointee::Void);
        self.integer_constant() == Some(0)
            || self.ty == generic_void && self.constant == Some(Constant::Integer(0))
    }
}

/// A literal with an optional sign, and its type.
fn number(text: &str) -> Option<(Scalar, Constant<'static>)> {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    if let Some(literal) = Integer::parse(digits, Language::OpenCl) {
        let literal = if text.starts_with('-') { literal.wrapping_neg() } else { literal };
        let scalar = match (literal.bits, literal.signed) {
            (32, true) => Scalar::I32,
            (32, false) => Scalar::U32,
            (_, true) => Scalar::I64,
            (_, false) => Scalar::U64,
        };
        return Some((scalar, Constant::Integer(scalar.wrap(literal.value))));
    }
    let single = text.strip_suffix(['f', 'F']);
    let value = single.unwrap_or(text).parse().ok().filter(|_| digits.contains(['.', 'e', 'E']))?;
    Some((if single.is_some() { Scalar::F32 } else { Scalar::F64 }, Constant::Float(value)))
}

/// A floating-point value converted to an integer type, if the type can hold it.
fn truncate(value: f64, scalar: Scalar) -> Option<i128> {
    if scalar == Scalar::Bool {
        return Some(i128::from(value != 0.0));
    }
    let whole = value as i128;
    (value.is_finite() && scalar.wrap(whole) == whole).then_some(whole)
}
