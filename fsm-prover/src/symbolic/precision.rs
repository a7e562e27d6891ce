//! How much a search tracks. It begins with what the claim names, and guards on all else go both
//! ways. A run that turns out not to be there adds what it was wrong about.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use fsm_dsl::ir::*;

use super::terms::Shaved;
use super::zone::{HUGE, Limits};
use crate::range::Key;

/// Something that is tracked at some level. At level 0 it is not tracked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Detail {
    /// The level says how many of its values are kept exactly.
    Var(VarId),
    /// Likewise.
    Counter(Counter),
    /// For a beat, the level says how many periods one step can pass with the phase kept.
    Clock(Timed),
    /// The kept answer of a periodic sensor.
    Kept(SensorId),
    Region(StateId),
    /// Those of a deferred event.
    Fields(EventId),
    /// The least that `dt` is assumed to be. At the second level, also that a wait lasts a whole
    /// number of frames where `dt` has one value.
    Frames,
    /// What a guard on several inputs says of them, before they are stored.
    Guards,
    /// That a sensor repeats its answer within a call. This leaves runs out, so it proves nothing.
    Answers(SensorId),
}

/// Something that has a timestamp.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Timed {
    /// The deadline of an `after`, an `every` or a `for`.
    Rule(RuleId),
    /// When the state was entered.
    Elapsed(StateId),
    /// When it is ready.
    Timer(TimerId),
    /// When the period ends, of this sensor and of the later ones that have the same.
    Period(SensorId),
    /// A var whose value is the time between two moments, such as one that adds up `dt`.
    Var(VarId),
    /// From when a `since`, a `held` or the claim's `elapsed` counts.
    Observer(ObserverId),
}

/// A count, less another if they are compared: the difference has bounds where they have none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Counter {
    pub plus: ObserverId,
    pub minus: Option<ObserverId>,
}

#[derive(Debug, Default)]
pub struct Precision {
    levels: BTreeMap<Detail, u32>,
    /// Learned as comparisons are made.
    limits: RefCell<BTreeMap<Timed, Limits>>,
    /// The largest constant of any clock.
    widest: Cell<Key>,
    /// Whether a limit has grown, so that earlier zones may be wider than they need to be.
    pub has_grown: Cell<bool>,
    pub shaved: Shaved,
}

impl Precision {
    pub fn of_everything(machine: &Machine) -> Self {
        let clocks = (machine.rules.ids().map(Timed::Rule))
            .chain(machine.states.ids().map(Timed::Elapsed))
            .chain(machine.timers.ids().map(Timed::Timer));
        let details = (clocks.map(Detail::Clock))
            .chain(machine.vars.ids().map(Detail::Var))
            .chain(machine.sensors.ids().map(Detail::Kept))
            .chain(machine.events.ids().map(Detail::Fields));
        Self { levels: details.map(|it| (it, 1)).collect(), ..Self::default() }
    }

    pub fn level(&self, detail: Detail) -> u32 {
        self.levels.get(&detail).copied().unwrap_or(0)
    }

    pub fn tracks(&self, detail: Detail) -> bool {
        self.levels.contains_key(&detail)
    }

    pub fn tracked(&self) -> impl Iterator<Item = (Detail, u32)> {
        self.levels.iter().map(|(&detail, &level)| (detail, level))
    }

    pub fn track(&mut self, detail: Detail) {
        self.levels.entry(detail).or_insert(1);
    }

    pub fn can_raise(&self, detail: Detail) -> bool {
        let highest = match detail {
            Detail::Var(_) | Detail::Counter(_) => 8,
            Detail::Clock(Timed::Rule(_) | Timed::Period(_)) => 4,
            Detail::Frames => 2,
            _ => 1,
        };
        self.level(detail) < highest
    }

    pub fn raise(&mut self, detail: Detail) {
        *self.levels.entry(detail).or_default() += 1;
    }

    pub fn limits(&self, clock: Timed) -> Limits {
        self.limits.borrow().get(&clock).copied().unwrap_or_default()
    }

    /// For a clock that stands still, whose age says nothing of its reading.
    pub fn widest_limits(&self) -> Limits {
        Limits { lower: self.widest.get(), upper: self.widest.get(), is_diagonal: true }
    }

    pub fn learn_length(&self, length: Key) {
        if length > self.widest.get() && length < HUGE {
            self.widest.set(length);
        }
    }

    pub fn learn(&self, clock: Timed, seen: Limits) {
        let old = self.limits(clock);
        let new = Limits {
            lower: old.lower.max(seen.lower),
            upper: old.upper.max(seen.upper),
            is_diagonal: old.is_diagonal || seen.is_diagonal,
        };
        if new != old && new.lower.max(new.upper) < HUGE {
            self.learn_length(new.lower.max(new.upper));
            self.limits.borrow_mut().insert(clock, new);
            self.has_grown.set(true);
        }
    }
}
