//! What each letter of a level stands for, and how a tuning file changes it.

use fsm_lang::tuning::{Error, Tune, Tuning};
use serde::{Deserialize, Serialize};

use crate::{boss, claw, npc, patroller, segment, traffic_light as light};
use crate::{cover_scavenger as cover, melee_scavenger as melee, patrol_scavenger as patrol};

/// Which machine drives a body, and with which params.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[allow(clippy::large_enum_variant, reason = "a level has only dozens of bodies")]
pub enum Kind {
    Patroller(patroller::Params),
    Melee(melee::Params),
    Cover(cover::Params),
    Patrol(patrol::Params),
    Light(light::Params),
    Boss(boss::Params),
    Claw(claw::Params),
    Segment(segment::Params),
}

pub static KINDS: [(u8, &str, Kind); 16] = [
    (b'P', "patroller", Kind::Patroller(patroller::Params::DEFAULT)),
    (b'T', "trooper", Kind::Patroller(patroller::Params::TROOPER)),
    (b'a', "cutter", Kind::Melee(melee::Params::CUTTER)),
    (b'b', "runt", HATCHLING),
    (b'c', "brute", Kind::Melee(melee::Params::BRUTE)),
    (b'd', "ripper", Kind::Melee(melee::Params::RIPPER)),
    (b'e', "skulker", Kind::Cover(cover::Params::SKULKER)),
    (b'f', "marksman", Kind::Cover(cover::Params::MARKSMAN)),
    (b'g', "lobber", Kind::Cover(cover::Params::LOBBER)),
    (b'h', "gunner", Kind::Cover(cover::Params::GUNNER)),
    (b'i', "walker", Kind::Patrol(patrol::Params::WALKER)),
    (b'j', "scout", Kind::Patrol(patrol::Params::SCOUT)),
    (b'k', "warden", Kind::Patrol(patrol::Params::WARDEN)),
    (b'l', "watcher", Kind::Patrol(patrol::Params::WATCHER)),
    (b'!', "light", Kind::Light(light::Params::DEFAULT)),
    (b'B', "boss", Kind::Boss(boss::Params::DEFAULT)),
];
pub const HATCHLING: Kind = Kind::Melee(melee::Params::RUNT);
pub const CLAW: Kind = Kind::Claw(claw::Params::DEFAULT);
pub const SEGMENT: Kind = Kind::Segment(segment::Params::DEFAULT);

impl Kind {
    /// Lays this machine's table of a tuning file over its params.
    pub fn tuned(self, file: &Tuning) -> Result<Self, Error> {
        use npc::Kind::*;
        Ok(match self {
            Self::Patroller(params) => Self::Patroller(params.tuned(&file.of(Patroller)?)?),
            Self::Melee(params) => Self::Melee(params.tuned(&file.of(MeleeScavenger)?)?),
            Self::Cover(params) => Self::Cover(params.tuned(&file.of(CoverScavenger)?)?),
            Self::Patrol(params) => Self::Patrol(params.tuned(&file.of(PatrolScavenger)?)?),
            Self::Light(params) => Self::Light(params.tuned(&file.of(TrafficLight)?)?),
            Self::Boss(params) => Self::Boss(params.tuned(&file.of(Boss)?)?),
            Self::Claw(params) => Self::Claw(params.tuned(&file.of(Claw)?)?),
            Self::Segment(params) => Self::Segment(params.tuned(&file.of(Segment)?)?),
        })
    }

    /// `None` for what cannot be hurt.
    pub fn full_health(&self) -> Option<i32> {
        match self {
            Self::Patroller(params) => Some(params.max_health()),
            Self::Melee(params) => Some(params.max_health()),
            Self::Cover(params) => Some(params.max_health()),
            Self::Patrol(params) => Some(params.max_health()),
            Self::Boss(params) => Some(params.max_health()),
            Self::Light(_) | Self::Claw(_) | Self::Segment(_) => None,
        }
    }

    /// The distances to the player at which it acts.
    pub fn ranges(&self) -> Vec<f32> {
        match self {
            Self::Patroller(params) => vec![params.range()],
            Self::Melee(params) => vec![params.sight(), params.reach()],
            Self::Cover(params) => vec![params.range()],
            Self::Patrol(params) => vec![params.range()],
            Self::Claw(params) => vec![params.reach()],
            Self::Light(_) | Self::Boss(_) | Self::Segment(_) => Vec::new(),
        }
    }

    pub fn walks(&self) -> bool {
        matches!(self, Self::Patroller(_) | Self::Melee(_) | Self::Cover(_) | Self::Patrol(_))
    }
}
