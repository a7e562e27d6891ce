//! The mixed patroller in other libraries. Like the baseline, each counts frames and has its
//! params as constants.

mod boxed;
#[cfg(feature = "lua-script")]
mod lua;
#[cfg(feature = "lua-script")]
pub mod luajit;
#[cfg(feature = "rust-peers")]
mod with_rust_fsm;
#[cfg(feature = "rust-peers")]
mod with_smlang;
#[cfg(feature = "rust-peers")]
mod with_state_machines;
#[cfg(feature = "rust-peers")]
mod with_statig;

use crate::harness::{BY_HAND, GENERATED, Order, Result, Results, Scale};
use crate::patroller::{self, PatrollerRace, by_hand, generated};
use crate::report::{Chart, Row, Table, thousands};

const CROWDS: [usize; 3] = [1_000, 100_000, 1_000_000];

pub fn tables(scale: Scale) -> Result<Vec<Table>> {
    let mut races = Vec::new();
    for agents in CROWDS {
        let (title, order) =
            (format!("{} agents", thousands(agents)), Order::mixed(scale.agents(agents)));
        races.extend(patroller::race(&title, scale, agents, order, enter)?);
    }
    if races.is_empty() {
        return Ok(Vec::new());
    }
    let mut times = times(&races);
    times.chart = Some(chart(&races[races.len() / 2]));
    Ok(vec![times, leads(&races)])
}

fn enter(race: &mut PatrollerRace<'_>, agents: usize) -> Result<()> {
    race.add(BY_HAND, by_hand::plain(agents));
    race.add(GENERATED, generated::plain(agents));
    #[cfg(feature = "rust-peers")]
    {
        race.add("statig 0.4", with_statig::patrollers(agents));
        race.add("smlang 0.8", with_smlang::patrollers(agents));
        race.add("rust-fsm 0.8", with_rust_fsm::patrollers(agents));
        race.add("state-machines 0.21", with_state_machines::patrollers(agents));
    }
    race.add("`Box<dyn State>`", boxed::patrollers(agents));
    #[cfg(feature = "lua-peers")]
    {
        let mut worker = luajit::Worker::spawn(agents)?;
        race.add_runner("LuaJIT", move |frames| worker.run(frames.len()));
        race.add("Lua 5.4", lua::Patrollers::new(agents)?);
    }
    Ok(())
}

fn times(races: &[Results]) -> Table {
    let headings = [""].into_iter().chain(races.iter().map(|race| race.title.as_str()));
    let mut table =
        Table::new("Mixed patrollers: one step, and its ratio to the `match`", headings);
    for (index, (name, _)) in races[0].nanos.iter().enumerate() {
        let cells = races.iter().map(|race| {
            let nanos = race.nanos[index].1;
            format!("{nanos:.1} ns ({:.2})", nanos / race.baseline())
        });
        table.push(Row::text([name.clone()].into_iter().chain(cells)));
    }
    table
}

fn leads(races: &[Results]) -> Table {
    let mut table = Table::new("Speed-up over the fastest peer", ["", "Fastest peer", "Speed-up"]);
    for race in races {
        let peers = race.nanos.iter().filter(|(name, _)| name != BY_HAND && name != GENERATED);
        let (name, nanos) = peers.min_by(|a, b| a.1.total_cmp(&b.1)).expect("one needs no feature");
        let lead = nanos / race.nanos[1].1;
        table.push(Row::new([&race.title, name], lead));
    }
    table
}

fn chart(race: &Results) -> Chart {
    Chart {
        file: "performance.svg",
        title: format!("Millions of steps a second: mixed patrollers, {}", race.title),
        bars: race.nanos.iter().map(|(name, nanos)| (name.clone(), 1e3 / nanos)).collect(),
        highlight: GENERATED,
    }
}
