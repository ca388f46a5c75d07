//! `spirv-target resolve`, and how it and `common` print a target.

use std::ffi::OsString;
use std::io::{self, Write};

use spirv_target::resolve::{Note, Target};
use spirv_target::{Context, Named};

use crate::diagnostic::Diagnostic;
use crate::output::Output;
use crate::status::Status;
use crate::{describe, json, target};

/// Print a target as one `#spirv.target_env` that MLIR 22 loads
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  spirv-target resolve rtx4090
  spirv-target resolve 'Radeon RX 7900 XTX@radv' --json
  spirv-target resolve vulkaninfo.txt#1 --format rust-gpu")]
pub(crate) struct Args {
    #[arg(help = target::HELP)]
    target: OsString,

    #[command(flatten)]
    printing: Printing,
}

#[derive(clap::Args)]
pub(super) struct Printing {
    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Mlir, conflicts_with = "json")]
    format: Format,

    /// Print what the device itself supports and where the facts came from, as JSON
    #[arg(long)]
    json: bool,

    /// Keep the names that MLIR 22, or rust-gpu, does not know
    #[arg(long)]
    all_names: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// One `#spirv.target_env`
    Mlir,
    /// rust-gpu's `+Capability,+ext:NAME` list
    RustGpu,
}

pub(super) fn run(args: &Args, out: &mut Output) -> io::Result<Status> {
    match target::read(&Context::new(), &args.target) {
        Ok(target) => args.printing.print(&target, out),
        Err(diagnostic) => Ok(diagnostic.fail()),
    }
}

impl Printing {
    pub(super) fn print(&self, target: &Target<'_>, out: &mut Output) -> io::Result<Status> {
        let env = if self.all_names { target.env_with_all_names() } else { target.env() };
        if self.json {
            return json::write(out, &describe::json::target(target, env)).map(|()| Status::Yes);
        }
        let mut notes = target.notes();
        match self.format {
            Format::Mlir => {
                notes.retain(|note| !(self.all_names && matches!(note, Note::NotInMlir { .. })));
                writeln!(out, "{env}")?;
            }
            Format::RustGpu => {
                notes.retain(bears_on_names);
                self.print_for_rust_gpu(target, out)?;
            }
        }
        out.flush()?;
        for note in notes {
            let hint = if matches!(note, Note::NotInMlir { .. }) {
                " (`--all-names` keeps all)"
            } else {
                ""
            };
            Diagnostic::note(format!("{note}{hint}")).show();
        }
        Ok(Status::Yes)
    }

    /// rust-gpu reads capabilities with the `spirv` crate, and refuses the names that it lacks.
    fn print_for_rust_gpu(&self, target: &Target<'_>, out: &mut Output) -> io::Result<()> {
        let (mut items, mut left_out) = (Vec::new(), Vec::new());
        for capability in target.abilities().capabilities.iter() {
            match spirv::Capability::try_from(capability) {
                Ok(theirs) => items.push(format!("+{theirs:?}")),
                Err(_) if self.all_names => items.push(format!("+{capability}")),
                Err(_) => left_out.push(capability.name()),
            }
        }
        items.extend(
            target.abilities().extensions.iter().map(|extension| format!("+ext:{extension}")),
        );
        writeln!(out, "{}", items.join(","))?;
        out.flush()?;
        if !left_out.is_empty() {
            Diagnostic::note(format!(
                "for rust-gpu, left out {} (`--all-names` keeps all)",
                left_out.join(", ")
            ))
            .show();
        }
        Ok(())
    }
}

/// Whether a note holds for a bare list of names, which has no limits and is not for MLIR.
fn bears_on_names(note: &Note) -> bool {
    !matches!(
        note,
        Note::Floors { .. }
            | Note::Lowered { .. }
            | Note::NoSubgroupRange
            | Note::UnknownMatrixShapes
            | Note::NotInMlir { .. }
            | Note::Implied(_)
    )
}
