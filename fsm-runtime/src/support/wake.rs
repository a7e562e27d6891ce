use core::ops::Not;

use super::{Clock, SensorCache};
use crate::Time;

/// What a guard gives for as long as a machine sleeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Truth {
    False,
    /// It depends on an input that can change unannounced.
    Either,
    True,
}

impl Truth {
    #[inline]
    pub const fn of(value: bool) -> Self {
        if value { Self::True } else { Self::False }
    }

    #[inline]
    pub const fn is_possible(self) -> bool {
        !matches!(self, Self::False)
    }

    #[inline]
    #[must_use]
    pub fn and(self, other: impl FnOnce() -> Self) -> Self {
        match self {
            Self::False => Self::False,
            Self::True => other(),
            Self::Either if other() == Self::False => Self::False,
            Self::Either => Self::Either,
        }
    }

    #[inline]
    #[must_use]
    pub fn or(self, other: impl FnOnce() -> Self) -> Self {
        !(!self).and(|| !other())
    }
}

impl Not for Truth {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        match self {
            Self::False => Self::True,
            Self::Either => Self::Either,
            Self::True => Self::False,
        }
    }
}

/// Gathers the earliest time at which a step could do something.
#[derive(Clone, Copy, Debug)]
pub struct Wake(u64);

impl Wake {
    pub const NEVER: Self = Self(u64::MAX);

    #[inline]
    pub fn finish(self) -> Option<Time> {
        (self.0 != Self::NEVER.0).then(|| Time::from_units(self.0))
    }

    #[inline]
    pub fn within(&mut self, time: Time) {
        self.0 = self.0.min(time.as_units());
    }

    /// No step may be left out. Returns a value for the guard that found this.
    #[inline]
    pub fn now(&mut self) -> Truth {
        self.0 = 0;
        Truth::Either
    }

    /// Wakes now if a rule could fire.
    #[inline]
    pub fn if_possible(&mut self, fires: Truth) {
        if fires.is_possible() {
            self.now();
        }
    }

    /// Whether `clock` has reached `mark`; if it has yet to, wakes when it does.
    #[inline]
    pub fn reached(&mut self, clock: Clock, mark: Time) -> bool {
        let reached = clock.has_reached(mark);
        if !reached && !clock.is_parked() {
            self.within(clock.until(mark));
        }
        reached
    }

    /// Whether the count of `when guard for length` is complete. Wakes when the count would
    /// begin, end or complete.
    #[inline]
    pub fn sustained(&mut self, clock: Clock, guard: Truth, length: Time) -> Truth {
        match (guard, clock.is_parked()) {
            (Truth::False, true) => Truth::False,
            (Truth::True, false) => Truth::of(self.reached(clock, length)),
            _ => self.now(),
        }
    }

    /// Wakes now unless the condition of a `suspend while` is certain to keep its state as it is.
    #[inline]
    pub fn unless_unchanged(&mut self, is_still: bool, condition: Truth) {
        if condition != Truth::of(is_still) {
            self.now();
        }
    }

    /// A periodic sensor's answer, if it is still good. Wakes when it has to be asked again.
    #[inline]
    pub fn kept<T: Copy>(&mut self, sensor: &SensorCache<T>, period: Time) -> Option<T> {
        let answer = sensor.answer().filter(|_| !period.is_zero());
        let good_for = sensor.period_end().until(Time::ZERO);
        self.within(if answer.is_some() { good_for } else { Time::ZERO });
        answer
    }

    /// Whether `rising >= mark`, for a time that grows with game time. Wakes when it turns true.
    #[inline]
    pub fn at_least(&mut self, rising: Time, mark: Time) -> Truth {
        if rising < mark {
            self.within(mark - rising);
        }
        Truth::of(rising >= mark)
    }

    /// Whether `rising > mark`, likewise.
    #[inline]
    pub fn above(&mut self, rising: Time, mark: Time) -> Truth {
        if mark == Time::MAX {
            return Truth::False;
        }
        self.at_least(rising, mark + Time::from_units(1))
    }

    /// Whether a timer is ready. Wakes when it becomes so.
    #[inline]
    pub fn ready(&mut self, timer: super::Timer) -> Truth {
        if timer.is_running() {
            self.within(timer.remaining());
        }
        Truth::of(timer.is_ready())
    }

    /// The value of `test` now, for a test that changes at most once as the time ahead grows.
    /// Wakes when it changes.
    pub fn monotone(&mut self, mut test: impl FnMut(Time) -> bool) -> Truth {
        let now = test(Time::ZERO);
        let (mut same, mut changed) = (0, self.0.min(Time::MAX.as_units()));
        if test(Time::from_units(changed)) != now {
            while changed - same > 1 {
                let middle = same + (changed - same) / 2;
                if test(Time::from_units(middle)) == now {
                    same = middle;
                } else {
                    changed = middle;
                }
            }
            self.0 = changed;
        }
        Truth::of(now)
    }
}
