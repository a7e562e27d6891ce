//! Bodies, rays and shots. Nothing here decides anything.

use fsm_examples::{Segment, Vec2};
use fsm_lang::record::Agent;

use crate::map::{BODY_RADIUS, Map, keep_away};
use crate::thief::Thief;

pub const HZ: u32 = 60;
pub const DT: f32 = 1.0 / HZ as f32;

pub struct Body {
    pub at: Vec2,
    pub facing: Vec2,
    pub home: usize,
    pub first_corner: usize,
    pub agent: Option<Agent>,
}

impl Body {
    /// The muzzle, which is to the right of the eye and so can be blocked when the eye is not.
    pub fn barrel(&self) -> Vec2 {
        self.at + self.facing * 0.2 - self.facing.left() * 0.4
    }

    pub fn turn_to(&mut self, heading: Vec2, rate: f32) {
        self.facing = if self.facing.dot(heading) > 0.99 {
            heading
        } else {
            let side = self.facing.left() * self.facing.cross(heading).signum();
            Vec2::default().towards(self.facing + side * (rate * DT))
        };
    }
}

pub struct Ray {
    pub line: Segment,
    pub is_barrel: bool,
    pub is_clear: bool,
    pub frame: u32,
}

pub struct Shot {
    pub at: Vec2,
    pub frame: u32,
    /// From a guard's eye to its target. The thief fires into the air.
    pub aim: Option<Segment>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Tally {
    pub investigations: u64,
    pub chases: u64,
    pub blocked_barrels: u64,
    pub steps_aside: u64,
    pub raycasts: u64,
    /// What it would take to cast every ray on every frame: for the guards in range, and for all.
    pub raycasts_in_range: u64,
    pub raycasts_of_all: u64,
}

pub struct World {
    pub map: Map,
    pub thief: Thief,
    pub bodies: Vec<Body>,
    pub frame: u32,
    pub rays: Vec<Ray>,
    pub shots: Vec<Shot>,
    pub tally: Tally,
}

impl World {
    /// Guards in one room do not stand inside each other.
    pub fn part_bodies(&mut self) {
        let mut order: Vec<_> =
            self.bodies.iter().map(|body| self.map.room_index(body.at)).zip(0usize..).collect();
        order.sort_unstable();
        for room in order.chunk_by(|a, b| a.0 == b.0) {
            for (rank, &(_, one)) in room.iter().enumerate() {
                for &(_, other) in &room[..rank] {
                    let at = self.bodies[one].at;
                    let push = keep_away(at, self.bodies[other].at, 2.0 * BODY_RADIUS) - at;
                    if push != Vec2::default() {
                        for (who, share) in [(one, 0.25), (other, -0.25)] {
                            self.bodies[who].at = self.map.slide(self.bodies[who].at, push * share);
                        }
                    }
                }
            }
        }
    }
}
