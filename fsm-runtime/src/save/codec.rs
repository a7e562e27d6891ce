//! Numbers in a save. They keep their values through readers that have only `f64`, as JavaScript.

use alloc::string::String;
use core::fmt::{self, Display};
use core::marker::PhantomData;
use core::str::FromStr;

use serde::de::{Error, IgnoredAny, MapAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::value::Float;
use crate::support::Identity;
use crate::{Percent, Time};

/// For `#[serde(with)]` on an integer.
pub(crate) mod whole {
    use super::*;

    /// Some JSON libraries print no more than 14 digits.
    const LARGEST_PLAIN: u128 = 99_999_999_999_999;

    pub fn serialize<T, S>(number: &T, serializer: S) -> Result<S::Ok, S::Error>
    where
        T: Copy + Display + Into<i128> + Serialize,
        S: Serializer,
    {
        if serializer.is_human_readable() && (*number).into().unsigned_abs() > LARGEST_PLAIN {
            serializer.collect_str(number)
        } else {
            number.serialize(serializer)
        }
    }

    pub fn deserialize<'de, T, D>(deserializer: D) -> Result<T, D::Error>
    where
        T: TryFrom<i128> + Deserialize<'de>,
        D: Deserializer<'de>,
    {
        if !deserializer.is_human_readable() {
            return T::deserialize(deserializer);
        }
        let number: i128 = deserializer.deserialize_any(NumberVisitor(PhantomData))?;
        T::try_from(number).map_err(|_| D::Error::custom(format_args!("{number} is out of range")))
    }
}

trait Number: FromStr {
    const EXPECTED: &str;
    fn from_integer(value: i128) -> Self;
    fn from_float(value: f64) -> Option<Self>;
}

impl Number for i128 {
    const EXPECTED: &str = "a whole number, which must be in a string if it is above 2^53";

    fn from_integer(value: i128) -> Self {
        value
    }

    /// A larger float has lost digits on the way.
    fn from_float(value: f64) -> Option<Self> {
        Some(value as Self).filter(|&whole| whole as f64 == value && whole.unsigned_abs() < 1 << 53)
    }
}

impl Number for f32 {
    const EXPECTED: &str = "a number, or one in a string such as \"inf\"";

    fn from_integer(value: i128) -> Self {
        value as Self
    }

    fn from_float(value: f64) -> Option<Self> {
        Some(value as Self)
    }
}

struct NumberVisitor<T>(PhantomData<T>);

impl<'de, T: Number> Visitor<'de> for NumberVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(T::EXPECTED)
    }

    fn visit_i64<E>(self, value: i64) -> Result<T, E> {
        Ok(T::from_integer(value.into()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<T, E> {
        Ok(T::from_integer(value.into()))
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<T, E> {
        T::from_float(value).ok_or_else(|| E::invalid_value(Unexpected::Float(value), &self))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        let number = text.parse().ok().or_else(|| T::from_float(text.parse().ok()?));
        number.ok_or_else(|| E::invalid_value(Unexpected::Str(text), &self))
    }

    /// With its feature `arbitrary_precision`, serde_json gives a number as a map to its text.
    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<T, A::Error> {
        match map.next_entry::<IgnoredAny, String>() {
            Ok(Some((_, text))) => self.visit_str(&text),
            _ => Err(A::Error::invalid_type(Unexpected::Map, &self)),
        }
    }
}

impl Serialize for Float {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let value = f32::from_bits(self.0);
        // JSON has no infinity and no NaN, and its readers round the very small and large twice.
        let is_ordinary = self.0 == 0 || (1e-10..1e15).contains(&value.abs());
        if is_ordinary || !serializer.is_human_readable() {
            serializer.serialize_f32(value)
        } else {
            serializer.collect_str(&format_args!("{value:?}"))
        }
    }
}

impl<'de> Deserialize<'de> for Float {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = match deserializer.is_human_readable() {
            true => deserializer.deserialize_any(NumberVisitor(PhantomData))?,
            false => f32::deserialize(deserializer)?,
        };
        Ok(Self(value.identity()))
    }
}

/// As its count of units.
impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        whole::serialize(&self.as_units(), serializer)
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let units: u64 = whole::deserialize(deserializer)?;
        let time = Some(Self::from_units(units)).filter(|time| time.as_units() == units);
        time.ok_or_else(|| {
            D::Error::custom(format_args!("{units} units are more than a time holds"))
        })
    }
}

/// As the number before the `%`.
impl Serialize for Percent {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Float(self.identity()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Percent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Float::deserialize(deserializer).map(|value| Self::new(f32::from_bits(value.0)))
    }
}
