//! The parts that generated code and the interpreter share, so that they cannot disagree.
//!
//! Nothing here is public API: it changes together with the compiler.

// What a brain holds.
mod clock;
mod deferred;
mod dice;
mod identity;
mod sensor_cache;
mod timer;

// What a call works with.
mod hierarchy;
mod laps;
mod number;
mod queue;
mod quiet;
mod transition;
mod wake;

// How a machine describes itself: to a tracer, to saves, to hot reload and in its tests.
mod characters;
mod legend;
mod reflect;
mod reloadable;
mod schema;
mod testing;
mod trace_hooks;
mod tunable;

pub use characters::is_disruptive;
pub use clock::{Clock, PackedClock, SPARE_BITS, dt_unless};
pub use deferred::{Deferral, Deferred};
pub use dice::{Dice, Pick, best_branch, chance, first_period, weighted_branch};
pub use hierarchy::{Leaves, Listed, StateInfo, StateOf, Tag8, Tag16};
pub use identity::{Identity, PortableHasher};
pub use laps::{MOST_LAPS, laps};
pub use legend::{Described, Legend, Note};
pub use number::*;
pub use queue::Queue;
pub use quiet::*;
pub use reflect::*;
pub use reloadable::*;
pub use schema::*;
pub use sensor_cache::SensorCache;
pub use testing::{Argument, Call};
pub use timer::Timer;
pub use trace_hooks::TraceHooks;
pub use transition::{History, Outcome, ResolvedTarget};
pub use tunable::Tunable;
pub use wake::{Truth, Wake};

pub use crate::kind::{KindOf, UnknownKind, kind_named, refuse_start};
#[cfg(feature = "save")]
pub use crate::save::support as save;
pub use crate::trace::detail::Detail;
pub use crate::trace::log::Log;
pub use crate::trace::{Tracer, Value as Traced};
pub use crate::{Drive, Machine, Percent, Time};
pub use crate::{fsm_if_serde as if_serde, fsm_if_tuning as if_tuning};

/// The value of a host type that a `do` bound before its last wait. Names are in scope only after
/// they are bound, and a save that lacks the value begins the `do` again, so it is always there.
#[inline]
pub fn bound<T>(local: Option<T>) -> T {
    local.expect("a local is set before it is read")
}

/// Tells the optimiser that the branch which calls this is seldom taken.
#[cold]
#[inline]
pub const fn cold() {}

/// Up to so many states, a crowd steps a machine with `tick` blocks in one loop for each state.
pub const MOST_STATE_LOOPS: usize = 16;
