//! The timestamps of a whole path, and a choice of times that meets its constraints.

use std::collections::{BTreeSet, VecDeque};

use super::zone::Instant;
use crate::budget::Budget;
use crate::range::{Key, LONGEST, Range};

/// A system of difference constraints, with the earliest and the latest time of each timestamp.
/// Any time between those two leaves the others a solution. The first timestamp is 0.
#[derive(Clone)]
pub struct Schedule<'a> {
    times: Vec<Range>,
    /// For each timestamp, the constraints `a - b <= most` that name it.
    constraints: Vec<Vec<(usize, usize, Key)>>,
    budget: &'a Budget,
}

impl<'a> Schedule<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { times: vec![Range::new(0, 0)], constraints: vec![Vec::new()], budget }
    }

    pub fn add_stamp(&mut self) -> Instant {
        self.times.push(Range::new(-LONGEST, 2 * LONGEST));
        self.constraints.push(Vec::new());
        Instant::of(self.times.len() - 1)
    }

    pub fn range(&self, instant: Instant) -> Range {
        let Range { low, high, .. } = self.times[instant.stamp];
        Range::new(low + instant.offset, high + instant.offset)
    }

    /// Notes that `a - b <= most`. [`Self::solve`] must follow.
    pub fn note(&mut self, a: Instant, b: Instant, most: Key) {
        let constraint = (a.stamp, b.stamp, most - a.offset + b.offset);
        // The first never changes, so it has nothing to pass on.
        for stamp in [a.stamp, b.stamp].into_iter().filter(|&it| it != 0) {
            self.constraints[stamp].push(constraint);
        }
    }

    /// Returns whether the constraints have a solution.
    pub fn solve(&mut self) -> bool {
        self.propagate((0..self.times.len()).collect(), &mut Vec::new())
    }

    /// Keeps `a - b` within `range`, unless that leaves no solution.
    pub fn try_bound(&mut self, a: Instant, b: Instant, range: Range) -> bool {
        let counts = [a, b].map(|it| (it.stamp, self.constraints[it.stamp].len()));
        self.note(a, b, range.high);
        self.note(b, a, -range.low);
        let mut undo = Vec::new();
        let is_solved = self.propagate([a.stamp, b.stamp].into(), &mut undo);
        if !is_solved {
            undo.into_iter().rev().for_each(|(stamp, range)| self.times[stamp] = range);
            counts.into_iter().for_each(|(stamp, count)| self.constraints[stamp].truncate(count));
        }
        is_solved
    }

    pub fn try_fix(&mut self, instant: Instant, time: Key) -> bool {
        self.range(instant).contains(time)
            && self.try_bound(instant, Instant::of(0), Range::new(time, time))
    }

    /// Bellman and Ford's algorithm. A timestamp that changes too often lies on a negative cycle.
    fn propagate(&mut self, mut changed: VecDeque<usize>, undo: &mut Vec<(usize, Range)>) -> bool {
        let most_changes = 2 * self.times.len() * self.times.len().min(200) + 16;
        let mut queued = BTreeSet::new();
        while let Some(stamp) = changed.pop_front() {
            queued.remove(&stamp);
            self.budget.charge(1 + self.constraints[stamp].len() / 4);
            for &(a, b, most) in &self.constraints[stamp] {
                let (latest, earliest) = (self.times[b].high + most, self.times[a].low - most);
                for (stamp, limit) in
                    [(a, Range::new(Key::MIN, latest)), (b, Range::new(earliest, Key::MAX))]
                {
                    let old = self.times[stamp];
                    if limit.covers(old) {
                        continue;
                    }
                    undo.push((stamp, old));
                    self.times[stamp] = old.meet(limit);
                    if self.times[stamp].is_empty()
                        || undo.len() > most_changes
                        || self.budget.is_spent()
                    {
                        return false;
                    }
                    if queued.insert(stamp) {
                        changed.push_back(stamp);
                    }
                }
            }
        }
        true
    }
}
