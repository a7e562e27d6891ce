use crate::Time;

const GOLDEN_GAMMA: u64 = 0x9E37_79B9_7F4A_7C15;
const BELOW_ONE: f32 = 1.0 - f32::EPSILON / 2.0;

/// SplitMix64. Seeded runs are promised never to change, so neither may this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dice(u64);

impl Dice {
    #[inline]
    pub const fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// The seed from which it would go on in the same way.
    #[inline]
    pub const fn state(self) -> u64 {
        self.0
    }

    /// One number in [0, 1): the host's `roll` if it gave one, else the generator's next.
    #[inline]
    pub fn draw(&mut self, roll: Option<f32>) -> f32 {
        if let Some(roll) = roll {
            return if roll > 0.0 { super::min_f32(roll, BELOW_ONE) } else { 0.0 };
        }
        self.0 = self.0.wrapping_add(GOLDEN_GAMMA);
        let mut bits = self.0;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        unit_interval(bits ^ (bits >> 31))
    }
}

/// The first period of a periodic sensor, shortened so that a crowd does not ask on one frame.
#[inline]
pub fn first_period(period: Time, seed: u64) -> Time {
    let share = seed.wrapping_mul(GOLDEN_GAMMA) >> 40;
    let cut = (u128::from(period.as_units()) * u128::from(share)) >> 24;
    period - Time::from_units(cut as u64)
}

#[inline]
fn unit_interval(bits: u64) -> f32 {
    (bits >> 40) as f32 / (1 << 24) as f32
}

/// Takes the probability first, because it is worked out before the draw.
#[inline]
pub fn chance(probability: f32, draw: f32) -> bool {
    draw < probability
}

/// The branch that a `random` takes, if any weight is above zero. A closed branch weighs zero.
#[inline]
pub fn weighted_branch(weights: &[f64], draw: impl FnOnce() -> f32) -> Option<usize> {
    let open = || weights.iter().enumerate().filter(|(_, weight)| **weight > 0.0);
    let (last, _) = open().next_back()?;
    let mark = f64::from(draw()) * open().map(|(_, weight)| weight).sum::<f64>();
    let mut running = 0.0;
    let passed = open().find(|(_, weight)| {
        running += **weight;
        running > mark
    });
    // Only an infinite weight keeps the mark from being passed.
    let infinite = || open().find(|(_, weight)| weight.is_infinite());
    Some(passed.or_else(infinite).map_or(last, |(branch, _)| branch))
}

/// The branch that a `best` takes: the first with the highest weight, if that is above zero.
#[inline]
pub fn best_branch(weights: &[f64]) -> Option<usize> {
    let (mut best, mut highest) = (None, 0.0);
    for (branch, &weight) in weights.iter().enumerate() {
        if weight > highest {
            (best, highest) = (Some(branch), weight);
        }
    }
    best
}

/// A type that `pick` can draw from a range. An empty range gives its start and does not draw.
pub trait Pick: Sized {
    fn pick(start: Self, end: Self, inclusive: bool, draw: impl FnOnce() -> f32) -> Self;
}

#[inline]
fn pick_whole(start: i64, end: i64, inclusive: bool, draw: impl FnOnce() -> f32) -> i64 {
    if end <= start {
        return start;
    }
    let count = end - start + i64::from(inclusive);
    start + (f64::from(draw()) * count as f64) as i64
}

impl Pick for i32 {
    #[inline]
    fn pick(start: Self, end: Self, inclusive: bool, draw: impl FnOnce() -> f32) -> Self {
        pick_whole(start.into(), end.into(), inclusive, draw) as Self
    }
}

impl Pick for u32 {
    #[inline]
    fn pick(start: Self, end: Self, inclusive: bool, draw: impl FnOnce() -> f32) -> Self {
        pick_whole(start.into(), end.into(), inclusive, draw) as Self
    }
}

impl Pick for Time {
    #[inline]
    fn pick(start: Self, end: Self, inclusive: bool, draw: impl FnOnce() -> f32) -> Self {
        let (start, end) = (start.as_units() as i64, end.as_units() as i64);
        Self::from_units(pick_whole(start, end, inclusive, draw) as u64)
    }
}

impl Pick for f32 {
    #[inline]
    fn pick(start: Self, end: Self, _inclusive: bool, draw: impl FnOnce() -> f32) -> Self {
        if end <= start { start } else { start + draw() * (end - start) }
    }
}
