//! The one level: its rooms, who waits in them, and the marine's route.

use fsm_examples::{Segment, Vec2, vec2};

use crate::Kind;
use crate::map::{Gap, Line, Map, Sector};
use crate::monster::Params;

const SECTORS: [Sector; 5] = [
    Sector { name: "gatehouse", low: vec2(0.0, 0.0), high: vec2(704.0, 576.0) },
    Sector { name: "barracks", low: vec2(704.0, 0.0), high: vec2(1408.0, 576.0) },
    Sector { name: "kennels", low: vec2(1408.0, 0.0), high: vec2(2048.0, 576.0) },
    Sector { name: "crypt", low: vec2(1408.0, 576.0), high: vec2(2048.0, 1472.0) },
    Sector { name: "arena", low: vec2(0.0, 576.0), high: vec2(1408.0, 1472.0) },
];
pub const ARENA: usize = 4;

pub const START: Vec2 = vec2(64.0, 288.0);
pub const TELEPORTER: Vec2 = vec2(1520.0, 1360.0);
pub const LANDING: Vec2 = vec2(200.0, 1024.0);
/// Where the marine makes for in each sector before the arena.
pub const ROUTE: [Vec2; 4] =
    [vec2(740.0, 288.0), vec2(1444.0, 288.0), vec2(1728.0, 612.0), TELEPORTER];

pub fn map() -> Map {
    let line = |joins, from, to, gap| Line { joins, span: Segment(from, to), gap };
    let lines = vec![
        line([0, 1], vec2(704.0, 208.0), vec2(704.0, 368.0), Gap::BlocksSound),
        line([1, 2], vec2(1408.0, 208.0), vec2(1408.0, 368.0), Gap::BlocksSound),
        line([2, 3], vec2(1648.0, 576.0), vec2(1808.0, 576.0), Gap::ShutDoor),
    ];
    Map::new(&SECTORS, lines)
}

pub const EAST: Vec2 = vec2(1.0, 0.0);
pub const WEST: Vec2 = vec2(-1.0, 0.0);
const SOUTH: Vec2 = vec2(0.0, -1.0);

#[derive(Clone, Copy, PartialEq)]
pub enum Pose {
    Idle,
    Ambush,
    /// Killed by so much damage as the level starts.
    Slain(i32),
    Launched,
}

pub const MONSTERS: [(Kind, Vec2, Vec2, Pose); 25] = [
    (Kind::Zombieman, vec2(560.0, 440.0), WEST, Pose::Idle),
    (Kind::ShotgunGuy, vec2(500.0, 140.0), EAST, Pose::Idle),
    (Kind::Zombieman, vec2(640.0, 90.0), EAST, Pose::Idle),
    (Kind::Imp, vec2(900.0, 300.0), EAST, Pose::Idle),
    (Kind::Chaingunner, vec2(1200.0, 280.0), EAST, Pose::Idle),
    (Kind::Ss, vec2(1300.0, 480.0), EAST, Pose::Idle),
    (Kind::Spectre, vec2(770.0, 510.0), EAST, Pose::Ambush),
    (Kind::Demon, vec2(1800.0, 100.0), EAST, Pose::Idle),
    (Kind::Imp, vec2(1950.0, 480.0), EAST, Pose::Idle),
    (Kind::LostSoul, vec2(1500.0, 500.0), EAST, Pose::Idle),
    (Kind::ArchVile, vec2(1728.0, 1380.0), SOUTH, Pose::Idle),
    (Kind::Imp, vec2(1750.0, 1300.0), SOUTH, Pose::Slain(200)),
    (Kind::ShotgunGuy, vec2(1706.0, 1240.0), SOUTH, Pose::Slain(30)),
    (Kind::Demon, vec2(1765.0, 1150.0), SOUTH, Pose::Slain(150)),
    (Kind::Cyberdemon, LANDING, EAST, Pose::Idle),
    (Kind::HellKnight, vec2(620.0, 1000.0), WEST, Pose::Idle),
    (Kind::Baron, vec2(860.0, 980.0), WEST, Pose::Idle),
    (Kind::Cacodemon, vec2(600.0, 1240.0), WEST, Pose::Idle),
    (Kind::Revenant, vec2(900.0, 1380.0), WEST, Pose::Idle),
    (Kind::PainElemental, vec2(1250.0, 1380.0), WEST, Pose::Idle),
    (Kind::Mancubus, vec2(640.0, 780.0), WEST, Pose::Idle),
    (Kind::Arachnotron, vec2(980.0, 690.0), WEST, Pose::Idle),
    (Kind::SpiderMastermind, vec2(1220.0, 1000.0), WEST, Pose::Idle),
    (Kind::Imp, vec2(460.0, 1120.0), WEST, Pose::Idle),
    (Kind::Imp, vec2(760.0, 1200.0), WEST, Pose::Idle),
];

/// A kind's name, and its variant in `monster.fsm`.
pub fn describe(kind: Kind) -> (&'static str, Params) {
    match kind {
        // The marine has a brain of his own, and borrows only the shape of a body.
        Kind::Marine | Kind::Nobody => {
            ("marine", Params::DEFAULT.with_kind(kind).with_radius(16.0))
        }
        Kind::Zombieman => ("zombieman", Params::ZOMBIEMAN),
        Kind::ShotgunGuy => ("shotgun guy", Params::SHOTGUN_GUY),
        Kind::Chaingunner => ("chaingunner", Params::CHAINGUNNER),
        Kind::Imp => ("imp", Params::IMP),
        Kind::Demon => ("demon", Params::DEMON),
        Kind::Spectre => ("spectre", Params::SPECTRE),
        Kind::LostSoul => ("lost soul", Params::LOST_SOUL),
        Kind::Cacodemon => ("cacodemon", Params::CACODEMON),
        Kind::HellKnight => ("hell knight", Params::HELL_KNIGHT),
        Kind::Baron => ("baron", Params::BARON),
        Kind::Arachnotron => ("arachnotron", Params::ARACHNOTRON),
        Kind::PainElemental => ("pain elemental", Params::PAIN_ELEMENTAL),
        Kind::Revenant => ("revenant", Params::REVENANT),
        Kind::Mancubus => ("mancubus", Params::MANCUBUS),
        Kind::ArchVile => ("arch-vile", Params::ARCH_VILE),
        Kind::SpiderMastermind => ("spider mastermind", Params::SPIDER_MASTERMIND),
        Kind::Cyberdemon => ("cyberdemon", Params::CYBERDEMON),
        Kind::Ss => ("SS guard", Params::SS),
    }
}
