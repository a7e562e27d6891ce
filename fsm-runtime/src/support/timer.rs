use core::fmt;

use crate::Time;

const PAUSED: u64 = 1 << 63;

/// A named timer: the units that remain, and the top bit for a pause.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Timer(u64);

impl Timer {
    pub const READY: Self = Self(0);

    #[inline]
    pub const fn start(&mut self, length: Time) {
        self.0 = length.as_units();
    }

    #[inline]
    pub const fn stop(&mut self) {
        self.0 = 0;
    }

    #[inline]
    pub const fn pause(&mut self) {
        self.0 |= PAUSED;
    }

    #[inline]
    pub const fn resume(&mut self) {
        self.0 &= !PAUSED;
    }

    #[inline]
    pub const fn advance(&mut self, dt: Time) {
        if self.0 & PAUSED == 0 {
            self.0 = self.0.saturating_sub(dt.as_units());
        }
    }

    #[inline]
    pub const fn remaining(self) -> Time {
        Time::from_units(self.0 & Time::MAX.as_units())
    }

    /// What will remain once `ahead` has passed.
    #[inline]
    pub const fn remaining_after(mut self, ahead: Time) -> Time {
        self.advance(ahead);
        self.remaining()
    }

    #[inline]
    pub const fn is_ready(self) -> bool {
        self.remaining().is_zero()
    }

    #[inline]
    pub const fn is_paused(self) -> bool {
        self.0 & PAUSED != 0
    }

    /// Whether passing time changes what remains.
    #[inline]
    pub const fn is_running(self) -> bool {
        self.0 as i64 > 0
    }
}

impl fmt::Debug for Timer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} left{}", self.remaining(), if self.is_paused() { ", paused" } else { "" })
    }
}
