//! Copies the machine that the test of hot reload edits, so that the test never writes to the
//! source tree, and calls `fsm!` on the copy.

use std::path::PathBuf;
use std::{env, fs};

const MACHINE: &str = "tests/app/bell.fsm";

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed={MACHINE}");
    let copy = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default()).join("bell.fsm");
    fs::write(&copy, fs::read(MACHINE)?)?;
    let call = format!("fsm_lang::fsm!(#[live] {:?});", copy.display().to_string());
    fs::write(copy.with_extension("rs"), call)
}
