//! Enemies from `tests/corpus/games`, beside hand-written equivalents.

mod archer;
mod archer_by_hand;
mod boss;
mod boss_by_hand;
mod doom;
mod doom_by_hand;
mod raycasts;
mod warlord;
mod warlord_by_hand;

use crate::harness::{Duel, Order, Result, Scale, duel_table, is_wanted, looped};
use crate::report::{Row, Table};

const AGENTS: usize = 20_000;

pub fn tables(scale: Scale) -> Result<Vec<Table>> {
    let mut table = duel_table("20,000 enemies, mixed: time of one step");

    let duel = Duel::new(scale, AGENTS, doom::draw);
    let rivals = (doom_by_hand::horde, looped::<doom::DoomMonster, doom::Thing>);
    table.rows.extend(duel.row("Doom's monster, eight kinds", Order::Mixed, rivals)?);

    let mut duel = Duel::new(scale, AGENTS, archer::draw);
    duel.pace.warm_up = 400;
    let rivals = (archer_by_hand::horde, looped::<archer::Archer, archer::Bowman>);
    table.rows.extend(duel.row("The archer", Order::Mixed, rivals)?);

    let mut duel = Duel::new(scale, AGENTS, warlord::draw);
    duel.pace.warm_up = 600;
    let rivals = (warlord_by_hand::horde, looped::<warlord::Warlord, warlord::Giant>);
    table.rows.extend(duel.row("The warlord, with `do` and `suspend`", Order::Mixed, rivals)?);

    let mut duel = Duel::new(scale, AGENTS, boss::Inputs::draw);
    duel.pace.warm_up = boss::WARM_UP;
    let rivals = (boss_by_hand::flock, boss::generated);
    table.rows.extend(duel.row("The boss of three regions", Order::Mixed, rivals)?);

    Ok(vec![table, sizes(), raycasts::table()])
}

fn sizes() -> Table {
    let mut table = Table::new("Size of the brain, in bytes", ["", "By hand", "fsm-lang"]);
    let sizes = [
        ("Doom's monster", size_of::<doom_by_hand::Monster>(), size_of::<doom::DoomMonster>()),
        ("The archer", size_of::<archer_by_hand::Archer>(), size_of::<archer::Archer>()),
        ("The warlord", size_of::<warlord_by_hand::Warlord>(), size_of::<warlord::Warlord>()),
    ];
    for (name, by_hand, generated) in sizes.into_iter().filter(|size| is_wanted(size.0)) {
        table.push(Row::text([name, &by_hand.to_string(), &generated.to_string()]));
    }
    table
}
