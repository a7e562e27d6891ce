//! What `fsm!` implements for each `Params`, so that a tuning file can set them by name.

use super::{Dynamic, Slot};
use crate::Time;

#[diagnostic::on_unimplemented(message = "`{Self}` is not the `Params` of a machine")]
pub trait Tunable: Copy {
    const FSM_MACHINE: &'static str;
    const FSM_TICK: Option<Time>;
    const FSM_PARAMS: &'static [Slot<&'static str>];

    /// `None` only if the value is not of the param's type.
    fn fsm_with(self, index: usize, value: Dynamic<()>) -> Option<Self>;
}

/// Passes its items on only if tuning files can be read, which spares other builds the work.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! fsm_if_tuning {
    ($($item:tt)*) => { $($item)* };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! fsm_if_tuning {
    ($($item:tt)*) => {};
}
