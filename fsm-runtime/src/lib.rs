//! What a compiled machine needs at run time. Games reach it through the `fsm-lang` crate.
#![no_std]
#![warn(missing_docs)]

#[cfg(any(feature = "crowd", feature = "save"))]
extern crate alloc;

#[macro_use]
mod examples;

mod batch;
#[cfg(feature = "crowd")]
pub mod crowd;
#[doc(hidden)]
mod kind;
mod machine;
mod padding;
mod percent;
mod prefetch;
#[cfg(feature = "save")]
pub mod save;
mod time;
pub mod trace;
#[cfg(feature = "serde")]
pub mod tuning;

#[doc(hidden)]
pub mod support;

pub use batch::{LengthMismatch, step_all};
#[doc(inline)]
pub use kind::UnknownKind;
pub use machine::{Drive, Machine};
pub use percent::Percent;
pub use time::Time;
