//! Why a function is refused, and what is lost when it is not.

use std::fmt;

use spirv_target_attr::ScalarType;
use spirv_target_attr::verdict::Finding;

use crate::{Backend, Binding, Function, MAX_TYPE_DEPTH, MemorySpace};

/// The part of a [`Function`] that an error or a warning is about. Positions count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Part {
    /// The function as a whole.
    Function,
    /// An argument.
    Argument(usize),
    /// A result.
    Result(usize),
    /// A workgroup attribution.
    Workgroup(usize),
    /// The workgroup attributions together.
    WorkgroupMemory,
    /// A private attribution.
    Private(usize),
    /// The known block size.
    BlockSize,
    /// The known grid size.
    GridSize,
    /// The known cluster size.
    ClusterSize,
    /// `spirv.entry_point_abi`
    EntryPointAbi,
    /// One of [`Function::attributes`].
    Attribute(usize),
}

/// Every reason why a function cannot be lowered. `Display` gives a line to each.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Refusal {
    /// The name of the function.
    pub function: String,
    /// The reasons. There is at least one.
    pub errors: Vec<Error>,
    /// The warnings that were also found.
    pub warnings: Vec<Warning>,
}

/// One reason for a [`Refusal`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// What it is about.
    pub part: Part,
    /// What is wrong.
    pub kind: ErrorKind,
    subject: String,
}

/// What is wrong with a part of a function. `Display` gives the rest of a sentence about that part.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The target does not meet a need. This one is a whole sentence.
    #[error("{0}")]
    Unmet(Box<Finding<'static>>),
    /// A size does not have three entries, but this many.
    #[error("has {0} entries; it needs one each for x, y and z")]
    NotThreeEntries(usize),
    /// An entry of a size is zero or negative.
    #[error("is {size} along {axis}; it must be at least 1")]
    NotPositive {
        /// `x`, `y` or `z`.
        axis: char,
        /// The entry.
        size: i32,
    },
    /// The product of a block size does not fit in 32 bits.
    #[error("overflows 32 bits: {} = {} invocations", Times(.0), .0.iter().map(|&n| u128::from(n)).product::<u128>())]
    BlockSizeOverflow([u32; 3]),
    /// Two attributes state different block sizes.
    #[error("gives the block size {}, but it is already {}", Times(.0), Times(.1))]
    BlockSizesDiffer([u32; 3], [u32; 3]),
    /// The subgroup size is zero or negative.
    #[error("asks for subgroups of {0}; the size must be at least 1")]
    SubgroupSize(i32),
    /// The lowering sets this attribute to another value.
    #[error("differs from the value that the lowering gives it; remove one of the two")]
    ConflictingAttribute,
    /// A kernel has a result.
    #[error("is not allowed, since a kernel returns nothing")]
    KernelResult,
    /// A result is an unranked memref.
    #[error("is an unranked memref, whose descriptor would need `malloc`; cast it to a ranked one")]
    UnrankedResult,
    /// LLVM has nothing for this scalar type.
    #[error("uses {0}, which has no LLVM type")]
    UnsupportedScalar(ScalarType),
    /// A type breaks the rules of its kind.
    #[error("has an invalid type: {0}")]
    InvalidType(&'static str),
    /// A type nests deeper than [`MAX_TYPE_DEPTH`].
    #[error("has a type that nests more than {MAX_TYPE_DEPTH} deep")]
    TooDeep,
    /// The size or the spelling of an [opaque](crate::LlvmType::Opaque) type was needed.
    #[error("has a type whose layout is not known")]
    OpaqueType,
    /// The back end has no such memory space.
    #[error("is in {0}, which {1} does not have")]
    UnsupportedSpace(MemorySpace, Backend),
    /// A memref cannot be one pointer.
    #[error(
        "cannot be a bare pointer, since its rank, sizes, strides and offset are not all static"
    )]
    NotBare,
    /// An attribution is not a ranked memref.
    #[error("must be a ranked memref")]
    NotAMemRef,
    /// An attribution has a `?`.
    #[error("must have static sizes, strides and offset, since its memory is reserved in advance")]
    DynamicAttribution,
    /// An attribution's layout reaches this far before its first byte.
    #[error("has a layout that addresses element {0}, before the start of the buffer")]
    NegativeIndex(i128),
    /// An attribution is in the wrong memory space.
    #[error("must be in {expected} or address space {number}")]
    WrongSpace {
        /// The space by name.
        expected: MemorySpace,
        /// The space by number.
        number: u32,
    },
    /// A size, stride or offset does not fit in an `index` of this many bits.
    #[error("has a size, stride or offset too large for a {0}-bit index")]
    IndexOverflow(u32),
    /// Memory or parameters take more bytes than can be addressed.
    #[error("takes more bytes than can be addressed")]
    TooLarge,
    /// An alignment is not a power of two that LLVM allows.
    #[error("has the alignment {0}, which is not a power of two up to 2^32")]
    Alignment(i64),
    /// An attribute of an argument or a result has no dialect in its name.
    #[error("has the attribute `{}`, whose name lacks a dialect prefix", .0.escape_debug())]
    NoDialect(String),
    /// Some arguments have a `spirv.interface_var_abi`, and this one does not.
    #[error("has no `spirv.interface_var_abi`; give one to every argument or to none")]
    MissingBinding,
    /// An earlier argument has the same binding.
    #[error("has set {} and binding {}, as an earlier argument does", .0.set, .0.binding)]
    DuplicateBinding(Binding),
    /// [`Options::index_width`](crate::Options::index_width) is out of range.
    #[error("cannot have a {0}-bit index; the width must be from 1 to 64")]
    IndexWidth(u32),
    /// An address space does not fit in LLVM's 24 bits.
    #[error("uses address space {0}; LLVM's end at 16777215")]
    AddressSpace(u32),
    /// A module already has this symbol.
    #[error("needs the symbol `{}`, which is already defined", .0.escape_debug())]
    DuplicateSymbol(String),
    /// An emitter has no way to write this.
    #[error("{0}")]
    Unsupported(String),
}

