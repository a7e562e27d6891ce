//! The diagrams and the replay page.

mod charts;
mod geometry;
mod outside;
mod page;
mod recorder;
mod tools;

use std::fs;
use std::path::{Path, PathBuf};

use fsm_dsl::Compilation;
use fsm_dsl::diagnostic::Style;
use fsm_dsl::diagram::Chart;
use fsm_dsl::source::file_system::FileSystem;
use fsm_random::Knobs;

const AWKWARD: &str = include_str!("../../awkward.fsm");

fn package() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn charts_of(compilation: &Compilation) -> Vec<Chart> {
    let errors = || panic!("{}", compilation.render(Style::Plain));
    let machines = compilation.program.as_ref().unwrap_or_else(errors).machines.values();
    machines.map(|machine| Chart::of(machine, &compilation.sources)).collect()
}

/// The last machine of a file.
fn chart(text: &str) -> Chart {
    charts_of(&fsm_dsl::compile_text(text)).pop().unwrap()
}

fn corpus_files(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(package().join("../corpus").join(folder)).unwrap();
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    files.retain(|path| path.is_file());
    files.sort();
    assert!(!files.is_empty());
    files
}

/// Each machine in a folder of the corpus.
fn corpus(folder: &str) -> Vec<Chart> {
    let files = corpus_files(folder);
    files.iter().flat_map(|file| charts_of(&fsm_dsl::compile(&[file], &FileSystem))).collect()
}

/// Its title names the seed.
fn random_chart(seed: u64) -> Chart {
    let mut chart = chart(&fsm_random::source(seed, Knobs::for_seed(seed)));
    chart.nodes[0].title = format!("Seed{seed}");
    chart
}
