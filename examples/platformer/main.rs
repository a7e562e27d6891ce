//! A run through a tower, from the side. The files in `machines/` decide; the rest senses and acts.

mod account;
mod draw;
mod game;
mod hosts;
mod kinds;
mod level;
mod play;
mod player;
#[cfg(feature = "live")]
mod reload;
mod save;
#[cfg(test)]
mod tests;
mod troop;
mod world;

use std::process::ExitCode;

use fsm_lang::record::Recorder;

fsm_lang::fsm!(
    #[serde]
    #[live]
    "platformer/machines/enemies.fsm",
    "platformer/machines/boss.fsm",
    "platformer/machines/arm.fsm",
    "platformer/machines/light.fsm",
);

/// With the feature `live`, each machine runs from its file as that is now.
#[cfg(feature = "live")]
type Running<M> = fsm_lang::Live<M>;
#[cfg(not(feature = "live"))]
type Running<M> = M;

fn main() -> ExitCode {
    let recorder = Recorder::new("Platformer").keep(game::TIME_LIMIT);
    fsm_examples::run(&["--play"], recorder, |options, canvas| {
        let game = game::Game::new(level::TOWER, options.seed, canvas);
        account::write(&match options.has("--play") {
            true => play::by_keyboard(game, options.seed),
            false => game.play(),
        })
    })
}
