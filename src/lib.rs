//! A small language for game AI state machines.
//!
//! [`fsm!`] checks a machine and compiles it to plain Rust, with no heap and no `unsafe`. The game
//! implements the machine's `Host` trait, and steps it by a [`Time`]. [`trace`] tells why a rule
//! fired or did not, and [`Machine`] and [`Drive`] serve code that is generic over machines.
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
//! | `serde` | `save`: saves that outlive an edit of the machine | `alloc` |
//! | `live` | `Live`: hot reload | `std` |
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

// These two modules stand here for their examples, which need `fsm!` and so cannot be the runtime's.

/// Many machines of one type, of which only those with something to do are stepped.
///
/// A [`Crowd`](crate::crowd::Crowd) owns the brains. The game keeps its own data, and lends it
/// through [`Hosts`](crate::crowd::Hosts). Agents talk to each other through
/// [`Mail`](crate::crowd::Mail). The manual's `docs/crowds.md` has the rest.
///
/// ```
/// use fsm_lang::{Time, crowd::Crowd};
///
/// fsm_lang::fsm! {
///     machine Mine {
///         event Touched;
///         state Buried { on Touched -> Ticking; }
///         state Ticking { after 2s -> Spent; }
///         final Spent;
///     }
/// }
///
/// struct Spot;
/// impl mine::Host for Spot {}
///
/// fn main() -> Result<(), Box<dyn std::error::Error>> {
///     let mut spots = [Spot, Spot, Spot];
///     let mut mines = Crowd::<mine::Mine>::new();
///     let ids = spots.each_mut().map(|spot| mines.spawn(spot, 0));
///
///     mines.send(&mut spots, ids[1], mine::Event::Touched)?;
///     mines.step(&mut spots, Time::from_secs(2));
///     assert_eq!(mines.iter().filter(|(_, mine)| mine.is_done()).count(), 1);
///     assert_eq!(mines.count_awake(), 0);
///     Ok(())
/// }
/// ```
#[cfg(feature = "crowd")]
pub mod crowd {
    pub use fsm_runtime::crowd::*;
}

/// Saves that outlive an edit of the machine.
///
/// `fsm!(#[serde] "guard.fsm")` makes a machine `Serialize` and `Deserialize`. What it writes can
/// also be read as a [`Save`](crate::save::Save), which the machine's `restore` fits to the machine
/// as it is now. The manual's `docs/saving.md` has the rules.
///
/// ```
/// mod release {
///     fsm_lang::fsm! {
///         #[serde]
///         machine Guard {
///             state Walk { after 5s -> Rest; }
///             state Rest { after 2s -> Walk; }
///         }
///     }
/// }
///
/// mod patch {
///     fsm_lang::fsm! {
///         #[serde]
///         machine Guard {
///             state Walk { after 5s -> Nap; }
///             #[was(Rest)]
///             state Nap { after 2s -> Walk; }
///         }
///     }
/// }
///
/// struct Body;
/// impl release::guard::Host for Body {}
/// impl patch::guard::Host for Body {}
///
/// fn main() -> Result<(), fsm_lang::save::Error> {
///     let mut brain = release::guard::Guard::start(&mut Body, 1);
///     brain.step(&mut Body, fsm_lang::Time::from_secs(6));
///     let save = brain.save()?;
///
///     let (brain, report) = patch::guard::Guard::restore(&mut Body, &save)?;
///     assert_eq!(brain.state(), patch::guard::State::Nap);
///     assert!(report.is_empty());
///     Ok(())
/// }
/// ```
#[cfg(feature = "serde")]
pub mod save {
    pub use fsm_runtime::save::*;
}

#[doc(hidden)]
pub use fsm_macros::fsm_with_runtime;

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
/// `fsm!(#[serde] #[live] "src/guard.fsm")`.
///
/// Errors are compile errors. Warnings appear as uses of something deprecated; silence one with
/// `#[allow(…)]` in the machine's own text.
#[macro_export]
macro_rules! fsm {
    ($($input:tt)*) => {
        $crate::fsm_with_runtime! { $crate $($input)* }
    };
}
