//! A second machine of the patroller's kind, to show that its figures are no special case.

use fsm_lang::fsm;

use crate::harness::{Body, Contender, Draw, Flock, Frame, Rng, checksum, hash_with};
use grazer::Grazer;
pub use grazer::Host;

fsm!("machines/grazer.fsm");

#[derive(Clone, Copy, Debug, Default)]
pub struct Inputs {
    pub health: i32,
    pub hunger: f32,
    pub threat: f32,
    pub at_grass: bool,
}

impl Inputs {
    pub fn draw(rng: &mut Rng) -> Self {
        let health = match rng.u32(..100) {
            0..8 => 0,
            8..24 => rng.i32(1..=71),
            24..34 => rng.i32(72..=143),
            _ => rng.i32(144..=240),
        };
        let threat = if rng.chance(0.3) { rng.float(0.0, 20.0) } else { rng.float(20.0, 90.0) };
        Self { health, threat, hunger: rng.f32(), at_grass: rng.chance(0.6) }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Sheep {
    pub senses: Inputs,
    /// A hash of the clips so far.
    clips: u32,
    bleats: u32,
}

impl Body for Sheep {
    type Inputs = Inputs;

    fn sense(&mut self, inputs: Inputs) {
        self.senses = inputs;
    }

    fn digest(&self) -> u64 {
        checksum([self.clips.into(), self.bleats.into()])
    }
}

impl Host for Sheep {
    fn health(&self) -> i32 {
        self.senses.health
    }

    fn hunger(&self) -> f32 {
        self.senses.hunger
    }

    fn threat(&self) -> f32 {
        self.senses.threat
    }

    fn at_grass(&self) -> bool {
        self.senses.at_grass
    }

    fn play(&mut self, clip: u32) {
        self.clips = hash_with(self.clips, clip + 1);
    }

    fn bleat(&mut self) {
        self.bleats += 1;
    }
}

pub const BRAIN_SIZE: usize = size_of::<Grazer>();

pub fn generated(agents: usize) -> impl Contender<Frame<Inputs>> {
    Flock::<Sheep, _, _>::new(agents, Grazer::start, |brain, sheep, dt| brain.step(sheep, dt))
}
