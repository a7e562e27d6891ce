//! Counts the states that a workload is really in, for the notes under its table.

use std::collections::BTreeMap;
use std::fmt::{self, Debug};
use std::mem::discriminant;

use fsm_lang::Time;

use super::script::WARM_UP;
use super::{Body, Contender, Flock, Order, Rng, Script};

const AGENTS: usize = 2_000;
const FRAMES: usize = 240;

/// What a mixed workload really does to a hand-written brain, whose variants are its states.
#[derive(Debug)]
pub struct Census {
    /// Each state's name and its share of the crowd.
    pub shares: BTreeMap<String, f64>,
    /// The share of steps that change state.
    pub changing: f64,
}

impl Census {
    pub fn take<B: Body, Brain: Copy + Debug>(
        draw: fn(&mut Rng) -> B::Inputs,
        start: impl FnMut(&mut B, u64) -> Brain,
        step: impl Fn(&mut Brain, &mut B, Time),
    ) -> Self {
        let mut flock = Flock::new(AGENTS, start, step);
        let mut script = Script::new(AGENTS, Order::Mixed, draw);
        flock.run(&script.by_ref().take(WARM_UP).collect::<Vec<_>>());

        let mut census = Self { shares: BTreeMap::new(), changing: 0.0 };
        let share = 1.0 / (AGENTS * FRAMES) as f64;
        for frame in script.take(FRAMES) {
            let before: Vec<_> = flock.brains().iter().map(discriminant).collect();
            flock.run(&[frame]);
            for (brain, before) in flock.brains().iter().zip(before) {
                let mut name = format!("{brain:?}");
                name.truncate(name.find(' ').unwrap_or(name.len()));
                *census.shares.entry(name).or_default() += share;
                if discriminant(brain) != before {
                    census.changing += share;
                }
            }
        }
        census
    }
}

impl fmt::Display for Census {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, share) in &self.shares {
            write!(f, "{:.0}% `{name}`, ", share * 100.0)?;
        }
        write!(f, "and {:.1}% change state on a step", self.changing * 100.0)
    }
}
