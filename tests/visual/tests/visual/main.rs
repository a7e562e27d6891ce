//! The diagrams and the replay page.

mod charts;
mod geometry;
mod outside;
mod page;
mod reasons;
mod recorder;
mod tools;

use fsm_chart::Chart;
use fsm_dsl::ir::Program;
use fsm_dsl::source::Sources;
use fsm_random::Knobs;
use fsm_test_support::{case_files, compile_file, compile_text, tests_folder};

const AWKWARD: &str = include_str!("../../awkward.fsm");

fn charts_of((program, sources): (Program, Sources)) -> Vec<Chart> {
    program.machines.values().map(|machine| fsm_dsl::chart::of(machine, &sources)).collect()
}

/// The last machine of a file.
fn chart(text: &str) -> Chart {
    charts_of(compile_text(text)).pop().unwrap()
}

/// Each file in a folder of the corpus.
fn programs(folder: &str) -> Vec<(Program, Sources)> {
    let files = case_files(&tests_folder().join("corpus").join(folder));
    assert!(!files.is_empty());
    files.iter().map(|file| compile_file(&file.path)).collect()
}

/// Each machine in a folder of the corpus.
fn corpus(folder: &str) -> Vec<Chart> {
    programs(folder).into_iter().flat_map(charts_of).collect()
}

/// Its title names the seed.
fn random_chart(seed: u64) -> Chart {
    let mut chart = chart(&fsm_random::source(seed, Knobs::for_seed(seed)));
    chart.nodes[0].title = format!("Seed{seed}");
    chart
}
