//! Traces as lines for people.

use core::fmt::{Display, Formatter, Result};

use super::{Kind, Rule, Trace, Value, Verdict};

impl Display for Trace<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "{}: {}", self.machine, self.kind)
    }
}

impl Display for Kind<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match *self {
            Self::Start {} => f.write_str("start"),
            Self::Step { dt } => write!(f, "step {dt}"),
            Self::Stop {} => f.write_str("stop"),
            Self::Entered { state } => write!(f, "enter {}", state.path),
            Self::Exited { state } => write!(f, "exit {}", state.path),
            Self::Event { name, arguments: [] } => write!(f, "event {name}"),
            Self::Event { name, arguments } => write!(f, "event {name}({})", List(arguments)),
            Self::Deferred { name, state } => write!(f, "defer {name} in {}", state.path),
            Self::Dropped { name } => write!(f, "drop {name}: no room to defer it"),
            Self::Suspended { state } => write!(f, "suspend {}", state.path),
            Self::Resumed { state } => write!(f, "resume {}", state.path),
            Self::PassedOver { state } => write!(f, "pass over {}: it is suspended", state.path),
            Self::Action { name, arguments } => write!(f, "call {name}({})", List(arguments)),
            Self::Read { text, value, .. } => write!(f, "`{text}` is {value}"),
            Self::Tried { rule, verdict: Verdict::Fired } if rule.is_branch => {
                write!(f, "{rule}: taken")
            }
            Self::Tried { rule, verdict } => write!(f, "{rule}: {verdict}"),
        }
    }
}

impl Display for Rule<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "`{}` ({}:{})", self.text, self.file, self.line)
    }
}

impl Display for Verdict<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Fired => f.write_str("fired"),
            Self::Held => f.write_str("holds"),
            Self::False { part } => write!(f, "`{part}` is false"),
            Self::Waiting { remaining } => write!(f, "{remaining} to go"),
            Self::Spent => f.write_str("has fired already"),
            Self::NoWay => f.write_str("no branch is open"),
            Self::Capped => f.write_str("stopped after 4,096 times"),
            Self::Weighed => f.write_str("is weighed"),
        }
    }
}

struct List<'a>(&'a [Value<'a>]);

impl Display for List<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let mut separator = "";
        self.0
            .iter()
            .try_for_each(|value| write!(f, "{}{value}", core::mem::replace(&mut separator, ", ")))
    }
}
