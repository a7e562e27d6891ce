//! Figures that are measured on the machine, one monster at a time.

use fsm_examples::vec2;

use crate::combat::TELEFRAG;
use crate::game::Game;
use crate::level::{EAST, Pose};
use crate::monster::State;
use crate::{Harm, Kind};

/// The state in which a new monster is left by these hits, if each of its draws gives `roll`.
fn after_hits(kind: Kind, hits: &[i32], roll: f32) -> State {
    let mut game = Game::empty(0, false);
    game.world.loaded_roll = Some(roll);
    let id = game.world.add(kind, vec2(500.0, 300.0), EAST, Pose::Idle);
    for &amount in hits {
        game.world.hurt(id, None, amount, Harm::Direct);
    }
    game.settle();
    game.brain(id).state()
}

/// How often one hit makes it flinch, over each of the 256 rolls.
pub fn pain_percent(kind: Kind) -> f32 {
    let flinches = |roll: &u8| after_hits(kind, &[1], f32::from(*roll) / 256.0) == State::Pain;
    (0..=255).filter(flinches).count() as f32 * 100.0 / 256.0
}

/// The least damage that gibs an imp on 10 of its 60 health.
pub fn gib_damage() -> i32 {
    let gibs = |&damage: &i32| after_hits(Kind::Imp, &[50, damage], 0.0) == State::XDie;
    (1..TELEFRAG).find(gibs).unwrap_or(TELEFRAG)
}
