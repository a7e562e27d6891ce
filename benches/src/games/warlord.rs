//! A boss that is written with `do` and `suspend`: its body, its inputs and its machine.

use fsm_lang::fsm;

use crate::harness::{Body, Draw, News, Rng, checksum, hash_with};
pub use warlord::{Event, Host, Warlord};

fsm!("machines/warlord.fsm");

#[derive(Clone, Copy, Debug, Default)]
pub struct Inputs {
    health: i32,
    player: f32,
    grounded: bool,
}

/// Most bosses fight, some of them are stunned, and few die.
pub fn draw(rng: &mut Rng) -> News<Giant, Event> {
    let inputs = Inputs {
        health: if rng.chance(0.002) { 0 } else { rng.i32(1..=5000) },
        player: rng.float(0.0, 60.0),
        grounded: rng.chance(0.7),
    };
    (inputs, rng.chance(0.3).then_some(Event::Stun))
}

#[derive(Clone, Debug, Default)]
pub struct Giant {
    senses: Inputs,
    walked: u32,
    /// A hash of the other actions so far.
    deeds: u32,
}

impl Giant {
    fn note(&mut self, deed: i32) {
        self.deeds = hash_with(self.deeds, deed as u32);
    }
}

impl Body for Giant {
    type Inputs = Inputs;

    fn sense(&mut self, inputs: Inputs) {
        self.senses = inputs;
    }

    fn digest(&self) -> u64 {
        checksum([self.walked, self.deeds].map(u64::from))
    }
}

impl Host for Giant {
    fn health(&self) -> i32 {
        self.senses.health
    }

    fn player(&self) -> f32 {
        self.senses.player
    }

    fn grounded(&self) -> bool {
        self.senses.grounded
    }

    fn advance(&mut self) {
        self.walked += 1;
    }

    fn warn(&mut self) {
        self.note(1);
    }

    fn leap(&mut self) {
        self.note(2);
    }

    fn fire(&mut self, volley: i32) {
        self.note(10 + volley);
    }

    fn shake(&mut self, ring: i32) {
        self.note(20 + ring);
    }
}
