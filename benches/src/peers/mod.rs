//! The mixed patroller and the archer in other libraries. Like the hand-written ones, each counts
//! frames and has its params as constants.

#[cfg(feature = "rust-peers")]
mod archer_with_statig;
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

use crate::games::archer::{self, Archer, Bowman};
use crate::games::{self, archer_by_hand};
use crate::harness::{
    BY_HAND, GENERATED, Order, Race, Result, Results, Scale, Script, batched, is_wanted, looped,
};
use crate::patroller::{self, PatrollerRace, by_hand, generated};
use crate::report::{Chart, Row, Table, thousands};

const CROWDS: [usize; 3] = [1_000, 100_000, 1_000_000];

pub fn tables(scale: Scale) -> Result<Vec<Table>> {
    let mut races = Vec::new();
    for agents in CROWDS {
        let (title, order) =
            (format!("{} agents", thousands(agents)), Order::mixed(scale.agents(agents)));
        races.extend(patroller::race(&title, scale, agents, order, enter_patrollers)?);
    }
    let mut tables = Vec::new();
    if let Some(middle) = races.get(races.len() / 2) {
        tables.push(Table { chart: Some(chart(middle)), ..times("Mixed patrollers", &races) });
    }
    tables.extend(race_archers(scale)?.map(|race| times("Archers", &[race])));
    Ok(tables)
}

fn enter_patrollers(race: &mut PatrollerRace<'_>, agents: usize) -> Result<()> {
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
        let mut worker = luajit::Worker::spawn("patrollers", agents)?;
        race.add_runner("LuaJIT", move |frames| worker.run(frames.len()));
        race.add("Lua 5.4", lua::patrollers(agents)?);
    }
    Ok(())
}

fn race_archers(scale: Scale) -> Result<Option<Results>> {
    let (title, agents) = ("20,000 archers", scale.agents(games::AGENTS));
    if !is_wanted(title) {
        return Ok(None);
    }
    let mut race = Race::new(title, agents);
    race.add(BY_HAND, archer_by_hand::horde(agents));
    race.add(GENERATED, looped::<Archer, Bowman>(agents));
    race.add("fsm-lang, `step_all`", batched::<Archer, Bowman>(agents));
    #[cfg(feature = "rust-peers")]
    race.add("statig 0.4", archer_with_statig::archers(agents));
    #[cfg(feature = "lua-peers")]
    {
        let mut worker = luajit::Worker::spawn("archers", agents)?;
        race.add_runner("LuaJIT", move |frames| worker.run(frames.len()));
        race.add("Lua 5.4", lua::archers(agents)?);
    }
    race.run(games::pace(scale, agents), Script::new(agents, Order::Mixed, archer::draw)).map(Some)
}

fn times(workload: &str, races: &[Results]) -> Table {
    let title = format!("{workload}: time of one step, and its ratio to the fastest baseline");
    let headings = [""].into_iter().chain(races.iter().map(|race| race.title.as_str()));
    let mut table = Table::new(&title, headings);
    for (index, (name, _)) in races[0].nanos.iter().enumerate() {
        let cells = races.iter().map(|race| {
            let nanos = race.nanos[index].1;
            format!("{nanos:.1} ns ({:.2})", nanos / race.baseline())
        });
        table.push(Row::text([name.clone()].into_iter().chain(cells)));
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
