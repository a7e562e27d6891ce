use super::Clock;
use super::dice::first_period;
use crate::Time;

/// The answer of a periodic sensor, and the end of the period that it is good for.
///
/// Periods are caught up with only when the sensor is asked, so that sleeping changes nothing.
#[derive(Clone, Copy, Debug)]
pub struct SensorCache<T> {
    period_end: Clock,
    answer: Option<T>,
}

impl<T: Copy> SensorCache<T> {
    #[inline]
    pub fn new(period: Time, seed: u64) -> Self {
        let mut period_end = Clock::ZERO;
        period_end.start(Time::ZERO, first_period(period, seed));
        Self { period_end, answer: None }
    }

    #[inline]
    pub const fn from_parts(period_end: Clock, answer: Option<T>) -> Self {
        Self { period_end, answer }
    }

    /// The same, with the answer in another form, or none if it has no such form.
    pub fn convert<U>(&self, convert: impl FnOnce(T) -> Option<U>) -> SensorCache<U> {
        SensorCache { period_end: self.period_end, answer: self.answer().and_then(convert) }
    }

    #[inline]
    pub fn advance(&mut self, dt: Time) {
        self.period_end.advance(dt);
    }

    /// The answer, if one was given in the current period.
    #[inline]
    pub fn answer(&self) -> Option<T> {
        self.answer.filter(|_| !self.period_end.is_due())
    }

    pub fn answer_mut(&mut self) -> Option<&mut T> {
        self.answer.as_mut().filter(|_| !self.period_end.is_due())
    }

    /// Keeps `answer` until the current period ends. The period must not be zero.
    #[inline]
    pub fn keep(&mut self, period: Time, answer: T) -> T {
        if self.period_end.is_due() {
            self.period_end.next_beat(period);
        }
        *self.answer.insert(answer)
    }

    #[inline]
    pub fn period_end(&self) -> Clock {
        self.period_end
    }
}
