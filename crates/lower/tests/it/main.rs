//! Tests of the lowering, through its public interface.

mod limits;
mod llc;
mod llvm_ir;
mod lowering;
mod manifest;
mod mlir;
mod refusals;
mod spirv;
