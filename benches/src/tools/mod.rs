//! Benchmarks that run other programs: `fsm`, cargo, a Bevy app and a browser.

pub mod builds;
pub mod check;
mod large_machine;
pub mod programs;

use std::fs;
use std::path::PathBuf;

use crate::harness::{Result, repository};

/// A folder for generated files, which `cargo clean` removes.
fn scratch(name: &str) -> Result<PathBuf> {
    let folder = repository().join("benches/target/scratch").join(name);
    fs::create_dir_all(&folder)?;
    Ok(folder)
}
