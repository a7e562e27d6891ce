//! Fighters, items and shots. Nothing here decides anything.

use fsm_examples::{Dice, Segment, Vec2, vec2};
use fsm_lang::Time;
use fsm_lang::record::Agent;

use crate::Weapon;
use crate::arena::{self, CROSSINGS, RADIUS, crossing};

pub const FRAME: Time = Time::frame(20);
/// The player's place among the fighters.
pub const PLAYER: usize = 0;
const NAMES: [&str; 6] = ["Player", "Ranger", "Grunt", "Ogre", "Knight", "Scrag"];
const SIGHT: f32 = 520.0;
const ROCKET_SPEED: f32 = 600.0;
pub const BLAST: f32 = 100.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Loot {
    Armor,
    Gun(Weapon),
}

pub struct Item {
    pub loot: Loot,
    pub at: Vec2,
    pub back_at: Time,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Score {
    pub frags: u32,
    pub deaths: u32,
    pub items: u32,
    pub chases: u32,
    pub flights: u32,
    pub healed: i32,
}

#[derive(Default)]
pub struct Fighter {
    pub name: &'static str,
    pub at: Vec2,
    pub goal: Vec2,
    pub health: i32,
    pub armor: i32,
    pub weapon: Weapon,
    pub enemy: Option<usize>,
    pub last_seen: Vec2,
    pub score: Score,
    pub agent: Option<Agent>,
}

pub struct Rocket {
    pub at: Vec2,
    way: Vec2,
    owner: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deed {
    Frags(usize),
    Hunts,
    Flees { health: i32 },
    Rests { health: i32 },
    Recovers,
    LosesTrack,
}

pub struct World {
    pub fighters: Vec<Fighter>,
    pub items: Vec<Item>,
    pub rockets: Vec<Rocket>,
    pub dice: Dice,
    pub now: Time,
    /// When, who and what.
    pub log: Vec<(Time, usize, Deed)>,
    /// This frame's shots and blasts, for the replay.
    pub tracers: Vec<Segment>,
    pub blasts: Vec<Vec2>,
}

impl World {
    pub fn new(seed: u64) -> Self {
        let fighter = |(name, start)| {
            let at = crossing(start);
            Fighter { name, at, goal: at, health: 100, ..Fighter::default() }
        };
        let item = |(loot, place)| Item { loot, at: crossing(place), back_at: Time::ZERO };
        let [nails, rockets] = [Weapon::Nailgun, Weapon::RocketLauncher].map(Loot::Gun);
        let items = [(rockets, 15), (nails, 7), (nails, 22), (Loot::Armor, 4), (Loot::Armor, 19)];
        Self {
            fighters: NAMES.into_iter().zip([0, 5, 8, 18, 20, 23]).map(fighter).collect(),
            items: items.map(item).into(),
            rockets: Vec::new(),
            dice: Dice::new(seed),
            now: Time::ZERO,
            log: Vec::new(),
            tracers: Vec::new(),
            blasts: Vec::new(),
        }
    }

    pub fn note(&mut self, who: usize, deed: Deed) {
        self.log.push((self.now, who, deed));
    }

    pub fn sees(&self, me: usize, place: Vec2) -> bool {
        let at = self.fighters[me].at;
        at.distance(place) <= SIGHT && arena::is_clear(at, place)
    }

    fn rivals(&self, me: usize) -> impl Iterator<Item = usize> {
        (0..self.fighters.len()).filter(move |&id| id != me && self.fighters[id].health > 0)
    }

    pub fn nearest_in_sight(&self, me: usize) -> Option<usize> {
        let distance = |id: usize| self.fighters[me].at.distance(self.fighters[id].at);
        let seen = self.rivals(me).filter(|&id| self.sees(me, self.fighters[id].at));
        seen.min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
    }

    pub fn item_underfoot(&self, me: usize) -> Option<usize> {
        let at = self.fighters[me].at;
        self.items.iter().position(|it| it.back_at <= self.now && it.at.distance(at) < RADIUS * 2.0)
    }

    /// One frame's way to `goal`, sliding along any wall.
    pub fn go(&mut self, me: usize, goal: Vec2, speed: f32) {
        let at = &mut self.fighters[me].at;
        let (way, stride) = (at.towards(goal), at.distance(goal).min(speed * FRAME.as_secs_f32()));
        let (across, up) = (vec2(way.x.signum(), 0.0), vec2(0.0, way.y.signum()));
        let ways = if way.x.abs() > way.y.abs() { [way, across, up] } else { [way, up, across] };
        let mut places = ways.into_iter().map(|way| *at + way * stride);
        *at = places.find(|&to| arena::has_room(to, RADIUS)).unwrap_or(*at);
    }

    pub fn fire(&mut self, me: usize) {
        let Fighter { at, weapon, enemy: Some(enemy), .. } = self.fighters[me] else { return };
        let aim = self.fighters[enemy].at;
        let damage = match weapon {
            Weapon::Shotgun => 4 * (1 + self.dice.below(6) as i32),
            Weapon::Nailgun => 9 * self.dice.below(2) as i32,
            Weapon::RocketLauncher => {
                return self.rockets.push(Rocket { at, way: at.towards(aim), owner: me });
            }
        };
        self.tracers.push(Segment(at, aim));
        self.hurt(enemy, me, damage);
    }

    /// Armor takes half of a hit, while it lasts.
    fn hurt(&mut self, id: usize, attacker: usize, damage: i32) {
        let victim = &mut self.fighters[id];
        let (was_alive, saved) = (victim.health > 0, victim.armor.min(damage / 2));
        victim.armor -= saved;
        victim.health -= damage - saved;
        if was_alive && victim.health <= 0 {
            victim.score.deaths += 1;
            self.fighters[attacker].score.frags += 1;
            self.note(attacker, Deed::Frags(id));
        }
    }

    pub fn move_rockets(&mut self) {
        for Rocket { at, way, owner } in std::mem::take(&mut self.rockets) {
            let at = at + way * (ROCKET_SPEED * FRAME.as_secs_f32());
            let gaps: Vec<_> =
                self.rivals(owner).map(|id| (id, self.fighters[id].at.distance(at))).collect();
            if arena::has_room(at, 0.0) && gaps.iter().all(|&(_, gap)| gap > RADIUS * 1.5) {
                self.rockets.push(Rocket { at, way, owner });
                continue;
            }
            self.blasts.push(at);
            for (id, gap) in gaps.into_iter().filter(|&(_, gap)| gap < BLAST) {
                self.hurt(id, owner, (BLAST - gap) as i32);
            }
        }
    }

    pub fn respawn(&mut self, me: usize) {
        let at = crossing(self.dice.below(CROSSINGS));
        let Fighter { name, score, agent, .. } = std::mem::take(&mut self.fighters[me]);
        self.fighters[me] =
            Fighter { name, score, agent, at, goal: at, health: 100, ..Fighter::default() };
    }
}
