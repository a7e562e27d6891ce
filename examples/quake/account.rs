//! The printed story: the first of each sort of thing that happened, and then the scores.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::mem::discriminant;

use crate::world::{Deed, Score, World};

pub fn write(world: &World, seed: u64) -> String {
    let (bots, seconds) = (world.fighters.len() - 1, world.now.as_secs_f32());
    let mut text = format!(
        "QUAKE (seed {seed}): {bots} bots and a player, {seconds} seconds, no health packs.\n\n"
    );
    let mut told = HashSet::new();
    for &(time, id, deed) in world.log.iter().filter(|it| told.insert(discriminant(&it.2))) {
        let what = match deed {
            Deed::Frags(victim) => {
                format!("takes the first frag, on {}", world.fighters[victim].name)
            }
            Deed::Hunts => "has the rocket launcher, and hunts at twice the speed".into(),
            Deed::Flees { health } => format!("flees, on {health} health"),
            Deed::Rests { health } => format!("settles down to rest, on {health} health"),
            Deed::Recovers => "is the first to finish a rest".into(),
            Deed::LosesTrack => "gives up on an enemy long unseen".into(),
        };
        text += &format!("{:6.1}s  {} {what}.\n", time.as_secs_f32(), world.fighters[id].name);
    }

    text += "\n         frags  deaths  items  chased  fled  healed\n";
    let mut ranking: Vec<_> = world.fighters.iter().collect();
    ranking.sort_by_key(|fighter| (Reverse(fighter.score.frags), fighter.score.deaths));
    for fighter in ranking {
        let Score { frags, deaths, items, chases, flights, healed } = fighter.score;
        let name = fighter.name;
        text += &format!("{name:8}{frags:6}{deaths:8}{items:7}{chases:8}{flights:6}{healed:8}\n");
    }
    text
}
