//! Why a module could not be read.

use std::fmt;

/// Why a module could not be read, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    offset: Option<usize>,
}

/// What is wrong with a module, or with the values given for its specialization constants.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is not a SPIR-V binary. This says what it is instead.
    #[error("this is not a SPIR-V binary: {0}")]
    NotSpirv(&'static str),
    /// The module ends too soon. This says where.
    #[error("the module is cut off: {0}")]
    CutOff(String),
    /// The module breaks a rule of SPIR-V on which its needs depend.
    #[error("{0}")]
    Malformed(String),
    /// The type with this ID contains itself.
    #[error("the type %{0} is cyclic: it contains itself")]
    CyclicType(u32),
    /// A size or a scope has no valid value with these specialization constants.
    #[error("{0}")]
    BadConstant(String),
    /// The module is past one of the reader's limits.
    #[error("{0}")]
    TooLarge(&'static str),
    /// A value was given for a specialization ID that the module lacks.
    #[error("the module has no specialization constant {id}; {}", Known(known))]
    #[non_exhaustive]
    NoSuchSpecId {
        /// The ID that was given.
        id: u32,
        /// The IDs that the module has, in order.
        known: Vec<u32>,
    },
    /// A value does not fit its specialization constant's type.
    #[error("specialization constant {id} is {ty}, which cannot hold {value}")]
    #[non_exhaustive]
    SpecValue {
        /// The constant's ID.
        id: u32,
        /// The value that was given.
        value: String,
        /// The constant's type, in words.
        ty: String,
    },
}

impl Error {
    /// What is wrong.
    pub fn kind(&self) -> &ErrorKind {
        &self.kind
    }

    /// The offset in bytes of the instruction at fault, as `spirv-dis --offsets` prints it.
    pub fn offset(&self) -> Option<usize> {
        self.offset
    }

    pub(crate) fn at_word(word: u32, kind: ErrorKind) -> Self {
        Self { kind, offset: Some(word as usize * 4) }
    }
}

impl From<ErrorKind> for Error {
    fn from(kind: ErrorKind) -> Self {
        Self { kind, offset: None }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind.fmt(f)?;
        self.offset.map_or(Ok(()), |offset| write!(f, " (at byte {offset:#x})"))
    }
}

impl std::error::Error for Error {}

struct Known<'a>(&'a [u32]);

impl fmt::Display for Known<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 16;
        let shown = Vec::from_iter(self.0.iter().take(SHOWN).map(u32::to_string)).join(", ");
        match self.0.len() {
            0 => f.write_str("it has none"),
            1..=SHOWN => write!(f, "it has {shown}"),
            all => write!(f, "it has {shown} and {} more", all - SHOWN),
        }
    }
}
