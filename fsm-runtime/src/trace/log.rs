//! `log_traces!`, the ready tracer.

use super::{Trace, Tracer};

/// Inside an `impl Host`, logs what the machine does through a macro such as `eprintln` or
/// `log::debug`, a line at a time.
///
/// `log_traces!(eprintln)` logs entries, exits, events, actions and the rules that fire.
/// `log_traces!(eprintln, all)` adds each step, each value that a guard used and each rule that
/// did not fire.
///
/// ```
/// fsm_lang::fsm! {
///     machine Lamp { final Lit; }
/// }
///
/// struct Body;
/// impl lamp::Host for Body {
///     fsm_lang::log_traces!(eprintln);
/// }
///
/// // Prints `Lamp: start` and `Lamp: enter Lit`.
/// assert!(lamp::Lamp::start(&mut Body, 0).is_done());
/// ```
#[macro_export]
macro_rules! log_traces {
    ($($print:ident)::+ $(,)?) => {
        $crate::log_traces!(@all false, $($print)::+);
    };
    ($($print:ident)::+, all $(,)?) => {
        $crate::log_traces!(@all true, $($print)::+);
    };
    (@all $all:literal, $($print:ident)::+) => {
        fn fsm_tracer(&mut self) -> ::core::option::Option<&mut dyn $crate::trace::Tracer> {
            struct FsmLog;
            impl $crate::support::Log for FsmLog {
                fn log(trace: &$crate::trace::Trace<'_>) {
                    if $all || trace.is_news() {
                        $($print)::+!("{}", trace);
                    }
                }
            }
            ::core::option::Option::Some(<FsmLog as $crate::support::Log>::tracer())
        }
    };
}

/// A tracer that has no data, and so needs no field in the host.
#[doc(hidden)]
pub trait Log: Sized + 'static {
    fn log(trace: &Trace<'_>);

    /// An empty array is the one value that safe code can borrow mutably for ever without a heap.
    #[must_use]
    fn tracer() -> &'static mut [Self; 0] {
        &mut []
    }
}

#[doc(hidden)]
impl<L: Log> Tracer for [L; 0] {
    fn trace(&mut self, trace: &Trace<'_>) {
        L::log(trace);
    }
}
