//! A hand-written brain against a generated one, as one row of a table.

use super::{Contender, Frame, Order, Pace, Race, Result, Rng, Scale, Script, is_wanted};
use crate::report::{Row, Table};

/// The name of the baseline's row.
pub const BY_HAND: &str = "Hand-written `match`";
/// The name of the row of generated code.
pub const GENERATED: &str = "fsm-lang";

/// The races of one machine, whose inputs come from `draw`.
pub struct Duel<I> {
    pub pace: Pace,
    agents: usize,
    draw: fn(&mut Rng) -> I,
}

impl<I: Copy> Duel<I> {
    pub fn new(scale: Scale, agents: usize, draw: fn(&mut Rng) -> I) -> Self {
        let agents = scale.agents(agents);
        Self { pace: Pace::new(scale, agents), agents, draw }
    }

    /// One row of a [`duel_table`], unless it is filtered out.
    pub fn row<A: Contender<Frame<I>>, B: Contender<Frame<I>>>(
        &self,
        title: &str,
        order: Order,
        (by_hand, generated): (impl Fn(usize) -> A, impl Fn(usize) -> B),
    ) -> Result<Option<Row>> {
        if !is_wanted(title) {
            return Ok(None);
        }
        let mut race = Race::new(title, self.agents);
        race.add(BY_HAND, by_hand(self.agents));
        race.add(GENERATED, generated(self.agents));
        let results = race.run(self.pace, Script::new(self.agents, order, self.draw))?;
        let (baseline, nanos) = (results.baseline(), results.nanos[1].1);
        let cells = [title, &format!("{baseline:.2} ns"), &format!("{nanos:.2} ns")];
        Ok(Some(Row::new(cells, nanos / baseline)))
    }
}

pub fn duel_table(title: &str) -> Table {
    Table::new(title, ["", "By hand", GENERATED, "Ratio"])
}
