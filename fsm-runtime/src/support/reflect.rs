//! What `fsm!` implements for a machine when it is asked for `#[serde]` or `#[live]`.

use core::fmt::Debug;

use super::{Dynamic, Schema, Slot, Type};
use crate::Machine;

/// An event, or a method of the host.
#[derive(Clone, Copy, Debug)]
pub struct Signature {
    pub name: &'static str,
    pub fields: &'static [Slot<&'static str>],
    pub result: Option<Type<&'static str>>,
}

/// A [`Dynamic`] of the machine `M`.
pub type ValueOf<M> = Dynamic<<M as Reflect>::HostValue>;

/// A machine's parts by name and number.
pub trait Reflect: Machine + 'static {
    /// An enum of the machine's host types.
    type HostValue: Copy + PartialEq + Debug;
    type Params;

    const FSM_SCHEMA: Schema<'static, &'static str>;
    const FSM_EVENTS: &'static [Signature];
    const FSM_PARAMS: &'static [Slot<&'static str>];
    const FSM_VARIANTS: &'static [&'static str];

    /// Hands out the event's fields in order, and returns its place in `FSM_EVENTS`.
    fn fsm_event_fields(event: Self::Event, field: &mut dyn FnMut(ValueOf<Self>)) -> usize;

    /// The variant from which these params were made.
    fn fsm_variant(params: &Self::Params) -> Option<usize>;

    /// The value of one of `FSM_PARAMS`, if the game has set it.
    fn fsm_given(params: &Self::Params, index: usize) -> Option<ValueOf<Self>>;
}

/// Passes the items of `#[serde]` on if the feature is there, and else says what is missing.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! fsm_if_serde {
    ($($item:tt)*) => { $($item)* };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! fsm_if_serde {
    ($($item:tt)*) => {
        ::core::compile_error!(
            "`#[serde]` needs the cargo feature `serde`\nhelp: add `features = [\"serde\"]` to `fsm-lang` in Cargo.toml"
        );
    };
}
