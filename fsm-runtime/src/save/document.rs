//! The save format. Each release must open what any earlier one wrote, so a change here needs a
//! new number and a migration in `format.rs`, and a sample save in the tests.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;

use super::Error;
#[cfg(feature = "serde")]
use super::codec::whole;
use super::value::Value;
use crate::Time;

/// States lie no deeper than this, used machines included.
const MOST_DEPTH: usize = u8::MAX as usize;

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
pub struct Save(pub(super) Document);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename = "Save"))]
pub(super) struct Document {
    /// First, so that a newer save is refused before anything else in it is misread.
    pub format: Format,
    pub machine: String,
    /// The active ones, by path. The machine's own path is empty.
    pub states: BTreeMap<String, State>,
    pub timers: BTreeMap<String, Timer>,
    pub sensors: BTreeMap<String, Sensor>,
    /// For each inactive state that has one, the name of the child that it remembers.
    pub history: BTreeMap<String, String>,
    #[cfg_attr(feature = "serde", serde(with = "whole"))]
    pub dice: u64,
    /// The other states that share a name with one that this save speaks of. They tell a state
    /// that has moved from one that was always elsewhere. Format 1 did not record them.
    pub namesakes: Option<BTreeSet<String>>,
    /// The states with a `suspend while` in which time stands still.
    #[cfg_attr(feature = "serde", serde(default))]
    pub still: BTreeSet<String>,
    /// By state, in the order written, and then in the order in which they came.
    #[cfg_attr(feature = "serde", serde(default))]
    pub deferred: Vec<DeferredEvent>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct DeferredEvent {
    /// The state that keeps it.
    pub state: String,
    /// A private event of a used machine has the path of the use in front: `Fight.Swing`.
    pub event: String,
    pub fields: BTreeMap<String, Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Format(pub u32);

impl Format {
    pub const NEWEST: Self = Self(2);
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct State {
    pub elapsed: Time,
    /// A var of a used machine has that machine's name in front: `Melee::swings`.
    pub vars: BTreeMap<String, Value>,
    /// By the text of the rule.
    pub rules: BTreeMap<String, Progress>,
    /// Whether it had completed already.
    #[cfg_attr(feature = "serde", serde(default))]
    pub done: bool,
    /// Whether it had an `exit` block. Format 1 did not record that.
    pub exit: Option<bool>,
    pub sequence: Option<Sequence>,
}

/// How far a `do` has come.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Sequence {
    /// A hash of its tokens.
    #[cfg_attr(feature = "serde", serde(with = "whole"))]
    pub fingerprint: u64,
    /// How many of its waits are written before the place where it is.
    #[cfg_attr(feature = "serde", serde(with = "whole"))]
    pub waits_before: u32,
    /// Of a wait that has a time.
    pub time: Option<Progress>,
    pub locals: BTreeMap<String, Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub(super) enum Progress {
    /// An `after` or an `every`, in the units of [`Time`]; negative if it is overdue.
    DueIn(#[cfg_attr(feature = "serde", serde(with = "whole"))] i64),
    /// An `after` that has fired.
    Spent,
    /// A `for` that is counting.
    TrueFor(Time),
    /// A `for` that is not.
    Idle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Timer {
    pub remaining: Time,
    pub paused: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Sensor {
    #[cfg_attr(feature = "serde", serde(with = "whole"))]
    pub period_ends_in: i64,
    pub answer: Option<Value>,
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
        &self.0.machine
    }
}

impl Document {
    /// The paths of the states that it speaks of, but for their ancestors.
    pub fn mentioned_states(&self) -> BTreeSet<String> {
        let remembered = self.history.iter().map(|(path, child)| join_path(path, child));
        let owners = self.timers.keys().map(|timer| split_path(timer).0.into());
        self.states.keys().cloned().chain(remembered).chain(owners).collect()
    }

    /// Refuses what no machine can have written.
    pub fn check(&self) -> Result<(), Error> {
        let check_time = |place: &str, units: i64| match units.unsigned_abs() {
            units if units <= Time::MAX.as_units() => Ok(()),
            _ => Err(Error::damaged(place, "has a time that is too long")),
        };
        if !self.states.contains_key("") {
            return Err(Error::damaged(&self.machine, "is not among its own active states"));
        }
        for path in self.mentioned_states().iter().chain(self.namesakes.iter().flatten()) {
            let is_sound = path.split('.').all(|name| !name.is_empty());
            if !(path.is_empty() || is_sound && path.split('.').count() <= MOST_DEPTH) {
                return Err(Error::damaged(path, "is not the path of a state"));
            }
        }
        for (path, state) in &self.states {
            if !self.states.contains_key(split_path(path).0) {
                return Err(Error::damaged(path, "is active, but the state around it is not"));
            }
            let wait = state.sequence.iter().flat_map(|it| &it.time).map(|time| ("do", time));
            for (rule, progress) in state.rules.iter().map(|(rule, it)| (&**rule, it)).chain(wait) {
                if let Progress::DueIn(units) = *progress {
                    check_time(&join_path(path, rule), units)?;
                }
            }
        }
        let mut paused = self.still.iter().chain(self.deferred.iter().map(|it| &it.state));
        if let Some(path) = paused.find(|&path| !self.states.contains_key(path)) {
            return Err(Error::damaged(path, "stands still or keeps an event, but is not active"));
        }
        self.sensors.iter().try_for_each(|(name, it)| check_time(name, it.period_ends_in))
    }
}

/// The path of the state around, and the last name.
pub(super) fn split_path(path: &str) -> (&str, &str) {
    path.rsplit_once('.').unwrap_or(("", path))
}

pub(super) fn join_path(parent: &str, name: &str) -> String {
    if parent.is_empty() { name.into() } else { [parent, name].join(".") }
}

/// `path` and the paths around it, innermost first, without the machine's.
pub(super) fn lineage(path: &str) -> impl Iterator<Item = &str> {
    core::iter::successors(Some(path), |path| Some(split_path(path).0))
        .take_while(|path| !path.is_empty())
}

/// Whether `path` lies inside `outer`.
pub(super) fn is_inside(path: &str, outer: &str) -> bool {
    let rest = path.strip_prefix(outer);
    rest.is_some_and(|rest| rest.starts_with('.') || outer.is_empty() && !rest.is_empty())
}
