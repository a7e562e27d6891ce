//! The scripted player: it dashes from corner to corner, lies low, and fires to draw guards away.

use fsm_examples::{Dice, Vec2};

use crate::map::Map;
use crate::world::{DT, HZ};

const SPEED: f32 = 6.0;

pub struct Thief {
    pub at: Vec2,
    goal: Vec2,
    frames_to_wait: usize,
    stops: u32,
}

impl Thief {
    pub fn new(at: Vec2) -> Self {
        Self { at, goal: at, frames_to_wait: 2 * HZ as usize, stops: 0 }
    }

    /// Returns whether it fired.
    pub fn step(&mut self, map: &Map, dice: &mut Dice) -> bool {
        if self.at.distance(self.goal) > 0.3 {
            let heading = self.at.towards(map.waypoint(self.at, self.goal));
            self.at = map.slide(self.at, heading * (SPEED * DT));
            return false;
        }
        if self.frames_to_wait > 0 {
            self.frames_to_wait -= 1;
            return false;
        }
        self.goal = map.corner(dice.below(map.rooms.len()), dice.below(4));
        self.frames_to_wait = (2 + dice.below(3)) * HZ as usize;
        self.stops += 1;
        self.stops % 2 == 1
    }
}
