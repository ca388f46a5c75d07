//! `spirv-target amdgpu mir`

use std::io;
use std::path::PathBuf;

use serde::Serialize;
use serde_json::json;
use spirv_target::amdgpu::mir::{File, Function, Style, Value};

use crate::diagnostic::{Diagnostic, show_all};
use crate::format::Format;
use crate::input::{Input, Source};
use crate::json::{self, Items};
use crate::output::Output;
use crate::status::Status;

/// Reprint a MIR file with each machineFunctionInfo block as llc spells it, and all else untouched
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  spirv-target amdgpu mir kernel.mir --simplify
  llc -mcpu=gfx942 -stop-after=finalize-isel kernel.ll -o - | spirv-target amdgpu mir - --json")]
pub(crate) struct Args {
    /// A MIR file, or `-` for standard input
    #[arg(value_name = "FILE")]
    file: PathBuf,

    /// Leave out the keys that have their default, as `llc -simplify-mir` does
    #[arg(long)]
    simplify: bool,

    /// Print each function's name and values as JSON instead of the file
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct FileJson<'a, F> {
    warnings: Vec<&'a str>,
    functions: F,
}

pub(super) fn run(args: &Args, out: &mut Output) -> io::Result<Status> {
    reprint(args, out).unwrap_or_else(|diagnostic| Ok(diagnostic.fail()))
}

/// The outer error concerns the file. The inner one is a failure to write to `out`.
fn reprint(args: &Args, out: &mut Output) -> Result<io::Result<Status>, Diagnostic> {
    let input = Input::read_as(&args.file, |_| Format::Mir)?;
    let source = input.source()?;
    if !args.json {
        source.require_lossless()?;
    }
    let file = File::parse(&source.text).map_err(|error| {
        Diagnostic::error(error.message()).maybe_help(error.help()).at(&source, error.span())
    })?;
    show_warnings(&source, &file);

    let style = if args.simplify { Style::Simplified } else { Style::Full };
    let written = if args.json {
        let warnings = file.warnings().iter().map(|warning| warning.message()).collect();
        let functions = Items(file.functions().iter().map(|each| describe(each, style)));
        json::write(out, &FileJson { warnings, functions })
    } else {
        source.print_like(file.reprint_in_pieces(style), out)
    };
    Ok(written.map(|()| Status::Yes))
}

fn show_warnings(source: &Source<'_>, file: &File<'_>) {
    let warnings = file.warnings().iter();
    show_all(source, warnings.map(|it| (Diagnostic::warning(it.message()), it.span())).collect());
    if file.functions().iter().all(|function| function.info().is_none()) {
        Diagnostic::note(format!("{} has no machineFunctionInfo block", source.name)).show();
    }
}

fn describe(function: &Function<'_>, style: Style) -> serde_json::Value {
    let info = function.info().map(|info| to_json(Value::Map(info.entries(style))));
    json!({ "name": function.name(), "machineFunctionInfo": info })
}

fn to_json(value: Value) -> serde_json::Value {
    match value {
        Value::Absent => serde_json::Value::Null,
        Value::Bool(flag) => flag.into(),
        Value::Number(number) => number.into(),
        Value::Text(text) => text.into(),
        Value::List(items) => items.into_iter().map(to_json).collect(),
        Value::Map(entries) => {
            entries.into_iter().map(|(key, each)| (key, to_json(each))).collect()
        }
    }
}
