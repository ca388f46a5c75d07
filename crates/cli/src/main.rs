//! The `spirv-target` command: arguments, files and rendering around the library.

mod commands;
mod describe;
mod diagnostic;
mod input;
mod json;
mod kernels;
mod output;
mod replace;
mod status;
mod table;
mod target;
mod terminal;

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;

use crate::commands::Cli;
use crate::diagnostic::Diagnostic;
use crate::output::Output;

fn main() -> ExitCode {
    let command = Cli::parse().command;
    let mut out = Output::new();
    let written = command.run(&mut out).and_then(|status| out.flush().map(|()| status));
    let failed = |error| Diagnostic::error(format!("cannot write the output: {error}")).fail();
    written.unwrap_or_else(failed).into()
}
