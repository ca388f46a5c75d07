//! The parser through its public API. Expected texts and verdicts are those of `mlir-opt` 22.

mod errors;
mod files;
mod format;
mod grammar;
mod lexer;
mod properties;
mod reports;
#[cfg(feature = "serde")]
mod serde;

use spirv_target_attr::{Context, Mode};
use spirv_target_syntax::{Error, Parser, print, print_strict};

const VCE: &str = "#spirv.vce<v1.0, [Shader], []>";

fn lossless(text: &str) -> Result<String, Error> {
    Parser::new(&Context::new()).parse(text).map(print)
}

fn strict(text: &str) -> Result<String, Error> {
    Parser::new(&Context::new()).with_mode(Mode::Strict).parse(text).map(print_strict)
}

/// An environment with `device`, which is empty or ends in a comma and a space.
fn env(device: &str) -> String {
    format!("#spirv.target_env<{VCE}, {device}#spirv.resource_limits<>>")
}

fn limits(fields: &str) -> String {
    format!("#spirv.resource_limits<{fields}>")
}

fn sizes(array: &str) -> String {
    limits(&format!("max_compute_workgroup_size = {array}"))
}

fn khr(a_type: &str, scope: &str) -> String {
    format!(
        "#spirv.coop_matrix_props_khr<m_size = 16, n_size = 8, k_size = 32, a_type = {a_type}, \
         b_type = f16, c_type = f32, result_type = f32, acc_sat = false, scope = {scope}>"
    )
}

fn nv() -> String {
    khr("f16", "<Subgroup>").replace("khr", "nv").replace(" acc_sat = false,", "")
}
