use core::fmt::{self, Display, Formatter};

use crate::{Percent, Time};

/// A value of the language. It displays as it would be written.
///
/// ```
#[doc = traced_guard!()]
/// let mut nearest = f32::INFINITY;
/// run(14.0, |trace| {
///     if let Kind::Read { text: "player", value: Value::F32(distance), .. } = trace.kind {
///         nearest = nearest.min(distance);
///     }
/// });
/// assert_eq!(nearest, 14.0);
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Value<'a> {
    /// A `bool`.
    Bool(bool),
    /// An `i32`.
    I32(i32),
    /// A `u32`.
    U32(u32),
    /// An `f32` or a `distance`.
    F32(f32),
    /// A `time`.
    Time(Time),
    /// A `percent`.
    Percent(Percent),
    /// A variant of an `enum`, or a value of a host type.
    Other(&'a dyn fmt::Debug),
}

impl Display for Value<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Bool(value) => value.fmt(f),
            Self::I32(value) => value.fmt(f),
            Self::U32(value) => value.fmt(f),
            Self::F32(f32::INFINITY) => f.pad("far"),
            Self::F32(f32::NEG_INFINITY) => f.pad("-far"),
            Self::F32(value) if value == 0.0 || (1e-5..1e9).contains(&value.abs()) => value.fmt(f),
            Self::F32(value) => fmt::LowerExp::fmt(&value, f),
            Self::Time(value) => value.fmt(f),
            Self::Percent(value) => value.fmt(f),
            Self::Other(value) => value.fmt(f),
        }
    }
}

macro_rules! values {
    ($($variant:ident($ty:ty)),*) => {$(
        impl From<$ty> for Value<'_> {
            #[inline]
            fn from(value: $ty) -> Self {
                Self::$variant(value)
            }
        }
    )*};
}

values!(Bool(bool), I32(i32), U32(u32), F32(f32), Time(Time), Percent(Percent));
