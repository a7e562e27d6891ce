//! What the project's tests and their build scripts share.

pub mod landmarks;
pub mod patch;

use std::path::{Path, PathBuf};
use std::{env, fs};

use fsm_dsl::Compilation;
use fsm_dsl::diagnostic::Style;
use fsm_dsl::ir::Program;
use fsm_dsl::source::Sources;
use fsm_dsl::source::file_system::FileSystem;

/// How many random machines are compiled, unless `FSM_MACHINES` is set.
pub const DEFAULT_MACHINES: u64 = 32;

/// A `.fsm` file, and a name for a module that holds it.
pub struct CaseFile {
    pub module: String,
    pub path: PathBuf,
}

/// The folder `tests`.
pub fn tests_folder() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this package lies inside `tests`")
}

/// The folders of the corpus whose files have no errors.
pub fn corpus_folders() -> Vec<PathBuf> {
    let mut folders = entries(&tests_folder().join("corpus"));
    folders.retain(|folder| folder.is_dir() && !folder.ends_with("diagnostics"));
    folders
}

/// The `.fsm` files at any depth under `folder`, sorted.
pub fn case_files(folder: &Path) -> Vec<CaseFile> {
    let files_at = |path: PathBuf| match path.extension() {
        _ if path.is_dir() => case_files(&path),
        Some(extension) if extension == "fsm" => vec![CaseFile { module: word(&path), path }],
        _ => Vec::new(),
    };
    let files = entries(folder).into_iter().flat_map(files_at);
    files
        .map(|file| CaseFile { module: format!("{}_{}", word(folder), file.module), ..file })
        .collect()
}

/// Panics with the diagnostics if there is an error.
pub fn compile_file(path: &Path) -> (Program, Sources) {
    without_errors(fsm_dsl::compile(&[path], &FileSystem))
}

/// Panics with the diagnostics if there is an error.
pub fn compile_text(text: &str) -> (Program, Sources) {
    without_errors(fsm_dsl::compile_text(text))
}

/// A number from the environment.
pub fn setting(name: &str, default: u64) -> u64 {
    let Ok(text) = env::var(name) else { return default };
    text.parse().unwrap_or_else(|_| panic!("`{name}` is `{text}`, which is not a whole number"))
}

/// For build scripts: writes a file into `OUT_DIR`.
pub fn write_output(name: &str, text: &str) -> PathBuf {
    let path = Path::new(&env::var_os("OUT_DIR").expect("run by cargo")).join(name);
    fs::write(&path, text).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    path
}

fn without_errors(mut compilation: Compilation) -> (Program, Sources) {
    let Some(program) = compilation.program.take() else {
        panic!("{}", compilation.render(Style::Plain))
    };
    (program, compilation.sources)
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).and_then(|entries| entries.map(|it| Ok(it?.path())).collect());
    let mut paths: Vec<_> = paths.unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    paths.sort();
    paths
}

fn word(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    stem.to_lowercase().replace(|letter: char| !letter.is_ascii_alphanumeric(), "_")
}
