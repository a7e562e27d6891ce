//! Enemies from `tests/corpus/games`, beside hand-written equivalents.

mod boss;
mod boss_by_hand;
mod doom;
mod doom_by_hand;
mod raycasts;

use crate::harness::{Duel, Order, Result, Scale, duel_table};
use crate::report::Table;

const AGENTS: usize = 20_000;

pub fn tables(scale: Scale) -> Result<Vec<Table>> {
    let mut table = duel_table("20,000 enemies, mixed: time of one step");

    let duel = Duel::new(scale, AGENTS, doom::Inputs::draw);
    let rivals = (doom_by_hand::flock, doom::generated);
    table.rows.extend(duel.row("Doom's monster, eight kinds", Order::Mixed, rivals)?);

    let mut duel = Duel::new(scale, AGENTS, boss::Inputs::draw);
    duel.pace.warm_up = boss::WARM_UP;
    let rivals = (boss_by_hand::flock, boss::generated);
    table.rows.extend(duel.row("The boss of three regions", Order::Mixed, rivals)?);

    Ok(vec![table, raycasts::table()])
}
