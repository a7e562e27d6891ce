//! A small language for game AI state machines.
//!
//! [`fsm!`] checks a machine and compiles it to plain Rust, with no heap and no `unsafe`. The game
//! implements the machine's `Host` trait, and steps it by a [`Time`]. [`trace`] tells why a rule
//! fired or did not, and [`Machine`] and [`Drive`] serve code that is generic over machines.
//! [`step_all`] steps a slice of brains.
//!
//! ```
//! fsm_lang::fsm! {
//!     machine Trap {
//!         action snap();
//!         state Set { after 1s -> Sprung { snap(); } }
//!         final Sprung;
//!     }
//! }
//!
//! struct Jaws { snaps: u32 }
//! impl trap::Host for Jaws {
//!     fn snap(&mut self) { self.snaps += 1; }
//! }
//!
//! let mut jaws = Jaws { snaps: 0 };
//! let mut brain = trap::Trap::start(&mut jaws, 0);
//! (0..60).for_each(|_| brain.step(&mut jaws, fsm_lang::Time::frame(60)));
//! assert_eq!((brain.state(), jaws.snaps), (trap::State::Sprung, 1));
//! ```
//!
//! The manual is the folder `docs/` of this package; begin with `tutorial.md`.
//!
//! # Features
//!
//! None is on by default, and without them the crate needs neither `std` nor `alloc`.
//!
//! | Feature | Adds | Needs |
//! |---|---|---|
//! | `crowd` | `crowd::Crowd`, which runs many machines and lets the idle ones sleep | `alloc` |
//! | `rayon` | Stepping a crowd on several cores | `std` |
//! | `serde` | `save`: saves that outlive an edit of the machine; `tuning`: params from a file | `alloc` |
//! | `live` | `Live`: hot reload | `std` |
//! | `prove` | The option `#[prove]` of [`fsm!`] | Nothing at run time |
//! | `record` | `record::Recorder`, which writes a page that replays a run | `std` |
#![no_std]
#![warn(missing_docs)]

#[cfg(feature = "record")]
#[doc(inline)]
pub use fsm_record as record;
pub use fsm_runtime::*;

#[cfg(feature = "live")]
#[doc(inline)]
pub use fsm_live::{self as live, Live};

#[cfg(feature = "record")]
#[doc(hidden)]
pub use fsm_macros::fsm_with_recorder as fsm_with_runtime;
#[cfg(not(feature = "record"))]
#[doc(hidden)]
pub use fsm_macros::fsm_with_runtime;

/// Passes on the generated items that need `Live`, as `FsmLive`. `#[live]` can stay in a build without it.
#[cfg(feature = "live")]
#[doc(hidden)]
#[macro_export]
macro_rules! fsm_if_live {
    ($($item:tt)*) => {
        use $crate::Live as FsmLive;
        $($item)*
    };
}

#[cfg(not(feature = "live"))]
#[doc(hidden)]
#[macro_export]
macro_rules! fsm_if_live {
    ($($item:tt)*) => {};
}

/// Compiles `.fsm` files, or inline text, to Rust.
///
/// `fsm!("src/guard.fsm", "src/boss.fsm")` looks for each path from the crate's root, then beside
/// the calling file. `fsm! { machine … }` takes the text inline. Editing a file that was read,
/// also through an `import`, rebuilds the crate.
///
/// Each machine becomes a module in snake case, and each `enum` a Rust enum beside the modules,
/// so machines that share an enum go in one call. Host types are resolved at the call.
///
/// ```
/// use fsm_lang::{Time, fsm};
///
/// fsm! {
///     machine Door {
///         input visitor: distance;
///         state Shut { when visitor within 2 -> Open; }
///         state Open { when visitor beyond 3 for 1s -> Shut; }
///     }
/// }
///
/// struct Doorway { visitor: f32 }
///
/// impl door::Host for Doorway {
///     fn visitor(&self) -> f32 { self.visitor }
/// }
///
/// fn main() {
///     let mut doorway = Doorway { visitor: 1.5 };
///     let mut brain = door::Door::start(&mut doorway, 0);
///     brain.step(&mut doorway, Time::frame(60));
///     assert_eq!(brain.state(), door::State::Open);
/// }
/// ```
///
/// Extras are asked for before the paths: `#[serde]` for saving and `#[live]` for hot reload, as in
/// `fsm!(#[serde] #[live] "src/guard.fsm")`. With the feature `prove`, the option `#[prove]` makes
/// each `claim` that is not proved a compile error.
///
/// Errors are compile errors. Warnings appear as uses of something deprecated; silence one with
/// `#[allow(…)]` in the machine's own text.
#[macro_export]
macro_rules! fsm {
    ($($input:tt)*) => {
        $crate::fsm_with_runtime! { $crate $($input)* }
    };
}
