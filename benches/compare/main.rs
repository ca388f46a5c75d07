//! Runs every benchmark beside its peers and prints the ratios as Markdown.
//!
//! `compare library` and `compare commands` run one half each. `--write` also puts the tables, and a
//! chart of the first, into `docs/`. `compare scaling` instead makes the table of `docs/limits.md`.

mod chart;
mod commands;
mod heap;
mod library;
mod module;
mod scaling;
mod table;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, bail, ensure};
use spirv_target_tests::checkout;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let has = |word: &str| arguments.iter().any(|argument| argument == word);
    let is_known =
        |argument: &String| ["library", "commands", "scaling", "--write"].contains(&&**argument);
    ensure!(arguments.iter().all(is_known), "usage: compare [library|commands|scaling] [--write]");
    let publish = |name: &str, table: String| {
        println!("{table}");
        if has("--write") { write_table(name, &table) } else { Ok(()) }
    };

    fs::create_dir_all(scratch()?)?;
    if has("scaling") {
        return publish("scaling", table::scaling(&scaling::measure()?));
    }
    if has("library") || !has("commands") {
        let figures = library::measure()?;
        publish("library", table::library(&figures))?;
        if has("--write") {
            fs::write(checkout().join("docs/performance.svg"), chart::svg(&figures))?;
        }
    }
    if has("commands") || !has("library") {
        publish("commands", table::commands(&commands::measure()?))?;
    }
    Ok(())
}

/// Replaces what stands between two marks in the docs.
fn write_table(name: &str, table: &str) -> Result<()> {
    let page = if name == "scaling" { "docs/limits.md" } else { "docs/performance.md" };
    let (page, mark) = (checkout().join(page), format!("<!-- {name} -->\n"));
    let text = fs::read_to_string(&page)?;
    let [before, _, after] = Vec::from_iter(text.split(&mark))[..] else {
        bail!("{} should have {mark:?} twice", page.display());
    };
    Ok(fs::write(&page, format!("{before}{mark}\n{table}\n{mark}{after}"))?)
}

/// A folder beside the release binary, one level above this example.
fn scratch() -> Result<PathBuf> {
    let mut folder = std::env::current_exe()?;
    folder.pop();
    Ok(folder.with_file_name("compare-files"))
}

/// Runs Cargo with its output on standard error, which leaves standard output to the tables.
fn cargo(arguments: &[&str]) -> Result<()> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(arguments)
        .current_dir(checkout())
        .env("CRITERION_HOME", scratch()?.join("criterion"));
    ensure!(cargo.stdout(std::io::stderr()).status()?.success(), "{cargo:?} failed");
    Ok(())
}
