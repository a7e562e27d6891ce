//! A million traffic lights, of which a small share changes on each frame.

use std::iter;

use fsm_lang::Time;
use fsm_lang::crowd::Crowd;

use super::Crowded;
use super::signal::{AddsDt, CountsFrames, Signal, TrafficLight, generated};
use crate::harness::{
    Body, Flock, Frame, Pace, Race, Result, Scale, cargo, is_wanted, output, repository,
};
use crate::report::{Row, Table};

const LIGHTS: usize = 1_000_000;

pub fn speed_table(scale: Scale) -> Result<Table> {
    let headings = ["", "Polling, per frame", "`Crowd`, per frame", "Times as fast"];
    let mut table = Table::new("1,000,000 traffic lights", headings);
    table.rows.extend(rows::<100>(scale)?);
    table.rows.extend(rows::<10>(scale)?);
    table.rows.extend(rows::<1>(scale)?);
    Ok(table)
}

/// The crowd beside each of the hand-written lights.
fn rows<const SLOWNESS: u32>(scale: Scale) -> Result<Vec<Row>> {
    let due = format!("{}% due", 300.0 / f64::from(Signal::<SLOWNESS>::CYCLE));
    let (title, lights) = (format!("Lights, {due}"), scale.agents(LIGHTS));
    if !is_wanted(&title) {
        return Ok(Vec::new());
    }
    let mut race = Race::new(title, lights);
    race.add("`Crowd`", Crowded::new(lights, generated::<SLOWNESS>));
    race.add("adding `dt`", Flock::new(lights, AddsDt::start::<SLOWNESS>, AddsDt::step));
    let count_down = |light: &mut CountsFrames, signal: &mut _, _| light.step(signal, 1);
    race.add("counting frames", Flock::new(lights, CountsFrames::start::<SLOWNESS>, count_down));
    let pace = Pace { warm_up: 10, frames_per_round: 20, ..Pace::new(scale, lights) };
    let results = race.run(pace, iter::repeat(Frame { swaps: Vec::new(), changes: Vec::new() }))?;

    let crowd = results.baseline();
    let per_frame = |nanos: f64| format!("{:.0} µs", nanos * lights as f64 / 1e3);
    let row = |(name, polling): &(String, f64)| {
        let cells = [format!("{due}, beside {name}"), per_frame(*polling), per_frame(crowd)];
        Row::new(cells, polling / crowd)
    };
    Ok(results.nanos[1..].iter().map(row).collect())
}

/// All that a crowd has allocated, spare room included. `bin/heap.rs` measures it, and has no
/// checksum for `--quick` to compare.
pub fn memory_table(scale: Scale) -> Result<Table> {
    let title = "Memory of a sleeping light";
    let mut table = Table::new(title, ["", "Its brain", "Bytes beyond that"]);
    if scale == Scale::Full && is_wanted(title) {
        let mut command = cargo(&repository().join("benches"));
        command.args(["run", "--release", "--no-default-features", "--bin", "heap"]);
        let bytes: f64 = output(command.arg(LIGHTS.to_string()))?.trim().parse()?;
        let brain = size_of::<TrafficLight>();
        let cells = ["One of 1,000,000".to_owned(), format!("{brain} bytes")];
        table.push(Row::new(cells, bytes / LIGHTS as f64 - brain as f64));
    }
    Ok(table)
}

/// A crowd that has grown one light at a time, after each light has changed at least once. The
/// hosts are freed, so only the crowd is left on the heap.
pub fn sleeping_lights(lights: usize) -> impl Sized {
    let mut signals: Vec<_> = (0..lights).map(Signal::<10>::new).collect();
    let mut crowd = Crowd::new();
    for (signal, seed) in signals.iter_mut().zip(0..) {
        crowd.insert(generated(signal, seed));
    }
    for _ in 0..Signal::<10>::CYCLE {
        crowd.step(&mut signals, Time::frame(60));
    }
    assert_eq!(crowd.count_awake(), 0, "lights only wait");
    crowd
}
