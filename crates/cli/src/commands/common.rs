//! `spirv-target common`

use std::ffi::OsString;
use std::io;

use spirv_target::Context;
use spirv_target::resolve::Target;

use super::resolve::Printing;
use crate::output::Output;
use crate::status::Status;
use crate::target;

/// Print the best target that all of some targets can run
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  spirv-target common rtx4090 rx7900xtx adreno750")]
pub(crate) struct Args {
    #[arg(value_name = "TARGET", required = true, help = target::HELP)]
    targets: Vec<OsString>,

    #[command(flatten)]
    printing: Printing,
}

pub(super) fn run(args: &Args, out: &mut Output) -> io::Result<Status> {
    let cx = Context::new();
    match target::read_all(&cx, &args.targets) {
        Ok(targets) => {
            args.printing.print(&Target::common(&cx, &targets).expect("one is required"), out)
        }
        Err(diagnostic) => Ok(diagnostic.fail()),
    }
}
