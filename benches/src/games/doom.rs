//! Doom's monster: its body, its inputs and its machine.

use fsm_lang::fsm;

use crate::harness::{Body, Draw, News, Rng, checksum, hash_with, rng_for};
use doom_monster::Params;
pub use doom_monster::{DoomMonster, Event, Host};

fsm!("../tests/corpus/games/doom_monster.fsm");

/// Between them, these use every state and every rule.
static KINDS: [Params; 8] = [
    Params::IMP,
    Params::ZOMBIEMAN,
    Params::CHAINGUNNER,
    Params::DEMON,
    Params::LOST_SOUL,
    Params::ARACHNOTRON,
    Params::REVENANT,
    Params::ARCH_VILE,
];

#[derive(Clone, Copy, Debug, Default)]
pub struct Inputs {
    range: f32,
    heard_player: bool,
    in_front: bool,
    in_sight: bool,
    target_alive: bool,
    blocked: bool,
}

/// A level in mid-fight: some sleep, most hunt, and the dead are often raised.
pub fn draw(rng: &mut Rng) -> News<Thing, Event> {
    let attackers = [Attacker::Player, Attacker::Monster, Attacker::Nobody, Attacker::ArchVile];
    let from = attackers[rng.u32(..10).saturating_sub(6) as usize];
    let event = match rng.u32(..100) {
        0..30 => Some(Event::Damage { amount: rng.i32(3..=50), from }),
        30..60 => Some(Event::Stopped),
        60..85 => Some(Event::Resurrect),
        _ => None,
    };
    let inputs = Inputs {
        range: if rng.chance(0.15) { rng.float(20.0, 70.0) } else { rng.float(70.0, 1400.0) },
        heard_player: rng.chance(0.2),
        in_front: rng.chance(0.5),
        in_sight: rng.chance(0.5),
        target_alive: rng.chance(0.75),
        blocked: rng.chance(0.1),
    };
    (inputs, event)
}

#[derive(Clone, Debug, Default)]
pub struct Thing {
    senses: Inputs,
    pub kind: u8,
    ambush: bool,
    walked: i32,
    /// A hash of the other actions so far.
    deeds: u32,
}

impl Thing {
    fn note(&mut self, deed: u32) {
        self.deeds = hash_with(self.deeds, deed);
    }
}

impl Body for Thing {
    type Inputs = Inputs;
    const HZ: u32 = 35;

    fn new(index: usize) -> Self {
        let mut rng = rng_for(index as u64);
        let kind = rng.u32(..KINDS.len() as u32) as u8;
        Self { kind, ambush: rng.chance(0.3), ..Self::default() }
    }

    fn sense(&mut self, inputs: Inputs) {
        self.senses = inputs;
    }

    fn digest(&self) -> u64 {
        checksum([self.walked as u64, self.deeds.into()])
    }
}

impl Host for Thing {
    fn params(&self) -> &Params {
        &KINDS[usize::from(self.kind) % KINDS.len()]
    }

    fn ambush(&self) -> bool {
        self.ambush
    }

    fn heard_player(&self) -> bool {
        self.senses.heard_player
    }

    fn player(&self) -> f32 {
        self.senses.range
    }

    fn player_in_front(&self) -> bool {
        self.senses.in_front
    }

    fn target(&self) -> f32 {
        self.senses.range
    }

    fn target_alive(&self) -> bool {
        self.senses.target_alive
    }

    fn sees_player(&mut self) -> bool {
        self.senses.in_sight
    }

    fn sees_target(&mut self) -> bool {
        self.senses.in_sight
    }

    fn blocked(&mut self) -> bool {
        self.senses.blocked
    }

    fn target_player(&mut self) {
        self.note(1);
    }

    fn target_attacker(&mut self) {
        self.note(2);
    }

    fn forget_target(&mut self) {
        self.note(3);
    }

    fn new_heading(&mut self) {
        self.note(4);
    }

    fn walk(&mut self, units: i32) {
        self.walked += units;
    }

    fn claw(&mut self) {
        self.note(5);
    }

    fn fire(&mut self) {
        self.note(6);
    }

    fn charge(&mut self) {
        self.note(7);
    }
}
