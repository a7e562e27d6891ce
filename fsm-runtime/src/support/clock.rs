use core::fmt;

use crate::Time;

const TAG_BITS: u32 = 7;
const TAG_MASK: i64 = (1 << TAG_BITS) - 1;
const PARKED: i64 = i64::MIN >> TAG_BITS;

/// A signed reading that counts up with game time and stops at [`Time::MAX`].
///
/// Started at minus a delay, it is *due* from zero on and then tells how late it is, so one word
/// serves for a deadline, its overshoot and an `elapsed`. The reading takes 57 bits; the other
/// seven can hold a state's id, which is how a simple brain fits in eight bytes.
#[derive(Clone, Copy, Default)]
pub struct Clock(i64);

impl Clock {
    pub const ZERO: Self = Self(0);
    /// How many state ids fit beside the reading.
    pub const TAGS: usize = 1 << TAG_BITS;

    /// A clock with this reading, which must be no longer than a time, and no tag.
    #[inline]
    pub const fn at(reading: i64) -> Self {
        Self(reading << TAG_BITS)
    }

    #[inline]
    pub const fn tag(self) -> u16 {
        (self.0 & TAG_MASK) as u16
    }

    #[inline]
    pub const fn set_tag(&mut self, tag: u16) {
        self.0 = self.0 & !TAG_MASK | tag as i64;
    }

    #[inline]
    pub const fn reading(self) -> i64 {
        self.0 >> TAG_BITS
    }

    #[inline]
    const fn set_reading(&mut self, reading: i64) {
        self.0 = reading << TAG_BITS | self.0 & TAG_MASK;
    }

    /// Makes the clock due `delay` after a moment that lies `head_start` in the past.
    #[inline]
    pub const fn start(&mut self, head_start: Time, delay: Time) {
        self.set_reading(head_start.as_units() as i64 - delay.as_units() as i64);
    }

    /// Marks a spent `after`, or a `for` that is not counting.
    #[inline]
    pub const fn park(&mut self) {
        self.set_reading(PARKED);
    }

    #[inline]
    pub const fn is_parked(self) -> bool {
        self.reading() == PARKED
    }

    /// Moves on a clock that is never parked.
    #[inline]
    pub const fn advance(&mut self, dt: Time) {
        // One addition on both paths, so that the optimiser can see that the tag stays.
        let step = (dt.as_units() as i64) << TAG_BITS;
        self.0 += if self.0 > i64::MAX - step { self.room_left() } else { step };
    }

    // Cold, so that `advance` is an add and a branch that is never taken.
    #[cold]
    #[inline]
    const fn room_left(self) -> i64 {
        (i64::MAX - self.0) & !TAG_MASK
    }

    #[inline]
    pub const fn advance_unless_parked(&mut self, dt: Time) {
        let mut moved = *self;
        moved.advance(dt);
        self.0 = if self.is_parked() { self.0 } else { moved.0 };
    }

    #[inline]
    pub const fn is_due(self) -> bool {
        self.0 >= 0
    }

    #[inline]
    pub const fn has_reached(self, mark: Time) -> bool {
        self.reading() >= mark.as_units() as i64
    }

    /// The time since the clock came due.
    #[inline]
    pub const fn elapsed(self) -> Time {
        self.past(Time::ZERO)
    }

    /// How far the clock is past `mark`, at most `dt`.
    #[inline]
    pub fn overshoot(self, mark: Time, dt: Time) -> Time {
        self.past(mark).min(dt)
    }

    #[inline]
    const fn past(self, mark: Time) -> Time {
        let units = self.reading() - mark.as_units() as i64;
        Time::from_units(if units > 0 { units as u64 } else { 0 })
    }

    /// How long until the clock reaches `mark`.
    #[inline]
    pub const fn until(self, mark: Time) -> Time {
        let units = mark.as_units() as i64 - self.reading();
        Time::from_units(if units > 0 { units as u64 } else { 0 })
    }

    /// How many beats of `period` [`Self::next_beat`] would pass.
    #[inline]
    pub const fn beats(self, period: Time) -> u32 {
        super::ticks(self.elapsed(), period).saturating_add(1)
    }

    /// Moves a due clock to the first beat of `period` that lies past now.
    #[inline]
    pub const fn next_beat(&mut self, period: Time) {
        self.drop_periods(period);
        self.set_reading(self.reading() - period.as_units() as i64);
    }

    /// Keeps only the time since the last beat of `period`.
    #[inline]
    pub const fn drop_periods(&mut self, period: Time) {
        let (late, period) = (self.reading(), period.as_units() as i64);
        // A beat is seldom a whole period late, and a 64-bit division is slow.
        if late >= period {
            self.set_reading(if period == 0 { 0 } else { late % period });
        }
    }

    /// Follows the guard of `when … for length`, and returns whether it has been true that long.
    #[inline]
    pub const fn sustain(&mut self, guard: bool, length: Time) -> bool {
        if !guard {
            self.park();
            return false;
        }
        if self.is_parked() {
            self.set_reading(0);
        }
        self.has_reached(length)
    }

    /// Twice the tag, plus one while the clock is not due. It compiles to one instruction.
    #[inline]
    pub const fn tag_and_phase(self) -> usize {
        (self.0 as u64).rotate_left(1) as u8 as usize
    }
}

impl fmt::Debug for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.is_parked(), self.is_due()) {
            (true, _) => f.write_str("idle"),
            (_, true) => write!(f, "{}", self.elapsed()),
            (_, false) => write!(f, "due in {}", self.until(Time::ZERO)),
        }
    }
}
