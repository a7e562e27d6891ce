//! Copies the machine that the test of hot reload edits, so that the test never writes to the
//! source tree, and calls `fsm!` on the copy.

use std::path::PathBuf;
use std::{env, fs};

fn main() -> std::io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    println!("cargo::rerun-if-changed=machines");
    for name in ["drummer.fsm", "kit.fsm"] {
        let (text, copy) = (fs::read(PathBuf::from("machines").join(name))?, out.join(name));
        if fs::read(&copy).ok().as_ref() != Some(&text) {
            fs::write(&copy, text)?;
        }
        // This puts the copy right again after a run of the test.
        println!("cargo::rerun-if-changed={}", copy.display());
    }
    let path = out.join("drummer.fsm").display().to_string();
    fs::write(out.join("drummer.rs"), format!("fsm_lang::fsm!(#[live] {path:?});"))
}
