//! Only `+ - * /` and square roots, which give the same bits on every platform.

use std::ops::{Add, AddAssign, Mul, Neg, Sub};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Vec2 {
    pub x: f32,
    pub y: f32,
}

pub const fn vec2(x: f32, y: f32) -> Vec2 {
    Vec2 { x, y }
}

impl Vec2 {
    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    /// Positive if `other` points to the left of this.
    pub fn cross(self, other: Self) -> f32 {
        self.x * other.y - self.y * other.x
    }

    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    pub fn distance(self, other: Self) -> f32 {
        (other - self).length()
    }

    /// The way to `goal`, of length 1, or zero if this is there.
    pub fn towards(self, goal: Self) -> Self {
        let distance = self.distance(goal);
        if distance > 0.0 { (goal - self) * (1.0 / distance) } else { Self::default() }
    }

    /// Turned a quarter to the left.
    pub fn left(self) -> Self {
        vec2(-self.y, self.x)
    }
}

impl Add for Vec2 {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        vec2(self.x + other.x, self.y + other.y)
    }
}

impl AddAssign for Vec2 {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Vec2 {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Neg for Vec2 {
    type Output = Self;
    fn neg(self) -> Self {
        self * -1.0
    }
}

impl Mul<f32> for Vec2 {
    type Output = Self;
    fn mul(self, factor: f32) -> Self {
        vec2(self.x * factor, self.y * factor)
    }
}

impl From<Vec2> for [f32; 2] {
    fn from(point: Vec2) -> Self {
        [point.x, point.y]
    }
}

/// A wall, or a ray that ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment(pub Vec2, pub Vec2);

impl Segment {
    /// The point `share` of the way along.
    pub fn at(self, share: f32) -> Vec2 {
        self.0 + (self.1 - self.0) * share
    }

    /// How far along this, from 0 to 1, it meets `other`. Parallel segments never meet.
    pub fn crossing(self, other: Self) -> Option<f32> {
        let (own, theirs, between) = (self.1 - self.0, other.1 - other.0, other.0 - self.0);
        let shares = [theirs, own].map(|side| between.cross(side) / own.cross(theirs));
        shares.iter().all(|share| (0.0..=1.0).contains(share)).then_some(shares[0])
    }

    /// How far along this, from 0 to 1, it comes nearest to `point`.
    pub fn nearest(self, point: Vec2) -> f32 {
        let own = self.1 - self.0;
        if own == Vec2::default() {
            0.0
        } else {
            ((point - self.0).dot(own) / own.dot(own)).clamp(0.0, 1.0)
        }
    }

    pub fn distance(self, point: Vec2) -> f32 {
        self.at(self.nearest(point)).distance(point)
    }
}

#[test]
fn segments_meet_only_within_both() {
    let ray = Segment(vec2(0.0, 0.0), vec2(4.0, 0.0));
    assert_eq!(ray.crossing(Segment(vec2(1.0, -1.0), vec2(1.0, 1.0))), Some(0.25));
    assert_eq!(ray.crossing(Segment(vec2(1.0, 1.0), vec2(1.0, 2.0))), None);
    assert_eq!(ray.crossing(Segment(vec2(0.0, 1.0), vec2(4.0, 1.0))), None);
    assert_eq!((ray.distance(vec2(2.0, 3.0)), ray.distance(vec2(7.0, 4.0))), (3.0, 5.0));
}
