//! Types, values, and the operations on them, for folding and interpreting.
//!
//! The operations trust the type checker: given operands that it would refuse, they return the
//! first.
#![expect(clippy::wildcard_enum_match_arm, reason = "lowering has checked the types")]

use fsm_runtime::support as rt;
use fsm_runtime::{Percent, Time};

use super::{Arithmetic, Comparison, EnumId, Function, HostTypeId, TextId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Bool,
    I32,
    U32,
    F32,
    /// Cannot be written. It serves for weights, shares and the factors of times.
    F64,
    /// Only in declarations; an expression that reads one is an `F32`.
    Distance,
    Time,
    Percent,
    Enum(EnumId),
    Host(HostTypeId),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Bool(bool),
    I32(i32),
    U32(u32),
    F32(f32),
    F64(f64),
    Time(Time),
    Percent(Percent),
    /// With the position of the variant.
    Enum(EnumId, u32),
    /// Outside tests, the only constant is `TextId(0)`, which stands for the type's `Default`.
    Host(TextId),
}

impl Type {
    /// The type of an expression that reads something declared with this one.
    #[must_use]
    pub fn when_read(self) -> Self {
        if self == Self::Distance { Self::F32 } else { self }
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::I32 | Self::U32 | Self::F32)
    }

    pub fn default_value(self) -> Value {
        match self {
            Self::Bool => Value::Bool(false),
            Self::I32 => Value::I32(0),
            Self::U32 => Value::U32(0),
            Self::F32 => Value::F32(0.0),
            Self::F64 => Value::F64(0.0),
            Self::Distance => Value::F32(f32::INFINITY),
            Self::Time => Value::Time(Time::ZERO),
            Self::Percent => Value::Percent(Percent::ZERO),
            Self::Enum(id) => Value::Enum(id, 0),
            Self::Host(_) => Value::Host(TextId(0)),
        }
    }
}

impl Value {
    pub fn to_dynamic(self) -> rt::Dynamic<TextId> {
        match self {
            Self::Bool(value) => rt::Dynamic::Bool(value),
            Self::I32(value) => rt::Dynamic::I32(value),
            Self::U32(value) => rt::Dynamic::U32(value),
            Self::F32(value) => rt::Dynamic::F32(value),
            Self::F64(value) => rt::Dynamic::F32(value as f32),
            Self::Time(value) => rt::Dynamic::Time(value),
            Self::Percent(value) => rt::Dynamic::Percent(value),
            Self::Enum(_, variant) => rt::Dynamic::Variant(variant),
            Self::Host(handle) => rt::Dynamic::Host(handle),
        }
    }

    pub fn from_dynamic(value: rt::Dynamic<TextId>, ty: Type) -> Self {
        match (value, ty) {
            (rt::Dynamic::Bool(value), _) => Self::Bool(value),
            (rt::Dynamic::I32(value), _) => Self::I32(value),
            (rt::Dynamic::U32(value), _) => Self::U32(value),
            (rt::Dynamic::F32(value), _) => Self::F32(value),
            (rt::Dynamic::Time(value), _) => Self::Time(value),
            (rt::Dynamic::Percent(value), _) => Self::Percent(value),
            (rt::Dynamic::Variant(variant), Type::Enum(id)) => Self::Enum(id, variant),
            (rt::Dynamic::Variant(_), _) => ty.default_value(),
            (rt::Dynamic::Host(handle), _) => Self::Host(handle),
        }
    }

    #[inline]
    pub fn is_true(self) -> bool {
        matches!(self, Self::Bool(true))
    }

    #[inline]
    pub fn time(self) -> Time {
        if let Self::Time(time) = self { time } else { Time::ZERO }
    }

    /// A number, a time in units, a percentage as written, a variant's position, or 0 or 1.
    #[inline]
    pub fn as_f64(self) -> f64 {
        match self {
            Self::Bool(value) => u32::from(value).into(),
            Self::I32(value) => value.into(),
            Self::U32(value) | Self::Enum(_, value) | Self::Host(TextId(value)) => value.into(),
            Self::F32(value) => value.into(),
            Self::F64(value) => value,
            Self::Time(value) => rt::time_to_f64(value),
            Self::Percent(value) => rt::percent_to_f64(value),
        }
    }

    #[inline]
    pub fn compare(self, comparison: Comparison, right: Self) -> bool {
        match (self, right) {
            (Self::Time(left), Self::Time(right)) => comparison.is_true(left, right),
            _ => comparison.is_true(self.as_f64(), right.as_f64()),
        }
    }

