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

mod error;
mod expression;
mod figures;
mod fit;
mod scan;

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use self::error::{Cause, Fault};
pub use self::error::{Error, ErrorKind, MAX_NESTING};
use self::expression::Symbols;
use self::figures::Sources;
use crate::message::span_of;
use crate::{Bounds, Function, Registers, Subtarget, TargetError};

/// A kernel or shader, as the inputs of [`Subtarget::occupancy`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Assumption {
    /// HSA records only the largest size, or a required one. The other OSes record none.
    WorkgroupSize(Bounds),
    /// The maximum of `amdgpu-waves-per-eu`, which shows only as padded register counts.
    MaxWavesPerEu(u32),
    /// CU mode, which only the kernel descriptors of HSA and Mesa spell out.
    CuMode,
}

/// The kernels and shaders of `text`, in order; never none.
///
/// It reads any OS, kernels whose counts are expressions over their callees', and offload bundles
/// with several processors. On HSA it also reads files that have no comments.
pub fn kernels(text: &str) -> Result<Vec<Kernel>, Error> {
    read(text).map_err(|fault| Error::locate(text, fault))
}

fn read(text: &str) -> Result<Vec<Kernel>, Fault<'_>> {
    let modules = scan::modules(text)?;
    let has_target = modules.iter().any(|module| module.target.is_some());

    let mut kernels = Vec::new();
    for module in modules {
        let Some(first) = module.entries.first() else { continue };
        let target = module.target.ok_or((Cause::NoTarget, first.place))?;
        let subtarget = target.parse().map_err(|refusal: TargetError| {
            let word = &target[refusal.span()];
            (Cause::Target(refusal), word)
        })?;
        let mut names = BTreeSet::new();
        if let Some(again) = module.entries.iter().find(|entry| !names.insert(&entry.name)) {
            return Err((Cause::RepeatedKernel, again.place));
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
            let figures = sources.figures()?;
            let fit =
                fit::fit(&figures).map_err(|excess| (Cause::Resource(excess), entry.place))?;
            kernels.push(Kernel {
                name: entry.name.clone().into_owned(),
                span: span_of(text, entry.place),
                subtarget: fit.subtarget,
                function: fit.function,
                registers: figures.registers,
                stated_occupancy: figures.occupancy,
                assumptions: fit.assumptions(&figures),
            });
        }
    }
    if kernels.is_empty() {
        return Err((if has_target { Cause::NoKernels } else { Cause::NoTarget }, &text[..0]));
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
