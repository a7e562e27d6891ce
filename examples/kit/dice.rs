use serde::{Deserialize, Serialize};

/// A seeded generator for the world's own chance: damage, places, and each machine's seed.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "u64", into = "u64")]
pub struct Dice(fastrand::Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn seed(&mut self) -> u64 {
        self.0.u64(..)
    }

    /// A whole number from 0 to `count - 1`.
    pub fn below(&mut self, count: usize) -> usize {
        // fastrand's `usize` gives another sequence on 32-bit targets.
        self.0.u64(..count as u64) as usize
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.0.f32()
    }
}

impl From<u64> for Dice {
    fn from(state: u64) -> Self {
        Self::new(state)
    }
}

impl From<Dice> for u64 {
    fn from(dice: Dice) -> Self {
        dice.0.get_seed()
    }
}
