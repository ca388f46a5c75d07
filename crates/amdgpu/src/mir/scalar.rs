//! Numbers, alignments and booleans, by LLVM's rules rather than YAML's.

use alloc::format;

use super::error::{Error, ErrorKind};
use super::field::{Field, Optional, Reader, Value};
use super::yaml::Node;
use crate::message::Quoted;

/// An alignment in bytes, which is a power of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Align(u64);

impl Align {
    /// No alignment at all.
    pub const ONE: Self = Self(1);

    /// The alignment of so many bytes, if that is a power of two.
    pub const fn new(bytes: u64) -> Option<Self> {
        if bytes.is_power_of_two() { Some(Self(bytes)) } else { None }
    }

    /// The alignment in bytes.
    pub const fn bytes(self) -> u64 {
        self.0
    }
}

impl Field for Align {
    fn read(node: &Node, _: &mut Reader) -> Result<Self, Error> {
        let bytes = number(node, node.scalar("an alignment")?, 10, u64::MAX)
            .map_err(|error| error.with_help("an alignment is a power of two in decimal"))?;
        Self::new(bytes).ok_or_else(|| {
            node.error(ErrorKind::InvalidValue, format!("alignment {bytes} is not a power of two"))
        })
    }

    fn value(&self) -> Value {
        Value::Number(self.0)
    }
}

impl Field for bool {
    fn read(node: &Node, _: &mut Reader) -> Result<Self, Error> {
        match node.scalar("a boolean")? {
            "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "y" | "Y" => {
                Ok(true)
            }
            "false" | "False" | "FALSE" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "n"
            | "N" => Ok(false),
            text => Err(node
                .error(ErrorKind::InvalidValue, format!("{} is not a boolean", Quoted(text)))
                .with_help("write `true` or `false`")),
        }
    }

    fn value(&self) -> Value {
        Value::Bool(*self)
    }
}

macro_rules! unsigned_fields {
    ($($type:ty),*) => {$(
        impl Field for $type {
            fn read(node: &Node, _: &mut Reader) -> Result<Self, Error> {
                let (digits, radix) = split_radix(node.scalar("a number")?);
                number(node, digits, radix, Self::MAX)
            }

            fn value(&self) -> Value {
                Value::Number((*self).into())
            }
        }
    )*};
}
unsigned_fields!(u16, u32, u64);

impl Optional for u32 {}

/// LLVM takes `0X` and `0B`, but not `0O`.
fn split_radix(text: &str) -> (&str, u32) {
    match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&text[2..], 16),
        [b'0', b'b' | b'B', ..] => (&text[2..], 2),
        [b'0', b'o', ..] => (&text[2..], 8),
        [b'0', b'0'..=b'9', ..] => (&text[1..], 8),
        _ => (text, 10),
    }
}

fn number<T>(node: &Node, digits: &str, radix: u32, max: T) -> Result<T, Error>
where
    T: TryFrom<u64> + Into<u64>,
{
    let shown = || Quoted(node.text().unwrap_or_default());
    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        let message = format!("{} is not an unsigned integer", shown());
        let error = node.error(ErrorKind::InvalidValue, message);
        return Err(match radix {
            8 => error.with_help("a number that starts with 0 is octal"),
            _ => error,
        });
    }
    u64::from_str_radix(digits, radix).ok().and_then(|wide| wide.try_into().ok()).ok_or_else(|| {
        let message = format!("{} is out of range: the most is {}", shown(), max.into());
        node.error(ErrorKind::OutOfRange, message)
    })
}
