use core::fmt;

use crate::Time;

/// The low bits of a clock, which its reading leaves free.
pub const SPARE_BITS: u32 = 7;
const SPARE: i64 = (1 << SPARE_BITS) - 1;

/// A clock with nothing in its spare bits.
pub type Clock = PackedClock<0, 0>;

/// A signed reading that counts up with game time and stops at [`Time::MAX`].
///
/// Started at minus a delay, it is *due* from zero on and then tells how late it is, so one word
/// serves for a deadline, its overshoot and an `elapsed`.
///
/// The reading takes 57 bits. The lowest `TAG_BITS` of the other seven hold a state's id, which is
/// how a simple brain fits in eight bytes. The next `PHASE_BITS` hold a *phase*: which `after` of a
/// timeline the clock counts for.
#[derive(Clone, Copy, Default)]
pub struct PackedClock<const TAG_BITS: u32, const PHASE_BITS: u32>(i64);

impl Clock {
    /// A clock with this reading, which must be no longer than a time.
    #[inline]
    pub const fn at(reading: i64) -> Self {
        Self(reading << SPARE_BITS)
    }
}

impl<const TAG_BITS: u32, const PHASE_BITS: u32> PackedClock<TAG_BITS, PHASE_BITS> {
    pub const ZERO: Self = Self(0);
    /// Far in the past, and with the highest phase, which no `after` has.
    pub const PARKED: Self = Self(i64::MIN | Self::PHASE);

    const PHASE: i64 = ((1 << PHASE_BITS) - 1) << TAG_BITS;
    const TAG: i64 = (1 << TAG_BITS) - 1;

    /// The same clock, in phase zero unless it is parked.
    #[inline]
    pub const fn pack(clock: Clock) -> Self {
        if clock.is_parked() { Self::PARKED } else { Self(clock.0) }
    }

    /// The same clock, without its tag and its phase.
    #[inline]
    pub const fn plain(self) -> Clock {
        if PHASE_BITS > 0 && self.is_parked() { Clock::PARKED } else { Clock::at(self.reading()) }
    }

    #[inline]
    pub const fn tag(self) -> u16 {
        (self.0 & Self::TAG) as u16
    }

    #[inline]
    pub const fn set_tag(&mut self, tag: u16) {
        self.0 = self.0 & !Self::TAG | tag as i64;
    }

    /// Twice the tag, plus one while the clock is not due. It takes one rotation.
    #[inline]
    pub const fn tag_and_sign(self) -> usize {
        ((self.0 as u64).rotate_left(1) & (2 * Self::TAG + 1) as u64) as usize
    }

    #[inline]
    pub const fn reading(self) -> i64 {
        self.0 >> SPARE_BITS
    }

    /// Makes the clock due `delay` after a moment that lies `head_start` in the past, in phase zero.
    #[inline]
    pub const fn start(&mut self, head_start: Time, delay: Time) {
        self.0 = (shifted(head_start) - shifted(delay)) | self.0 & Self::TAG;
    }

    /// Marks a spent `after`, a `for` that is not counting, or a clock that no state is using.
    ///
    /// A clock with phases stays parked as it advances, though its reading moves. One without needs
    /// [`Self::advance_unless_parked`] for that.
    #[inline]
    pub const fn park(&mut self) {
        self.0 = Self::PARKED.0 | self.0 & Self::TAG;
    }

    #[inline]
    pub const fn is_parked(self) -> bool {
        match PHASE_BITS {
            0 => self.0 & !Self::TAG == Self::PARKED.0,
            _ => self.0 & Self::PHASE == Self::PHASE,
        }
    }

    #[inline]
    pub const fn advance(&mut self, dt: Time) {
        let (sum, overflows) = self.0.overflowing_add(shifted(dt));
        self.0 = if overflows { saturated(sum) } else { sum };
    }

    /// Whether advancing by `dt` would stay within [`Time::MAX`].
    #[inline]
    pub const fn has_room_for(self, dt: Time) -> bool {
        self.0 <= i64::MAX - shifted(dt)
    }

    /// Advances a clock that [has room](Self::has_room_for) for it.
    #[inline]
    pub const fn advance_within_room(&mut self, dt: Time) {
        self.0 = self.0.wrapping_add(shifted(dt));
    }

    #[inline]
    pub fn advance_unless_parked(&mut self, dt: Time) {
        self.advance(dt_unless(self.is_parked(), dt));
    }

    #[inline]
    pub const fn is_due(self) -> bool {
        self.0 >= 0
    }

    #[inline]
    pub const fn has_reached(self, mark: Time) -> bool {
        self.0 >= shifted(mark)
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
        self.0 -= shifted(period);
    }

    /// Keeps only the time since the last beat of `period`.
    #[inline]
    pub const fn drop_periods(&mut self, period: Time) {
        // A beat is seldom a whole period late, and a 64-bit division is slow.
        if self.has_reached(period) {
            self.0 = self.within(period);
        }
    }

    #[cold]
    #[inline]
    const fn within(self, period: Time) -> i64 {
        let late = if period.is_zero() { 0 } else { self.reading() % period.as_units() as i64 };
        late << SPARE_BITS | self.0 & Self::TAG
    }

    /// Follows the guard of `when … for length`, and returns whether it has been true that long.
    #[inline]
    pub const fn sustain(&mut self, guard: bool, length: Time) -> bool {
        if !guard {
            self.park();
            return false;
        }
        if self.is_parked() {
            self.start(Time::ZERO, Time::ZERO);
        }
        self.has_reached(length)
    }

    #[inline]
    pub const fn phase(self) -> usize {
        ((self.0 & Self::PHASE) >> TAG_BITS) as usize
    }

    #[inline]
    pub const fn is_due_in(self, phase: usize) -> bool {
        self.phase() == phase && self.is_due()
    }

    /// Moves a due clock on to the next `after` of its timeline, which comes `gap` later.
    #[inline]
    pub const fn next_phase(&mut self, gap: Time) {
        self.0 = self.0 - shifted(gap) + (1 << TAG_BITS);
    }

    /// The clock that the `after` of `phase` would have had to itself, in a timeline of `times`.
    #[inline]
    pub const fn of_phase(self, phase: usize, times: &[Time]) -> Clock {
        if self.phase() > phase {
            return Clock::PARKED;
        }
        let gap = times[phase].saturating_sub(times[self.phase()]);
        Clock::at(self.reading() - gap.as_units() as i64)
    }

    /// A parked clock, unless this one is in `phase`.
    #[inline]
    pub const fn only_in(self, phase: usize) -> Clock {
        if self.phase() == phase { self.plain() } else { Clock::PARKED }
    }
}

#[inline]
const fn shifted(time: Time) -> i64 {
    (time.as_units() as i64) << SPARE_BITS
}

// Cold, so that `advance` is an add and a branch that is never taken.
#[cold]
#[inline]
const fn saturated(clock: i64) -> i64 {
    i64::MAX & !SPARE | clock & SPARE
}

/// No time if `is_still`, and else `dt`. It takes no branch, which a crowd would mispredict.
#[inline]
pub fn dt_unless(is_still: bool, dt: Time) -> Time {
    core::hint::select_unpredictable(is_still, Time::ZERO, dt)
}

impl<const TAG_BITS: u32, const PHASE_BITS: u32> fmt::Debug for PackedClock<TAG_BITS, PHASE_BITS> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.is_parked(), self.is_due()) {
            (true, _) => f.write_str("idle"),
            (_, true) => write!(f, "{}", self.elapsed()),
            (_, false) => write!(f, "due in {}", self.until(Time::ZERO)),
        }
    }
}
