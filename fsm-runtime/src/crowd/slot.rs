use alloc::borrow::Cow;

use super::moment::Moment;
use crate::{Machine, Time};

/// A brain and the times of its sleep. They lie together because cache misses are the main cost
/// of waking an agent.
///
/// An empty slot sleeps for ever and keeps its last brain, because an `Option` could add eight bytes.
#[derive(Clone)]
pub(super) struct Slot<M> {
    pub brain: M,
    /// The moment up to which a sleeper's clocks have been moved, or `AWAKE`.
    clocks_at: Moment,
    /// If this lies ahead, the wheel has an entry for it. It is kept when the agent is woken early,
    /// because the agent will often want the same alarm again.
    pub alarm: Moment,
}

const AWAKE: Moment = Moment::NEVER;

impl<M> Slot<M> {
    pub fn awake(brain: M) -> Self {
        Self { brain, clocks_at: AWAKE, alarm: Moment::NEVER }
    }

    pub fn vacate(&mut self) {
        (self.clocks_at, self.alarm) = (Moment::FIRST, Moment::NEVER);
    }

    #[inline]
    pub fn is_awake(&self) -> bool {
        self.clocks_at == AWAKE
    }

    /// Puts an awake agent to sleep, and returns the alarm if the wheel needs an entry for it.
    #[inline]
    #[must_use]
    pub fn sleep(&mut self, now: Moment, length: Time) -> Option<Moment> {
        let (booked, alarm) = (self.alarm, now.after(length));
        (self.clocks_at, self.alarm) = (now, alarm);
        (alarm != booked && alarm != Moment::NEVER).then_some(alarm)
    }
}

impl<M: Machine> Slot<M> {
    /// Moves a sleeper's clocks on to `now`, and marks it as awake.
    #[inline]
    pub fn wake(&mut self, now: Moment) {
        if !self.is_awake() {
            self.brain.skip(now.since(self.clocks_at));
            self.clocks_at = AWAKE;
        }
    }

    /// The brain as it would be if it were woken.
    #[inline]
    pub fn read(&self, now: Moment) -> Cow<'_, M> {
        let mut brain = Cow::Borrowed(&self.brain);
        if !self.is_awake() {
            brain.to_mut().skip(now.since(self.clocks_at));
        }
        brain
    }
}
