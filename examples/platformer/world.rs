//! Bodies and bullets: all that happens with no one deciding it.

use fsm_examples::{Segment, Vec2};
use fsm_lang::crowd::{AgentId, Mail};
use fsm_lang::record::Agent;
use serde::{Deserialize, Serialize};

use crate::claw::Claw;
use crate::kinds::Kind;
use crate::level::Level;
use crate::player::Player;
use crate::{Lamp, Running};

pub const HZ: u32 = 60;
pub const DT: f32 = 1.0 / HZ as f32;
const SCREEN: f32 = 20.0;
const DAMAGE: i32 = 10;

#[derive(Serialize, Deserialize)]
pub struct Body {
    pub name: String,
    /// As the difficulty has tuned it.
    pub kind: Kind,
    pub untuned: Kind,
    pub at: Vec2,
    pub home: Vec2,
    pub rise: f32,
    /// 1 is right, and -1 left.
    pub facing: f32,
    pub health: Option<i32>,
    pub is_on_screen: bool,
    pub is_crouching: bool,
    pub lamp: Option<Lamp>,
    pub turns: u32,
    pub strikes: u32,
    #[serde(skip)]
    pub agent: Option<Agent>,
}

impl Body {
    pub fn is_live_enemy(&self) -> bool {
        self.health.is_some_and(|health| health > 0)
    }

    pub fn is_dead(&self) -> bool {
        self.health.is_some_and(|health| health <= 0)
    }

    /// It keeps its share of its full health.
    pub fn retune(&mut self, kind: Kind) {
        if let (Some(health @ 1..), Some(old), Some(new)) =
            (self.health, self.kind.full_health(), kind.full_health())
        {
            let share = f64::from(health) / f64::from(old);
            self.health = Some((share * f64::from(new)).round().max(1.0) as i32);
        }
        self.kind = kind;
    }
}

/// One of the boss's two. The numbers are those of bodies.
#[derive(Serialize, Deserialize)]
pub struct Arm {
    pub boss: usize,
    pub claw: usize,
    pub claw_id: AgentId<Running<Claw>>,
    pub segments: Vec<usize>,
    /// The way to its wall: 1 is right, and -1 left.
    pub side: f32,
    pub clings: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Bullet {
    pub at: Vec2,
    pub velocity: Vec2,
    pub is_from_player: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Tally {
    pub orders: u32,
    pub clings: u32,
    pub hits_on_player: u32,
}

#[derive(Serialize, Deserialize)]
pub struct World {
    #[serde(skip)]
    pub level: Level,
    pub player: Player,
    pub bodies: Vec<Body>,
    pub arms: Vec<Arm>,
    pub bullets: Vec<Bullet>,
    pub orders: Mail<Running<Claw>>,
    /// Where monsters are about to hatch.
    pub eggs: Vec<Vec2>,
    /// The bodies of which a pushed input has changed.
    pub stirred: Vec<usize>,
    pub tally: Tally,
}

impl World {
    pub fn new(level: Level) -> Self {
        let start = level.tiles().find(|&(_, tile)| tile == b'@').unwrap_or_default().0;
        Self {
            level,
            player: Player::new(start),
            bodies: Vec::new(),
            arms: Vec::new(),
            bullets: Vec::new(),
            orders: Mail::new(),
            eggs: Vec::new(),
            stirred: Vec::new(),
            tally: Tally::default(),
        }
    }

    pub fn named(&self, name: &str) -> impl Iterator<Item = &Body> {
        self.bodies.iter().filter(move |body| body.name == name)
    }

    pub fn move_bodies(&mut self) {
        let player = self.player.at;
        for (number, body) in self.bodies.iter_mut().enumerate() {
            if body.kind.walks() {
                self.level.fall(&mut body.at, &mut body.rise);
            }
            if body.is_live_enemy() {
                let is_on_screen =
                    body.at.distance(player) < SCREEN && self.level.is_open(body.at, player);
                if is_on_screen != std::mem::replace(&mut body.is_on_screen, is_on_screen) {
                    self.stirred.push(number);
                }
            }
        }
        for arm in &self.arms {
            let line = Segment(self.bodies[arm.boss].at, self.bodies[arm.claw].at);
            for (&segment, rank) in arm.segments.iter().zip(1usize..) {
                self.bodies[segment].at = line.at(rank as f32 / (arm.segments.len() + 1) as f32);
            }
        }
    }

    /// Returns the bodies that were hit.
    pub fn move_bullets(&mut self) -> Vec<usize> {
        let mut hits = Vec::new();
        self.bullets.retain_mut(|bullet| {
            bullet.at += bullet.velocity * DT;
            let touches = |at: Vec2| at.distance(bullet.at) < 0.6;
            if bullet.is_from_player {
                let is_hit = |it: &Body| it.is_live_enemy() && !it.is_crouching && touches(it.at);
                if let Some(number) = self.bodies.iter().position(is_hit) {
                    let health = &mut self.bodies[number].health;
                    *health = health.map(|health| health - DAMAGE);
                    hits.push(number);
                    return false;
                }
            } else if touches(self.player.at) {
                self.tally.hits_on_player += 1;
                return false;
            }
            !self.level.is_rock(bullet.at)
        });
        self.stirred.extend(&hits);
        hits
    }
}
