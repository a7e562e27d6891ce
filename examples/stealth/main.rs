//! Guards and a thief, from above. `guard.fsm` decides; the rest senses and acts.

mod account;
mod draw;
mod game;
mod hosts;
mod map;
#[cfg(test)]
mod tests;
mod thief;
mod world;

use std::process::ExitCode;

use fsm_lang::record::Recorder;

fsm_lang::fsm!("stealth/guard.fsm");

fn main() -> ExitCode {
    fsm_examples::run(&[], Recorder::new("Stealth"), |options, canvas| {
        let museum = game::play(game::MUSEUM, options.seed, canvas);
        let fortress = game::play(game::FORTRESS, options.seed, None);
        account::write(&museum, &fortress)
    })
}
