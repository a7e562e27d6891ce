//! A symbolic state: many brains that have the same states active, as they are between two calls.

use fsm_dsl::ir::*;

use super::precision::Timed;
use super::zone::Zone;
use crate::range::Range;

/// What all of the brains have in common. Each list is sorted, but for `deferred`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Control {
    pub is_over: bool,
    pub active: Vec<StateId>,
    /// The suspended states whose time stands still.
    pub still: Vec<StateId>,
    /// For `history`: each state with its last child.
    pub memory: Vec<(StateId, StateId)>,
    /// One that is missing is spent, ready or not counting.
    pub clocks: Vec<(Timed, Mode)>,
    pub slots: Vec<Slot>,
    /// In the order of arrival.
    pub deferred: Vec<(StateId, EventId)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    /// It counts, but is not tracked.
    Blind,
    Running,
    /// It has a second timestamp, for when it stopped.
    Frozen,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slot {
    Var(VarId),
    Kept(SensorId),
}

/// What sets the brains apart.
#[derive(Clone, Debug)]
pub struct Data {
    /// One for each slot, and then one for each field of a deferred event.
    pub values: Vec<Range>,
    /// In the order of the model's.
    pub counters: Vec<Range>,
    /// The present, and then the timestamps of the clocks.
    pub zone: Zone,
}

impl Data {
    /// Both must have the same control.
    pub fn covers(&self, other: &Self) -> bool {
        let covers =
            |own: &[Range], other: &[Range]| own.iter().zip(other).all(|(a, b)| a.covers(*b));
        covers(&self.values, &other.values)
            && covers(&self.counters, &other.counters)
            && self.zone.covers(&other.zone)
    }
}

/// A map of a few entries.
#[derive(Clone, Debug)]
pub struct SmallMap<K, V>(pub Vec<(K, V)>);

impl<K: PartialEq, V: Copy> SmallMap<K, V> {
    pub fn get(&self, key: K) -> Option<V> {
        self.0.iter().find(|it| it.0 == key).map(|it| it.1)
    }

    pub fn set(&mut self, key: K, value: V) {
        match self.0.iter_mut().find(|it| it.0 == key) {
            Some(entry) => entry.1 = value,
            None => self.0.push((key, value)),
        }
    }

    pub fn remove(&mut self, key: K) {
        self.0.retain(|it| it.0 != key);
    }
}

impl<K, V> Default for SmallMap<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}
