//! The addressing, execution and memory models that MLIR picks for a target.
//!
//! As in MLIR, the first deciding capability that is written wins, and implied ones do not count.

use std::fmt;

use crate::{Capability, TargetEnv};

/// How a module addresses memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AddressingModel {
    /// Pointers are abstract.
    Logical = 0,
    /// Pointers are 32-bit addresses.
    Physical32 = 1,
    /// Pointers are 64-bit addresses.
    Physical64 = 2,
    /// Pointers into physical storage buffers are 64-bit addresses, and the rest are abstract.
    PhysicalStorageBuffer64 = 5348,
}

/// What sort of entry point a kernel becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ExecutionModel {
    /// A compute shader.
    GlCompute = 5,
    /// An OpenCL kernel.
    Kernel = 6,
}

/// Whose rules order a module's memory accesses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MemoryModel {
    /// GLSL's.
    Glsl450 = 1,
    /// OpenCL's.
    OpenCl = 2,
}

/// The size of a physical pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PointerWidth {
    /// Four bytes.
    Bits32,
    /// Eight bytes.
    Bits64,
}

macro_rules! numbered_and_named {
    ($($model:ident { $($variant:ident $name:literal),* })*) => {$(
        impl $model {
            /// Its number in a SPIR-V module.
            pub fn number(self) -> u32 {
                self as u32
            }
        }

        /// The name that Khronos and MLIR give it.
        impl fmt::Display for $model {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(match self {
                    $(Self::$variant => $name,)*
                })
            }
        }
    )*};
}

numbered_and_named! {
    AddressingModel {
        Logical "Logical",
        Physical32 "Physical32",
        Physical64 "Physical64",
        PhysicalStorageBuffer64 "PhysicalStorageBuffer64"
    }
    ExecutionModel { GlCompute "GLCompute", Kernel "Kernel" }
    MemoryModel { Glsl450 "GLSL450", OpenCl "OpenCL" }
}

impl TargetEnv<'_> {
    /// The addressing model, given the pointer width to use if this is a `Kernel` target.
    pub fn addressing_model(self, width: PointerWidth) -> AddressingModel {
        let physical =
            self.capabilities().iter().find_map(|&capability| match (capability, width) {
                (Capability::Kernel, PointerWidth::Bits32) => Some(AddressingModel::Physical32),
                (Capability::Kernel, PointerWidth::Bits64) => Some(AddressingModel::Physical64),
                (Capability::PhysicalStorageBufferAddresses, _) => {
                    Some(AddressingModel::PhysicalStorageBuffer64)
                }
                _ => None,
            });
        physical.unwrap_or(AddressingModel::Logical)
    }

    /// The execution model, if `Kernel` or `Shader` is written.
    pub fn execution_model(self) -> Option<ExecutionModel> {
        self.capabilities().iter().find_map(|&capability| match capability {
            Capability::Kernel => Some(ExecutionModel::Kernel),
            Capability::Shader => Some(ExecutionModel::GlCompute),
            _ => None,
        })
    }

    /// The memory model, if `Kernel` or `Shader` is written.
    pub fn memory_model(self) -> Option<MemoryModel> {
        self.execution_model().map(|model| match model {
            ExecutionModel::Kernel => MemoryModel::OpenCl,
            ExecutionModel::GlCompute => MemoryModel::Glsl450,
        })
    }

    /// Whether a kernel's arguments become bound variables, each with an `interface_var_abi`.
    pub fn needs_interface_var_abi(self) -> bool {
        self.execution_model() == Some(ExecutionModel::GlCompute)
    }
}
