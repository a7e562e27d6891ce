//! What the `#[test]`s made from `test` blocks record and compare.

use core::fmt;

use crate::{Percent, Time};

/// An argument of an action or a sensor. Two NaNs match.
#[derive(Clone, Copy)]
pub enum Argument {
    Bool(bool),
    I32(i32),
    U32(u32),
    F32(f32),
    Time(Time),
    Percent(Percent),
    Variant(&'static str),
    Text(&'static str),
}

impl PartialEq for Argument {
    fn eq(&self, other: &Self) -> bool {
        let floats_match = |a: f32, b: f32| a == b || a.is_nan() && b.is_nan();
        match (*self, *other) {
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::I32(a), Self::I32(b)) => a == b,
            (Self::U32(a), Self::U32(b)) => a == b,
            (Self::F32(a), Self::F32(b)) => floats_match(a, b),
            (Self::Time(a), Self::Time(b)) => a == b,
            (Self::Percent(a), Self::Percent(b)) => floats_match(a.get(), b.get()),
            (Self::Variant(a), Self::Variant(b)) | (Self::Text(a), Self::Text(b)) => a == b,
            _ => false,
        }
    }
}

impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::I32(value) => value.fmt(f),
            Self::U32(value) => value.fmt(f),
            Self::F32(value) => value.fmt(f),
            Self::Time(value) => value.fmt(f),
            Self::Percent(value) => value.fmt(f),
            Self::Variant(name) => f.write_str(name),
            Self::Text(text) => write!(f, "{text:?}"),
        }
    }
}

/// An action's name and its arguments, in storage that the test provides.
#[derive(PartialEq)]
pub struct Call<Arguments>(pub &'static str, pub Arguments);

impl<Arguments: AsRef<[Argument]>> fmt::Debug for Call<Arguments> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}(", self.0)?;
        for (index, argument) in self.1.as_ref().iter().enumerate() {
            write!(f, "{}{argument}", if index == 0 { "" } else { ", " })?;
        }
        f.write_str(")")
    }
}
