//! Reading and rewriting MLIR text.

mod mlir_opt;
mod reading;
mod rewriting;

use spirv_target_attr::Context;
use spirv_target_lower::mlir::{self, Request};
use spirv_target_lower::{Error, Options};

/// Kernels that are written to be awkward.
const AWKWARD: [(&str, &str); 9] = [
    ("attributes", include_str!("kernels/attributes.mlir")),
    ("dynamic", include_str!("kernels/dynamic.mlir")),
    ("layouts", include_str!("kernels/layouts.mlir")),
    ("modules", include_str!("kernels/modules.mlir")),
    ("names", include_str!("kernels/names.mlir")),
    ("returns", include_str!("kernels/returns.mlir")),
    ("types", include_str!("kernels/types.mlir")),
    ("aggregates", include_str!("kernels/aggregates.mlir")),
    ("matrices", include_str!("kernels/matrices.mlir")),
];

fn in_module(functions: &str) -> String {
    format!("gpu.module @m {{\n{functions}\n}}\n")
}

/// The rewritten text, or every error.
fn try_lower(text: &str, request: &Request<'_>) -> Result<String, Vec<Error>> {
    let cx = Context::new();
    let file = mlir::read(&cx, text).map_err(|error| vec![error])?;
    file.lower(request)
        .map(|lowered| lowered.text.to_string())
        .map_err(|refusal| refusal.errors().to_vec())
}

#[track_caller]
fn lower(text: &str, options: Options) -> String {
    try_lower(text, &Request::new(options)).unwrap()
}
