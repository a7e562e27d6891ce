//! How generated code talks to a host's tracer.

use core::fmt::Debug;

use super::{Clock, Detail, Legend, Note, StateInfo};
use crate::Time;
use crate::trace::{Tracer, Value};

/// Tracing for one machine and one type of host. Where `tracer` always gives `None`, each of these
/// functions is empty or gives back its first argument, and the optimiser removes the call.
pub trait TraceHooks<H: ?Sized> {
    fn tracer(host: &mut H) -> Option<&mut dyn Tracer>;

    fn legend() -> &'static Legend<'static, &'static str>;

    fn place(state: u16) -> StateInfo;

    #[inline]
    fn tell(host: &mut H, note: Note<'_>) {
        if let Some(tracer) = Self::tracer(host) {
            Self::legend().tell(tracer, note);
        }
    }

    #[inline]
    fn entered(host: &mut H, state: u16) {
        Self::tell(host, Note::Entered(state));
    }

    /// The states from `innermost` up to, but not including, `outer` have been left.
    #[inline]
    fn exited(host: &mut H, mut innermost: u16, outer: u16) {
        if let Some(tracer) = Self::tracer(host) {
            while innermost > outer {
                Self::legend().tell(tracer, Note::Exited(innermost));
                innermost = Self::place(innermost).parent;
            }
        }
    }

    /// An action that has no arguments.
    #[inline]
    fn acts(host: &mut H, action: &str) {
        Self::tell(host, Note::Action(action, &[]));
    }

    #[inline]
    fn fired(host: &mut H, rule: u32) {
        Self::tell(host, Note::Fired(rule));
    }

    #[inline]
    fn read<T: Copy + Into<Value<'static>>>(value: T, host: &mut H, rule: u32, text: &str) -> T {
        Self::tell(host, Note::Read(rule, text, value.into()));
        value
    }

    #[inline]
    fn read_other<T: Debug>(value: T, host: &mut H, rule: u32, text: &str) -> T {
        Self::tell(host, Note::Read(rule, text, Value::Other(&value)));
        value
    }

    /// One operand of a guard's `&&`.
    #[inline]
    fn part(is_true: bool, host: &mut H, rule: u32, text: &str) -> bool {
        if !is_true {
            Self::tell(host, Note::False(rule, text));
        }
        is_true
    }

    /// The side of a comparison that is a percentage.
    #[inline]
    fn share(limit: f64, host: &mut H, rule: u32, text: &str, is_time: bool) -> f64 {
        Self::tell(host, Note::Detail(Detail::share(rule, text, limit, is_time)));
        limit
    }

    /// The weight of a branch.
    #[inline]
    fn weight(weight: f64, host: &mut H, rule: u32) -> f64 {
        Self::tell(host, Note::Weighed(rule, weight));
        weight
    }

    /// The guard of an `if`.
    #[inline]
    fn arm(is_true: bool, host: &mut H, rule: u32) -> bool {
        if is_true {
            Self::fired(host, rule);
        }
        is_true
    }

    /// The end of a plain `for`.
    #[inline]
    fn looped(host: &mut H, rule: u32, is_capped: bool) {
        if is_capped {
            Self::tell(host, Note::Capped(rule));
        }
    }

    #[inline]
    fn due(is_due: bool, host: &mut H, rule: u32, clock: Clock, mark: Time) -> bool {
        if !is_due {
            Self::tell(host, Note::NotDue(rule, clock, mark));
        }
        is_due
    }

    /// The count of a `for`, whose clock is parked if the guard was false or not tried.
    #[inline]
    fn counted(is_due: bool, host: &mut H, rule: u32, clock: Clock, length: Time) -> bool {
        if !clock.is_parked() {
            Self::due(is_due, host, rule, clock, length);
        }
        is_due
    }

    #[inline]
    fn stands_still(is_still: bool, host: &mut H, state: u16, was_still: bool) -> bool {
        if is_still != was_still {
            Self::tell(host, Note::Still(state, is_still));
        }
        is_still
    }

    /// The name of the event, if a state would have kept it but had no room.
    #[inline]
    fn dropped(host: &mut H, refused: Option<&str>) {
        if let Some(name) = refused {
            Self::tell(host, Note::Dropped(name));
        }
    }

    /// A tracer is told of the rules that a quiet step would not have tried.
    #[inline]
    fn unless_traced(is_quiet: bool, host: &mut H) -> bool {
        is_quiet && Self::tracer(host).is_none()
    }
}
