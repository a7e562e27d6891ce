//! The eighteen monsters of Doom II, run by one machine, against a scripted marine.

mod account;
mod combat;
mod draw;
mod game;
mod hosts;
mod level;
mod map;
#[cfg(test)]
mod tests;
mod trials;
mod world;

use std::process::ExitCode;

use fsm_lang::record::Recorder;
use game::Game;

fsm_lang::fsm!(
    "doom/monster.fsm",
    "doom/marine.fsm",
    "doom/tests/hunting.fsm",
    "doom/tests/damage.fsm"
);

fn main() -> ExitCode {
    let recorder = Recorder::new("Doom").keep(game::TIME_LIMIT);
    fsm_examples::run(&["--original"], recorder, |options, canvas| {
        let game = Game::play(options.seed, options.has("--original"), canvas);
        account::write(&game, options.seed)
    })
}
