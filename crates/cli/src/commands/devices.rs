//! `spirv-target devices`

use std::collections::BTreeSet;
use std::io::{self, Write};

use serde_json::{Value, json};
use spirv_target::Context;
use spirv_target::resolve::catalogue::{self, Model, Report};
use spirv_target::resolve::{Driver, Resolver};

use crate::diagnostic::Diagnostic;
use crate::json;
use crate::output::Output;
use crate::status::Status;
use crate::table::Table;
use crate::terminal::head;

/// List the built-in devices
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  spirv-target devices 'rtx 40'
  spirv-target devices rdna3@radv
  spirv-target devices 1002:744c --json

Each name is a TARGET, alone or as NAME@DRIVER. A driver in parentheses is layered over
another API, and counts only when you name it or the device has no other.
The exit status is 1 if nothing matches.")]
pub(crate) struct Args {
    /// Part of a name or of VENDOR:DEVICE, or a vendor, architecture or AMD processor; `@DRIVER` may follow
    query: Option<String>,

    /// Print JSON, with every ID and each driver's report
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args, out: &mut Output) -> io::Result<Status> {
    let query = args.query.as_deref().unwrap_or("");
    let models: Vec<Model> = catalogue::search(query).collect();
    if args.json {
        let devices = Value::from_iter(models.iter().copied().map(model_json));
        json::write(out, &json!({ "devices": devices, "credit": catalogue::credit() }))?;
    } else if !models.is_empty() {
        table(&models).write(out)?;
    }
    out.flush()?;
    if models.is_empty() {
        nothing_matches(query).show();
        return Ok(Status::No);
    }
    if !args.json {
        Diagnostic::note(format!("from {}", catalogue::credit())).show();
    }
    Ok(Status::Yes)
}

fn table(models: &[Model]) -> Table {
    let mut table = Table::new();
    table.header(["Device", "ID", "Architecture", "Drivers and their Vulkan versions"]);
    for model in models {
        let mut ids = model.ids().map(id_text);
        let id = ids.next().unwrap_or_default();
        let id = if ids.len() == 0 { id } else { format!("{id} +{}", ids.len()) };
        let mut reports: Vec<Report> = model.reports().collect();
        reports.sort_by_key(|report| !report.is_native());
        let drivers: Vec<String> = reports.into_iter().map(driver_text).collect();
        table.row([model.name(), &id, model.architecture().unwrap_or("-"), &drivers.join(", ")]);
    }
    table
}

fn driver_text(report: Report) -> String {
    let api = report.api_version();
    let text = format!("{} {}.{}", report.driver(), api.major, api.minor);
    if report.is_native() { text } else { format!("({text})") }
}

fn model_json(model: Model) -> Value {
    let report = |report: Report| {
        json!({
            "driver": report.driver().to_string(),
            "driverVersion": report.driver_version(),
            "native": report.is_native(),
            "vulkan": report.api_version().to_string(),
            "reportID": report.id(),
            "matrixShapeSource": report.matrix_shape_source(),
        })
    };
    json!({
        "name": model.name(),
        "vendor": model.vendor_name(),
        "architecture": model.architecture(),
        "processor": model.processor().map(|processor| processor.name()),
        "ids": Value::from_iter(model.ids().map(id_text)),
        "drivers": Value::from_iter(model.reports().map(report)),
    })
}

fn id_text((vendor, device): (u32, u32)) -> String {
    format!("{vendor:04x}:{device:04x}")
}

fn nothing_matches(query: &str) -> Diagnostic {
    let diagnostic = Diagnostic::note(format!("no built-in device matches `{}`", head(query, 64)));
    let reports = catalogue::models().flat_map(Model::reports);
    let drivers = BTreeSet::from_iter(reports.filter_map(|report| report.driver().name()));
    let is_listed = |name: &str| {
        Driver::from_name(name.trim()).and_then(Driver::name).is_some_and(|it| drivers.contains(it))
    };
    match Resolver::new(&Context::new()).find(query) {
        _ if query.rsplit_once('@').is_some_and(|(_, driver)| !is_listed(driver)) => {
            diagnostic.help(format!("the drivers are: {}", Vec::from_iter(drivers).join(", ")))
        }
        Err(error) => diagnostic.maybe_help(error.help()),
        Ok(_) => diagnostic,
    }
}
