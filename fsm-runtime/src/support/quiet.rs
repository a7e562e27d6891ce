//! Quiet bounds: the box of values within which a state's rules can do nothing.
//!
//! Each value is mapped to a 32-bit *key* that keeps its order, so one subtraction and one
//! comparison test both ends of its range. A box may be too small, but never too large.

use super::PackedClock;
use crate::Time;

/// Stands for every time from here on. It is not `i32::MAX`, which no range can hold together
/// with all other keys.
const LONG_TIME: i64 = i32::MAX as i64 - 1;
const INFINITY_BITS: i64 = f32::INFINITY.to_bits() as i64;

/// How the values of one quantity map to keys.
#[derive(Clone, Copy, Debug)]
pub enum Scale {
    Signed,
    /// Also `bool`s and enums.
    Unsigned,
    Float,
    /// A float that is expected not to be negative, and so can be its own key.
    Magnitude,
    /// Times and clocks' readings, in units.
    Time,
}

#[inline]
pub const fn signed_key(value: i32) -> u32 {
    value as u32
}

#[inline]
pub const fn float_key(value: f32) -> u32 {
    flip_negative(value.to_bits() as i32) as u32
}

#[inline]
pub fn time_key(value: Time) -> u32 {
    value.as_units().min(LONG_TIME as u64) as u32
}

#[inline]
pub fn clock_key<const T: u32, const P: u32>(clock: PackedClock<T, P>) -> u32 {
    clock.reading().clamp(i32::MIN.into(), LONG_TIME) as u32
}

/// Cheaper than [`clock_key`], and the same if the clock is due. Else it is that of a long time.
#[inline]
pub fn due_clock_key<const T: u32, const P: u32>(clock: PackedClock<T, P>) -> u32 {
    (clock.reading() as u64).min(LONG_TIME as u64) as u32
}

/// The index of a row in a table that has one more switch.
#[inline]
pub const fn with_switch(row: usize, is_on: bool) -> usize {
    2 * row + is_on as usize
}

/// Turns a float's bits into an integer of the same order, and back.
#[inline]
const fn flip_negative(bits: i32) -> i32 {
    bits ^ ((bits >> 31) & i32::MAX)
}

impl Scale {
    /// The keys of the least and the greatest value. NaNs lie outside.
    const fn ends(self) -> (i64, i64) {
        match self {
            Self::Signed => (i32::MIN as i64, i32::MAX as i64),
            Self::Unsigned => (0, u32::MAX as i64),
            Self::Float => (-INFINITY_BITS - 1, INFINITY_BITS),
            Self::Magnitude => (0, INFINITY_BITS),
            Self::Time => (i32::MIN as i64, LONG_TIME),
        }
    }

    const fn value(self, key: i64) -> f64 {
        match self {
            Self::Float | Self::Magnitude => {
                f32::from_bits(flip_negative(key as i32) as u32) as f64
            }
            _ => key as f64,
        }
    }

    /// The first key whose value, times `factor`, reaches `limit`, or passes it if `is_strict`.
    const fn first_key(self, factor: f64, limit: f64, is_strict: bool) -> i64 {
        let (least, greatest) = self.ends();
        let guess = match self {
            Self::Float | Self::Magnitude => float_key((limit / factor) as f32) as i32 as i64,
            _ => (limit / factor) as i64,
        };
        // The guess is off by rounding only, so the search is a few steps long.
        let mut key = greater(lesser(guess, greatest).saturating_sub(2), least);
        while key <= greatest {
            let value = self.value(key) * factor;
            if value > limit || !is_strict && value == limit {
                break;
            }
            key += 1;
        }
        key
    }
}

/// What a quantity must be, against a limit.
#[derive(Clone, Copy, Debug)]
pub enum Side {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

/// A box that is being narrowed: for each quantity, its first and last key, if it is bounded.
pub struct BoxBuilder<const N: usize> {
    scales: [Scale; N],
    ranges: [Option<(i64, i64)>; N],
    is_closed: bool,
}

impl<const N: usize> BoxBuilder<N> {
    pub const fn new(scales: [Scale; N]) -> Self {
        Self { scales, ranges: [None; N], is_closed: false }
    }

    /// Leaves no room at all.
    pub const fn close(&mut self) {
        self.is_closed = true;
    }

    /// Keeps only values for which `value * factor` lies on `side` of `limit`.
    pub const fn narrow(&mut self, lane: usize, factor: f64, side: Side, limit: f64) {
        if limit.is_nan() {
            return self.close();
        }
        let scale = self.scales[lane];
        let (first, last) = match self.ranges[lane] {
            Some(range) => range,
            None => scale.ends(),
        };
        let reaches = scale.first_key(factor, limit, false);
        let passes = scale.first_key(factor, limit, true);
        // The last key of a time stands for longer times too, so it is below no limit.
        let last_below = if let Scale::Time = scale { lesser(last, LONG_TIME - 1) } else { last };
        let below = (first, lesser(last_below, reaches - 1));
        let above = (greater(first, passes), last);
        self.ranges[lane] = Some(match side {
            Side::Less => below,
            Side::LessOrEqual => (first, lesser(last_below, passes - 1)),
            Side::Equal => (greater(first, reaches), lesser(last_below, passes - 1)),
            Side::GreaterOrEqual => (greater(first, reaches), last),
            Side::Greater => above,
            // Only one side fits in a box. Counts and enums are mostly near zero.
            Side::NotEqual if limit > 0.0 && below.0 <= below.1 => below,
            Side::NotEqual => above,
        });
    }

