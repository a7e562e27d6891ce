//! What a machine did, and why it did not do the rest.
//!
//! A machine's `Host` has the method `fsm_tracer`. Its default gives `None`, and then the compiler
//! removes all tracing. A host that gives a [`Tracer`] is told each [`Trace`] as it happens, and
//! the machine behaves as it would without. [`log_traces!`](crate::log_traces) writes that method
//! for a host that only wants a log.
//!
//! The examples of this module share this machine and its `run`:
//!
//! ```
//! use fsm_lang::{Time, trace::*};
//!
//! fsm_lang::fsm! {
//!     machine Guard {
//!         input player: distance;
//!         state Idle { when player within 10 -> Attack; }
//!         final Attack;
//!     }
//! }
//!
//! struct Body<T> { player: f32, tracer: T }
//!
//! impl<T: Tracer> guard::Host for Body<T> {
//!     fn player(&self) -> f32 { self.player }
//!     fn fsm_tracer(&mut self) -> Option<&mut dyn Tracer> { Some(&mut self.tracer) }
//! }
//!
//! /// Starts a guard and steps it once, with the player so far away.
//! fn run(player: f32, tracer: impl FnMut(&Trace<'_>)) {
//!     let mut body = Body { player, tracer };
//!     guard::Guard::start(&mut body, 0).step(&mut body, Time::frame(60));
//! }
//!
//! let mut lines = Vec::new();
//! run(4.0, |trace| lines.push(trace.to_string()));
//! assert_eq!(lines.last().unwrap(), "Guard: enter Attack");
//! ```

pub(crate) mod detail;
mod display;
pub(crate) mod log;
mod value;

pub use value::Value;

use crate::Time;

/// Is told what a machine does. Any closure that takes a `&Trace` is one.
///
/// ```
#[doc = traced_guard!()]
/// /// Counts the states entered.
/// struct Entries(u32);
///
/// impl Tracer for Entries {
///     fn trace(&mut self, trace: &Trace<'_>) {
///         self.0 += u32::from(matches!(trace.kind, Kind::Entered { .. }));
///     }
/// }
///
/// let mut body = Body { player: 4.0, tracer: Entries(0) };
/// guard::Guard::start(&mut body, 0).step(&mut body, fsm_lang::Time::frame(60));
/// assert_eq!(body.tracer.0, 2);
/// ```
pub trait Tracer {
    /// Called for each thing that happens, in order.
    fn trace(&mut self, trace: &Trace<'_>);

    #[doc(hidden)]
    fn fsm_detail(&mut self, _: &dyn crate::support::Described, _: detail::Detail<'_>) {}
}

impl<F: FnMut(&Trace<'_>)> Tracer for F {
    fn trace(&mut self, trace: &Trace<'_>) {
        self(trace);
    }
}

/// One thing that happened. It displays as a line for people, whose wording may change.
///
/// ```
#[doc = traced_guard!()]
/// let mut first = None;
/// run(4.0, |trace| _ = first.get_or_insert((trace.machine.to_owned(), trace.to_string())));
/// assert_eq!(first, Some(("Guard".into(), "Guard: start".into())));
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Trace<'a> {
    /// The machine's name.
    pub machine: &'a str,
    /// What happened.
    pub kind: Kind<'a>,
    #[doc(hidden)]
    pub legend: &'a dyn crate::support::Described,
}

/// What happened. Match it with `..` and a `_` arm, since later releases may add to it.
///
/// ```
#[doc = traced_guard!()]
/// let mut moves = Vec::new();
/// run(4.0, |trace| match trace.kind {
///     Kind::Entered { state, .. } => moves.push(format!("+{}", state.path)),
///     Kind::Exited { state, .. } => moves.push(format!("-{}", state.path)),
///     _ => {}
/// });
/// assert_eq!(moves, ["+Idle", "-Idle", "+Attack"]);
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Kind<'a> {
    /// `start` was called.
    #[non_exhaustive]
    Start {},
    /// `step` was called on a machine that is not done.
    #[non_exhaustive]
    Step {
        /// The step's length.
        dt: Time,
    },
    /// `stop` was called.
    #[non_exhaustive]
    Stop {},
    /// A state became active. Its vars and its `enter` block come next.
    #[non_exhaustive]
    Entered {
        /// Never the machine itself.
        state: State<'a>,
    },
    /// A state's `exit` block has run, and it is no longer active.
    #[non_exhaustive]
    Exited {
        /// Never the machine itself.
        state: State<'a>,
    },
    /// A sent or raised event is about to be offered to the active states.
    #[non_exhaustive]
    Event {
        /// The event's name.
        name: &'a str,
        /// Its fields, in the order declared.
        arguments: &'a [Value<'a>],
    },
    /// No rule fired for the event that was offered last, and a state has kept it. It is offered
    /// again once that state has been left.
    #[non_exhaustive]
    Deferred {
        /// The event's name.
        name: &'a str,
        /// The state that keeps it.
        state: State<'a>,
    },
    /// No rule fired for the event that was offered last, and the states that defer it are full.
    #[non_exhaustive]
    Dropped {
        /// The event's name.
        name: &'a str,
    },
    /// Time stands still in a state from the end of this call, until it resumes or is left.
    #[non_exhaustive]
    Suspended {
        /// It has a `suspend while`. Its condition is true, or that of a state around it is.
        state: State<'a>,
    },
    /// Time moves again in a state from the end of this call.
    #[non_exhaustive]
    Resumed {
        /// It was suspended.
        state: State<'a>,
    },
    /// A turn or an event has passed over a state, and all that is inside it.
    #[non_exhaustive]
    PassedOver {
        /// The condition of its `suspend while` is true.
        state: State<'a>,
    },
    /// An action is about to be called.
    #[non_exhaustive]
    Action {
        /// The action's name.
        name: &'a str,
        /// Its arguments, in the order declared.
        arguments: &'a [Value<'a>],
    },
    /// A guard used an input, a sensor, a param, a var, a binding, a timer or `elapsed`.
    #[non_exhaustive]
    Read {
        /// Whose guard it is. The verdict on it comes later.
        rule: Rule<'a>,
        /// As written: `health`, `near(Kind::Imp, 20)`, `reload.ready`.
        text: &'a str,
        /// What the guard got.
        value: Value<'a>,
    },
    /// A rule was tried. If it fired, what it leaves, runs and enters comes next.
    #[non_exhaustive]
    Tried {
        /// The rule.
        rule: Rule<'a>,
        /// What came of it.
        verdict: Verdict<'a>,
    },
}

