//! A third machine of the patroller's kind, with more states and with guards that must last.

use fsm_lang::fsm;

use crate::harness::{Body, Contender, Draw, Flock, Frame, Rng, hash_with};
pub use sentry::Host;
use sentry::Sentry;

fsm!("machines/sentry.fsm");

#[derive(Clone, Copy, Debug, Default)]
pub struct Inputs {
    pub battery: f32,
    pub intruder: f32,
    pub noise: f32,
    pub lit: bool,
}

impl Inputs {
    pub fn draw(rng: &mut Rng) -> Self {
        let intruder = match rng.u32(..100) {
            0..14 => rng.float(0.0, 3.0),
            14..28 => rng.float(3.0, 25.0),
            _ => rng.float(25.0, 90.0),
        };
        let battery = if rng.chance(0.12) { rng.float(0.0, 40.0) } else { rng.float(60.0, 200.0) };
        Self { battery, intruder, noise: rng.float(-1.0, 1.2), lit: rng.chance(0.7) }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Robot {
    pub senses: Inputs,
    /// A hash of the clips so far.
    clips: u32,
}

impl Body for Robot {
    type Inputs = Inputs;

    fn sense(&mut self, inputs: Inputs) {
        self.senses = inputs;
    }

    fn digest(&self) -> u64 {
        self.clips.into()
    }
}

impl Host for Robot {
    fn battery(&self) -> f32 {
        self.senses.battery
    }

    fn intruder(&self) -> f32 {
        self.senses.intruder
    }

    fn noise(&self) -> f32 {
        self.senses.noise
    }

    fn lit(&self) -> bool {
        self.senses.lit
    }

    fn play(&mut self, clip: u32) {
        self.clips = hash_with(self.clips, clip + 1);
    }
}

pub const BRAIN_SIZE: usize = size_of::<Sentry>();

pub fn generated(agents: usize) -> impl Contender<Frame<Inputs>> {
    Flock::<Robot, _, _>::new(agents, Sentry::start, |brain, robot, dt| brain.step(robot, dt))
}
