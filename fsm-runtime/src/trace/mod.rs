//! What a machine did, and why it did not do the rest.
//!
//! A machine's `Host` has the method `fsm_tracer`. Its default gives `None`, and then the compiler
//! removes all tracing. A host that gives a [`Tracer`] is told each [`Trace`] as it happens, and
//! the machine behaves as it would without. [`log_traces!`](crate::log_traces) writes that method
//! for a host that only wants a log.
//!
//! ```
//! use fsm_runtime::trace::{Kind, Trace, Tracer, Verdict};
//!
//! /// The guards that kept a machine from attacking.
//! struct Excuses(Vec<String>);
//!
//! impl Tracer for Excuses {
//!     fn trace(&mut self, trace: &Trace<'_>) {
//!         if let Kind::Tried { rule, verdict: Verdict::False { part, .. }, .. } = trace.kind {
//!             if rule.text.ends_with("-> Attack") {
//!                 self.0.push(format!("line {}: {part}", rule.line));
//!             }
//!         }
//!     }
//! }
//! ```

mod display;

use core::fmt::Debug;

use crate::{Percent, Time};

/// Is told what a machine does. Any closure that takes a `&Trace` is one.
pub trait Tracer {
    /// Called for each thing that happens, in order.
    fn trace(&mut self, trace: &Trace<'_>);
}

impl<F: FnMut(&Trace<'_>)> Tracer for F {
    fn trace(&mut self, trace: &Trace<'_>) {
        self(trace);
    }
}

/// One thing that happened. It displays as a line for people, whose wording may change.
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

/// What happened.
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
}

/// A state of the traced machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct State<'a> {
    /// Its place in the order written, from the machine's own 0.
    pub id: u32,
    /// `Alive.Patrol`. For the machine itself, its name.
    pub path: &'a str,
}

/// A rule of the traced machine, or a branch of a `choice`, a `random` or an `if`.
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

/// A value of the language. It displays as it would be written.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Value<'a> {
    /// A `bool`.
    Bool(bool),
    /// An `i32`.
    I32(i32),
    /// A `u32`.
    U32(u32),
    /// An `f32` or a `distance`.
    F32(f32),
    /// A `time`.
    Time(Time),
    /// A `percent`.
    Percent(Percent),
    /// A variant of an `enum`, or a value of a host type.
    Other(&'a dyn Debug),
}

impl Trace<'_> {
    /// Whether the machine did something: true for all but steps, reads, branches and rules that
    /// did not fire.
    #[must_use]
    pub fn is_news(&self) -> bool {
        match self.kind {
            Kind::Step { .. } | Kind::Read { .. } => false,
            Kind::Tried { rule, verdict } => verdict == Verdict::Fired && !rule.is_branch,
            _ => true,
        }
    }
}
