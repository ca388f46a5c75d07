//! Tests of the lowering, through its public interface.

mod limits;
mod llc;
mod llvm_ir;
mod lowering;
mod manifest;
mod mlir;
mod refusals;
mod spirv;

use spirv_target_lower::Backend;

const LLVM_BACKENDS: [Backend; 3] = [Backend::Rocdl, Backend::Nvvm, Backend::LlvmSpv];