/// What came of trying a rule.
///
/// ```
#[doc = traced_guard!()]
/// let mut excuses = Vec::new();
/// run(14.0, |trace| {
///     if let Kind::Tried { verdict: Verdict::False { part, .. }, .. } = trace.kind {
///         excuses.push(part.to_owned());
///     }
/// });
/// assert_eq!(excuses, ["player within 10"]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict<'a> {
    /// It fired. For a branch: it was taken.
    Fired,
    /// It is a `when` whose target is active already.
    Held,
    /// Its guard is false.
    #[non_exhaustive]
    False {
        /// The first operand of `&&` that is false, or else the whole guard, as written.
        part: &'a str,
    },
    /// The time of its `after`, `every` or `for` has not passed.
    #[non_exhaustive]
    Waiting {
        /// How much is left.
        remaining: Time,
    },
    /// It is an `after` that has fired since its state was entered.
    Spent,
    /// It leads to a choice that has no open branch.
    NoWay,
    /// It is a plain `for` that stopped after 4,096 times, before the end of its range.
    Capped,
    /// It is a branch of a `random` or a `best`, and has no false guard. Its last read is `the
    /// weight`. The branch that is chosen then fires.
    Weighed,
}

/// A state of the traced machine.
///
/// ```
#[doc = traced_guard!()]
/// let mut entries = [0; 3];
/// run(14.0, |trace| {
///     if let Kind::Entered { state, .. } = trace.kind {
///         entries[state.id as usize] += 1;
///     }
/// });
/// assert_eq!(entries, [0, 1, 0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct State<'a> {
    /// Its place in the order written, from the machine's own 0.
    pub id: u32,
    /// `Alive.Patrol`. For the machine itself, its name.
    pub path: &'a str,
}

/// A rule of the traced machine, a branch of a choice or an `if`, or a plain `for`.
///
/// ```
#[doc = traced_guard!()]
/// let mut tried = Vec::new();
/// run(4.0, |trace| {
///     if let Kind::Tried { rule, .. } = trace.kind {
///         tried.push(format!("{}: {}", rule.state.path, rule.text));
///     }
/// });
/// assert_eq!(tried, ["Idle: when player within 10 -> Attack"]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rule<'a> {
    /// Tells it from the machine's other rules and branches. Editing the file may change it.
    pub id: u32,
    /// Whether it is a branch.
    pub is_branch: bool,
    /// The state in which it is written.
    pub state: State<'a>,
    /// The file in which it is written.
    pub file: &'a str,
    /// From 1.
    pub line: u32,
    /// On one line, without comments and without its block.
    pub text: &'a str,
}

impl Trace<'_> {
    /// Whether the machine did something: true for all but steps, reads, branches, rules that
    /// did not fire and states that were passed over.
    ///
    /// ```
    #[doc = traced_guard!()]
    /// let mut news = Vec::new();
    /// run(14.0, |trace| news.extend(trace.is_news().then(|| trace.to_string())));
    /// assert_eq!(news, ["Guard: start", "Guard: enter Idle"]);
    /// ```
    #[must_use]
    pub fn is_news(&self) -> bool {
        match self.kind {
            Kind::Tried { verdict: Verdict::Capped, .. } => true,
            Kind::Step { .. } | Kind::Read { .. } | Kind::PassedOver { .. } => false,
            Kind::Tried { rule, verdict } => verdict == Verdict::Fired && !rule.is_branch,
            _ => true,
        }
    }
}
