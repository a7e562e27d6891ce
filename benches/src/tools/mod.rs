//! How long the compiler takes, as `fsm check` and inside cargo.

pub mod builds;
pub mod check;
mod large_machine;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::harness::{Result, repository};

/// A folder for generated files, which `cargo clean` removes.
fn scratch(name: &str) -> Result<PathBuf> {
    let folder = repository().join("benches/target/scratch").join(name);
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// Runs a command to its end, and returns what it printed.
fn output(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    if !output.status.success() {
        let message = String::from_utf8_lossy(&output.stderr);
        return Err(format!("{command:?} failed:\n{message}").into());
    }
    Ok(String::from_utf8(output.stdout)?)
}
