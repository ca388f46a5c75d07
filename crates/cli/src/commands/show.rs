//! `spirv-target show`

use std::ffi::OsString;
use std::io;

use spirv_target::Context;
use spirv_target::resolve::{Note, Target};

use crate::describe::rows::{self, NO, Row, UNKNOWN, YES};
use crate::output::Output;
use crate::status::Status;
use crate::table::Table;
use crate::{describe, json, target};

/// Lists of names are wrapped to this, which with the first column fits 120.
const LIST_WIDTH: usize = 96;

/// Show what a target can do, and where the facts came from
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  spirv-target show 'arc a770'
  spirv-target show live --features")]
pub(crate) struct Args {
    #[arg(help = target::HELP)]
    target: OsString,

    /// List the Vulkan features too
    #[arg(long)]
    features: bool,

    /// Print what `resolve --json` does, and the Vulkan facts that an attribute cannot hold
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args, out: &mut Output) -> io::Result<Status> {
    let cx = Context::new();
    let target = match target::read(&cx, &args.target) {
        Ok(target) => target,
        Err(diagnostic) => return Ok(diagnostic.fail()),
    };
    if args.json {
        let mut value = describe::json::target(&target, target.env());
        value["vulkanFacts"] = target.vulkan_facts().as_ref().map(describe::json::vulkan).into();
        json::write(out, &value)?;
    } else {
        table(&target, args.features).write(out)?;
    }
    Ok(Status::Yes)
}

fn table(target: &Target<'_>, with_features: bool) -> Table {
    let mut table = Table::new();
    table.header(["Target", target.name()]);
    add_lines(&mut table, "From", target.devices().map(rows::source));
    add_lines(&mut table, "Processor", target.target_id().map(|id| id.to_string()));
    let [rows] = rows::rows([target], with_features);
    for section in rows.chunk_by(|a, b| a.section == b.section) {
        let title = section[0].section.title();
        if section.iter().all(|row| [YES, NO, UNKNOWN].contains(&row.value.as_str())) {
            add_lines(&mut table, title, wrapped(section, YES));
            let mut unknown = wrapped(section, UNKNOWN);
            // A processor leaves hundreds of names open.
            if target.devices().next().is_none() && !unknown.is_empty() {
                unknown = vec!["those that depend on a driver".to_owned()];
            }
            add_lines(&mut table, "  unknown", unknown);
        } else {
            for (position, Row { name, value, .. }) in section.iter().enumerate() {
                table.row([if position == 0 { title } else { "" }, name, value]);
            }
        }
    }
    let is_shown_above = |note: &Note| matches!(note, Note::UnknownCapabilities(_));
    let notes = target.notes().into_iter().filter(|note| !is_shown_above(note));
    add_lines(&mut table, "Notes", notes.map(|note| note.to_string()));
    table
}

fn add_lines(table: &mut Table, title: &str, lines: impl IntoIterator<Item = String>) {
    for (position, line) in lines.into_iter().enumerate() {
        table.row([if position == 0 { title } else { "" }, &line]);
    }
}

/// The names of the rows with this value, as lines.
fn wrapped(rows: &[Row], value: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for Row { name, .. } in rows.iter().filter(|row| row.value == value) {
        match lines.last_mut() {
            Some(line) if line.len() + name.len() < LIST_WIDTH && !name.contains(' ') => {
                *line += &format!(" {name}")
            }
            _ => lines.push(name.clone()),
        }
    }
    lines
}
