//! A run through a tower, from the side. The files in `machines/` decide; the rest senses and acts.

mod account;
mod draw;
mod game;
mod hosts;
mod level;
mod player;
#[cfg(test)]
mod tests;
mod troop;
mod world;

use std::process::ExitCode;

use fsm_lang::record::Recorder;

fsm_lang::fsm!(
    "platformer/machines/parts.fsm",
    "platformer/machines/patroller.fsm",
    "platformer/machines/melee.fsm",
    "platformer/machines/cover.fsm",
    "platformer/machines/patrol.fsm",
    "platformer/machines/boss.fsm",
    "platformer/machines/arm.fsm",
    "platformer/machines/light.fsm",
);

fn main() -> ExitCode {
    let recorder = Recorder::new("Platformer").keep(game::TIME_LIMIT);
    fsm_examples::run(&[], recorder, |options, recorder| {
        account::write(&game::Game::new(level::TOWER, options.seed, recorder).play())
    })
}
