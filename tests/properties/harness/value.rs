//! Between Rust's types and the IR's values.

use fsm_dsl::ir::{TextId, Value};
use fsm_lang::support::Identity;
use fsm_lang::{Percent, Time};

/// The host type of the random machines.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize,
)]
pub struct Handle(u32);

pub trait Dynamic {
    fn from_value(value: Value) -> Self;
    fn to_value(self) -> Value;
}

macro_rules! dynamic {
    ($($ty:ty: $variant:ident),*) => {$(
        impl Dynamic for $ty {
            fn from_value(value: Value) -> Self {
                let Value::$variant(value) = value else { panic!("{value:?} has the wrong type") };
                value
            }

            fn to_value(self) -> Value {
                Value::$variant(self)
            }
        }
    )*};
}

dynamic!(bool: Bool, i32: I32, u32: U32, f32: F32, Time: Time, Percent: Percent);

impl Dynamic for Handle {
    fn from_value(value: Value) -> Self {
        Self(value.as_f64() as u32)
    }

    fn to_value(self) -> Value {
        Value::Host(TextId(self.0))
    }
}

/// Compares floats by their bits, with all NaNs as one.
#[derive(Clone, Copy)]
pub struct Exact(pub Value);

impl Exact {
    pub fn all(values: Vec<Value>) -> Vec<Self> {
        values.into_iter().map(Self).collect()
    }
}

impl PartialEq for Exact {
    fn eq(&self, other: &Self) -> bool {
        match (self.0, other.0) {
            (Value::F32(left), Value::F32(right)) => left.identity() == right.identity(),
            (Value::Percent(left), Value::Percent(right)) => left.identity() == right.identity(),
            (left, right) => left == right,
        }
    }
}

impl std::fmt::Debug for Exact {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}
