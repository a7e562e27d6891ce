use crate::Time;

/// A point of time within an *epoch* of 2^32 units, about 71 minutes. Eight bytes would double the
/// cost of a sleeper.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Moment(pub u32);

impl Moment {
    pub const FIRST: Self = Self(0);
    /// Stands for any time after this epoch. The present is always earlier.
    pub const NEVER: Self = Self(u32::MAX);

    #[inline]
    pub fn after(self, delay: Time) -> Self {
        u32::try_from(u64::from(self.0) + delay.as_units()).map_or(Self::NEVER, Self)
    }

    #[inline]
    pub fn since(self, earlier: Self) -> Time {
        Time::from_units(self.0.wrapping_sub(earlier.0).into())
    }
}

/// One step of a crowd.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub dt: Time,
    pub before: Moment,
    pub now: Moment,
    /// Whether `before` lies in the old epoch, and `now` is the start of a new one.
    pub ends_epoch: bool,
}

impl Frame {
    pub fn new(before: Moment, dt: Time) -> Self {
        let ends_epoch = before.after(dt) == Moment::NEVER;
        Self {
            dt,
            before,
            now: if ends_epoch { Moment::FIRST } else { before.after(dt) },
            ends_epoch,
        }
    }
}
