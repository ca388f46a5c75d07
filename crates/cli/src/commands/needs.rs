//! `spirv-target needs`

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;
use std::slice;

use serde::Serialize;
use serde_json::{Value, json};
use spirv_target::check::{Coverage, EntryPoint, Route, Smallest, Tally, coverage, smallest};
use spirv_target::resolve::vulkan::{ApiVersion, Fact, Facts};
use spirv_target::resolve::{Note, catalogue};
use spirv_target::verdict::{Need, Requirement, Verdict};
use spirv_target::{Context, Support};

use crate::diagnostic::{Diagnostic, MOST_PER_INPUT};
use crate::json;
use crate::json::Items;
use crate::kernels::Selection;
use crate::output::Output;
use crate::status::Status;
use crate::table::Table;

/// Print the smallest `#spirv.target_env` that runs a module
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  spirv-target needs blur.spv
  spirv-target needs matmul.spv --spec 0=128 --coverage")]
pub(crate) struct Args {
    /// A SPIR-V module, an MLIR file with `gpu.func`s, or `-` for standard input
    file: PathBuf,

    #[command(flatten)]
    selection: Selection,

    /// Also count the catalogue's devices that can run it, by vendor
    #[arg(long)]
    coverage: bool,

    /// Keep the names that MLIR 22 does not know
    #[arg(long)]
    all_names: bool,

    /// Print the attribute, each need and its cause as JSON
    #[arg(long)]
    json: bool,
}

/// What `--json` prints.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Described<'a, E, N> {
    file: &'a str,
    attribute: String,
    entry_points: E,
    needs: N,
    notes: &'a [String],
    coverage: Option<Value>,
}

const WHAT_IS_COUNTED: &str = "This counts device models, not users.";

pub(super) fn run(args: &Args, out: &mut Output) -> io::Result<Status> {
    let (files, status) = args.selection.read_all(slice::from_ref(&args.file), &[Route::Vulkan]);
    let [file] = &files[..] else { return Ok(status) };
    let (cx, needs) = (Context::new(), file.needs(Route::Vulkan));
    let smallest = smallest(&cx, &needs.list);
    let whole = smallest.target.env_with_all_names();
    let env = if args.all_names { whole } else { smallest.target.env() };
    let coverage = args.coverage.then(|| coverage(&needs.list));
    let notes = notes(&smallest, args.all_names);

    if args.json {
        let described = Described {
            file: &file.name,
            attribute: env.to_string(),
            entry_points: Items(file.entry_points().map(entry_json)),
            needs: Items((0..needs.list.len()).map(|index| needs.json(index))),
            notes: &notes,
            coverage: coverage.as_ref().map(coverage_json),
        };
        json::write(out, &described)?;
    } else {
        writeln!(out, "{env}")?;
        coverage.iter().try_for_each(|coverage| write_coverage(coverage, out))?;
        out.flush()?;
        notes.iter().take(MOST_PER_INPUT).for_each(|note| Diagnostic::note(note).show());
        if notes.len() > MOST_PER_INPUT {
            Diagnostic::note(format!("`--json` has all {} notes", notes.len())).show();
        }
    }
    let answers =
        smallest.unmet.iter().map(|need| Verdict::of(slice::from_ref(need), &whole).answer());
    Ok(Support::all(answers).into())
}

fn notes(smallest: &Smallest<'_, '_>, has_all_names: bool) -> Vec<String> {
    let whole = smallest.target.env_with_all_names();
    let mut notes = Vec::new();
    for need in &smallest.unmet {
        let verdict = Verdict::of(slice::from_ref(need), &whole);
        let findings = verdict.findings().iter();
        notes.extend(findings.map(|finding| format!("no attribute is enough: {finding}")));
    }
    let lacking = smallest.target.notes().into_iter();
    let lacking = lacking.filter(|note| matches!(note, Note::NotInMlir { .. }) && !has_all_names);
    notes.extend(lacking.map(|note| format!("{note} (`--all-names` keeps all)")));

    // What every Vulkan device has is not worth a word.
    let floor = Facts::new(ApiVersion::new(1, 0, 0));
    let is_news = |need: &Need<Fact>| !Verdict::of(slice::from_ref(need), &floor).answer().is_yes();
    let mut seen = HashSet::new();
    let beyond = smallest.beyond.iter().filter(|need| seen.insert(&need.any_of) && is_news(need));
    notes.extend(beyond.map(|need| {
        format!("{} also needs {}, which an attribute cannot say", need.because, wanted(need))
    }));
    notes
}

fn wanted(need: &Need<Fact>) -> String {
    match &need.any_of[..] {
        [] | [Requirement::Unrecognized] => need.because.clone(),
        any_of => Vec::from_iter(any_of.iter().map(ToString::to_string)).join(" or "),
    }
}

fn write_coverage(coverage: &Coverage<'_>, out: &mut Output) -> io::Result<()> {
    let mut table = Table::new();
    table.blank();
    table.header([
        "Vendor",
        "Models",
        "Yes",
        "Some drivers",
        "Cannot tell",
        "No",
        "Excludes the most",
    ]);
    for (name, tally) in coverage.vendors.iter().chain([&("All", coverage.all)]) {
        let obstacle = tally.obstacle.map(|(need, models)| format!("{} ({models})", wanted(need)));
        table.row([
            name.to_string(),
            tally.models().to_string(),
            format!("{} ({}%)", tally.yes, tally.yes * 100 / tally.models()),
            tally.some_drivers.to_string(),
            tally.unknown.to_string(),
            tally.no.to_string(),
            obstacle.unwrap_or_default(),
        ]);
    }
    table.write(out)?;
    writeln!(out, "\n{WHAT_IS_COUNTED}\nData: {}", catalogue::credit())
}

fn coverage_json(coverage: &Coverage<'_>) -> Value {
    let row = |vendor: Option<&str>, tally: &Tally<'_>| {
        let obstacle = tally.obstacle.map(|(need, models)| {
            json!({ "need": wanted(need), "because": need.because, "models": models })
        });
        json!({
            "vendor": vendor,
            "models": tally.models(),
            "yes": tally.yes,
            "someDrivers": tally.some_drivers,
            "unknown": tally.unknown,
            "no": tally.no,
            "excludesMost": obstacle,
        })
    };
    json!({
        "all": row(None, &coverage.all),
        "vendors": Vec::from_iter(coverage.vendors.iter().map(|(name, it)| row(Some(name), it))),
        "note": WHAT_IS_COUNTED,
        "credit": catalogue::credit(),
    })
}

fn entry_json(entry: &EntryPoint) -> Value {
    let variables = entry.workgroup_variables().iter().map(|variable| {
        json!({ "name": variable.name, "offset": variable.offset, "bytes": variable.bytes })
    });
    json!({
        "name": entry.name(),
        "stage": entry.stage().to_string(),
        "workgroupSize": entry.workgroup_size(),
        "workgroupMemory": entry.workgroup_memory(),
        "workgroupVariables": Vec::from_iter(variables),
        "pushConstantBytes": entry.push_constant_bytes(),
    })
}
