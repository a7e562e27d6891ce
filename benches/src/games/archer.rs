//! An archer that thinks every three ticks: its body, its inputs and its machine.

use fsm_lang::fsm;

use crate::harness::{Body, Draw, News, Rng, checksum, hash_with};
pub use archer::{Archer, Event, Host};

fsm!("machines/archer.fsm");

#[derive(Clone, Copy, Debug, Default)]
pub struct Inputs {
    pub target: f32,
    pub in_sight: bool,
}

pub fn draw(rng: &mut Rng) -> News<Bowman, Event> {
    let inputs = Inputs { target: rng.float(0.0, 60.0), in_sight: rng.chance(0.7) };
    (inputs, rng.chance(0.3).then_some(Event::Hit))
}

#[derive(Clone, Debug, Default)]
pub struct Bowman {
    pub senses: Inputs,
    pub walked: u32,
    /// A hash of the other actions so far.
    pub deeds: u32,
}

impl Bowman {
    fn note(&mut self, deed: u32) {
        self.deeds = hash_with(self.deeds, deed);
    }
}

impl Body for Bowman {
    type Inputs = Inputs;
    const HZ: u32 = 35;

    fn sense(&mut self, inputs: Inputs) {
        self.senses = inputs;
    }

    fn digest(&self) -> u64 {
        checksum([self.walked, self.deeds].map(u64::from))
    }
}

impl Host for Bowman {
    fn target(&self) -> f32 {
        self.senses.target
    }

    fn sees_target(&mut self) -> bool {
        self.senses.in_sight
    }

    fn walk(&mut self) {
        self.walked += 1;
    }

    fn draw(&mut self) {
        self.note(1);
    }

    fn loose(&mut self) {
        self.note(2);
    }

    fn fetch(&mut self) {
        self.note(3);
    }

    fn cry(&mut self) {
        self.note(4);
    }
}
