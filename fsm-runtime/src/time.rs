use core::fmt;
use core::iter::Sum;
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Sub, SubAssign};
use core::time::Duration;

use crate::padding::write_padded;

const NANOS_PER_SEC: u64 = 1_000_000_000;

/// A length of game time, counted in units of 1/1,008,000 s.
///
/// Milliseconds and the frames of common rates are whole numbers of units, so timers do not
/// drift. A time is never negative: arithmetic saturates, conversions round to the nearest unit,
/// and NaN or a division by zero gives zero.
///
/// ```
/// # use fsm_lang::Time;
/// assert_eq!(Time::frame(60) * 60, Time::from_secs(1));
/// assert_eq!(Time::from_secs_f32(1.0 / 60.0), Time::frame(60));
/// assert_eq!(Time::from_millis(250) - Time::from_secs(1), Time::ZERO);
/// assert_eq!(Time::from_millis(1500).to_string(), "1.5s");
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(u64);

impl Time {
    /// No time.
    pub const ZERO: Self = Self(0);
    /// The longest time: 2^56 − 1 units, over 2,000 years.
    pub const MAX: Self = Self((1 << 56) - 1);
    /// The units in one second.
    pub const UNITS_PER_SEC: u64 = 1_008_000;

    /// A time of so many units.
    ///
    /// ```
    /// # use fsm_lang::Time;
    /// assert_eq!(Time::from_units(Time::UNITS_PER_SEC), Time::from_secs(1));
    /// assert_eq!(Time::from_units(u64::MAX), Time::MAX);
    /// ```
    #[inline]
    #[must_use]
    pub const fn from_units(units: u64) -> Self {
        if units < Self::MAX.0 { Self(units) } else { Self::MAX }
    }

    /// A time of so many seconds.
    ///
    /// ```
    /// # use fsm_lang::Time;
    /// assert_eq!(Time::from_secs(2).as_millis(), 2000);
    /// ```
    #[inline]
    #[must_use]
    pub const fn from_secs(secs: u64) -> Self {
        Self::from_units(secs.saturating_mul(Self::UNITS_PER_SEC))
    }

    /// A time of so many milliseconds.
    ///
    /// ```
    /// # use fsm_lang::Time;
    /// assert_eq!(Time::from_millis(250) * 4, Time::from_secs(1));
    /// ```
    #[inline]
    #[must_use]
    pub const fn from_millis(millis: u64) -> Self {
        Self::from_units(millis.saturating_mul(Self::UNITS_PER_SEC / 1000))
    }

    /// The time nearest to so many seconds.
    ///
    /// ```
    /// # use fsm_lang::Time;
    /// assert_eq!(Time::from_secs_f32(0.1), Time::from_millis(100));
    /// assert_eq!(Time::from_secs_f32(-1.0), Time::ZERO);
    /// ```
    #[inline]
    #[must_use]
    pub const fn from_secs_f32(secs: f32) -> Self {
        Self::from_secs_f64(secs as f64)
    }

    /// The time nearest to so many seconds.
    ///
    /// ```
    /// # use fsm_lang::Time;
    /// assert_eq!(Time::from_secs_f64(1.0 / 144.0), Time::frame(144));
    /// ```
    #[inline]
    #[must_use]
    pub const fn from_secs_f64(secs: f64) -> Self {
        Self::nearest(secs * Self::UNITS_PER_SEC as f64)
    }

    /// The time nearest to a `Duration`; `into()` does the same outside a `const`.
    ///
    /// ```
    /// # use fsm_lang::Time;
    /// const TICK: Time = Time::from_duration(std::time::Duration::from_micros(16_667));
    /// assert_eq!(TICK, Time::frame(60));
    /// ```
    #[inline]
    #[must_use]
    pub const fn from_duration(duration: Duration) -> Self {
        let nanos = duration.subsec_nanos() as u64;
        let fraction = (nanos * Self::UNITS_PER_SEC + NANOS_PER_SEC / 2) / NANOS_PER_SEC;
        Self::from_secs(duration.as_secs()).saturating_add(Self(fraction))
    }

