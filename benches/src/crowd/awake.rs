//! The patrollers, which are awake in all states but one, and the archers, which only nap.

use super::{Crowded, Messaged};
use crate::games::archer::{self, Archer, Bowman};
use crate::games::{self, archer_by_hand};
use crate::harness::{Duel, Order, Result, Scale, duel_table};
use crate::patroller::generated::{Patroller, PatrollerTicking};
use crate::patroller::{Guard, Inputs, by_hand};
use crate::report::Table;

pub fn tables(scale: Scale) -> Result<Vec<Table>> {
    let workloads = [
        ("Ticking patrollers, mixed", Order::Mixed),
        ("Ticking patrollers, coherent", Order::COHERENT),
        ("Ticking patrollers, runs of 16", Order::Runs(16)),
    ];
    let duel = Duel::new(scale, 100_000, Inputs::draw);
    let crowd = |agents| Crowded::<_, Guard>::new(agents, PatrollerTicking::start);
    let mut table = duel_table("100,000 agents in a `Crowd`: time of one step");
    for (title, order) in workloads {
        table.rows.extend(duel.row(title, order, (by_hand::ticking, crowd))?);
    }
    let crowd = |agents| Crowded::<_, Guard>::new(agents, Patroller::start);
    table.rows.extend(duel.row("Patrollers, mixed", Order::Mixed, (by_hand::plain, crowd))?);

    let mut duel = Duel::new(scale, 100_000, archer::draw);
    duel.pace = games::pace(scale, 100_000);
    let crowd = |agents| Messaged {
        agents: Crowded::<_, Bowman>::new(agents, Archer::start),
        events: Vec::new(),
    };
    table.rows.extend(duel.row("Archers", Order::Mixed, (archer_by_hand::horde, crowd))?);
    Ok(vec![table])
}
