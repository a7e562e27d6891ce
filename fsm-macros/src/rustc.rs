//! What rustc's arguments say about the build that has called the macro.

use std::path::PathBuf;
use std::sync::LazyLock;
use std::{env, fs};

use crate::cache::hash;

/// An incremental build by cargo.
pub struct Build {
    /// Where rustc keeps its results.
    pub folder: PathBuf,
    /// False only if `cfg(test)` is sure to be off.
    pub has_tests: bool,
    /// Tells `cargo check` from `cargo build`.
    pub dependency_paths: u64,
    /// Cargo builds all that depends on the compiler again when that changes, and the crate reaches
    /// the macro through one of its dependencies. So this changes with the compiler.
    pub dependency_stamps: u64,
}

/// `None` for any other build, and under rustdoc or an editor.
pub static BUILD: LazyLock<Option<Build>> = LazyLock::new(|| {
    // Only cargo is sure to name the file of each dependency.
    env::var_os("CARGO_MANIFEST_DIR")?;
    // An `@` names a file of further arguments.
    let arguments =
        env::args_os().map(|it| it.into_string().ok().filter(|it| !it.starts_with('@')));
    let arguments: Vec<String> = arguments.collect::<Option<_>>()?;
    let values_of = |flag: &'static str| {
        let pairs = arguments.windows(2).filter(move |pair| pair[0] == flag);
        pairs.filter_map(|pair| pair[1].split_once('='))
    };
    let (_, folder) = values_of("-C").rfind(|(name, _)| *name == "incremental")?;
    let paths: Vec<&str> = values_of("--extern").map(|(_, path)| path).collect();
    let stamp = |path: &&str| fs::metadata(path).and_then(|it| Ok((it.modified()?, it.len()))).ok();
    let stamps: Vec<_> = paths.iter().map(stamp).collect::<Option<_>>()?;
    (!paths.is_empty()).then(|| Build {
        folder: folder.into(),
        has_tests: arguments.iter().any(|it| matches!(it.trim(), "--test" | "test" | "--cfg=test")),
        dependency_paths: hash(paths),
        dependency_stamps: hash(stamps),
    })
});
