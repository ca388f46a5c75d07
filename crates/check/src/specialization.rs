//! Values for specialization constants.

use std::collections::BTreeMap;

/// Values for a module's specialization constants, by `SpecId`. The rest keep their defaults.
///
/// Each value is held against its constant's type when a module is read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Specialization {
    values: BTreeMap<u32, Given>,
}

/// Text that is no value of any specialization constant.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a value; write an integer (64, -1, 0x40), a float (0.5), true or false")]
pub struct BadValue(String);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Given {
    pub(crate) text: String,
    pub(crate) literal: Literal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Literal {
    Bool(bool),
    Decimal(i128),
    /// A bit pattern, which may fill the sign bit of a signed integer or a float.
    Hex(u128),
    /// The bits of an `f64`.
    Float(u64),
}

impl Specialization {
    /// No values, so that every constant keeps its default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets a constant to an integer (`64`, `-1`, `0x40`), a float, `true` or `false`.
    pub fn set(&mut self, id: u32, value: &str) -> Result<&mut Self, BadValue> {
        let text = value.trim();
        let literal = Literal::parse(text).ok_or_else(|| BadValue(value.to_owned()))?;
        self.values.insert(id, Given { text: text.to_owned(), literal });
        Ok(self)
    }

    /// Takes back the value of a constant, and says whether it had one.
    pub fn remove(&mut self, id: u32) -> bool {
        self.values.remove(&id).is_some()
    }

    /// The IDs that have values, in order.
    pub fn ids(&self) -> impl Iterator<Item = u32> {
        self.values.keys().copied()
    }

    pub(crate) fn get(&self, id: u32) -> Option<&Given> {
        self.values.get(&id)
    }
}

impl Literal {
    fn parse(text: &str) -> Option<Self> {
        let text = text.to_ascii_lowercase();
        let hex = |digits: &str| {
            u128::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
        };
        if let Some(digits) = text.strip_prefix("0x") {
            return hex(digits).map(Self::Hex);
        }
        if let Some(digits) = text.strip_prefix("-0x") {
            return Some(Self::Decimal(-i128::try_from(hex(digits)?).ok()?));
        }
        let float = || text.parse().map(|float: f64| Self::Float(float.to_bits())).ok();
        text.parse().map(Self::Bool).ok().or(text.parse().map(Self::Decimal).ok()).or_else(float)
    }
}
