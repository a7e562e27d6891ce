//! State ids, and the tree that they form, for the questions whose state is known only at run time.

use core::fmt;

/// One state's place in its machine.
#[derive(Clone, Copy, Debug)]
pub struct StateInfo {
    pub parent: u16,
    /// The last state inside this one, or itself.
    pub last: u16,
    pub track: u16,
}

impl StateInfo {
    pub const fn new(parent: u16, last: u16, track: u16) -> Self {
        Self { parent, last, track }
    }
}

/// A `State` or a `Group` of the machine `M`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a `State` or a `Group` of `{M}`",
    label = "expected one of this machine's states"
)]
pub trait StateOf<M>: Copy {
    fn fsm_id(self) -> u16;
}

impl<M, S: StateOf<M>> StateOf<M> for &S {
    #[inline]
    fn fsm_id(self) -> u16 {
        (*self).fsm_id()
    }
}

/// A machine's `active()`, for code that is generic over machines.
pub trait Leaves {
    type Leaf: Copy + PartialEq + Send + Sync + 'static;

    fn fsm_active(&self) -> impl Iterator<Item = Self::Leaf> + Clone + use<Self>;
}

/// Shows the active states as a list.
pub struct Listed<I>(pub I);

impl<I: Iterator<Item: fmt::Debug> + Clone> fmt::Debug for Listed<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.clone()).finish()
    }
}

macro_rules! tag {
    ($name:ident($bits:ty)) => {
        /// A stored state id, with the methods that a [`Clock`](super::Clock) has for one.
        #[derive(Clone, Copy, Debug)]
        pub struct $name($bits);

        impl $name {
            pub const ZERO: Self = Self(0);

            #[inline]
            pub const fn tag(self) -> u16 {
                self.0 as u16
            }

            #[inline]
            pub const fn set_tag(&mut self, tag: u16) {
                self.0 = tag as $bits;
            }
        }
    };
}

tag!(Tag8(u8));
tag!(Tag16(u16));
