use core::fmt;
use core::ops::{Add, Mul, Sub};

use crate::Time;
use crate::padding::write_padded;

/// A percentage, written `25%` in a machine. It may lie outside 0 to 100.
///
/// ```
/// # use fsm_lang::Percent;
/// let nerve = Percent::new(25.0);
/// assert_eq!(200.0 * nerve, 50.0);
/// assert_eq!(nerve.to_string(), "25%");
/// ```
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub struct Percent(f32);

impl Percent {
    /// 0%.
    pub const ZERO: Self = Self(0.0);
    /// 100%.
    pub const FULL: Self = Self(100.0);
    /// The largest finite percentage. For 100%, use [`Percent::FULL`].
    pub const MAX: Self = Self(f32::MAX);

    /// From the number before the sign.
    ///
    /// ```
    /// # use fsm_lang::Percent;
    /// assert_eq!(Percent::new(100.0), Percent::FULL);
    /// ```
    #[inline]
    #[must_use]
    pub const fn new(percent: f32) -> Self {
        Self(percent)
    }

    /// From a share of one.
    ///
    /// ```
    /// # use fsm_lang::Percent;
    /// assert_eq!(Percent::from_fraction(0.25), Percent::new(25.0));
    /// ```
    #[inline]
    #[must_use]
    pub const fn from_fraction(fraction: f32) -> Self {
        Self(fraction * 100.0)
    }

    /// The number before the sign.
    ///
    /// ```
    /// # use fsm_lang::Percent;
    /// assert_eq!(Percent::FULL.get(), 100.0);
    /// ```
    #[inline]
    #[must_use]
    pub const fn get(self) -> f32 {
        self.0
    }

    /// The share of one, as `p as f32` gives in a machine.
    ///
    /// ```
    /// # use fsm_lang::Percent;
    /// assert_eq!(Percent::new(25.0).as_fraction(), 0.25);
    /// ```
    #[inline]
    #[must_use]
    pub const fn as_fraction(self) -> f32 {
        self.0 / 100.0
    }
}

impl Add for Percent {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Percent {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

macro_rules! share_of {
    ($($whole:ty),*) => {$(
        impl Mul<Percent> for $whole {
            type Output = $whole;
            #[inline]
            fn mul(self, share: Percent) -> $whole {
                self * share.as_fraction()
            }
        }

        impl Mul<$whole> for Percent {
            type Output = $whole;
            #[inline]
            fn mul(self, whole: $whole) -> $whole {
                whole * self
            }
        }
    )*};
}

share_of!(f32, Time);

impl fmt::Display for Percent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match f.precision() {
            Some(decimals) => write_padded(f, format_args!("{:.decimals$}%", self.0)),
            None => write_padded(f, format_args!("{}%", self.0)),
        }
    }
}

impl fmt::Debug for Percent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
