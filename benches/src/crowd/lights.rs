//! A million traffic lights, of which a small share changes on each frame.

use std::iter;

use fsm_lang::Time;
use fsm_lang::crowd::Crowd;

use super::Crowded;
use super::schedulers::{Heap, Scheduled, Wheel};
use super::signal::{AddsDt, CountsFrames, Signal, TrafficLight, generated};
use crate::harness::{
    Body, Flock, Frame, GENERATED, Pace, Race, Result, Scale, cargo, is_wanted, output, repository,
};
use crate::report::{Row, Table};

const LIGHTS: usize = 1_000_000;
const BASELINES: [&str; 4] = ["Adding `dt`", "Counting frames", "Timer heap", "Timing wheel"];

pub fn tables(scale: Scale) -> Result<Vec<Table>> {
    let headings = [&[""], &BASELINES[..], &["`Crowd`", "Ratio"]].concat();
    let mut table = Table::new("1,000,000 traffic lights: time of one frame", headings);
    table.rows.extend(row::<100>(scale)?);
    table.rows.extend(row::<10>(scale)?);
    table.rows.extend(row::<1>(scale)?);
    Ok(vec![table, memory_table(scale)?])
}

/// The crowd beside all the hand-written lights.
fn row<const SLOWNESS: u32>(scale: Scale) -> Result<Option<Row>> {
    let title = format!("Lights, {}% due", 300.0 / f64::from(Signal::<SLOWNESS>::CYCLE));
    if !is_wanted(&title) {
        return Ok(None);
    }
    let lights = scale.agents(LIGHTS);
    let [adding, counting, heap, wheel] = BASELINES;
    let mut race = Race::new(&title, lights);
    race.add(adding, Flock::new(lights, AddsDt::start::<SLOWNESS>, AddsDt::step));
    let count_down = |light: &mut CountsFrames, signal: &mut _, _| light.step(signal, 1);
    race.add(counting, Flock::new(lights, CountsFrames::start::<SLOWNESS>, count_down));
    race.add(heap, Scheduled::<Heap, SLOWNESS>::new(lights));
    race.add(wheel, Scheduled::<Wheel, SLOWNESS>::new(lights));
    race.add(GENERATED, Crowded::new(lights, generated::<SLOWNESS>));
    let pace = Pace { warm_up: 10, frames_per_round: 20, ..Pace::new(scale, lights) };
    let results = race.run(pace, iter::repeat(Frame { swaps: Vec::new(), changes: Vec::new() }))?;

    let times = results.nanos.iter().map(|it| format!("{:.0} µs", it.1 * lights as f64 / 1e3));
    let ratio = results.nanos[BASELINES.len()].1 / results.baseline();
    Ok(Some(Row::new(iter::once(title).chain(times), ratio)))
}

/// All that a crowd has allocated, spare room included. `bin/heap.rs` measures it, and has no
/// checksum for `--quick` to compare.
fn memory_table(scale: Scale) -> Result<Table> {
    let title = "Memory of a sleeping light";
    let mut table = Table::new(title, ["", "Its brain", "Bytes beyond that"]);
    if scale == Scale::Full && is_wanted(title) {
        let mut command = cargo(&repository().join("benches"));
        command.args(["run", "--release", "--bin", "heap"]);
        // With the features of this build, cargo need not build the library again.
        command.args(cfg!(not(feature = "lua-peers")).then_some("--no-default-features"));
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
