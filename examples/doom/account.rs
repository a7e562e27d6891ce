//! The printed story: the first of each sort of thing that happened, and then the figures.

use std::collections::HashSet;

use crate::combat::TELEFRAG;
use crate::game::{Game, TICS_A_SECOND};
use crate::level::Pose;
use crate::world::{Deed, MARINE, World};
use crate::{Cue, Kind, trials};

/// "an imp", or "the baron" if there is only one.
fn name(world: &World, id: usize) -> String {
    let name = world.bodies[id].name;
    let is_alone = world.bodies.iter().filter(|body| body.name == name).count() == 1;
    let article = if name.starts_with(['a', 'i']) { "an" } else { "a" };
    format!("{} {name}", if is_alone { "the" } else { article })
}

/// A sentence, with its sort. Each sort is told once, and so is each sentence whose sort is "".
fn sentence(world: &World, id: usize, deed: Deed) -> Option<(&'static str, String)> {
    let other = |id| name(world, id);
    let (who, pose) = (other(id), world.bodies[id].pose);
    Some(match deed {
        Deed::Enters(sector) => {
            ("", format!("{who} enters the {}", world.map.sectors[sector].name))
        }
        Deed::OpensDoor => ("", format!("{who} opens a door")),
        Deed::Wakes(_) if pose == Pose::Ambush => {
            ("ambush", format!("{who}, who kept still through the noise, springs its ambush"))
        }
        Deed::Wakes(Cue::Sight) => ("sight", format!("{who} spots the marine")),
        Deed::Wakes(Cue::Sound) => ("sound", format!("{who} hears gunfire and wakes")),
        Deed::TurnsOn(MARINE) | Deed::Dies { killer: None, .. } => return None,
        Deed::TurnsOn(rival) => {
            let is_big = world.bodies[id].params.spawn_health() >= 300;
            let sort = if is_big { "big feud" } else { "feud" };
            (sort, format!("{who} is hit by {}, and turns on it", other(rival)))
        }
        Deed::ShrugsOff(kin) => {
            ("kin", format!("{who} shrugs off a fireball from its kin, {}", other(kin)))
        }
        Deed::Raises(corpse) => ("", format!("{who} raises {} from the dead", other(corpse))),
        Deed::SpitsSoul => ("soul", format!("{who} spits out a lost soul")),
        Deed::Dies { damage: TELEFRAG, is_gibbed, .. } => {
            let end = if is_gibbed { "bursts" } else { "falls in one piece" };
            ("", format!("he teleports into {who}, which takes 10,000 damage and {end}"))
        }
        Deed::Dies { killer: Some(killer), damage, is_gibbed: true } => {
            ("gib", format!("{} gibs {who} with {damage} damage", other(killer)))
        }
        Deed::Dies { killer: Some(MARINE), .. }
            if world.bodies[id].params.spawn_health() >= 700 =>
        {
            ("", format!("the marine brings down {who}"))
        }
        Deed::Dies { killer: Some(MARINE), .. } => return None,
        Deed::Dies { killer: Some(killer), .. } => {
            ("murder", format!("{} kills {who}", other(killer)))
        }
    })
}

pub fn write(game: &Game<'_>, seed: u64) -> String {
    let world = &game.world;
    let seconds = |tic: u32| tic as f32 / TICS_A_SECOND as f32;
    let kinds: HashSet<_> = world.bodies[1..].iter().map(|body| body.name).collect();
    let rules = if world.is_original { ", original rules" } else { "" };
    let mut text = format!(
        "DOOM (seed {seed}{rules}): {} monsters of {} kinds, all run by one state machine.\n\n",
        world.bodies.len() - 1,
        kinds.len(),
    );

    let mut told = HashSet::new();
    for &(tic, id, deed) in &world.log {
        if let Some((sort, line)) = sentence(world, id, deed)
            && told.insert(if sort.is_empty() { line.clone() } else { sort.to_owned() })
        {
            let (first, rest) = line.split_at(1);
            text += &format!("{:6.1}s  {}{rest}.\n", seconds(tic), first.to_uppercase());
        }
    }
    let end =
        if world.others(MARINE).count() == 0 { "All is quiet" } else { "He leaves the rest alive" };
    text += &format!("{:6.1}s  {end}.\n\n", seconds(world.tic));

    let count = |is: fn(Deed) -> bool| world.log.iter().filter(|entry| is(entry.2)).count();
    text + &format!(
        "Woken    {} by sight, {} by sound\n\
         Killed   {} by the marine, {} by each other ({} feuds); {} gibbed, {} raised\n\
         Pain     a hit makes an imp flinch {:.1}% of the time, a shotgun guy {:.1}%\n\
         Gibs     an imp on 10 health bursts at {} damage, and no less\n",
        count(|deed| deed == Deed::Wakes(Cue::Sight)),
        count(|deed| deed == Deed::Wakes(Cue::Sound)),
        count(|deed| matches!(deed, Deed::Dies { killer: Some(MARINE), .. })),
        count(|deed| matches!(deed, Deed::Dies { killer: Some(1..), .. })),
        count(|deed| matches!(deed, Deed::TurnsOn(1..))),
        count(|deed| matches!(deed, Deed::Dies { killer: Some(_), is_gibbed: true, .. })),
        count(|deed| matches!(deed, Deed::Raises(_))),
        trials::pain_percent(Kind::Imp),
        trials::pain_percent(Kind::ShotgunGuy),
        trials::gib_damage(),
    )
}
