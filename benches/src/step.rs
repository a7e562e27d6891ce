//! Generated `step` beside a hand-written `match`.

use crate::grazer;
use crate::harness::{Duel, Order, Result, Results, Scale};
use crate::patroller::{self, by_hand, generated};
use crate::report::{Bar, Row, Table};

const MIXED: Option<Bar> = Some(Bar::AtMost(0.45));
const COHERENT: Option<Bar> = Some(Bar::AtMost(1.45));

pub fn tables(scale: Scale) -> Result<Vec<Table>> {
    let mut sizes = Table::new("Size of the brain", ["", "Bytes"]);
    for (name, size) in [("Patroller", generated::BRAIN_SIZE), ("Grazer", grazer::BRAIN_SIZE)] {
        sizes.push(Row::count([name], size, Some(Bar::AtMost(8.0))));
    }
    Ok(vec![patrollers(scale)?, grazers(scale)?, sizes])
}

fn patrollers(scale: Scale) -> Result<Table> {
    let duel = Duel::new(scale, 100_000, patroller::Inputs::draw);
    let few = Duel::new(scale, 1_000, patroller::Inputs::draw);
    let plain = (by_hand::plain, generated::plain);
    let ticking = (by_hand::ticking, generated::ticking);
    let two_kinds = (by_hand::two_kinds, generated::two_kinds);
    let borrowing = (by_hand::plain, generated::borrowing);
    let rows = [
        duel.run("Mixed", Order::Mixed, plain)?.duel(MIXED),
        duel.run("Coherent", Order::Runs(256), plain)?.duel(COHERENT),
        duel.run("Runs of 16", Order::Runs(16), plain)?.duel(None),
        duel.run("Mixed, with `tick`", Order::Mixed, ticking)?.duel(Some(Bar::AtMost(1.1))),
        duel.run("Coherent, with `tick`", Order::Runs(256), ticking)?.duel(None),
        duel.run("Mixed, two sets of params", Order::Mixed, two_kinds)?
            .duel(Some(Bar::AtMost(0.55))),
        duel.run("Mixed, a host of references", Order::Mixed, borrowing)?.duel(MIXED),
        duel.run("Coherent, a host of references", Order::Runs(256), borrowing)?.duel(COHERENT),
        few.run("Mixed, 1,000 agents that keep their places", Order::Mixed, plain)?.duel(None),
    ];
    let mut table = Results::duel_table("100,000 patrollers: time of one step");
    table.rows.extend(rows);
    table.notes.push(format!("The mixed crowd is {}.", patroller::census()));
    Ok(table)
}

fn grazers(scale: Scale) -> Result<Table> {
    let duel = Duel::new(scale, 100_000, grazer::Inputs::draw);
    let rivals = (grazer::by_hand::flock, grazer::generated);
    let mut table = Results::duel_table("100,000 grazers: time of one step");
    table.push(duel.run("Mixed", Order::Mixed, rivals)?.duel(MIXED));
    table.push(duel.run("Coherent", Order::Runs(256), rivals)?.duel(COHERENT));
    table.notes.push(format!("The mixed crowd is {}.", grazer::census()));
    Ok(table)
}
