//! Times whole commands beside the tools that they stand in for.

use std::fs;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use spirv_target_benches::keys::TEXT;

use crate::{cargo, scratch};

/// One of our commands and its peer.
pub(crate) struct Race {
    pub(crate) workload: &'static str,
    pub(crate) ours: Duration,
    pub(crate) peer_name: &'static str,
    pub(crate) peer: Duration,
}

pub(crate) fn measure() -> Result<Vec<Race>> {
    cargo(&["build", "--release", "--package", "spirv-target-cli"])?;
    fs::write(scratch()?.join("attributes.mlir"), attributes(10_000))?;
    let mlir_opt = |arguments: &[&str]| best(Command::new("mlir-opt-22").args(arguments));
    Ok(vec![
        Race {
            workload: "`print`, 10,000 attributes",
            ours: ours(&["print", "attributes.mlir"])?,
            peer_name: "`mlir-opt-22`",
            peer: mlir_opt(&["--mlir-print-local-scope", "attributes.mlir"])?,
        },
        Race {
            workload: "`resolve rtx4090`",
            ours: ours(&["resolve", "rtx4090"])?,
            peer_name: "Our `--version`",
            peer: ours(&["--version"])?,
        },
    ])
}

/// Modules with a distinct target environment each.
fn attributes(count: u32) -> String {
    let module = |n: u32| {
        format!(
            "module attributes {{spirv.target_env = {}}} {{}}\n",
            TEXT.replace("29772", &n.to_string())
        )
    };
    (0..count).map(module).collect()
}

fn ours(arguments: &[&str]) -> Result<Duration> {
    best(Command::new(std::env::current_exe()?.with_file_name("spirv-target")).args(arguments))
}

/// The fastest of at least five runs and a second's worth.
fn best(command: &mut Command) -> Result<Duration> {
    command.current_dir(scratch()?).stdout(Stdio::null()).stderr(Stdio::null());
    let (begun, mut times) = (Instant::now(), Vec::new());
    while times.len() < 5 || begun.elapsed() < Duration::from_secs(1) {
        let start = Instant::now();
        ensure!(command.status()?.success(), "{command:?} failed");
        times.push(start.elapsed());
    }
    Ok(times.into_iter().min().unwrap_or_default())
}
