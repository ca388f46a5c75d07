//! Writes the workspace's generated tables from the files named on the command line.

mod builtins;
mod catalogue;
mod grammar;
mod mlir;
mod names;
mod output;
mod processors;
mod profiles;
mod vulkan;

use anyhow::Result;
use clap::{Parser, Subcommand};

#[derive(Parser)]
struct Arguments {
    /// Write nothing, and fail if a committed table differs from what would be written.
    #[arg(long, global = true)]
    check: bool,
    #[command(subcommand)]
    tables: Tables,
}

#[derive(Subcommand)]
enum Tables {
    /// The AMDGPU builtins of clang and the features that gate them, for `amdgpu`.
    Builtins(builtins::Inputs),
    /// The built-in devices, for `resolve`.
    Catalogue(catalogue::Inputs),
    /// Capabilities, extensions, scopes and storage classes, for `attr`.
    Names(names::Inputs),
    /// AMD processors and their subtarget features, for `amdgpu`.
    Processors(processors::Inputs),
    /// Vulkan's features and extensions, and the SPIR-V that they enable, for `resolve`.
    Vulkan(vulkan::Inputs),
    /// The Khronos, Android and LunarG profiles, for `resolve`.
    Profiles(profiles::Inputs),
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let files = match arguments.tables {
        Tables::Builtins(inputs) => builtins::generate(&inputs)?,
        Tables::Catalogue(inputs) => catalogue::generate(&inputs)?,
        Tables::Names(inputs) => names::generate(&inputs)?,
        Tables::Processors(inputs) => processors::generate(&inputs)?,
        Tables::Vulkan(inputs) => vulkan::generate(&inputs)?,
        Tables::Profiles(inputs) => profiles::generate(&inputs)?,
    };
    files.iter().try_for_each(|file| if arguments.check { file.check() } else { file.write() })
}
