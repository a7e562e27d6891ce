//! The seeded inputs that every contender of a race gets.

use super::{Draw, Rng};

/// The frames that a crowd runs, untimed, before it is spread over its states.
pub(super) const WARM_UP: usize = 120;
/// All agents start on one frame. Early inputs change often, to pull their timers apart.
const STIRRED_FRAMES: usize = 40;
const STIRRED_CHANCE: f32 = 1.0 / 12.0;
const CHANCE: f32 = 1.0 / 80.0;

/// How alike neighbours in the array are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Each agent lives its own life.
    Mixed,
    /// The same, and agents change places between frames. A branch predictor learns the states of
    /// a small crowd by heart if nothing else runs between its steps.
    Shuffled,
    /// So many neighbours live the same life.
    Runs(usize),
}

impl Order {
    /// What the tables call a coherent crowd.
    pub const COHERENT: Self = Self::Runs(256);

    /// The mixed order that no branch predictor can learn, for a crowd of this size.
    pub fn mixed(agents: usize) -> Self {
        if agents < 20_000 { Self::Shuffled } else { Self::Mixed }
    }
}

/// What the rest of the game does before a step.
#[derive(Clone, Debug)]
pub struct Frame<I> {
    /// Pairs of agents that change places, first.
    pub swaps: Vec<(usize, usize)>,
    /// The agents that get new inputs.
    pub changes: Vec<(usize, I)>,
}

/// Endless frames that never repeat: now and then, at random, an agent gets fresh inputs.
pub struct Script<I> {
    agents: usize,
    order: Order,
    draw: fn(&mut Rng) -> I,
    rng: Rng,
    frame: usize,
}

impl<I> Script<I> {
    pub fn new(agents: usize, order: Order, draw: fn(&mut Rng) -> I) -> Self {
        Self { agents, order, draw, rng: Rng::with_seed(1), frame: 0 }
    }

    fn swaps(&mut self) -> Vec<(usize, usize)> {
        if self.order != Order::Shuffled {
            return Vec::new();
        }
        (1..self.agents).map(|agent| (agent, self.rng.u32(..=agent as u32) as usize)).collect()
    }
}

impl<I: Copy> Iterator for Script<I> {
    type Item = Frame<I>;

    fn next(&mut self) -> Option<Frame<I>> {
        let chance = match self.frame {
            0 => 1.0,
            1..STIRRED_FRAMES => STIRRED_CHANCE,
            _ => CHANCE,
        };
        self.frame += 1;
        let run = if let Order::Runs(length) = self.order { length } else { 1 };
        let mut changes = Vec::new();
        for first in (0..self.agents).step_by(run) {
            if self.rng.chance(chance) {
                let inputs = (self.draw)(&mut self.rng);
                changes.extend((first..self.agents.min(first + run)).map(|agent| (agent, inputs)));
            }
        }
        Some(Frame { swaps: self.swaps(), changes })
    }
}
