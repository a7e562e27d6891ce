//! The quick save. serde checks each brain, and this file checks what the game itself relies on.

use std::error::Error;
use std::fs;

use crate::game::{Game, Troops};
use crate::kinds::Kind;
use crate::world::World;

pub const FILE: &str = "quicksave.json";
/// No game counts this far, and a count that is below it has room to grow.
const MOST_COUNTED: u64 = 1 << 31;

pub fn write(game: &Game<'_>) -> Result<(), Box<dyn Error>> {
    // If the writing fails, the last save is still there.
    let draft = format!("{FILE}.new");
    fs::write(&draft, serde_json::to_string(game)?)?;
    Ok(fs::rename(draft, FILE)?)
}

pub fn load(game: &mut Game<'_>) -> Result<(), Box<dyn Error>> {
    Ok(game.resume(parse(&fs::read_to_string(FILE)?)?)?)
}

/// A player can edit the file, so its numbers are not trusted.
pub fn parse<'a>(json: &str) -> Result<Game<'a>, Box<dyn Error>> {
    let game: Game<'_> = serde_json::from_str(json)?;
    if !troops_fit(&game) {
        Err("an agent in `troops` has no body of its kind".into())
    } else if !arms_fit(&game.world) {
        Err("`arms` does not give the boss two arms, and each claw and segment one".into())
    } else if counts(&game).fold(0, u64::saturating_add) > MOST_COUNTED {
        Err(format!("the counts of frames, steps and deeds add up to more than {MOST_COUNTED}")
            .into())
    } else {
        Ok(game)
    }
}

fn troops_fit(Game { world, troops, .. }: &Game<'_>) -> bool {
    troops.lights.fits(world, |it| matches!(it, Kind::Light(_)))
        && troops.patrollers.fits(world, |it| matches!(it, Kind::Patroller(_)))
        && troops.melee.fits(world, |it| matches!(it, Kind::Melee(_)))
        && troops.cover.fits(world, |it| matches!(it, Kind::Cover(_)))
        && troops.patrol.fits(world, |it| matches!(it, Kind::Patrol(_)))
        && troops.boss.fits(world, |it| matches!(it, Kind::Boss(_)))
        && troops.claws.fits(world, |it| matches!(it, Kind::Claw(_)))
        && troops.segments.fits(world, |it| matches!(it, Kind::Segment(_)))
}

fn arms_fit(World { bodies, arms, .. }: &World) -> bool {
    let limbs: Vec<_> =
        arms.iter().flat_map(|arm| arm.segments.iter().chain([&arm.claw])).collect();
    let is_complete = bodies.iter().enumerate().all(|(number, body)| match body.untuned {
        Kind::Boss(_) => arms.len() == 2,
        Kind::Claw(_) | Kind::Segment(_) => limbs.contains(&&number),
        _ => true,
    });
    let mut numbers = limbs.iter().copied().chain(arms.iter().map(|arm| &arm.boss));
    is_complete && numbers.all(|&number| number < bodies.len())
}

fn counts(Game { world, troops, frame, .. }: &Game<'_>) -> impl Iterator<Item = u64> {
    let Troops { lights, patrollers, melee, cover, patrol, boss, claws, segments } = troops;
    let steps = [lights.steps, patrollers.steps, melee.steps, cover.steps, patrol.steps];
    let steps = steps.into_iter().chain([boss.steps, claws.steps, segments.steps]);
    let totals = [*frame, world.tally.orders, world.tally.clings, world.tally.hits_on_player];
    let deeds = world.bodies.iter().flat_map(|body| [body.turns, body.strikes]).chain(totals);
    deeds.map(u64::from).chain(steps.flat_map(|it| [it.taken, it.polling]))
}
