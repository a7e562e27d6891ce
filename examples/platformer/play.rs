//! The game at the keyboard, with difficulties, a quick save and hot reload.

use std::error::Error;
use std::fs;

use fsm_examples::{Canvas, Key, vec2};

use crate::game::Game;
use crate::level::TOWER;
use crate::{player, save};

/// Each is a tuning file in `difficulty/`.
pub const DIFFICULTIES: [&str; 3] = ["normal", "hard", "easy"];
/// How many hits the player can take.
const HEALTH: u32 = 60;

type Outcome = Result<(), Box<dyn Error>>;

/// Runs until the window is closed.
pub fn by_keyboard(mut game: Game<'_>, seed: u64) -> Game<'_> {
    #[cfg(feature = "live")]
    let mut refusals = crate::reload::Refusals::listen();
    let (mut chosen, mut difficulty) = (0, DIFFICULTIES[0]);
    let outcome = set_difficulty(&mut game, difficulty);
    tell(&mut game, outcome, "Go down the tower, and kill the boss.", "`normal.toml` is not used");

    while canvas(&mut game).has_window() {
        if canvas(&mut game).has(Key::Difficulty) {
            chosen = (chosen + 1) % DIFFICULTIES.len();
            let name = DIFFICULTIES[chosen];
            let outcome = set_difficulty(&mut game, name).map(|()| difficulty = name);
            let failure = format!("`{name}.toml` is not used");
            tell(&mut game, outcome, &format!("Read `{name}.toml`."), &failure);
        }
        if canvas(&mut game).has(Key::Save) && ending(&game).is_none() {
            let outcome = save::write(&game);
            tell(&mut game, outcome, "Saved.", &format!("cannot write `{}`", save::FILE));
        }
        if canvas(&mut game).has(Key::Load) {
            let outcome = save::load(&mut game);
            tell(&mut game, outcome, "Loaded.", &format!("cannot load `{}`", save::FILE));
        }
        if canvas(&mut game).has(Key::Restart) {
            let outcome = game.resume(Game::new(TOWER, seed, None)).map_err(Into::into);
            tell(&mut game, outcome, "Started again.", "cannot start again");
        }

        let ending = ending(&game);
        if ending.is_none() {
            step(&mut game);
            let boss = game.world.named("boss").find_map(|boss| boss.health).unwrap_or(0);
            let status =
                format!("Health {}   Boss {boss}   Difficulty {difficulty}", health(&game));
            canvas(&mut game).caption(Ok(status));
        }
        #[cfg(feature = "live")]
        refusals.show(canvas(&mut game));
        match ending {
            Some(ending) => canvas(&mut game).stand_still(ending),
            None => game.draw(),
        }
    }
    game
}

fn health(game: &Game<'_>) -> u32 {
    HEALTH.saturating_sub(game.world.tally.hits_on_player)
}

fn ending(game: &Game<'_>) -> Option<&'static str> {
    match health(game) {
        _ if game.is_won() => Some("You have won."),
        0 => Some("You are dead. Load your save, or start again."),
        _ => None,
    }
}

fn canvas<'a>(game: &'a mut Game<'_>) -> &'a mut Canvas {
    game.canvas.as_mut().expect("`--play` opens a window")
}

fn tell(game: &mut Game<'_>, outcome: Outcome, success: &str, failure: &str) {
    let text = outcome.map(|()| success.to_owned()).map_err(|cause| format!("{failure}: {cause}"));
    canvas(game).tell(text);
}

fn step(game: &mut Game<'_>) {
    let [left, right, jumps, fires] =
        [Key::Left, Key::Right, Key::Jump, Key::Fire].map(|key| canvas(game).has(key));
    let world = &mut game.world;
    player::steer(world, f32::from(right) - f32::from(left), jumps);
    let ahead = world.player.at + vec2(world.player.facing, 0.0);
    let target = fires.then(|| player::target(world).unwrap_or(ahead));
    player::shoot(world, target, &mut game.dice);
    game.step_world();
}

/// Reads the file anew each time, so that a designer can edit it while the game runs.
pub fn set_difficulty(game: &mut Game<'_>, name: &str) -> Outcome {
    let path = format!("{}/platformer/difficulty/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    Ok(game.tune(toml::from_str(&fs::read_to_string(path)?)?)?)
}
