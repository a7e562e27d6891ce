//! Benchmarks that run other programs: `fsm`, cargo, a Bevy app and a browser.

pub mod builds;
pub mod check;
mod large_machine;
pub mod programs;
pub mod prove;

use std::fs;
use std::path::{Path, PathBuf};

use crate::harness::{Result, cargo, output, repository};

struct Cost {
    millis: f64,
    mebibytes: f64,
}

/// Of `fsm` on a file, as a whole process, which must exit with `status`.
fn cost_of(fsm: &Path, arguments: &[&str], file: &Path, status: i32, runs: usize) -> Result<Cost> {
    let mut command = cargo(&repository().join("benches"));
    command.args(["run", "--release", "--package", "fsm-bench-measure"]);
    command.args([runs.to_string(), status.to_string()]);
    let answer = output(command.arg(fsm).args(arguments).arg(file))?;
    let (secs, bytes) = answer.trim().split_once(' ').ok_or("expected a time and a size")?;
    Ok(Cost { millis: secs.parse::<f64>()? * 1e3, mebibytes: bytes.parse::<f64>()? / 1_048_576.0 })
}

/// A folder for generated files, which `cargo clean` removes.
fn scratch(name: &str) -> Result<PathBuf> {
    let folder = repository().join("benches/target/scratch").join(name);
    fs::create_dir_all(&folder)?;
    Ok(folder)
}
