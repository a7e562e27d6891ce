//! Generated `step` beside a hand-written `match`.

mod grazer;
mod grazer_by_hand;
mod sentry;
mod sentry_by_hand;

use crate::harness::{Duel, Order, Result, Scale, duel_table, is_wanted};
use crate::patroller::{self, by_hand, generated};
use crate::report::{Bar, Row, Table};

const MIXED: Option<Bar> = Some(Bar::AtMost(0.45));
const COHERENT: Option<Bar> = Some(Bar::AtMost(1.45));
const TICKING: Option<Bar> = Some(Bar::AtMost(1.1));
const TWO_KINDS: Option<Bar> = Some(Bar::AtMost(0.55));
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
        duel.row("Mixed", Order::Mixed, plain, MIXED)?,
        duel.row("Coherent", Order::COHERENT, plain, COHERENT)?,
        duel.row("Runs of 16", Order::Runs(16), plain, None)?,
        duel.row("Mixed, with `tick`", Order::Mixed, ticking, TICKING)?,
        duel.row("Coherent, with `tick`", Order::COHERENT, ticking, None)?,
        duel.row("Mixed, two sets of params", Order::Mixed, two_kinds, TWO_KINDS)?,
        duel.row("Mixed, a host of references", Order::Mixed, borrowing, MIXED)?,
        duel.row("Coherent, a host of references", Order::COHERENT, borrowing, COHERENT)?,
        duel.row("Mixed, `dt` as a `Duration`", Order::Mixed, with_duration, MIXED)?,
        duel.row("Coherent, `dt` as a `Duration`", Order::COHERENT, with_duration, COHERENT)?,
        few.row("Mixed, 1,000 agents that keep their places", Order::Mixed, plain, None)?,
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
        grazers.row("Grazer, mixed", Order::Mixed, grazer, MIXED)?,
        grazers.row("Grazer, coherent", Order::COHERENT, grazer, COHERENT)?,
        sentries.row("Sentry, mixed", Order::Mixed, sentry, MIXED)?,
        sentries.row("Sentry, coherent", Order::COHERENT, sentry, COHERENT)?,
    ];
    let mut table = duel_table("100,000 agents of other machines: time of one step");
    table.rows.extend(rows.into_iter().flatten());
    table.notes.push(format!("The mixed grazers are {}.", grazer_by_hand::census()));
    table.notes.push(format!("The mixed sentries are {}.", sentry_by_hand::census()));
    Ok(table)
}

fn sizes() -> Table {
    let one_word = Some(Bar::AtMost(8.0));
    let mut table = Table::new("Size of the brain", ["", "Bytes"]);
    if is_wanted(&table.title) {
        table.push(Row::count(["Patroller"], generated::BRAIN_SIZE, one_word));
        table.push(Row::count(["Grazer"], grazer::BRAIN_SIZE, one_word));
        table.push(Row::count(["Sentry, with two times at once"], sentry::BRAIN_SIZE, None));
    }
    table
}
