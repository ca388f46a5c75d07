//! MIR function info.

mod blocks;
mod files;
mod generate;
mod properties;
mod reference;

use spirv_target_amdgpu::mir::{Error, File, FunctionInfo, Style};

const HEAD: &str = "--- |\n  define amdgpu_kernel void @f() { ret void }\n...\n---\nname: f\n";
const BODY: &str = "body: |\n  bb.0:\n    S_ENDPGM 0\n...\n";

/// A whole file whose one function has this after `machineFunctionInfo:`.
fn file_with(block: &str) -> String {
    format!("{HEAD}machineFunctionInfo: {block}\n{BODY}")
}

fn infos(text: &str) -> Result<Vec<FunctionInfo>, Error> {
    Ok(File::parse(text)?.functions().iter().filter_map(|each| each.info().cloned()).collect())
}

#[track_caller]
fn reprint(text: &str, style: Style) -> String {
    File::parse(text).unwrap_or_else(|error| panic!("{error}\n{text}")).reprint(style)
}
