//! Zones: sets of timestamps, given by a bound on the difference of each two.

use super::Impossible;
use crate::range::{Key, LONGEST, Range};

pub const UNBOUNDED: Key = Key::MAX / 4;
/// A bound beyond this says only that a run is shorter than the longest time.
pub const HUGE: Key = LONGEST / 4;

/// A moment: one of a zone's timestamps, plus a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instant {
    pub stamp: usize,
    pub offset: Key,
}

/// The largest constants that the age of a timestamp has been compared with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// In `age >= constant`.
    pub lower: Key,
    /// In `age <= constant`.
    pub upper: Key,
    /// Whether it is compared with a timestamp other than the present.
    pub is_diagonal: bool,
}

/// A difference-bound matrix, always closed. Units are whole, so no bound is strict.
#[derive(Clone, Debug, Default)]
pub struct Zone {
    size: usize,
    /// At `a * size + b`, the most that `a - b` can be.
    bounds: Vec<Key>,
}

impl Instant {
    pub fn of(stamp: usize) -> Self {
        Self { stamp, offset: 0 }
    }

    #[must_use]
    pub fn plus(self, units: Key) -> Self {
        Self { offset: self.offset + units, ..self }
    }
}

fn sum(first: Key, second: Key) -> Key {
    if first == UNBOUNDED || second == UNBOUNDED { UNBOUNDED } else { first + second }
}

impl Zone {
    /// One timestamp, which is the present.
    pub fn new() -> Self {
        Self { size: 1, bounds: vec![0] }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// The most that `a - b` can be.
    pub fn most(&self, a: Instant, b: Instant) -> Key {
        sum(self.bounds[a.stamp * self.size + b.stamp], a.offset - b.offset)
    }

    /// What `a - b` can be.
    pub fn difference(&self, a: Instant, b: Instant) -> Range {
        Range::new(-self.most(b, a), self.most(a, b))
    }

    /// Adds a timestamp of which nothing is known.
    pub fn add_stamp(&mut self) -> Instant {
        let size = self.size + 1;
        let mut bounds = vec![UNBOUNDED; size * size];
        for (old, new) in self.bounds.chunks(self.size).zip(bounds.chunks_mut(size)) {
            new[..self.size].copy_from_slice(old);
        }
        bounds[size * size - 1] = 0;
        *self = Self { size, bounds };
        Instant::of(size - 1)
    }

    /// Keeps the part in which `a - b <= most`.
    pub fn constrain(&mut self, a: Instant, b: Instant, most: Key) -> Result<(), Impossible> {
        if self.most(a, b) <= most {
            return Ok(());
        }
        if sum(self.most(b, a), most) < 0 {
            return Err(Impossible);
        }
        let (size, most) = (self.size, most - a.offset + b.offset);
        for row in 0..size {
            let to_b = sum(self.bounds[row * size + a.stamp], most);
            if to_b >= self.bounds[row * size + b.stamp] {
                continue;
            }
            for column in 0..size {
                let through = sum(to_b, self.bounds[b.stamp * size + column]);
                let bound = &mut self.bounds[row * size + column];
                *bound = through.min(*bound);
            }
        }
        Ok(())
    }

    /// The zone whose timestamps are these instants.
    pub fn project(&self, instants: &[Instant]) -> Self {
        let rows = instants.iter().flat_map(|&a| instants.iter().map(move |&b| self.most(a, b)));
        Self { size: instants.len(), bounds: rows.collect() }
    }

    pub fn covers(&self, other: &Self) -> bool {
        self.bounds.iter().zip(&other.bounds).all(|(own, other)| own >= other)
    }

    /// Forgets what no comparison within `limits` can tell apart, so that a search ends. The first
    /// timestamp is the present. Bounds only grow, so this is sound whatever the limits are.
    ///
    /// It is the Extra+ LU extrapolation of Behrmann, Bouyer, Larsen and Pelánek, on the ages of
    /// the timestamps. A deadline's age is negative, so each age counts from its least value.
    pub fn extrapolate(&mut self, limits: &[Limits]) {
        let size = self.size;
        let least_age: Vec<Key> = (0..size).map(|stamp| -self.bounds[stamp * size]).collect();
        let lead = |stamp: usize| (-least_age[stamp]).max(0);
        let is_past = |stamp: usize, limit| !limits[stamp].is_diagonal && least_age[stamp] > limit;
        let mut has_changed = false;
        for (a, b) in (0..size).flat_map(|a| (0..size).map(move |b| (a, b))).filter(|(a, b)| a != b)
        {
            // The most by which the age of `a` exceeds that of `b`.
            let bound = &mut self.bounds[b * size + a];
            let (lower, upper) = (limits[a].lower, limits[b].upper);
            let is_above = a != 0 && (*bound - lead(b) > lower || is_past(a, lower));
            let wider = if *bound > HUGE || is_above || a != 0 && b != 0 && is_past(b, upper) {
                UNBOUNDED
            } else if b != 0 {
                (*bound).max(-upper - 1 - lead(a))
            } else {
                *bound
            };
            has_changed |= wider != std::mem::replace(bound, wider);
        }
        for via in (0..size).filter(|_| has_changed) {
            for row in 0..size {
                let first = self.bounds[row * size + via];
                for column in (0..size).filter(|_| first != UNBOUNDED) {
                    let through = sum(first, self.bounds[via * size + column]);
                    let bound = &mut self.bounds[row * size + column];
                    *bound = through.min(*bound);
                }
            }
        }
    }
}
