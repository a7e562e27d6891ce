//! The patroller of `tests/corpus/bench`, and its workloads.

mod body;
pub mod by_hand;
pub mod generated;

pub use body::{Guard, Inputs};

use crate::harness::{Census, Frame, Order, Pace, Race, Result, Results, Scale, Script, is_wanted};

pub type PatrollerRace<'a> = Race<'a, Frame<Inputs>>;

/// Runs the contenders that `enter` adds, for the number of agents that it is given, unless the
/// race is filtered out.
pub fn race<'a>(
    title: &str,
    scale: Scale,
    agents: usize,
    order: Order,
    enter: impl FnOnce(&mut PatrollerRace<'a>, usize) -> Result<()>,
) -> Result<Option<Results>> {
    if !is_wanted(title) {
        return Ok(None);
    }
    let agents = scale.agents(agents);
    let mut race = Race::new(title, agents);
    enter(&mut race, agents)?;
    race.run(Pace::new(scale, agents), Script::new(agents, order, Inputs::draw)).map(Some)
}

pub fn census() -> Census {
    Census::take(Inputs::draw, by_hand::Brain::start, |brain, guard, _| {
        brain.step::<false>(guard, &by_hand::ROOKIE);
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_mixed_crowd_is_in_all_states_and_about_three_percent_change() {
        let census = super::census();
        assert_eq!(census.shares.len(), 6);
        assert!(census.shares.values().all(|share| (0.08..0.34).contains(share)), "{census}");
        assert!((0.027..0.034).contains(&census.changing), "{census}");
    }
}
