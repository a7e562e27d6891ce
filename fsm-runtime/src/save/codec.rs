//! The serde impls that are not derived.

use core::fmt;

use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::document::{FORMAT, Float, Format};
use crate::support::Identity;
use crate::{Percent, Time};

impl Serialize for Format {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        FORMAT.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Format {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            FORMAT => Ok(Self),
            0 => Err(D::Error::custom("the save is damaged: there is no format 0")),
            newer => Err(D::Error::custom(format_args!(
                "the save has format {newer}, from a newer fsm-lang; this one reads format {FORMAT}"
            ))),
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
            true => deserializer.deserialize_any(FloatVisitor)?,
            false => f32::deserialize(deserializer)?,
        };
        Ok(Self(value.identity()))
    }
}

struct FloatVisitor;

impl Visitor<'_> for FloatVisitor {
    type Value = f32;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, or one in a string such as \"inf\"")
    }

    fn visit_f64<E>(self, value: f64) -> Result<f32, E> {
        Ok(value as f32)
    }

    fn visit_i64<E>(self, value: i64) -> Result<f32, E> {
        Ok(value as f32)
    }

    fn visit_u64<E>(self, value: u64) -> Result<f32, E> {
        Ok(value as f32)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<f32, E> {
        text.parse().map_err(|_| E::invalid_value(serde::de::Unexpected::Str(text), &self))
    }
}

/// As its count of units.
impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.as_units().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let units = u64::deserialize(deserializer)?;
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