/// Something that the lowered function does not keep as it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// What it is about.
    pub part: Part,
    /// What happened.
    pub kind: WarningKind,
    subject: String,
}

/// What happened to a part of a function. `Display` gives the rest of a sentence about that part.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WarningKind {
    /// An attribute is left out.
    #[error("loses `{}`: {reason}", .name.escape_debug())]
    DroppedAttribute {
        /// The name of the attribute.
        name: String,
        /// Why.
        reason: DropReason,
    },
    /// A strided attribution gets more elements than MLIR would give it.
    #[error("gets the {reserved} elements that its layout addresses; MLIR reserves only {shape}")]
    LayoutExceedsShape {
        /// The elements reserved.
        reserved: u64,
        /// The product of the sizes.
        shape: u64,
    },
    /// A function attribute is given the value that the known block size implies.
    #[error("is replaced by \"{0}\", from the block size")]
    Replaced(String),
    /// A Vulkan kernel states no block size.
    #[error("states no block size, and Vulkan needs one; it gets 1 x 1 x 1")]
    NoBlockSize,
}

/// Why an attribute is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum DropReason {
    /// `llvm.noalias` on a descriptor.
    #[error("the two pointers of a descriptor alias each other; bare pointers keep it")]
    Descriptor,
    /// An attribute of pointers on something else.
    #[error("it applies only to pointers")]
    NotAPointer,
    /// `llvm.byval`, `llvm.byref`, `llvm.signext` and the like.
    #[error("MLIR's lowering does not carry it, and that changes how the argument is passed")]
    ChangesPassing,
    /// An attribute of one of several results.
    #[error("several results are returned as one struct")]
    PackedResults,
    /// The alignment of a workgroup attribution that is passed in.
    #[error("the buffer is passed in, so the launch must align it")]
    PassedIn,
    /// Any other attribute.
    #[error("the lowered function has no place for it")]
    NoPlace,
}

impl Refusal {
    /// Whether the function is well formed, and only its sizes or the target stand in the way.
    pub fn is_misfit(&self) -> bool {
        self.errors.iter().all(|error| error.kind.is_misfit())
    }

    pub(crate) fn new(function: &Function, part: Part, kind: ErrorKind) -> Self {
        let errors = vec![Error::new(function, part, kind)];
        Self { function: function.name.clone(), errors, warnings: Vec::new() }
    }
}

impl ErrorKind {
    /// Whether this is a size that no target allows, or a need that this target does not meet.
    pub fn is_misfit(&self) -> bool {
        use ErrorKind::*;
        matches!(
            self,
            Unmet(_)
                | NotPositive { .. }
                | BlockSizeOverflow(_)
                | SubgroupSize(_)
                | IndexOverflow(_)
                | TooLarge
        )
    }
}

impl Error {
    pub(crate) fn new(function: &Function, part: Part, kind: ErrorKind) -> Self {
        Self { part, kind, subject: function.describe(part) }
    }
}

impl Warning {
    pub(crate) fn new(function: &Function, part: Part, kind: WarningKind) -> Self {
        Self { part, kind, subject: function.describe(part) }
    }

    pub(crate) fn dropped(function: &Function, part: Part, name: &str, reason: DropReason) -> Self {
        Self::new(function, part, WarningKind::DroppedAttribute { name: name.to_owned(), reason })
    }
}

impl Function {
    pub(crate) fn name_of(&self, part: Part) -> Option<&str> {
        Some(match part {
            Part::Function => &self.name,
            Part::Argument(index) => &self.arguments.get(index)?.name,
            Part::Workgroup(index) => &self.workgroup.get(index)?.name,
            Part::Private(index) => &self.private.get(index)?.name,
            Part::Attribute(index) => &self.attributes.get(index)?.name,
            _ => return None,
        })
    }

    /// A part as the subject of a sentence.
    pub(crate) fn describe(&self, part: Part) -> String {
        let (noun, index) = match part {
            Part::Function => ("function", None),
            Part::Argument(index) => ("argument", Some(index)),
            Part::Result(index) => ("result", Some(index)),
            Part::Workgroup(index) => ("workgroup buffer", Some(index)),
            Part::WorkgroupMemory => ("workgroup memory", None),
            Part::Private(index) => ("private buffer", Some(index)),
            Part::BlockSize => ("block size", None),
            Part::GridSize => ("grid size", None),
            Part::ClusterSize => ("cluster size", None),
            Part::EntryPointAbi => ("entry point ABI", None),
            Part::Attribute(index) => ("attribute", Some(index)),
        };
        match (self.name_of(part).filter(|name| !name.is_empty()), index) {
            (Some(name), _) => format!("the {noun} `{}`", name.escape_debug()),
            (None, Some(index)) => format!("{noun} {index}"),
            (None, None) => format!("the {noun}"),
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot lower `{}`:", self.function.escape_debug())?;
        self.errors.iter().try_for_each(|error| write!(f, "\n  {error}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            ErrorKind::Unmet(finding) => finding.fmt(f),
            kind => write!(f, "{} {kind}", self.subject),
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.subject, self.kind)
    }
}

impl std::error::Error for Refusal {}
impl std::error::Error for Error {}

struct Times<'a>(&'a [u32; 3]);

impl fmt::Display for Times<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.0;
        write!(f, "{x} x {y} x {z}")
    }
}
