//! The patrollers, which are awake in all states but one.

use super::Crowded;
use crate::harness::{Duel, Order, Result, Scale, duel_table};
use crate::patroller::generated::{Patroller, PatrollerTicking};
use crate::patroller::{Guard, Inputs, by_hand};
use crate::report::Table;

pub fn table(scale: Scale) -> Result<Table> {
    let workloads = [
        ("Ticking, mixed", Order::Mixed),
        ("Ticking, coherent", Order::COHERENT),
        ("Ticking, runs of 16", Order::Runs(16)),
    ];
    let duel = Duel::new(scale, 100_000, Inputs::draw);
    let crowd = |agents| Crowded::<_, Guard>::new(agents, PatrollerTicking::start);
    let mut table = duel_table("100,000 patrollers in a `Crowd`");
    for (title, order) in workloads {
        table.rows.extend(duel.row(title, order, (by_hand::ticking, crowd))?);
    }
    let crowd = |agents| Crowded::<_, Guard>::new(agents, Patroller::start);
    table.rows.extend(duel.row("No `tick`, mixed", Order::Mixed, (by_hand::plain, crowd))?);
    Ok(table)
}
