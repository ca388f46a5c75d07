//! AMD GPUs as LLVM 22 models them, without linking LLVM.
//!
//! A [`Subtarget`] is a [`Processor`] with an OS and features. Its queries take a [`Function`],
//! which holds the attributes that LLVM would read from the IR.
//!
//! | Module | Holds |
//! | --- | --- |
//! | [`assembly`] | The inputs of an occupancy query, read from llc's or clang's output |
//! | [`sema`] | clang's checks of kernel attributes and of calls to builtins |
//! | `mir`, with the feature of that name | The `machineFunctionInfo` blocks of MIR files |

#![no_std]

extern crate alloc;

pub mod assembly;
mod error;
mod explain;
mod features;
mod flag;
mod function;
#[rustfmt::skip]
mod generated;
mod kernarg;
#[cfg(feature = "mir")]
pub mod mir;
mod occupancy;
mod processor;
mod quote;
mod registers;
pub mod sema;
mod subtarget;
mod target_id;
mod triple;
mod warning;
mod workgroup;

pub use error::{TargetError, TargetErrorKind};
pub use explain::{Axis, Change, Explanation, Gain, Limit, Resident, Step};
pub use flag::Flag;
pub use function::{
    Bounds, CallingConvention, CodeObjectVersion, Dimension, DynamicVgprBlock, Function,
    ImplicitArguments, WavesRequest,
};
pub use kernarg::{ArgumentType, KernargError, KernargLayout};
pub use occupancy::{Occupancy, Resource, ResourceError};
pub use processor::{Generation, Processor};
pub use registers::{RegisterFile, Registers};
pub use subtarget::{DwarfFlavour, Subtarget};
pub use target_id::{Setting, TargetId};
pub use triple::{Architecture, Os, Triple};
pub use warning::{DropReason, Warning};
