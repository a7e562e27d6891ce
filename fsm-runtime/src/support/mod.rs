//! The parts that generated code and the interpreter share, so that they cannot disagree.
//!
//! Nothing here is public API: it changes together with the compiler.

mod clock;
mod dice;
mod hierarchy;
mod identity;
mod kept;
mod legend;
mod log;
mod number;
mod queue;
mod quiet;
mod reflect;
mod schema;
mod tell;
mod testing;
mod timer;
mod transition;
mod wake;

pub use clock::Clock;
pub use dice::{Dice, Pick, chance, weighted_branch};
pub use hierarchy::{Leaves, Listed, Place, StateOf};
pub use identity::{Identity, PortableHasher};
pub use kept::Kept;
pub use legend::{Described, Legend, Note};
pub use log::Log;
pub use number::*;
pub use queue::Queue;
pub use quiet::*;
pub use reflect::*;
pub use schema::*;
pub use tell::Tell;
pub use testing::{Argument, Call};
pub use timer::Timer;
pub use transition::{Aim, History, Outcome, Tag8, Tag16};
pub use wake::{Truth, Wake};

pub use crate::fsm_if_serde as if_serde;
#[cfg(feature = "save")]
pub use crate::save::support as save;
pub use crate::trace::{Tracer, Value as Traced};
/// Up to so many states, a crowd steps a machine with `tick` blocks in one loop for each state.
pub const MOST_STATE_LOOPS: usize = 16;

pub use crate::{Drive, Machine, Percent, Time};
