//! What the game prints.

use crate::game::Game;
use crate::kinds::{KINDS, Kind};
use crate::troop::Steps;
use crate::world::{Body, HZ};

fn story(game: &Game<'_>) -> String {
    let world = &game.world;
    let sum = |name, deeds: fn(&Body) -> u32| world.named(name).map(deeds).sum::<u32>();
    let strikes = |name| sum(name, |body| body.strikes);
    let list = |is_listed: fn(&Kind) -> bool| {
        let names = KINDS.iter().filter(|(.., kind)| is_listed(kind));
        names
            .map(|&(_, name, _)| format!("{name} {}", strikes(name)))
            .collect::<Vec<_>>()
            .join(", ")
    };
    format!(
        "The player {} after {:.1} s, having killed {} of {} enemies and taken {} hits.\n\
         Patrollers and troopers turned {} times at a wall or an edge.\n\
         The boss fired {} times and gave {} orders. Its claws snapped {} times and clung {} times,\n\
         and its arms hatched {} monsters.\n\n\
         Attacks\n  patrollers  {}\n  melee       {}\n  cover       {}\n  patrol      {}\n",
        match (game.is_won(), game.is_over()) {
            (true, _) => "won",
            (false, true) => "ran out of time",
            (false, false) => "stopped",
        },
        f64::from(game.frame) / f64::from(HZ),
        world.bodies.iter().filter(|body| body.is_dead()).count(),
        world.bodies.iter().filter(|body| body.health.is_some()).count(),
        world.tally.hits_on_player,
        sum("patroller", |body| body.turns) + sum("trooper", |body| body.turns),
        strikes("boss"),
        world.tally.orders,
        strikes("claw"),
        world.tally.clings,
        world.named("hatchling").count(),
        list(|kind| matches!(kind, Kind::Patroller(_))),
        list(|kind| matches!(kind, Kind::Melee(_))),
        list(|kind| matches!(kind, Kind::Cover(_))),
        list(|kind| matches!(kind, Kind::Patrol(_))),
    )
}

pub fn write(game: &Game<'_>) -> String {
    let row = |title: &str, troops: &[Steps]| {
        let taken: u64 = troops.iter().map(|steps| steps.taken).sum();
        let polling: u64 = troops.iter().map(|steps| steps.polling).sum();
        let ratio = polling as f64 / taken.max(1) as f64;
        format!("  {title:<16}{taken:>7}{polling:>9}{ratio:>13.1}\n")
    };
    let troops = &game.troops;
    [
        story(game),
        "\nSteps               taken  polling  times fewer\n".to_owned(),
        row("traffic lights", &[troops.lights.steps]),
        row("patrollers", &[troops.patrollers.steps]),
        row("scavengers", &[troops.melee.steps, troops.cover.steps, troops.patrol.steps]),
        row("boss and arms", &[troops.boss.steps, troops.claws.steps, troops.segments.steps]),
    ]
    .concat()
}
