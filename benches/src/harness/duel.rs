use super::{Contender, Frame, Order, Pace, Race, Result, Results, Rng, Scale, Script, is_wanted};
use crate::report::{Bar, Row};

/// The name of the baseline's row.
pub const BY_HAND: &str = "Hand-written `match`";
/// The name of the row of generated code.
pub const GENERATED: &str = "fsm-lang";

/// Races of a hand-written brain against a generated one, on one machine's inputs.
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

    /// One row of a [`Results::duel_table`], unless it is filtered out.
    pub fn row<A: Contender<Frame<I>>, B: Contender<Frame<I>>>(
        &self,
        title: &str,
        order: Order,
        rivals: (impl Fn(usize) -> A, impl Fn(usize) -> B),
        bar: Option<Bar>,
    ) -> Result<Option<Row>> {
        is_wanted(title).then(|| Ok(self.run(title, order, rivals)?.duel(bar))).transpose()
    }

    pub fn run<A: Contender<Frame<I>>, B: Contender<Frame<I>>>(
        &self,
        title: &str,
        order: Order,
        (by_hand, generated): (impl Fn(usize) -> A, impl Fn(usize) -> B),
    ) -> Result<Results> {
        let mut race = Race::new(title, self.agents);
        race.add(BY_HAND, by_hand(self.agents));
        race.add(GENERATED, generated(self.agents));
        race.run(self.pace, Script::new(self.agents, order, self.draw))
    }
}