    pub const fn finish(&self) -> Quiet<N> {
        let mut quiet = Quiet::NEVER;
        let mut lane = 0;
        while lane < N && !self.is_closed {
            let (first, count) = match self.ranges[lane] {
                Some((first, last)) => {
                    (first as u32, lesser(greater(last - first + 1, 0), u32::MAX as i64) as u32)
                }
                // All keys but one: `i32::MAX`, which is also a NaN.
                None => (1 << 31, u32::MAX),
            };
            (quiet.firsts[lane], quiet.counts[lane]) = (biased(first), biased(count));
            lane += 1;
        }
        quiet
    }
}

/// For each quantity, the first key of the box and how many it holds.
///
/// The layout suits SSE2, which then tests four lanes with one subtraction and one comparison: the
/// two lists lie apart, and both are `biased`.
#[derive(Clone, Copy)]
pub struct Quiet<const N: usize> {
    firsts: [i32; N],
    counts: [i32; N],
}

impl<const N: usize> Quiet<N> {
    pub const NEVER: Self = Self { firsts: [0; N], counts: [biased(0); N] };

    #[inline]
    pub const fn contains(&self, lane: usize, key: u32) -> bool {
        (key as i32).wrapping_sub(self.firsts[lane]) < self.counts[lane]
    }
}

/// Makes a signed comparison stand in for an unsigned one.
const fn biased(number: u32) -> i32 {
    number as i32 ^ i32::MIN
}

const fn lesser(first: i64, second: i64) -> i64 {
    if second < first { second } else { first }
}

const fn greater(first: i64, second: i64) -> i64 {
    if second > first { second } else { first }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::Clock;

    type Test = fn(&f64, &f64) -> bool;

    const SIDES: [(Side, Test); 6] = [
        (Side::Equal, f64::eq),
        (Side::NotEqual, f64::ne),
        (Side::Less, f64::lt),
        (Side::LessOrEqual, f64::le),
        (Side::Greater, f64::gt),
        (Side::GreaterOrEqual, f64::ge),
    ];
    const LIMITS: [f64; 14] = [
        f64::NEG_INFINITY,
        -1e300,
        -2_147_483_648.0,
        -7.5,
        -0.0,
        0.0,
        1e-46,
        0.1,
        2500.0,
        2_147_483_646.0,
        2_147_483_647.0,
        1e300,
        f64::INFINITY,
        f64::NAN,
    ];

    /// No value that fails is inside, and every ordinary value that passes is.
    fn check(scale: Scale, key: u32, value: f64, is_ordinary: bool) {
        for (side, test) in SIDES {
            for (limit, factor) in LIMITS.into_iter().flat_map(|it| [(it, 1.0), (it, 100.0)]) {
                let mut room = BoxBuilder::new([scale]);
                room.narrow(0, factor, side, limit);
                let inside = room.finish().contains(0, key);
                let passes = test(&(value * factor), &limit);
                let is_exact = is_ordinary && !matches!(side, Side::NotEqual);
                assert!(
                    if is_exact { inside == passes } else { !inside || passes },
                    "{scale:?}: {value} * {factor} {side:?} {limit}"
                );
            }
        }
    }

    #[test]
    fn a_box_of_floats_holds_the_values_that_pass() {
        let marks = [0.0, 0.001, 0.075, 0.1, 7.5, 25.0, 2500.0, f32::INFINITY, f32::NAN];
        for mark in marks.into_iter().flat_map(|mark| [mark, -mark]) {
            for value in [mark.next_down(), mark, mark.next_up()] {
                check(Scale::Float, float_key(value), value.into(), true);
                check(Scale::Magnitude, value.to_bits(), value.into(), value.is_sign_positive());
            }
        }
    }

    #[test]
    fn a_box_of_whole_numbers_holds_the_values_that_pass() {
        for value in [i32::MIN, -8, -7, -1, 0, 1, 24, 25, 26, 2500, i32::MAX - 1, i32::MAX] {
            check(Scale::Signed, signed_key(value), value.into(), value != i32::MAX);
            check(Scale::Unsigned, value as u32, (value as u32).into(), value != -1);
        }
        for units in [0, 1, 25, 2500, 2501, (1 << 31) - 3, (1 << 31) - 2, 1 << 31, 1 << 50] {
            let key = time_key(Time::from_units(units));
            check(Scale::Time, key, units as f64, units < LONG_TIME as u64);
        }
    }

    #[test]
    fn an_unbounded_lane_holds_any_clock_and_a_closed_room_nothing() {
        let mut room = BoxBuilder::new([Scale::Time]);
        let (mut parked, mut old) = (Clock::ZERO, Clock::ZERO);
        parked.park();
        old.advance(Time::MAX);
        assert!([parked, old].iter().all(|&clock| room.finish().contains(0, clock_key(clock))));
        assert_eq!([parked, old].map(due_clock_key), [clock_key(old); 2]);
        room.close();
        assert!(!room.finish().contains(0, 0));
    }
}