    /// One frame at `hz` frames a second; zero if `hz` is.
    ///
    /// ```
    /// # use fsm_lang::Time;
    /// assert_eq!(Time::frame(50), Time::from_millis(20));
    /// ```
    #[inline]
    #[must_use]
    pub const fn frame(hz: u32) -> Self {
        match hz as u64 {
            0 => Self::ZERO,
            hz => Self((2 * Self::UNITS_PER_SEC + hz) / (2 * hz)),
        }
    }

    /// The exact number of units.
    ///
    /// ```
    /// # use fsm_lang::Time;
    /// assert_eq!(Time::frame(60).as_units(), 16_800);
    /// ```
    #[inline]
    #[must_use]
    pub const fn as_units(self) -> u64 {
        self.0
    }

    /// The whole seconds, without the fraction, as `Duration::as_secs` gives.
    ///
    /// ```
    /// # use fsm_lang::Time;
    /// assert_eq!(Time::from_millis(1999).as_secs(), 1);
    /// ```
    #[inline]
    #[must_use]
    pub const fn as_secs(self) -> u64 {
        self.0 / Self::UNITS_PER_SEC
    }

    /// The whole milliseconds, without the fraction, as `Duration::as_millis` gives.
    ///
    /// ```
    /// # use fsm_lang::Time;
    /// assert_eq!(Time::frame(60).as_millis(), 16);
    /// ```
    #[inline]
    #[must_use]
    pub const fn as_millis(self) -> u64 {
        self.0 / (Self::UNITS_PER_SEC / 1000)
    }

    /// The time in seconds.
    ///
    /// ```
    /// # use fsm_lang::Time;
    /// assert_eq!(Time::from_millis(1500).as_secs_f32(), 1.5);
    /// ```
    #[inline]
    #[must_use]
    pub const fn as_secs_f32(self) -> f32 {
        self.as_secs_f64() as f32
    }

    /// The time in seconds.
    ///
    /// ```
    /// # use fsm_lang::Time;
    /// assert_eq!(Time::frame(64).as_secs_f64(), 0.015625);
    /// ```
    #[inline]
    #[must_use]
    pub const fn as_secs_f64(self) -> f64 {
        self.0 as f64 / Self::UNITS_PER_SEC as f64
    }

    /// Whether this is [`Time::ZERO`].
    ///
    /// ```
    /// # use fsm_lang::Time;
    /// assert!((Time::from_secs(1) - Time::from_secs(2)).is_zero());
    /// ```
    #[inline]
    #[must_use]
    pub const fn is_zero(self) -> bool {
        self.0 == 0
    }

    /// `+`, for use in a `const`.
    ///
    /// ```
    /// # use fsm_lang::Time;
    /// const LATER: Time = Time::MAX.saturating_add(Time::from_secs(1));
    /// assert_eq!(LATER, Time::MAX);
    /// ```
    #[inline]
    #[must_use]
    pub const fn saturating_add(self, other: Self) -> Self {
        Self::from_units(self.0 + other.0)
    }

