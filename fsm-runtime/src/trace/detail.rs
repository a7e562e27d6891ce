//! What a recorder is told beyond the traces.

use super::Value;
use crate::Time;
use crate::support::Timer;

/// Generated code tells these only if the feature `record` is on.
///
/// Each `start`, `step` and `send` ends with a snapshot of the brain: a detail for each active
/// state, var, timer and deferred event, in that order, and then `End`.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub enum Detail<'a> {
    /// The statement that begins in this file, on this line, is about to run.
    Ran(u32, u32),
    /// The number that a percentage stands for in the guard of this rule.
    Share(u32, &'a str, Value<'a>),
    /// A state, and whether time stands still in it.
    Active(u16, bool),
    /// Each of these three begins with the state that it belongs to.
    Var(u16, &'a str, Value<'a>),
    Timer(u16, &'a str, Timer),
    Deferred(u16, &'a str, &'a [Value<'a>]),
    /// With what `next_wake` gives.
    End(Option<Time>),
}

impl<'a> Detail<'a> {
    /// `limit` is a hundred times the threshold, as guards compare it.
    #[must_use]
    pub fn share(rule: u32, text: &'a str, limit: f64, is_time: bool) -> Self {
        let value = match is_time {
            true => Value::Time(Time::from_units((limit / 100.0) as u64)),
            false => Value::F32((limit / 100.0) as f32),
        };
        Self::Share(rule, text, value)
    }
}
