//! What `restore` could not keep, and why it or a plain load failed.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::ops::AddAssign;

/// All that `restore` dropped or reset. It displays as one line for each.
///
/// ```
#[doc = patched_guard!()]
/// let (_, report) = patch::guard::Guard::restore(&mut Body, &save).unwrap();
/// assert_eq!(report.to_string().lines().count(), 1);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    pub(super) changes: Vec<Change>,
}

/// One thing that `restore` could not keep. The wording of its `Display` may change.
///
/// ```
#[doc = patched_guard!()]
/// let (_, report) = patch::guard::Guard::restore(&mut Body, &save).unwrap();
/// let Change { kind, path, .. } = &report.changes()[0];
/// assert_eq!((*kind, path.as_str()), (ChangeKind::VarReset, "naps"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Change {
    /// What became of it.
    pub kind: ChangeKind,
    /// Its path, as in `Alive.Attack.shots`. For a rule, the last part is its trigger.
    pub path: String,
    /// In a crowd or its mail, the index of the agent that it is about.
    pub agent: Option<usize>,
    reason: String,
}

/// What became of something in a save, or of something that the save lacked.
///
/// ```
#[doc = patched_guard!()]
/// let (_, report) = patch::guard::Guard::restore(&mut Body, &save).unwrap();
/// assert!(report.changes().iter().all(|change| change.kind != ChangeKind::StateDropped));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ChangeKind {
    /// An active state is gone, or can no longer be active, and its vars and rules with it.
    StateDropped,
    /// A state was left, or has lost its `exit` block, and that block was not run.
    ExitNotRun,
    /// A new region or a new outer state was entered, or a state entered its initial states.
    StateEntered,
    /// A state is done now and was not before, so its `on done` rules were tried.
    StateDone,
    /// A var is gone.
    VarDropped,
    /// A var is new, or the saved value is not of its type, so it took its initialiser.
    VarReset,
    /// An `after`, `every` or `for` is gone.
    RuleDropped,
    /// An `after` or `every` is new or changed, and was timed from its state's `elapsed`; or a
    /// `for` counts from zero.
    RuleReset,
    /// The `do` of an active state is gone.
    SequenceDropped,
    /// The `do` of an active state is new or changed, so it began from its start.
    SequenceReset,
    /// A timer is gone.
    TimerDropped,
    /// A timer is new, and is ready.
    TimerReset,
    /// A periodic sensor is gone.
    SensorDropped,
    /// A periodic sensor is new, or the saved answer is not of its type, so it is asked again.
    SensorReset,
    /// What a state remembered for `history` is gone, or is no longer needed.
    HistoryDropped,
    /// A deferred event was queued as if raised, since its state is gone, no longer defers it or has
    /// less room.
    EventRaised,
    /// A deferred event is gone, or has a field that the save lacks or that has another type.
    EventDropped,
    /// A field of a deferred event is gone.
    FieldDropped,
    /// The event of a message in a mail is gone, or has a field that is new or has another type.
    MessageDropped,
    /// A param that the game had set is gone, or the value is not of its type.
    ParamDropped,
    /// The variant that params came from is gone, so they begin from the defaults.
    VariantDropped,
}

impl Report {
    /// `reason` completes a sentence about what is at `path`.
    pub(crate) fn push(&mut self, kind: ChangeKind, path: String, reason: impl Into<String>) {
        self.changes.push(Change { kind, path, agent: None, reason: reason.into() });
    }

    #[cfg(all(feature = "crowd", feature = "serde"))]
    pub(crate) fn about(mut self, agent: Option<usize>) -> Self {
        self.changes.iter_mut().for_each(|change| change.agent = agent);
        self
    }

    /// Whether the machine is exactly as it was saved.
    ///
    /// ```
    #[doc = patched_guard!()]
    /// let (_, report) = release::guard::Guard::restore(&mut Body, &save).unwrap();
    /// assert!(report.is_empty());
    /// ```
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    /// The changes: first the states that were left, and then the rest, outer states first.
    ///
    /// ```
    #[doc = patched_guard!()]
    /// let (_, report) = patch::guard::Guard::restore(&mut Body, &save).unwrap();
    /// assert!(report.changes().iter().map(|change| &change.path).eq(["naps"]));
    /// ```
    #[must_use]
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }
}

/// Joins the reports of the parts of a level into one.
impl AddAssign for Report {
    fn add_assign(&mut self, later: Self) {
        self.changes.extend(later.changes);
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.changes.iter().try_for_each(|change| writeln!(f, "{change}"))
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use ChangeKind::*;
        let what = match self.kind {
            StateDropped | StateEntered | StateDone => "state",
            ExitNotRun => "`exit` of",
            VarDropped | VarReset => "var",
            RuleDropped | RuleReset => "rule",
            SequenceDropped | SequenceReset => "`do` of",
            TimerDropped | TimerReset => "timer",
            SensorDropped | SensorReset => "periodic sensor",
            HistoryDropped => "history of",
            EventRaised | EventDropped => "deferred event",
            FieldDropped => "field",
            MessageDropped => "message",
            ParamDropped => "param",
            VariantDropped => "variant",
        };
        if let Some(agent) = self.agent {
            write!(f, "agent {agent}: ")?;
        }
        write!(f, "the {what} `{}` {}", self.path, self.reason)
    }
}

/// A save is damaged or is another machine's, or a host value could not be serialised.
///
/// ```
#[doc = patched_guard!()]
/// fsm_lang::fsm! {
///     #[serde]
///     machine Thief { final Gone; }
/// }
/// impl thief::Host for Body {}
///
/// let error: Error = thief::Thief::restore(&mut Body, &save).unwrap_err();
/// assert!(error.to_string().contains("a save of `Guard`"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(pub(crate) String);

impl Error {
    pub(crate) fn damaged(place: &str, fault: &str) -> Self {
        Self(format!("the save is damaged: `{place}` {fault}"))
    }

    pub(super) fn unwritable(place: &str, cause: &str) -> Self {
        Self(format!("cannot save `{place}`: {cause}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl core::error::Error for Error {}
