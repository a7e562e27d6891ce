//! A deathmatch of five bots and a scripted player, on a map with no health packs.

mod account;
mod arena;
mod draw;
mod game;
mod hosts;
#[cfg(test)]
mod tests;
mod world;

use std::process::ExitCode;

use fsm_lang::record::Recorder;

fsm_lang::fsm!("quake/bot.fsm", "quake/player.fsm", "quake/tests.fsm");

fn main() -> ExitCode {
    let recorder = Recorder::new("Quake").keep(game::MATCH);
    fsm_examples::run(&[], recorder, |options, canvas| {
        account::write(&game::Game::play(options.seed, canvas).world, options.seed)
    })
}
