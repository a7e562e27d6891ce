//! A tuning file as it is written, before any param gives its values a type.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// The values of a tuning file, by name. It deserialises from a plain table in TOML, JSON or RON.
///
/// ```
#[doc = tuned_fuse!()]
/// let tuning: Tuning = serde_json::from_str(r#"{ "burn": "1.5s" }"#).unwrap();
/// assert_eq!(fuse::Params::DEFAULT.tuned(&tuning).unwrap().burn().as_millis(), 1500);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tuning {
    /// A list, so that a name which stands twice is noticed.
    pub(super) entries: Vec<(String, Entry)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Entry {
    /// A string, or a number or a `bool` as text, since people quote those or not as they please.
    Text(String),
    Table(Tuning),
    /// A list, or nothing.
    Other,
}

/// Being untagged, it also makes RON give a bare variant, such as `Rocket`, by its name.
#[derive(Deserialize)]
#[serde(untagged)]
enum Written {
    Bool(bool),
    Whole(i64),
    Float(f64),
    Text(String),
    Table(Tuning),
    Other(IgnoredAny),
}

impl From<Written> for Entry {
    fn from(written: Written) -> Self {
        match written {
            Written::Bool(value) => Self::Text(value.to_string()),
            Written::Whole(value) => Self::Text(value.to_string()),
            Written::Float(value) => Self::Text(value.to_string()),
            Written::Text(text) => Self::Text(text),
            Written::Table(table) => match &table.entries[..] {
                // With its feature `arbitrary_precision`, serde_json gives a number as such a map.
                [(key, number)] if key.starts_with("$serde_json") => number.clone(),
                _ => Self::Table(table),
            },
            Written::Other(_) => Self::Other,
        }
    }
}

impl<'de> Deserialize<'de> for Tuning {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

#[doc(hidden)]
impl<'de> Visitor<'de> for Tuning {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a table of params and their values")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((name, value)) = map.next_entry::<String, Written>()? {
            self.entries.push((name, value.into()));
        }
        Ok(self)
    }

    /// RON's empty table is `()`.
    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }
}
