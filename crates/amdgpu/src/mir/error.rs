//! What is wrong with a text, and where.

use alloc::string::String;
use core::fmt;
use core::ops::Range;

use crate::message::text_error;

text_error! {
    /// A fault in a MIR file, a block or the name of a register.
    Error(ErrorKind)
}

/// The sort of fault that an [`Error`] reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text is not YAML 1.2, or it uses an alias.
    Yaml,
    /// A scalar, a list or a mapping stands where one of the others belongs.
    Shape,
    /// A key is not one of LLVM 22's.
    UnknownKey,
    /// A key is given twice.
    DuplicateKey,
    /// A scalar does not spell a value of its field's type.
    InvalidValue,
    /// A number does not fit its field.
    OutOfRange,
    /// A name is not that of an AMDGPU register.
    UnknownRegister,
    /// The field cannot hold this register.
    RegisterClass,
    /// The function has no such stack object.
    FrameIndex,
    /// The file is for another target, or is laid out so that a block cannot be replaced.
    Unsupported,
    /// The text is past a limit of size or nesting.
    Limit,
}

/// Something in a block that was read, but that its author should know of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub(super) span: Range<usize>,
    pub(super) message: String,
}

impl Warning {
    /// The bytes that it is about.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// What there is to know, without the position.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (at byte {})", self.message, self.span.start)
    }
}
