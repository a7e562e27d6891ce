//! `fsm check` on ever larger machines.

use std::fs;
use std::path::Path;

use super::large_machine::{self, Shape};
use super::{Cost, cost_of, programs, scratch};
use crate::harness::{Result, Scale, is_wanted};
use crate::report::{Row, Table, thousands};

const SIZES: [usize; 3] = [40, 400, 4_000];

pub fn tables(scale: Scale) -> Result<Vec<Table>> {
    let mut costs = Table::new("`fsm check`", ["", "Peak memory", "Time, ms"]);
    let mut growth = Table::new("From 400 states to 4,000", ["", "Growth"]);
    for shape in Shape::ALL.into_iter().filter(|shape| is_wanted(&format!("fsm check, {shape}"))) {
        let fsm = programs::build_cli()?.join("fsm");
        let mut measured = Vec::new();
        for states in SIZES {
            let label = format!("{} states, {shape}", thousands(states));
            eprintln!("{label}");
            let cost = measure(&fsm, &large_machine::text(shape, states), scale.pick(15, 1))?;
            costs.push(Row::new([label, format!("{:.1} MiB", cost.mebibytes)], cost.millis));
            measured.push(cost);
        }
        let (small, large) = (&measured[1], &measured[2]);
        let (time, memory) = (large.millis / small.millis, large.mebibytes / small.mebibytes);
        growth.push(Row::new([format!("Time, {shape}")], time));
        growth.push(Row::new([format!("Memory, {shape}")], memory));
    }
    Ok(vec![costs, growth])
}

fn measure(fsm: &Path, text: &str, runs: usize) -> Result<Cost> {
    let file = scratch("check")?.join("machine.fsm");
    fs::write(&file, text)?;
    cost_of(fsm, &["check", "--deny", "warnings"], &file, 0, runs)
}
