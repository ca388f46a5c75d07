//! Collects the figures of MLIR's program and of the Criterion benchmarks.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;
use spirv_target_tests::{checkout, link_with_mlir, stdout_of};

use crate::{cargo, heap, scratch};

/// Nanoseconds or bytes, by workload and then by contestant.
pub(crate) type Figures = BTreeMap<String, BTreeMap<String, f64>>;

/// A shared machine has slow spells that outlast one benchmark, so everything is run this often.
const PASSES: usize = 3;

pub(crate) fn measure() -> Result<Figures> {
    let program = scratch()?.join("mlir_peer");
    link_with_mlir(&checkout().join("benches/mlir_peer.cpp"), &program);

    let mut figures = Figures::new();
    let mut record = |workload: &str, who: &str, figure: f64| {
        let contestants = figures.entry(workload.to_owned()).or_default();
        let best = contestants.entry(who.to_owned()).or_insert(figure);
        *best = best.min(figure);
    };
    for _ in 0..PASSES {
        run_criterion(&mut record)?;
        for line in stdout_of(&mut Command::new(&program), "").lines() {
            let (workload, figure) = line.split_once(' ').context("expected two words")?;
            record(workload, "MLIR", figure.parse()?);
        }
    }
    for (who, bytes) in heap::bytes_per_entry() {
        record("bytes_per_entry", who, bytes);
    }
    Ok(figures)
}

fn run_criterion(record: &mut impl FnMut(&str, &str, f64)) -> Result<()> {
    let results = scratch()?.join("criterion");
    // Results of an earlier run must not pass for this one's.
    fs::remove_dir_all(&results).ok();
    cargo(&["bench", "--package", env!("CARGO_PKG_NAME"), "--", "--noplot"])?;
    for workload in fs::read_dir(results)? {
        for contestant in fs::read_dir(workload?.path())? {
            let folder = contestant?.path().join("new");
            let about = json(&folder.join("benchmark.json"))?;
            let name = |key: &str| about[key].as_str().context("expected a name");
            let elements = about["throughput"]["Elements"].as_f64().unwrap_or(1.0);
            record(name("group_id")?, name("function_id")?, best_sample(&folder)? / elements);
        }
    }
    Ok(())
}

/// MLIR's program reports its best round, so every contestant gets its best too.
fn best_sample(folder: &Path) -> Result<f64> {
    let sample = json(&folder.join("sample.json"))?;
    let column = |key: &str| serde_json::from_value::<Vec<f64>>(sample[key].clone());
    let rounds = column("times")?.into_iter().zip(column("iters")?);
    Ok(rounds
        .map(|(nanoseconds, iterations)| nanoseconds / iterations)
        .fold(f64::INFINITY, f64::min))
}

fn json(path: &Path) -> Result<Value> {
    Ok(serde_json::from_slice(&fs::read(path).with_context(|| path.display().to_string())?)?)
}
