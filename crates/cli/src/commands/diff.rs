//! `spirv-target diff`

use std::ffi::OsString;
use std::io::{self, Write};

use serde_json::json;
use spirv_target::Context;

use crate::describe::rows;
use crate::output::Output;
use crate::status::Status;
use crate::table::Table;
use crate::{json, target};

/// Show what differs between two targets, and exit with 1 if anything does
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  spirv-target diff rx7900xtx@radv rx7900xtx@amd
  spirv-target diff model.mlir live")]
pub(crate) struct Args {
    #[arg(value_name = "TARGET", help = target::HELP)]
    left: OsString,

    /// The target to compare it with
    #[arg(value_name = "TARGET")]
    right: OsString,

    /// Compare the Vulkan features too
    #[arg(long)]
    features: bool,

    /// Print the differences as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args, out: &mut Output) -> io::Result<Status> {
    let cx = Context::new();
    let targets = match target::read_all(&cx, &[&args.left, &args.right]) {
        Ok(targets) => targets,
        Err(diagnostic) => return Ok(diagnostic.fail()),
    };
    let (left, right) = (&targets[0], &targets[1]);
    let [left_rows, right_rows] = rows::rows([left, right], args.features);
    let differences: Vec<_> =
        left_rows.iter().zip(&right_rows).filter(|(a, b)| a.value != b.value).collect();

    if args.json {
        let differences = differences.iter().map(|(a, b)| {
            json!({ "section": a.section.key(), "name": a.name, "left": a.value, "right": b.value })
        });
        let differences = Vec::from_iter(differences);
        json::write(
            out,
            &json!({ "left": left.name(), "right": right.name(), "differences": differences }),
        )?;
    } else if differences.is_empty() {
        writeln!(out, "no difference")?;
    } else {
        let mut table = Table::new();
        table.header(["", "", left.name(), right.name()]);
        for section in differences.chunk_by(|a, b| a.0.section == b.0.section) {
            for (position, (a, b)) in section.iter().enumerate() {
                table.row([
                    if position == 0 { a.section.title() } else { "" },
                    &a.name,
                    &a.value,
                    &b.value,
                ]);
            }
        }
        table.write(out)?;
    }
    Ok(if differences.is_empty() { Status::Yes } else { Status::No })
}
