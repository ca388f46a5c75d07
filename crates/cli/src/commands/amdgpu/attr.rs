//! `spirv-target amdgpu attr`

use std::io::{self, Write};

use serde_json::{Map, json};
use spirv_target::amdgpu::Registers;
use spirv_target::amdgpu::sema::{self, AttributeList};

use super::cpu::Cpu;
use super::findings::{self, Options};
use super::messages;
use crate::diagnostic::Diagnostic;
use crate::json;
use crate::output::Output;
use crate::status::Status;

/// Check a kernel's attributes as clang does, and print the IR attributes that they become
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  spirv-target amdgpu attr gfx942 'reqd_work_group_size(8, 8, 1), amdgpu_waves_per_eu(2, 4)'
  spirv-target amdgpu attr gfx1100 'amdgpu_num_vgpr(64)' --language hip --deny-warnings

Exit status: 0 clang accepts them, 1 it refuses them, 2 they cannot be read.")]
pub(super) struct Args {
    #[command(flatten)]
    cpu: Cpu,

    /// Attributes separated by commas, with integer arithmetic as arguments; none gives the defaults
    #[arg(value_name = "ATTRIBUTES")]
    attributes: Vec<String>,

    /// The language of the kernel
    #[arg(long, value_enum, default_value_t = Language::Opencl)]
    language: Language,

    #[command(flatten)]
    options: Options,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    Opencl,
    Hip,
}

pub(super) fn run(args: &Args, out: &mut Output) -> io::Result<Status> {
    let subtarget = match args.cpu.subtarget() {
        Ok(subtarget) => subtarget,
        Err(diagnostic) => return Ok(diagnostic.fail()),
    };
    let language = match args.language {
        Language::Opencl => sema::Language::OpenCl,
        Language::Hip => sema::Language::Hip,
    };
    let text = args.attributes.join(", ");
    let list = match AttributeList::parse(&text, language) {
        Ok(list) => list,
        Err(error) => {
            let diagnostic = Diagnostic::error(error.message()).maybe_help(error.help());
            return Ok(messages::at(diagnostic, &text, error.span()).fail());
        }
    };

    let checked = sema::check_attributes(&subtarget, language, list.attributes());
    let status = args.options.show(&checked.findings, &text, |finding| list.span(finding));

    let attributes = checked.kernel.iter().flat_map(|kernel| kernel.ir_attributes());
    if args.options.json {
        let occupancy = (checked.kernel)
            .and_then(|kernel| subtarget.occupancy(&kernel.function(), Registers::default()).ok());
        let value = json!({
            "processor": subtarget.processor().name(),
            "verdict": findings::verdict(&checked.findings),
            "attributes": Map::from_iter(attributes.map(|(key, value)| (key.into(), value.into()))),
            "occupancy": occupancy.map(|occupancy| occupancy.waves),
            "findings": findings::to_json(&checked.findings),
        });
        json::write(out, &value)?;
    } else {
        for (key, value) in attributes {
            writeln!(out, "{key}={value}")?;
        }
    }
    Ok(status)
}