    #[inline]
    #[must_use]
    pub fn arithmetic(self, operator: Arithmetic, right: Self) -> Self {
        use Arithmetic::{Add, Divide, Multiply, Subtract};
        use Value::{F32, F64, I32, Time, U32};
        match (self, operator, right) {
            (I32(a), Add, I32(b)) => I32(a.saturating_add(b)),
            (I32(a), Subtract, I32(b)) => I32(a.saturating_sub(b)),
            (I32(a), Multiply, I32(b)) => I32(a.saturating_mul(b)),
            (I32(a), Divide, I32(b)) => I32(rt::div_i32(a, b)),
            (U32(a), Add, U32(b)) => U32(a.saturating_add(b)),
            (U32(a), Subtract, U32(b)) => U32(a.saturating_sub(b)),
            (U32(a), Multiply, U32(b)) => U32(a.saturating_mul(b)),
            (U32(a), Divide, U32(b)) => U32(rt::div_u32(a, b)),
            (F32(a), Add, F32(b)) => F32(a + b),
            (F32(a), Subtract, F32(b)) => F32(a - b),
            (F32(a), Multiply, F32(b)) => F32(a * b),
            (F32(a), Divide, F32(b)) => F32(a / b),
            (F64(a), Multiply, F64(b)) => F64(a * b),
            (Time(a), Add, Time(b)) => Time(a + b),
            (Time(a), Subtract, Time(b)) => Time(a - b),
            (Time(time), Multiply, F64(factor)) | (F64(factor), Multiply, Time(time)) => {
                Time(time * factor)
            }
            (Time(time), Divide, F64(divisor)) => Time(time / divisor),
            _ => self,
        }
    }

    #[inline]
    #[must_use]
    pub fn apply(self, function: Function, second: Self) -> Self {
        match (function, self, second) {
            (Function::Min, ..) if second.compare(Comparison::Less, self) => second,
            (Function::Max, ..) if second.compare(Comparison::Greater, self) => second,
            (Function::Rem, Self::I32(a), Self::I32(b)) => Self::I32(rt::rem_i32(a, b)),
            (Function::Rem, Self::U32(a), Self::U32(b)) => Self::U32(rt::rem_u32(a, b)),
            (Function::Rem, Self::F32(a), Self::F32(b)) => Self::F32(rt::rem_f32(a, b)),
            (Function::Rem, Self::Time(a), Self::Time(b)) => Self::Time(rt::rem_time(a, b)),
            _ => self,
        }
    }

    #[inline]
    #[must_use]
    pub fn hundredfold(self) -> Self {
        Self::F64(self.as_f64() * 100.0)
    }

    #[inline]
    #[must_use]
    pub fn negate(self) -> Self {
        match self {
            Self::I32(value) => Self::I32(value.saturating_neg()),
            Self::F32(value) => Self::F32(-value),
            _ => self,
        }
    }

    #[inline]
    #[must_use]
    pub fn abs(self) -> Self {
        match self {
            Self::I32(value) => Self::I32(value.saturating_abs()),
            Self::F32(value) => Self::F32(value.abs()),
            _ => self,
        }
    }

    #[inline]
    #[must_use]
    pub fn sign(self) -> Self {
        match self {
            Self::I32(value) => Self::I32(rt::sign_i32(value)),
            Self::F32(value) => Self::F32(rt::sign_f32(value)),
            _ => self,
        }
    }

    #[inline]
    #[must_use]
    pub fn ticks(self, tick: Time) -> Self {
        Self::U32(rt::ticks(self.time(), tick))
    }

    #[inline]
    #[must_use]
    pub fn cast(self, to: Type) -> Self {
        match (self, to) {
            (_, Type::F64) => Self::F64(self.as_f64()),
            (Self::I32(value), Type::U32) => Self::U32(rt::i32_to_u32(value)),
            (Self::I32(value), Type::F32) => Self::F32(rt::i32_to_f32(value)),
            (Self::I32(value), Type::Time) => Self::Time(rt::i32_to_time(value)),
            (Self::U32(value), Type::I32) => Self::I32(rt::u32_to_i32(value)),
            (Self::U32(value), Type::F32) => Self::F32(rt::u32_to_f32(value)),
            (Self::U32(value), Type::Time) => Self::Time(rt::u32_to_time(value)),
            (Self::F32(value), Type::I32) => Self::I32(rt::f32_to_i32(value)),
            (Self::F32(value), Type::U32) => Self::U32(rt::f32_to_u32(value)),
            (Self::F32(value), Type::Time) => Self::Time(rt::f32_to_time(value)),
            (Self::Time(value), Type::I32) => Self::I32(rt::time_to_i32(value)),
            (Self::Time(value), Type::U32) => Self::U32(rt::time_to_u32(value)),
            (Self::Time(value), Type::F32) => Self::F32(rt::time_to_f32(value)),
            (Self::Percent(value), Type::F32) => Self::F32(rt::percent_to_f32(value)),
            _ => self,
        }
    }
}
