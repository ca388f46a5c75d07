//! How names, strings and attributes are written in MLIR.

use std::fmt::{self, Display, Write};

use crate::types::Commas;
use crate::{Attribute, AttributeValue};

/// A name as a bare word if it can be one, and otherwise as a string.
pub(super) struct Name<'a>(pub(super) &'a str);

/// `{name = value, ...}` after a prefix, or nothing at all if there are no attributes.
pub(super) struct Dictionary<I>(pub(super) &'static str, pub(super) I);

/// A text after a space, or nothing at all if it is empty.
pub(super) struct Spaced<'a>(pub(super) &'a str);

struct Quoted<'a>(&'a str);

#[derive(Clone)]
struct Entry<'a>(&'a Attribute);

impl Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_word = self.0.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
            && self.0.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_$.".contains(&byte));
        if is_word { f.write_str(self.0) } else { Quoted(self.0).fmt(f) }
    }
}

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for byte in self.0.bytes() {
            match byte {
                b'"' | b'\\' => write!(f, "\\{}", char::from(byte))?,
                b' '..=b'~' => f.write_char(byte.into())?,
                _ => write!(f, "\\{byte:02X}")?,
            }
        }
        f.write_char('"')
    }
}

impl<'a, I: Iterator<Item = &'a Attribute> + Clone> Display for Dictionary<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.1.clone().next() {
            Some(_) => write!(f, "{}{{{}}}", self.0, Commas(self.1.clone().map(Entry))),
            None => Ok(()),
        }
    }
}

impl Display for Spaced<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() { Ok(()) } else { write!(f, " {}", self.0) }
    }
}

impl Display for Entry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Name(&self.0.name).fmt(f)?;
        match &self.0.value {
            AttributeValue::Unit => Ok(()),
            AttributeValue::Integer(integer) => write!(f, " = {integer} : i64"),
            AttributeValue::String(text) => write!(f, " = {}", Quoted(text)),
            AttributeValue::I32Array(items) if items.is_empty() => f.write_str(" = array<i32>"),
            AttributeValue::I32Array(items) => write!(f, " = array<i32: {}>", Commas(items.iter())),
            AttributeValue::WorkgroupAttribution(count, element) => {
                write!(f, " = #llvm.mlir.workgroup_attribution<{count} : i64, {}>", element.mlir())
            }
            AttributeValue::Verbatim(text) => write!(f, " = {text}"),
        }
    }
}
