//! The save format. Each release must open what any earlier one wrote, so a change here needs a
//! new [`FORMAT`], a migration, and a sample save in the tests.

use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};

use super::Error;
use crate::support::{Dynamic, Identity, Type};
use crate::{Percent, Time};

#[cfg(feature = "serde")]
pub(super) const FORMAT: u32 = 1;

/// All that a running machine holds, by name.
///
/// It is serialised exactly as the machine itself is, but can be read whatever has become of the
/// machine since.
///
/// ```
#[doc = patched_guard!()]
/// let (loaded, _) = release::guard::Guard::restore(&mut Body, &save).unwrap();
/// assert_eq!(loaded, brain);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Save {
    /// First, so that a newer save is refused before anything else in it is misread.
    pub(super) format: Format,
    pub(super) machine: String,
    /// The active ones, by path. The machine's own path is empty.
    pub(super) states: BTreeMap<String, State>,
    pub(super) timers: BTreeMap<String, Timer>,
    pub(super) sensors: BTreeMap<String, Sensor>,
    /// For each inactive state that has one, the name of the child that it remembers.
    pub(super) history: BTreeMap<String, String>,
    pub(super) dice: u64,
}

/// Is written as `FORMAT`, and read from no other number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Format;

/// Times are in the units of [`Time`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct State {
    pub elapsed: u64,
    pub vars: BTreeMap<String, Value>,
    /// By the text of the trigger.
    pub rules: BTreeMap<String, Progress>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub(super) enum Progress {
    /// An `after` or an `every`; negative if it is overdue.
    DueIn(i64),
    /// An `after` that has fired.
    Spent,
    /// A `for` that is counting.
    TrueFor(u64),
    /// A `for` that is not.
    Idle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Timer {
    pub remaining: u64,
    pub paused: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Sensor {
    pub period_ends_in: i64,
    pub answer: Option<Value>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub(super) enum Value {
    Bool(bool),
    I32(i32),
    U32(u32),
    F32(Float),
    Time(u64),
    Percent(Float),
    /// The names of the enum and of the variant.
    Enum(String, String),
    /// The name of the type, and the value as text, which can be passed over without knowing it.
    Host(String, String),
}

/// The bits of an `f32`, with all NaNs as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Float(pub u32);

/// Turns a host value into text, given the name of its type.
pub(super) type Encode<'a, X> = &'a dyn Fn(&str, X) -> Result<String, String>;
/// Reads text back, given the name of its type.
pub(super) type Decode<'a, X> = &'a mut dyn FnMut(&str, &str) -> Option<X>;

impl Value {
    pub fn of<X, S: AsRef<str>>(
        value: Dynamic<X>,
        ty: &Type<S>,
        encode: Encode<X>,
    ) -> Result<Self, String> {
        Ok(match (value, ty) {
            (Dynamic::Bool(value), _) => Self::Bool(value),
            (Dynamic::I32(value), _) => Self::I32(value),
            (Dynamic::U32(value), _) => Self::U32(value),
            (Dynamic::F32(value), _) => Self::F32(Float(value.identity())),
            (Dynamic::Time(value), _) => Self::Time(value.as_units()),
            (Dynamic::Percent(value), _) => Self::Percent(Float(value.identity())),
            (Dynamic::Variant(index), Type::Enum(name, variants)) => {
                let variant = variants.as_ref().split(' ').nth(index as usize).unwrap_or_default();
                Self::Enum(name.as_ref().into(), variant.into())
            }
            (Dynamic::Host(value), Type::Host(name)) => {
                Self::Host(name.as_ref().into(), encode(name.as_ref(), value)?)
            }
            _ => return Err("the value does not have its declared type".to_string()),
        })
    }

    /// The value, if it is one of `ty`.
    pub fn read<X, S: AsRef<str>>(&self, ty: &Type<S>, decode: Decode<X>) -> Option<Dynamic<X>> {
        Some(match (self, ty) {
            (Self::Bool(value), Type::Bool) => Dynamic::Bool(*value),
            (Self::I32(value), Type::I32) => Dynamic::I32(*value),
            (Self::U32(value), Type::U32) => Dynamic::U32(*value),
            (Self::F32(value), Type::F32) => Dynamic::F32(f32::from_bits(value.0)),
            (Self::Time(units), Type::Time) if *units <= Time::MAX.as_units() => {
                Dynamic::Time(Time::from_units(*units))
            }
            (Self::Percent(value), Type::Percent) => {
                Dynamic::Percent(Percent::new(f32::from_bits(value.0)))
            }
            (Self::Enum(name, variant), Type::Enum(own, variants)) if name == own.as_ref() => {
                Dynamic::Variant(variants.as_ref().split(' ').position(|it| it == variant)? as u32)
            }
            (Self::Host(name, text), Type::Host(own)) if name == own.as_ref() => {
                Dynamic::Host(decode(name, text)?)
            }
            _ => return None,
        })
    }

    fn time(&self) -> u64 {
        if let Self::Time(units) = self { *units } else { 0 }
    }
}

impl Save {
    /// The name of the machine that was saved.
    ///
    /// ```
    #[doc = patched_guard!()]
    /// assert_eq!(save.machine(), "Guard");
    /// ```
    #[must_use]
    pub fn machine(&self) -> &str {
        &self.machine
    }

    /// Refuses what no machine can have written.
    pub(super) fn check(&self) -> Result<(), Error> {
        let check_time = |place: &str, units: u64| match units <= Time::MAX.as_units() {
            true => Ok(()),
            false => Err(Error::damaged(place, "has a time that is too long")),
        };
        if !self.states.contains_key("") {
            return Err(Error::damaged(&self.machine, "is not among its own active states"));
        }
        for (path, state) in &self.states {
            let (parent, name) = split_path(path);
            if !self.states.contains_key(parent)
                || name.is_empty() != path.is_empty()
                || path.starts_with('.')
            {
                return Err(Error::damaged(path, "is active, but the state around it is not"));
            }
            let of_rules = state.rules.values().map(|progress| match *progress {
                Progress::DueIn(units) => units.unsigned_abs(),
                Progress::TrueFor(units) => units,
                Progress::Spent | Progress::Idle => 0,
            });
            let mut times =
                of_rules.chain(state.vars.values().map(Value::time)).chain([state.elapsed]);
            times.try_for_each(|units| {
                check_time(if path.is_empty() { &self.machine } else { path }, units)
            })?;
        }
        for (name, sensor) in &self.sensors {
            check_time(name, sensor.period_ends_in.unsigned_abs())?;
            check_time(name, sensor.answer.as_ref().map_or(0, Value::time))?;
        }
        self.timers.iter().try_for_each(|(path, timer)| check_time(path, timer.remaining))
    }
}

/// The path of the state around, and the last name.
pub(super) fn split_path(path: &str) -> (&str, &str) {
    path.rsplit_once('.').unwrap_or(("", path))
}

pub(super) fn join_path(parent: &str, name: &str) -> String {
    if parent.is_empty() { name.into() } else { [parent, name].join(".") }
}
