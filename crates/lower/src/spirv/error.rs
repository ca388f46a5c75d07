//! What can go wrong with a module, apart from a kernel's refusal.

use rspirv::dr;
use spirv_target_attr::ScalarType;
use spirv_target_attr::verdict::Finding;

use crate::Backend;

/// Why a [`Module`](super::Module) cannot be started, added to or finished.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The target does not meet these needs. `Display` gives a line to each.
    #[error("{}", Vec::from_iter(.0.iter().map(ToString::to_string)).join("\n"))]
    Unmet(Vec<Finding<'static>>),
    /// The options are those of an LLVM back end.
    #[error("SPIR-V is written for vulkan or opencl, not for {0}")]
    Backend(Backend),
    /// The index has this many bits.
    #[error("SPIR-V takes a 32- or 64-bit index, not a {0}-bit one")]
    IndexWidth(u32),
    /// SPIR-V has nothing for this scalar type.
    #[error("SPIR-V has no type for {0}")]
    Scalar(ScalarType),
    /// An element was asked for with the wrong number of indices.
    #[error("a memref of rank {rank} takes as many indices, not {indices}")]
    Rank {
        /// The dimensions of the memref.
        rank: usize,
        /// The indices given.
        indices: usize,
    },
    /// The builder was given an extension that Khronos has not published.
    #[error("`{}` is not a SPIR-V extension", .0.escape_debug())]
    UnknownExtension(String),
    /// The function with this id lacks a terminator or its end.
    #[error("the function %{0} is unfinished: end each block, and then call `end_function`")]
    Unfinished(u32),
    /// The module has no entry point.
    #[error("the module has no kernel")]
    Empty,
    /// The module passes one of SPIR-V's universal limits.
    #[error("the module has {count} {what}; SPIR-V allows {most}")]
    TooLarge {
        /// What is counted.
        what: &'static str,
        /// How many there are.
        count: usize,
        /// The limit.
        most: usize,
    },
    /// rspirv refused an instruction, such as one outside any block.
    #[error(transparent)]
    Builder(#[from] dr::Error),
}
