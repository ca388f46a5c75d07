//! Reads each kernel's resources from the assembly that llc or clang writes.
//!
//! ```
//! use spirv_target_amdgpu::{Resource, assembly};
//!
//! let text = "
//!     .amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"
//!     .amdhsa_kernel scale
//!         .amdhsa_next_free_vgpr 100
//!         .amdhsa_next_free_sgpr 16
//!     .end_amdhsa_kernel";
//!
//! let kernel = &assembly::kernels(text)?[0];
//! let explained = kernel.subtarget.explain(&kernel.function, kernel.registers)?;
//! assert_eq!((explained.occupancy.waves, explained.limiters[0]), (4, Resource::Vgprs));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod expression;
mod figures;
mod fit;
mod scan;

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use self::expression::{Fault, Symbols};
use self::figures::Sources;
use crate::{Bounds, Function, Registers, ResourceError, Subtarget, TargetError};

/// How deep the brackets and signs of one expression may nest.
pub const MAX_NESTING: usize = 64;

/// A kernel or shader, as the inputs of [`Subtarget::occupancy`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Kernel {
    /// Its symbol.
    pub name: String,
    /// The bytes of the text that name it.
    pub span: Range<usize>,
    /// What it was compiled for, with its own wave size and CU mode.
    pub subtarget: Subtarget,
    /// Its workgroup sizes, static LDS and waves per EU.
    pub function: Function,
    /// The registers that it and its callees use.
    pub registers: Registers,
    /// The file's own `; Occupancy:`, which a file without comments lacks.
    pub stated_occupancy: Option<u32>,
    /// The inputs above that the file does not record.
    pub assumptions: Vec<Assumption>,
}

/// An input that assembly does not record. It has the most usual value that gives the file's own
/// figures, which need not be the value that the source had.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Assumption {
    /// HSA records only the largest size, or a required one. The other OSes record none.
    WorkgroupSize(Bounds),
    /// The maximum of `amdgpu-waves-per-eu`, which shows only as padded register counts.
    MaxWavesPerEu(u32),
    /// CU mode, which only the kernel descriptors of HSA and Mesa spell out.
    CuMode,
}

/// Why a text gave no kernels.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{kind}")]
#[non_exhaustive]
pub struct Error {
    /// The fault.
    pub kind: ErrorKind,
    /// The bytes of the text that are at fault. It is empty if no one place is.
    pub span: Range<usize>,
}

/// What is wrong with the text that an [`Error`] points at.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// No `.amdgcn_target` or `.amd_amdgpu_isa` names the processor.
    #[error(
        "this is not amdgcn assembly: no `.amdgcn_target` or `.amd_amdgpu_isa` names a processor"
    )]
    NoTarget,
    /// There is no kernel descriptor and no `; Kernel info:` comment.
    #[error("the assembly has no kernel descriptor and no `; Kernel info:` comment")]
    NoKernels,
    /// The target, or a kernel's mode on it, is refused.
    #[error(transparent)]
    Target(TargetError),
    /// Two kernels of one module have the same name.
    #[error("a kernel of this name is already defined")]
    RepeatedKernel,
    /// A kernel's register counts are not given.
    #[error(
        "this kernel has no `; Kernel info:` comment or HSA descriptor with its register counts"
    )]
    NoRegisterCounts,
    /// A kernel uses more than its processor has.
    #[error(transparent)]
    Resource(ResourceError),
    /// A figure is not an expression.
    #[error("this is not an integer expression that llc writes")]
    BadExpression,
    /// An expression nests deeper than [`MAX_NESTING`].
    #[error("the expression nests more than {MAX_NESTING} deep")]
    TooDeep,
    /// A figure is negative or too large, or divides by zero.
    #[error("this gives no count from 0 to 2^32 - 1")]
    OutOfRange,
    /// No `.set` defines a symbol, as when the end of the file is missing.
    #[error("no `.set` defines this symbol; the end of the file may be missing")]
    UndefinedSymbol,
    /// A symbol is defined by way of itself.
    #[error("this symbol depends on itself")]
    CircularSymbol,
}

/// The kernels and shaders of `text`, in order; never none.
///
/// It reads any OS, kernels whose counts are expressions over their callees', and offload bundles
/// with several processors. On HSA it also reads files that have no comments.
pub fn kernels(text: &str) -> Result<Vec<Kernel>, Error> {
    let span = |part: &str| {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        start..start + part.len()
    };
    let error = |(kind, part): Fault<'_>| Error { kind, span: span(part) };
    let modules = scan::modules(text);
    let has_target = modules.iter().any(|module| module.target.is_some());

    let mut kernels = Vec::new();
    for module in modules {
        let Some(first) = module.entries.first() else { continue };
        let target = module.target.ok_or_else(|| error((ErrorKind::NoTarget, first.place)))?;
        let subtarget = target.parse().map_err(|refusal: TargetError| {
            let word = &target[refusal.span()];
            error((ErrorKind::Target(refusal), word))
        })?;
        let mut names = BTreeSet::new();
        if let Some(again) = module.entries.iter().find(|entry| !names.insert(&entry.name)) {
            return Err(error((ErrorKind::RepeatedKernel, again.place)));
        }
        let named = module.metadata.iter().filter_map(|item| Some((item.name()?, item)));
        let by_name: BTreeMap<_, _> = named.collect();
        let is_in_step = module.metadata.len() == module.entries.len();
        let mut symbols = Symbols::new(module.symbols);
        for (position, entry) in module.entries.iter().enumerate() {
            // YAML has more escapes than are decoded here, and llc keeps both lists in one order.
            let by_position = module.metadata.get(position).filter(|_| is_in_step);
            let metadata = by_name.get(&entry.name).copied().or(by_position);
            let sources = Sources { subtarget, entry, metadata, symbols: &mut symbols };
            let figures = sources.figures().map_err(error)?;
            let fitted = fit::fit(&figures);
            let fit = fitted.map_err(|excess| error((ErrorKind::Resource(excess), entry.place)))?;
            kernels.push(Kernel {
                name: entry.name.clone().into_owned(),
                span: span(entry.place),
                subtarget: fit.subtarget,
                function: fit.function,
                registers: figures.registers,
                stated_occupancy: figures.occupancy,
                assumptions: fit.assumptions(&figures),
            });
        }
    }
    if kernels.is_empty() {
        let kind = if has_target { ErrorKind::NoKernels } else { ErrorKind::NoTarget };
        return Err(Error { kind, span: 0..0 });
    }
    Ok(kernels)
}

impl fmt::Display for Assumption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::WorkgroupSize(Bounds { min, max }) if min == max => {
                write!(f, "workgroups of exactly {max}")
            }
            Self::WorkgroupSize(Bounds { min, max }) => write!(f, "workgroups of {min} to {max}"),
            Self::MaxWavesPerEu(max) => write!(f, "a requested maximum of {max} waves per EU"),
            Self::CuMode => f.write_str("CU mode"),
        }
    }
}
