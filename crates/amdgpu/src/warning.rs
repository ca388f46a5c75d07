//! Requests that have no effect.

use crate::{Bounds, WavesRequest};

/// A request that LLVM drops or cannot meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum Warning {
    /// LLVM silently ignores `amdgpu-flat-work-group-size`.
    #[error("workgroup size {requested} is ignored because {reason}; LLVM uses {used}")]
    #[non_exhaustive]
    WorkgroupSizeDropped {
        /// The request.
        requested: Bounds,
        /// The default that takes its place.
        used: Bounds,
        /// Why.
        reason: DropReason,
    },
    /// LLVM silently ignores `amdgpu-waves-per-eu`, both its minimum and its maximum.
    #[error("waves per EU {requested} is ignored because {reason}; LLVM uses {used}")]
    #[non_exhaustive]
    WavesPerEuDropped {
        /// The request.
        requested: WavesRequest,
        /// The default that takes its place.
        used: Bounds,
        /// Why.
        reason: DropReason,
    },
    /// The request is valid, but the function uses too many registers for it. llc warns too.
    #[error("{requested} waves per EU were requested, but the registers allow only {reached}")]
    #[non_exhaustive]
    MinimumWavesMissed {
        /// The requested minimum.
        requested: u32,
        /// The occupancy.
        reached: u32,
    },
}

/// Why LLVM ignores a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum DropReason {
    /// The minimum is 0.
    #[error("its minimum is 0")]
    ZeroMinimum,
    /// The ends are in the wrong order.
    #[error("its minimum is above its maximum")]
    MinimumAboveMaximum,
    /// The hardware does not go that high.
    #[error("the processor allows at most {limit}")]
    #[non_exhaustive]
    AboveHardwareLimit {
        /// The highest valid value.
        limit: u32,
    },
    /// The largest workgroup alone puts more waves on an EU than the minimum.
    #[error("a workgroup of {workgroup_size} workitems needs a minimum of at least {needed}")]
    #[non_exhaustive]
    BelowOneWorkgroup {
        /// The largest workgroup size in effect.
        workgroup_size: u32,
        /// The lowest minimum that LLVM accepts.
        needed: u32,
    },
    /// The workgroup size and LDS use do not allow the minimum.
    #[error("the workgroup size and LDS use allow at most {reachable}")]
    #[non_exhaustive]
    Unreachable {
        /// The highest minimum that LLVM accepts.
        reachable: u32,
    },
}
