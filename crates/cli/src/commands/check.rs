//! `spirv-target check`

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;

use serde::Serialize;
use serde_json::{Value, json};
use spirv_target::check::{Judgement, Route, Ruling, Setup, judge};
use spirv_target::resolve::vulkan::Fact;
use spirv_target::resolve::{Note, Target};
use spirv_target::verdict::Finding;
use spirv_target::{Context, Support};

use crate::diagnostic::Diagnostic;
use crate::json::Items;
use crate::kernels::{Kernels, Needs, Selection};
use crate::output::Output;
use crate::status::Status;
use crate::table::Table;
use crate::terminal::{head, safe};
use crate::{json, target};

/// Say whether kernels will run on some targets, and if not, why
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  spirv-target check blur.spv --target adreno750
  spirv-target check matmul.spv --spec 0=128 --target rx7900xtx@radv
  spirv-target check *.spv kernels.mlir --target rtx4090 --target vulkan1.3 --json

Exit status: 0 yes, 1 no, 2 bad input or usage, 3 a device's data cannot decide.")]
pub(crate) struct Args {
    /// A SPIR-V module, an MLIR file with `gpu.func`s, or `-` for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    #[arg(long = "target", value_name = "TARGET", required = true, help = target::HELP)]
    targets: Vec<OsString>,

    #[command(flatten)]
    selection: Selection,

    /// Print every verdict as JSON
    #[arg(long)]
    json: bool,
}

/// One file on one target.
struct Cell<'a> {
    file: &'a Kernels,
    /// Whether a reason must say which entry point it is about.
    names_entries: bool,
    target: &'a str,
    needs: &'a Needs,
    judgement: Judgement<'a>,
}

/// What `--json` prints.
#[derive(Serialize)]
struct AllJson<R> {
    verdict: Option<&'static str>,
    results: R,
}

#[derive(Serialize)]
struct CellJson<'a, M> {
    file: &'a str,
    target: &'a str,
    verdict: &'static str,
    members: M,
}

#[derive(Serialize)]
struct MemberJson<R> {
    name: String,
    driver: Option<String>,
    verdict: &'static str,
    reasons: R,
    enable: Option<Value>,
}

pub(super) fn run(args: &Args, out: &mut Output) -> io::Result<Status> {
    let cx = Context::new();
    let inputs = args.files.iter().map(AsRef::as_ref).chain(args.targets.iter().map(AsRef::as_ref));
    let targets = target::require_one_stdin(inputs);
    let targets = match targets.and_then(|()| target::read_all(&cx, &args.targets)) {
        Ok(targets) => targets,
        Err(diagnostic) => return Ok(diagnostic.fail()),
    };
    let routes = Vec::from_iter(targets.iter().map(Route::to));
    let (files, of_reading) = args.selection.read_all(&args.files, &routes);
    if files.is_empty() {
        return Ok(of_reading);
    }

    let names = names(&targets);
    let mut cells = Vec::new();
    for file in &files {
        let names_entries = file.entry_points().count() != 1;
        for ((target, name), &route) in targets.iter().zip(&names).zip(&routes) {
            let needs = file.needs(route);
            cells.push(Cell {
                file,
                names_entries,
                target: name,
                needs,
                judgement: judge(&needs.list, target),
            });
        }
    }
    let answer = Support::all(cells.iter().map(|cell| cell.judgement.answer()));
    if args.json {
        let verdict = (of_reading == Status::Yes).then_some(key(answer));
        let all = AllJson { verdict, results: Items(cells.iter().map(Cell::json)) };
        json::write(out, &all)?;
    } else {
        write(&cells, &names, out)?;
        out.flush()?;
        show_caveats(&cells, &targets);
        show_defaults(&cells, targets.len(), &args.selection);
    }
    Ok(of_reading.max(answer.into()))
}

