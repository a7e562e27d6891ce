//! How bullets, projectiles and blasts travel. What a hit means is the victim's to decide.

use fsm_examples::{Segment, Vec2};

use crate::level::Pose;
use crate::monster::Event;
use crate::world::{Deed, Letter, MARINE, World};
use crate::{Harm, Kind};

pub const TELEFRAG: i32 = 10_000;
const BULLET_RANGE: f32 = 2048.0;
const ROCKET_BLAST: f32 = 128.0;
const CHARGE_SPEED: f32 = 20.0;

pub struct Projectile {
    pub at: Vec2,
    pub is_rocket: bool,
    velocity: Vec2,
    owner: usize,
    damage: i32,
}

impl World {
    pub fn hurt(&mut self, to: usize, from: Option<usize>, amount: i32, harm: Harm) {
        let kin = from.map_or(Kind::Nobody, |from| self.bodies[from].params.kin());
        self.mail.push_back(Letter { to, from, event: Event::Damage { amount, from: kin, harm } });
    }

    /// Hurts by `damage` times a roll of 1 to 8.
    pub fn strike(&mut self, victim: usize, attacker: usize, damage: i32, harm: Harm) {
        let amount = damage * (1 + self.dice.below(8) as i32);
        self.hurt(victim, Some(attacker), amount, harm);
    }

    /// Where something that flies along `path` ends, and in whom, unless it gets through.
    fn impact(&self, owner: usize, path: Segment) -> Option<(Vec2, Option<usize>)> {
        let bodies = self
            .others(owner)
            .filter(|(_, body)| path.distance(body.at) < body.params.radius())
            .map(|(id, body)| (path.nearest(body.at), Some(id)));
        let wall = self.map.stop(path).map(|share| (share, None));
        let (share, victim) = bodies.chain(wall).min_by(|a, b| a.0.total_cmp(&b.0))?;
        // Just short, so that a blast stays on this side of a wall.
        Some((path.at(share) - path.0.towards(path.1), victim))
    }

    /// Each pellet is a hit of its own.
    pub fn shoot(&mut self, me: usize, pellets: u32, damage: i32) {
        let (at, aim) = (self.bodies[me].at, self.bodies[me].facing);
        let spread = if me == MARINE { 0.1 } else { 0.3 };
        for _ in 0..pellets {
            let stray = self.dice.between(0.0, spread) - self.dice.between(0.0, spread);
            let path = Segment(at, at + (aim + aim.left() * stray) * BULLET_RANGE);
            let (end, victim) = self.impact(me, path).unwrap_or((path.1, None));
            self.tracers.push((self.tic, Segment(at, end)));
            if let Some(victim) = victim {
                let amount = damage * (1 + self.dice.below(3) as i32);
                self.hurt(victim, Some(me), amount, Harm::Direct);
            }
        }
    }

    pub fn launch(&mut self, owner: usize, damage: i32, is_rocket: bool) {
        let body = &self.bodies[owner];
        let velocity = body.facing * if is_rocket { 20.0 } else { 12.0 };
        self.projectiles.push(Projectile { at: body.at, is_rocket, velocity, owner, damage });
    }

    pub fn blast(&mut self, owner: usize, at: Vec2, strength: f32) {
        self.blasts.push((self.tic, at, strength));
        for id in 0..self.bodies.len() {
            let body = &self.bodies[id];
            let amount = strength - (at.distance(body.at) - body.params.radius()).max(0.0);
            if body.is_alive && amount >= 1.0 && self.map.stop(Segment(at, body.at)).is_none() {
                self.hurt(id, Some(owner), amount as i32, Harm::Blast);
            }
        }
    }

    /// The soul is a monster of its own, so its victims blame it and not the pain elemental.
    pub fn spit_soul(&mut self, me: usize, way: Vec2) {
        let (from, target) = (self.bodies[me].at, self.bodies[me].target);
        let at = from + way * 72.0;
        if self.map.stop(Segment(from, at)).is_none() && self.map.has_room(at, 16.0) {
            let soul = self.add(Kind::LostSoul, at, way, Pose::Launched);
            self.bodies[soul].target = target;
            self.note(me, Deed::SpitsSoul);
        }
    }

    pub fn teleport(&mut self, me: usize, to: Vec2) {
        self.bodies[me].at = to;
        if let Some(victim) = self.obstacle(me, to) {
            self.hurt(victim, Some(me), TELEFRAG, Harm::Direct);
        }
    }

    pub fn move_projectiles(&mut self) {
        for projectile in std::mem::take(&mut self.projectiles) {
            let Projectile { at, velocity, owner, damage, is_rocket } = projectile;
            let Some((end, victim)) = self.impact(owner, Segment(at, at + velocity)) else {
                self.projectiles.push(Projectile { at: at + velocity, ..projectile });
                continue;
            };
            if let Some(victim) = victim {
                self.strike(victim, owner, damage, Harm::Projectile);
            }
            if is_rocket {
                self.blast(owner, end, ROCKET_BLAST);
            }
        }
    }

    pub fn move_chargers(&mut self) {
        for me in 0..self.bodies.len() {
            let Some(damage) = self.bodies[me].charge else { continue };
            let step = self.bodies[me].facing * CHARGE_SPEED;
            if !self.try_step(me, step) {
                if let Some(victim) = self.obstacle(me, self.bodies[me].at + step) {
                    self.strike(victim, me, damage, Harm::Direct);
                }
                self.mail.push_back(Letter { to: me, from: None, event: Event::Stopped });
            }
        }
    }
}
