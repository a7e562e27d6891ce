//! The bodies, and what can be asked about them. Nothing here decides anything.

use std::collections::VecDeque;

use fsm_examples::{Dice, Segment, Vec2};
use fsm_lang::record::Agent;

use crate::combat::Projectile;
use crate::level::{self, Pose};
use crate::map::Map;
use crate::monster::{Event, Params};
use crate::{Cue, Kind};

/// The marine's place among the bodies.
pub const MARINE: usize = 0;

pub struct Body {
    pub name: &'static str,
    pub params: Params,
    pub pose: Pose,
    pub at: Vec2,
    pub facing: Vec2,
    pub target: Option<usize>,
    pub is_alive: bool,
    pub is_raisable: bool,
    /// The damage of a charge that is under way.
    pub charge: Option<i32>,
    pub agent: Option<Agent>,
}

/// An event on its way. A brain is lent out while it steps, so it cannot be told at once.
pub struct Letter {
    pub to: usize,
    pub from: Option<usize>,
    pub event: Event,
}

/// Something that a body did, or that happened to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deed {
    Enters(usize),
    OpensDoor,
    Wakes(Cue),
    TurnsOn(usize),
    ShrugsOff(usize),
    Raises(usize),
    SpitsSoul,
    Dies { killer: Option<usize>, damage: i32, is_gibbed: bool },
}

pub struct World {
    pub map: Map,
    pub bodies: Vec<Body>,
    pub projectiles: Vec<Projectile>,
    pub mail: VecDeque<Letter>,
    pub dice: Dice,
    pub is_original: bool,
    pub tic: u32,
    /// When, who and what.
    pub log: Vec<(u32, usize, Deed)>,
    /// Recent bullets and blasts, each with its tic, for the replay.
    pub tracers: Vec<(u32, Segment)>,
    pub blasts: Vec<(u32, Vec2, f32)>,
    /// If set, every draw of a monster gives this.
    pub loaded_roll: Option<f32>,
}

impl World {
    pub fn new(seed: u64, is_original: bool) -> Self {
        let mut world = Self {
            map: level::map(),
            bodies: Vec::new(),
            projectiles: Vec::new(),
            mail: VecDeque::new(),
            dice: Dice::new(seed),
            is_original,
            tic: 0,
            log: Vec::new(),
            tracers: Vec::new(),
            blasts: Vec::new(),
            loaded_roll: None,
        };
        world.add(Kind::Marine, level::START, level::EAST, Pose::Idle);
        world
    }

    /// The game gives the body a brain when it next settles.
    pub fn add(&mut self, kind: Kind, at: Vec2, facing: Vec2, pose: Pose) -> usize {
        let (name, mut params) = level::describe(kind);
        if self.is_original {
            params = params.with_gibs_can_rise(true).with_any_can_gib(false);
        }
        self.bodies.push(Body {
            name,
            params,
            pose,
            at,
            facing,
            target: None,
            is_alive: true,
            is_raisable: false,
            charge: None,
            agent: None,
        });
        self.bodies.len() - 1
    }

    pub fn note(&mut self, who: usize, deed: Deed) {
        self.log.push((self.tic, who, deed));
    }

    /// Everyone alive but `me`.
    pub fn others(&self, me: usize) -> impl Iterator<Item = (usize, &Body)> {
        self.bodies.iter().enumerate().filter(move |(id, body)| *id != me && body.is_alive)
    }

    /// Doom's estimate: the longer gap plus half the shorter.
    pub fn distance(&self, a: usize, b: usize) -> f32 {
        let gap = self.bodies[a].at - self.bodies[b].at;
        let (x, y) = (gap.x.abs(), gap.y.abs());
        x.max(y) + x.min(y) / 2.0
    }

    pub fn sees(&self, a: usize, b: usize) -> bool {
        self.map.stop(Segment(self.bodies[a].at, self.bodies[b].at)).is_none()
    }

    /// Whom `me` would bump into at `to`. Bodies that overlap are free to part.
    pub fn obstacle(&self, me: usize, to: Vec2) -> Option<usize> {
        let body = &self.bodies[me];
        let is_in_the_way = |other: &Body| {
            let distance = to.distance(other.at);
            distance < body.params.radius() + other.params.radius()
                && distance <= body.at.distance(other.at)
        };
        self.others(me).find(|(_, other)| is_in_the_way(other)).map(|(id, _)| id)
    }

    pub fn can_step(&self, me: usize, step: Vec2) -> bool {
        let body = &self.bodies[me];
        self.map.has_room(body.at + step, body.params.radius())
            && self.obstacle(me, body.at + step).is_none()
    }

    pub fn try_step(&mut self, me: usize, step: Vec2) -> bool {
        let is_free = self.can_step(me, step);
        if is_free {
            self.bodies[me].at += step;
        }
        is_free
    }

    /// Turns `me` to its target, and gives that.
    pub fn face_target(&mut self, me: usize) -> Option<usize> {
        let target = self.bodies[me].target?;
        self.bodies[me].facing = self.bodies[me].at.towards(self.bodies[target].at);
        Some(target)
    }
}
