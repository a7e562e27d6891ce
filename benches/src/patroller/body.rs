//! The patroller's inputs and actions, which every version of its brain shares.

use crate::harness::{Body, Draw, Rng, checksum, hash_with, rng_for};

#[derive(Clone, Copy, Debug)]
pub struct Inputs {
    pub hp: i32,
    pub dist: f32,
}

impl Inputs {
    /// A fresh situation. The odds spread a crowd over all six states.
    pub fn draw(rng: &mut Rng) -> Self {
        let (hp, dist) = match rng.u32(..100) {
            0..41 => (rng.i32(50..=100), rng.float(28.0, 90.0)),
            41..58 => (rng.i32(25..=100), rng.float(6.0, 22.0)),
            58..69 => (rng.i32(25..=100), rng.float(0.0, 6.0)),
            69..87 => (rng.i32(1..=24), rng.float(0.0, 24.0)),
            _ => (rng.i32(-10..=0), rng.float(0.0, 60.0)),
        };
        Self { hp, dist }
    }
}

/// The patroller's body, 24 bytes. Every row calls these same actions.
#[derive(Clone, Debug, Default)]
pub struct Guard {
    pub hp: i32,
    pub dist: f32,
    pub speed: f32,
    pub x: f32,
    /// A hash of the poses so far.
    pub poses: u32,
    pub shots: u16,
    /// Which of two sets of params it has, where there are two.
    pub veteran: bool,
}

impl Guard {
    #[inline]
    pub fn pose(&mut self, speed: f32, anim: u32) {
        self.speed = speed;
        self.poses = hash_with(self.poses, anim + 1);
    }

    #[inline]
    pub fn shoot(&mut self) {
        self.shots = self.shots.wrapping_add(1);
    }

    #[inline]
    pub fn settle(&mut self) {
        self.x = self.x * 0.875 + 0.125;
    }

    #[inline]
    pub fn bounce(&mut self) {
        self.x += self.speed;
        if self.x > 50.0 {
            self.x = -50.0;
        }
    }

    #[inline]
    pub fn close_in(&mut self) {
        self.x += self.speed * self.dist * 0.015625;
    }

    #[inline]
    pub fn spray(&mut self) {
        self.shots = self.shots.wrapping_add(3);
    }

    #[inline]
    pub fn back_off(&mut self) {
        self.x += self.speed * 0.25;
    }
}

impl Body for Guard {
    type Inputs = Inputs;

    fn new(index: usize) -> Self {
        Self { veteran: rng_for(index as u64).chance(0.5), ..Self::default() }
    }

    fn sense(&mut self, inputs: Inputs) {
        (self.hp, self.dist) = (inputs.hp, inputs.dist);
    }

    fn digest(&self) -> u64 {
        let words = [self.speed.to_bits(), self.x.to_bits(), self.poses, self.shots.into()];
        checksum(words.map(u64::from))
    }
}
