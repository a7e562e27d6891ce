//! Enemies that act often, beside hand-written equivalents.

pub mod archer;
pub mod archer_by_hand;
mod boss;
mod boss_by_hand;
mod doom;
mod doom_by_hand;
mod raycasts;
mod warlord;
mod warlord_by_hand;

use fsm_lang::Drive;

use crate::harness::{
    Body, Contender, Duel, Frame, News, Order, Pace, Result, Rng, Scale, batched, duel_table,
    is_wanted, looped,
};
use crate::report::{Row, Table, thousands};
use archer::{Archer, Bowman};
use doom::{DoomMonster, Thing};
use warlord::{Giant, Warlord};

pub const AGENTS: usize = 20_000;

/// Enemies begin in step with each other, and take long to drift apart.
pub fn pace(scale: Scale, agents: usize) -> Pace {
    Pace { warm_up: 600, ..Pace::new(scale, agents) }
}

pub fn tables(scale: Scale) -> Result<Vec<Table>> {
    let mut table = duel_table("20,000 enemies, mixed: time of one step");
    table.rows.extend(rows::<DoomMonster, Thing, _>(
        scale,
        "Doom's monster",
        doom::draw,
        doom_by_hand::horde,
    )?);
    table.rows.extend(rows::<Archer, Bowman, _>(
        scale,
        "Archer",
        archer::draw,
        archer_by_hand::horde,
    )?);
    table.rows.extend(rows::<Warlord, Giant, _>(
        scale,
        "Warlord",
        warlord::draw,
        warlord_by_hand::horde,
    )?);

    let mut duel = Duel::new(scale, AGENTS, boss::Inputs::draw);
    duel.pace.warm_up = boss::WARM_UP;
    let rivals = (boss_by_hand::flock, boss::generated);
    table.rows.extend(duel.row("Temple boss, plain loop", Order::Mixed, rivals)?);

    Ok(vec![table, sizes(), raycasts::table()])
}

/// One enemy in a plain loop and through `step_all`.
fn rows<M: Drive<B>, B: Body, ByHand: Contender<Frame<News<B, M::Event>>>>(
    scale: Scale,
    name: &str,
    draw: fn(&mut Rng) -> News<B, M::Event>,
    by_hand: fn(usize) -> ByHand,
) -> Result<Vec<Row>> {
    let [few, many] = [AGENTS, 10 * AGENTS].map(|agents| {
        let mut duel = Duel::new(scale, agents, draw);
        duel.pace = pace(scale, agents);
        duel
    });
    let (looped, batched) = ((by_hand, looped::<M, B>), (by_hand, batched::<M, B>));
    let crowded = format!("{name}, `step_all`, {} agents", thousands(10 * AGENTS));
    let rows = [
        few.row(&format!("{name}, plain loop"), Order::Mixed, looped)?,
        few.row(&format!("{name}, `step_all`"), Order::Mixed, batched)?,
        many.row(&crowded, Order::Mixed, batched)?,
    ];
    Ok(rows.into_iter().flatten().collect())
}

fn sizes() -> Table {
    let mut table = Table::new("Size of the brain, in bytes", ["", "By hand", "fsm-lang"]);
    let sizes = [
        ("Doom's monster", size_of::<doom_by_hand::Monster>(), size_of::<DoomMonster>()),
        ("Archer", size_of::<archer_by_hand::Archer>(), size_of::<Archer>()),
        ("Warlord", size_of::<warlord_by_hand::Warlord>(), size_of::<Warlord>()),
    ];
    for (name, by_hand, generated) in sizes.into_iter().filter(|size| is_wanted(size.0)) {
        table.push(Row::text([name, &by_hand.to_string(), &generated.to_string()]));
    }
    table
}
