//! Generated `step` beside a hand-written `match`.

mod grazer;
mod grazer_by_hand;
mod sentry;
mod sentry_by_hand;

use crate::harness::{Duel, Order, Result, Scale, duel_table, is_wanted};
use crate::patroller::{self, by_hand, generated};
use crate::report::{Row, Table};

const AGENTS: usize = 100_000;

pub fn tables(scale: Scale) -> Result<Vec<Table>> {
    Ok(vec![patrollers(scale)?, others(scale)?, sizes()])
}

fn patrollers(scale: Scale) -> Result<Table> {
    let duel = Duel::new(scale, AGENTS, patroller::Inputs::draw);
    let few = Duel::new(scale, 1_000, patroller::Inputs::draw);
    let plain = (by_hand::plain, generated::plain);
    let ticking = (by_hand::ticking, generated::ticking);
    let two_kinds = (by_hand::two_kinds, generated::two_kinds);
    let borrowing = (by_hand::plain, generated::borrowing);
    let with_duration = (by_hand::plain, generated::with_duration);
    let rows = [
        duel.row("Patrollers, mixed", Order::Mixed, plain)?,
        duel.row("Patrollers, coherent", Order::COHERENT, plain)?,
        duel.row("Patrollers, runs of 16", Order::Runs(16), plain)?,
        duel.row("Ticking patrollers, mixed", Order::Mixed, ticking)?,
        duel.row("Ticking patrollers, coherent", Order::COHERENT, ticking)?,
        duel.row("Patrollers, mixed, two sets of params", Order::Mixed, two_kinds)?,
        duel.row("Patrollers, mixed, a host of references", Order::Mixed, borrowing)?,
        duel.row("Patrollers, coherent, a host of references", Order::COHERENT, borrowing)?,
        duel.row("Patrollers, mixed, `dt` as a `Duration`", Order::Mixed, with_duration)?,
        duel.row("Patrollers, coherent, `dt` as a `Duration`", Order::COHERENT, with_duration)?,
        few.row("Patrollers, mixed, 1,000 that keep their places", Order::Mixed, plain)?,
    ];
    let mut table = duel_table("100,000 patrollers: time of one step");
    table.rows.extend(rows.into_iter().flatten());
    table.notes.push(format!("The mixed crowd is {}.", patroller::census()));
    Ok(table)
}

fn others(scale: Scale) -> Result<Table> {
    let grazers = Duel::new(scale, AGENTS, grazer::Inputs::draw);
    let sentries = Duel::new(scale, AGENTS, sentry::Inputs::draw);
    let grazer = (grazer_by_hand::flock, grazer::generated);
    let sentry = (sentry_by_hand::flock, sentry::generated);
    let rows = [
        grazers.row("Grazers, mixed", Order::Mixed, grazer)?,
        grazers.row("Grazers, coherent", Order::COHERENT, grazer)?,
        sentries.row("Sentries, mixed", Order::Mixed, sentry)?,
        sentries.row("Sentries, coherent", Order::COHERENT, sentry)?,
    ];
    let mut table = duel_table("100,000 agents of other machines: time of one step");
    table.rows.extend(rows.into_iter().flatten());
    table.notes.push(format!("The mixed grazers are {}.", grazer_by_hand::census()));
    table.notes.push(format!("The mixed sentries are {}.", sentry_by_hand::census()));
    Ok(table)
}

fn sizes() -> Table {
    let mut table = Table::new("Size of the brain", ["", "Bytes"]);
    if is_wanted(&table.title) {
        table.push(Row::text(["Patroller", &generated::BRAIN_SIZE.to_string()]));
        table.push(Row::text(["Grazer", &grazer::BRAIN_SIZE.to_string()]));
        table.push(Row::text(["Sentry, with two times at once", &sentry::BRAIN_SIZE.to_string()]));
    }
    table
}
