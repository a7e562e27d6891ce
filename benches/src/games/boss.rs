//! A boss of three regions: its body, its inputs and its generated brain.

use fsm_lang::{Time, fsm};

use crate::harness::{Body, Contender, Draw, Flock, Frame, Rng, checksum, hash_with};
pub use temple_boss::Host;
use temple_boss::TempleBoss;

fsm!("../tests/corpus/games/temple_boss.fsm");

/// Two rounds of the boss's movement, which is its longest cycle.
pub const WARM_UP: usize = 1_500;

#[derive(Clone, Copy, Debug, Default)]
pub struct Inputs {
    health: i32,
    player: f32,
    at_perch: bool,
}

impl Inputs {
    /// Bosses wake at different times, and few of them die.
    pub fn draw(rng: &mut Rng) -> Self {
        Self {
            health: if rng.chance(0.002) { 0 } else { rng.i32(1..=5000) },
            player: rng.float(0.0, 150.0),
            at_perch: rng.chance(0.3),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Idol {
    senses: Inputs,
    x: f32,
    height: f32,
    /// A hash of the shots and orders so far.
    deeds: u32,
}

impl Idol {
    fn note(&mut self, deed: u32) {
        self.deeds = hash_with(self.deeds, deed);
    }
}

impl Body for Idol {
    type Inputs = Inputs;

    fn sense(&mut self, inputs: Inputs) {
        self.senses = inputs;
    }

    fn digest(&self) -> u64 {
        checksum([self.x.to_bits(), self.height.to_bits(), self.deeds].map(u64::from))
    }
}

impl Host for Idol {
    fn health(&self) -> i32 {
        self.senses.health
    }

    fn player(&self) -> f32 {
        self.senses.player
    }

    fn at_perch(&self) -> bool {
        self.senses.at_perch
    }

    fn drift(&mut self) {
        self.x += 0.25;
    }

    fn fly_to_perch(&mut self) {
        self.height += 0.5;
    }

    fn fire_aimed(&mut self) {
        self.note(1);
    }

    fn fire_ring(&mut self, shots: u32) {
        self.note(shots);
    }

    fn drop_arms(&mut self) {
        self.note(2);
    }

    fn order_claw(&mut self, side: Side, task: Task, length: Time) {
        self.note(length.as_units() as u32 + 2 * side as u32 + task as u32);
    }
}

pub fn generated(agents: usize) -> impl Contender<Frame<Inputs>> {
    Flock::<Idol, _, _>::new(agents, TempleBoss::start, |brain, idol, dt| brain.step(idol, dt))
}
