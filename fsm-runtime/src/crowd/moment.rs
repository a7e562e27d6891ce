use crate::Time;

/// A point of time within an *era* of 2^32 units, about 71 minutes.
///
/// Four bytes let eight sleepers share a cache line. They are signed because that is what every
/// vector unit can compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Moment(i32);

impl Moment {
    pub const FIRST: Self = Self(i32::MIN);
    /// Not in this era. The present is always earlier.
    pub const NEVER: Self = Self(i32::MAX);

    #[inline]
    pub fn after(self, delay: Time) -> Self {
        Self((i64::from(self.0) + delay.as_units() as i64).min(Self::NEVER.0.into()) as i32)
    }

    #[inline]
    pub fn since(self, earlier: Self) -> Time {
        Time::from_units(u64::from(self.0.wrapping_sub(earlier.0) as u32))
    }

    /// A bit for each of at most 32 moments, set if it has come.
    #[inline(always)]
    pub fn reached(self, moments: &[Self]) -> u64 {
        let bit = |(place, moment): (usize, &Self)| u32::from(moment.0 <= self.0) << place;
        moments.iter().enumerate().map(bit).fold(0, |bits, bit| bits | bit).into()
    }

    #[inline(always)]
    pub fn earliest(moments: &[Self; 8]) -> Self {
        Self(moments.iter().fold(i32::MAX, |earliest, moment| earliest.min(moment.0)))
    }
}

/// One step of a crowd.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub dt: Time,
    pub before: Moment,
    pub now: Moment,
    /// Whether `before` lies in the old era, and `now` is the start of a new one.
    pub ends_era: bool,
}

impl Frame {
    pub fn advance(clock: &mut Moment, dt: Time) -> Self {
        let before = *clock;
        let ends_era = before.after(dt) == Moment::NEVER;
        *clock = if ends_era { Moment::FIRST } else { before.after(dt) };
        Self { dt, before, now: *clock, ends_era }
    }
}
