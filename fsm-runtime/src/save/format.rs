//! Reads a document of any format, and migrates those of earlier ones.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::codec::whole;
use super::document::{Document, Format, Progress, Save, State, split_path};
use super::value::Value;
use crate::Time;

impl Format {
    pub const FIRST: Self = Self(1);
}

impl Serialize for Format {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Format {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let newest = Self::NEWEST.0;
        match whole::deserialize(deserializer)? {
            0 => Err(D::Error::custom("the save is damaged: there is no format 0")),
            number if number <= newest => Ok(Self(number)),
            newer => Err(D::Error::custom(format_args!(
                "the save has format {newer}, from a newer fsm-lang; this one reads up to format {newest}"
            ))),
        }
    }
}

/// A struct whose fields depend on its format.
///
/// Where fields have names, the derived `Deserialize` reads any format, since each only adds
/// fields. A compact notation has them in order, and only the format tells which follow.
pub(super) trait Versioned<'de>: Deserialize<'de> {
    const NAME: &'static str;
    const FIELDS: &'static [&'static str];

    fn in_order<A: SeqAccess<'de>>(format: Format, fields: &mut A) -> Result<Self, A::Error>;

    fn read<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct(Self::NAME, Self::FIELDS, VersionVisitor(PhantomData))
    }
}

pub(super) fn next<'de, T: Deserialize<'de>, A: SeqAccess<'de>>(
    fields: &mut A,
) -> Result<T, A::Error> {
    fields.next_element()?.ok_or_else(|| A::Error::custom("the save is damaged: it ends early"))
}

struct VersionVisitor<T>(PhantomData<T>);

impl<'de, T: Versioned<'de>> Visitor<'de> for VersionVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "struct {}", T::NAME)
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<T, A::Error> {
        T::deserialize(MapAccessDeserializer::new(fields))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<T, A::Error> {
        T::in_order(next(&mut fields)?, &mut fields)
    }
}

impl<'de> Versioned<'de> for Document {
    const NAME: &'static str = "Save";
    const FIELDS: &'static [&'static str] = &[
        "format",
        "machine",
        "states",
        "timers",
        "sensors",
        "history",
        "dice",
        "namesakes",
        "still",
        "deferred",
    ];

    fn in_order<A: SeqAccess<'de>>(format: Format, fields: &mut A) -> Result<Self, A::Error> {
        #[derive(Deserialize)]
        #[serde(rename = "State")]
        struct FirstState {
            elapsed: Time,
            vars: BTreeMap<String, Value>,
            rules: BTreeMap<String, Progress>,
        }
        #[derive(Deserialize)]
        #[serde(transparent)]
        struct Dice(#[serde(with = "whole")] u64);

        let grow = |(path, FirstState { elapsed, vars, rules })| {
            (path, State { elapsed, vars, rules, done: false, exit: None, sequence: None })
        };
        let is_first = format == Format::FIRST;
        Ok(Self {
            format,
            machine: next(fields)?,
            states: match is_first {
                true => next::<BTreeMap<String, _>, _>(fields)?.into_iter().map(grow).collect(),
                false => next(fields)?,
            },
            timers: next(fields)?,
            sensors: next(fields)?,
            history: next(fields)?,
            dice: next::<Dice, _>(fields)?.0,
            namesakes: if is_first { None } else { next(fields)? },
            still: if is_first { BTreeSet::new() } else { next(fields)? },
            deferred: if is_first { Vec::new() } else { next(fields)? },
        })
    }
}

impl Serialize for Save {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Save {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut document = Document::read(deserializer)?;
        if document.format == Format::FIRST {
            migrate_first(&mut document);
        }
        Ok(Self(document))
    }
}

fn migrate_first(document: &mut Document) {
    document.format = Format::NEWEST;
    // No state may complete twice, so each counts as done unless a leaf inside it cannot be a
    // `final`, which has neither vars nor rules.
    let mut verdicts: BTreeMap<&str, bool> = BTreeMap::new();
    let mut done = Vec::new();
    for (path, state) in document.states.iter().rev() {
        let verdict = verdicts.get(path.as_str()).copied();
        done.push(verdict.unwrap_or(false));
        let is_bare = state.vars.is_empty() && state.rules.is_empty();
        *verdicts.entry(split_path(path).0).or_insert(true) &= verdict.unwrap_or(is_bare);
    }
    for (state, done) in document.states.values_mut().rev().zip(done) {
        state.done = done;
        // The second var of a name was the used machine's, whose name was not recorded.
        let qualify = |(name, value): (String, _)| match name.strip_suffix("#2") {
            Some(name) => (format!("::{name}"), value),
            None => (name, value),
        };
        state.vars = core::mem::take(&mut state.vars).into_iter().map(qualify).collect();
    }
}