    /// `-`, for use in a `const`.
    ///
    /// ```
    /// # use fsm_lang::Time;
    /// const LEFT: Time = Time::from_secs(1).saturating_sub(Time::from_millis(250));
    /// assert_eq!(LEFT, Time::from_millis(750));
    /// ```
    #[inline]
    #[must_use]
    pub const fn saturating_sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }

    /// `*`, for use in a `const`. Halves round up.
    ///
    /// ```
    /// # use fsm_lang::Time;
    /// const SLOWED: Time = Time::from_secs(2).mul_f64(1.5);
    /// assert_eq!(SLOWED, Time::from_secs(3));
    /// ```
    #[inline]
    #[must_use]
    pub const fn mul_f64(self, factor: f64) -> Self {
        Self::nearest(self.0 as f64 * factor)
    }

    /// `/`, for use in a `const`. Halves round up.
    ///
    /// ```
    /// # use fsm_lang::Time;
    /// const HASTED: Time = Time::from_secs(3).div_f64(1.5);
    /// assert_eq!(HASTED, Time::from_secs(2));
    /// ```
    #[inline]
    #[must_use]
    pub const fn div_f64(self, divisor: f64) -> Self {
        if divisor == 0.0 { Self::ZERO } else { Self::nearest(self.0 as f64 / divisor) }
    }

    // `f64::round` is not in `core`, and adding a half first would round twice.
    #[inline]
    const fn nearest(units: f64) -> Self {
        let whole = units as u64;
        Self::from_units(whole.saturating_add((units - whole as f64 >= 0.5) as u64))
    }
}

impl From<Duration> for Time {
    #[inline]
    fn from(duration: Duration) -> Self {
        Self::from_duration(duration)
    }
}

impl From<Time> for Duration {
    #[inline]
    fn from(time: Time) -> Self {
        let fraction = time.0 % Time::UNITS_PER_SEC;
        let nanos = (fraction * NANOS_PER_SEC + Time::UNITS_PER_SEC / 2) / Time::UNITS_PER_SEC;
        Self::new(time.as_secs(), nanos as u32)
    }
}

macro_rules! operator {
    ($op:ident $method:ident, $assign:ident $assign_method:ident, $right:ty, $body:ident
        $(, $bound:path)?) => {
        impl$(<N: $bound>)? $op<$right> for Time {
            type Output = Self;
            #[inline]
            fn $method(self, right: $right) -> Self {
                self.$body(right.into())
            }
        }

        impl$(<N: $bound>)? $assign<$right> for Time {
            #[inline]
            fn $assign_method(&mut self, right: $right) {
                *self = self.$body(right.into());
            }
        }
    };
}

operator!(Add add, AddAssign add_assign, Time, saturating_add);
operator!(Sub sub, SubAssign sub_assign, Time, saturating_sub);
// With one impl for each kind of number, the type of `time * 2` could not be inferred.
operator!(Mul mul, MulAssign mul_assign, N, mul_f64, Into<f64>);
operator!(Div div, DivAssign div_assign, N, div_f64, Into<f64>);

macro_rules! scaled_by {
    ($($number:ty),*) => {$(
        impl Mul<Time> for $number {
            type Output = Time;
            #[inline]
            fn mul(self, time: Time) -> Time {
                time * self
            }
        }
    )*};
}

scaled_by!(i32, u32, f32, f64);

impl Sum for Time {
    fn sum<I: Iterator<Item = Self>>(times: I) -> Self {
        times.fold(Self::ZERO, Add::add)
    }
}

/// Writes the time as a machine would: `250ms`, `1.5s`. A precision (`{:.2}`) gives seconds with
/// that many decimals; without one there are enough to read the same time back.
impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(decimals) = f.precision() {
            return write_padded(f, format_args!("{:.decimals$}s", self.as_secs_f64()));
        }
        let fraction = self.0 % Self::UNITS_PER_SEC;
        // Steps of 100 ns are fine enough to tell any two units apart.
        let steps = (fraction * 10_000_000 + Self::UNITS_PER_SEC / 2) / Self::UNITS_PER_SEC;
        let (whole, mut rest, mut decimals, unit) = match self.as_secs() {
            0 if steps > 0 => (steps / 10_000, steps % 10_000, 4, "ms"),
            secs => (secs, steps, 7, "s"),
        };
        while decimals > 0 && rest % 10 == 0 {
            rest /= 10;
            decimals -= 1;
        }
        match decimals {
            0 => write_padded(f, format_args!("{whole}{unit}")),
            _ => write_padded(f, format_args!("{whole}.{rest:0decimals$}{unit}")),
        }
    }
}

impl fmt::Debug for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
