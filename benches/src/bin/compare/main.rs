//! Runs every benchmark beside its peers and prints the ratios as Markdown.
//!
//! `compare library` and `compare commands` run one half each.

mod commands;
mod heap;
mod library;
mod table;

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, bail, ensure};
use spirv_target_tests::checkout;

fn main() -> Result<()> {
    let (library, commands) = match std::env::args().nth(1).as_deref() {
        None => (true, true),
        Some("library") => (true, false),
        Some("commands") => (false, true),
        Some(other) => bail!("expected `library`, `commands` or nothing, found {other:?}"),
    };
    std::fs::create_dir_all(scratch()?)?;
    if library {
        println!("{}", table::library(&library::measure()?));
    }
    if commands {
        println!("{}", table::commands(&commands::measure()?));
    }
    Ok(())
}

/// A folder beside this program, which is in Cargo's target folder.
fn scratch() -> Result<PathBuf> {
    Ok(std::env::current_exe()?.with_file_name("compare-files"))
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
