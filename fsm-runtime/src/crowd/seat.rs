use alloc::borrow::Cow;

use super::moment::Moment;
use crate::{Machine, Time};

/// A brain and its sleep. They lie together because waking an agent costs what its cache misses do.
///
/// An empty seat sleeps for ever and keeps its last brain: an `Option` could add eight bytes.
#[derive(Clone)]
pub(super) struct Seat<M> {
    pub brain: M,
    /// The moment up to which a sleeper's time is paid; `AWAKE` for an agent that is owed none.
    paid: Moment,
    /// If this lies ahead, the wheel has an entry for it. It outlasts an early waking, since the
    /// agent will often want the same alarm again.
    pub alarm: Moment,
}

const AWAKE: Moment = Moment::NEVER;

impl<M> Seat<M> {
    pub fn awake(brain: M) -> Self {
        Self { brain, paid: AWAKE, alarm: Moment::NEVER }
    }

    pub fn vacate(&mut self) {
        (self.paid, self.alarm) = (Moment::FIRST, Moment::NEVER);
    }

    #[inline]
    pub fn is_awake(&self) -> bool {
        self.paid == AWAKE
    }

    /// Puts an awake agent to sleep, and gives the alarm if the wheel needs an entry for it.
    #[inline]
    #[must_use]
    pub fn sleep(&mut self, now: Moment, length: Time) -> Option<Moment> {
        let (booked, alarm) = (self.alarm, now.after(length));
        (self.paid, self.alarm) = (now, alarm);
        (alarm != booked && alarm != Moment::NEVER).then_some(alarm)
    }
}

impl<M: Machine> Seat<M> {
    /// Pays a sleeper's time up to `now`.
    #[inline]
    pub fn wake(&mut self, now: Moment) {
        if !self.is_awake() {
            self.brain.skip(now.since(self.paid));
            self.paid = AWAKE;
        }
    }

    /// The brain as it would be if it were woken.
    #[inline]
    pub fn read(&self, now: Moment) -> Cow<'_, M> {
        let mut brain = Cow::Borrowed(&self.brain);
        if !self.is_awake() {
            brain.to_mut().skip(now.since(self.paid));
        }
        brain
    }
}
