//! What the game prints.

use crate::game::SECONDS;
use crate::world::{HZ, World};

pub fn write(museum: &World, fortress: &World) -> String {
    let row = |title: &str, figure: &dyn Fn(&World) -> u64| {
        format!("{title:<44}{:>9}{:>10}\n", figure(museum), figure(fortress))
    };
    let shots = |world: &World, by_guards: bool| {
        world.shots.iter().filter(|shot| shot.aim.is_some() == by_guards).count() as u64
    };
    [
        format!("{:<44}   museum  fortress\n", format!("A thief's {SECONDS} s, at {HZ} Hz")),
        row("Guards", &|world| world.bodies.len() as u64),
        row("Shots by the thief", &|world| shots(world, false)),
        row("Investigations", &|world| world.tally.investigations),
        row("Chases", &|world| world.tally.chases),
        row("Shots by guards", &|world| shots(world, true)),
        row("Held fire: only the eye was clear", &|world| world.tally.blocked_barrels),
        row("Held fire and stepped aside for a friend", &|world| world.tally.steps_aside),
        "\nRaycasts\n".to_owned(),
        row("Asking everything on every frame", &|world| world.tally.raycasts_of_all),
        row("The same, but only within range", &|world| world.tally.raycasts_in_range),
        row("Made", &|world| world.tally.raycasts),
        row("Times fewer than asking everything", &|world| {
            world.tally.raycasts_of_all / world.tally.raycasts.max(1)
        }),
    ]
    .concat()
}