/// What to call each target. Those that would share a name get their position too.
fn names(targets: &[Target<'_>]) -> Vec<String> {
    let name = |(index, target): (usize, &Target<'_>)| match targets
        .iter()
        .filter(|other| other.name() == target.name())
        .count()
    {
        1 => target.name().to_owned(),
        _ => format!("{} (target {})", target.name(), index + 1),
    };
    targets.iter().enumerate().map(name).collect()
}

fn write(cells: &[Cell<'_>], targets: &[String], out: &mut Output) -> io::Result<()> {
    if let [only] = cells {
        return only.write(out);
    }
    let mut matrix = Table::new();
    matrix.header([""].into_iter().chain(targets.iter().map(String::as_str)));
    for row in cells.chunks(targets.len()) {
        let answers = row.iter().map(|cell| word(cell.judgement.answer()));
        matrix.row([row[0].file.name.as_str()].into_iter().chain(answers));
    }
    matrix.write(out)?;
    let mut explained = Vec::from_iter(cells.iter().filter(|cell| !cell.is_plain_yes()));
    explained.sort_by_key(|cell| cell.judgement.answer().is_yes());
    for cell in explained {
        writeln!(out)?;
        cell.write(out)?;
    }
    Ok(())
}

/// Says where a yes rests on better evidence than the user's own device may bear out.
fn show_caveats(cells: &[Cell<'_>], targets: &[Target<'_>]) {
    for (index, target) in targets.iter().enumerate() {
        let mut column = cells.iter().skip(index).step_by(targets.len());
        if !column.any(|cell| cell.judgement.answer().is_yes()) {
            continue;
        }
        for note in target.notes() {
            if matches!(note, Note::Fallback | Note::Layered | Note::NewestPhoneDriver) {
                Diagnostic::note(format!("{}: {note}", target.name())).show();
            }
        }
    }
}

/// Says where a yes rests on constants that the application is likely to set, such as a size of 1.
fn show_defaults(cells: &[Cell<'_>], targets: usize, selection: &Selection) {
    let passed = |row: &&[Cell<'_>]| row.iter().any(|cell| cell.judgement.answer().is_yes());
    for file in cells.chunks(targets).filter(passed).map(|row| row[0].file) {
        let ids = Vec::from_iter(file.unset_ids(selection).iter().map(u32::to_string));
        if !ids.is_empty() {
            let (name, ids) = (&file.name, ids.join(", "));
            let ids = head(&ids, 200);
            Diagnostic::note(format!("{name}: judged with the default of each `SpecId` in {ids}"))
                .help("`--spec ID=VALUE` gives the application's values")
                .show();
        }
    }
}

impl Cell<'_> {
    /// Whether it is a yes with no extension or feature to enable.
    fn is_plain_yes(&self) -> bool {
        let mut setups = self.judgement.rulings().iter().filter_map(Ruling::setup);
        self.judgement.answer().is_yes()
            && setups.all(|setup| setup.extensions.is_empty() && setup.features.is_empty())
    }

    fn write(&self, out: &mut Output) -> io::Result<()> {
        let mut line = |indent: usize, text: &str| writeln!(out, "{:indent$}{}", "", safe(text));
        let answer = word(self.judgement.answer());
        line(0, &format!("{} on {}: {answer}", self.file.name, self.target))?;
        let rulings = self.judgement.rulings();
        for ruling in rulings {
            let mut indent = 2;
            if rulings.len() > 1 {
                let answer = word(ruling.verdict.answer());
                line(indent, &format!("{}: {answer}", ruling.member.label()))?;
                indent += 2;
            }
            for finding in ruling.verdict.findings() {
                line(indent, &self.reason(finding))?;
            }
            if let Some(setup) = ruling.setup() {
                line(indent, &format!("the application must enable {setup}"))?;
            }
        }
        Ok(())
    }

    fn reason(&self, finding: &Finding<'_, Fact>) -> String {
        let origin = &self.needs.origins[finding.index];
        let file = &self.file.name;
        let place = origin.position.map(|(line, column)| format!("{file}:{line}:{column}: "));
        let entry = origin.entry.as_ref().filter(|_| self.names_entries);
        let entry = entry.map(|name| format!("in `{}`, ", head(name, 200)));
        let rule = finding.need.rule.map(|rule| format!(" [{rule}]"));
        let [place, entry, rule] = [place, entry, rule].map(Option::unwrap_or_default);
        format!("{place}{entry}{finding}{rule}")
    }

    fn json(&self) -> impl Serialize {
        let reason = move |finding: &Finding<'_, Fact>| {
            let mut reason = self.needs.json(finding.index);
            reason["verdict"] = key(finding.offer.support).into();
            reason["message"] = finding.to_string().into();
            reason
        };
        let members = self.judgement.rulings().iter().map(move |ruling| {
            let driver = ruling.member.device().and_then(|device| device.driver_id());
            MemberJson {
                name: ruling.member.label(),
                driver: driver.map(|driver| driver.to_string()),
                verdict: key(ruling.verdict.answer()),
                reasons: Items(ruling.verdict.findings().iter().map(reason)),
                enable: ruling.setup().as_ref().map(setup_json),
            }
        });
        CellJson {
            file: &self.file.name,
            target: self.target,
            verdict: key(self.judgement.answer()),
            members: Items(members),
        }
    }
}

fn setup_json(setup: &Setup) -> Value {
    json!({
        "vulkan": format!("{}.{}", setup.vulkan.major, setup.vulkan.minor),
        "extensions": Vec::from_iter(setup.extensions.iter().map(|each| each.name())),
        "features": Vec::from_iter(setup.features.iter().map(|each| each.name())),
    })
}

fn word(answer: Support) -> &'static str {
    if answer == Support::Unknown { "cannot tell" } else { key(answer) }
}

fn key(answer: Support) -> &'static str {
    match answer {
        Support::Yes => "yes",
        Support::No => "no",
        Support::Unknown => "unknown",
    }
}
