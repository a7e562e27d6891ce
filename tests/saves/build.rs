//! Copies the machines that the tests of hot reload edit, so that they never write to the source
//! tree, and calls `fsm!` on the copies.

use std::path::PathBuf;
use std::{env, fs};

fn main() -> std::io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    println!("cargo::rerun-if-changed=machines");
    for name in ["drummer.fsm", "kit.fsm", "gunner.fsm", "gunner_tests.fsm", "enums.fsm"] {
        let (text, copy) = (fs::read(PathBuf::from("machines").join(name))?, out.join(name));
        if fs::read(&copy).ok().as_ref() != Some(&text) {
            fs::write(&copy, text)?;
        }
        // This puts the copy right again after a run of the test.
        println!("cargo::rerun-if-changed={}", copy.display());
    }
    let link = out.join("link.fsm");
    _ = fs::remove_file(&link);
    #[cfg(unix)]
    std::os::unix::fs::symlink("enums.fsm", link)?;
    #[cfg(not(unix))]
    fs::copy(out.join("enums.fsm"), link)?;

    let path = |name| out.join(name).display().to_string();
    let call = format!("fsm_lang::fsm!(#[live] {:?});", path("drummer.fsm"));
    fs::write(out.join("drummer.rs"), call)?;
    let (first, second) = (path("gunner.fsm"), path("gunner_tests.fsm"));
    fs::write(out.join("gunner.rs"), format!("fsm_lang::fsm!(#[live] {first:?}, {second:?});"))
}
