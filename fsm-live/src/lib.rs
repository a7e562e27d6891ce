//! Hot reload: edit a `.fsm` file while the game runs.
//!
//! Compile the machine with `fsm!(#[live] "guard.fsm")`, and use [`Live<Guard>`](Live) in place of
//! `Guard`. It has the same methods, and takes the same `Host` and `Event`, so one alias switches
//! a game between the two. The manual's `docs/hot-reload.md` has the rest.
//!
//! ```
//! fsm_lang::fsm!(#[live] "src/bomb.fsm");
//!
//! #[cfg(debug_assertions)]
//! type Brain = fsm_lang::Live<bomb::Bomb>;
//! #[cfg(not(debug_assertions))]
//! type Brain = bomb::Bomb;
//!
//! struct Case;
//! impl bomb::Host for Case {}
//!
//! assert!(Brain::start(&mut Case, 0).send(&mut Case, bomb::Event::Light));
//! ```
#![warn(missing_docs)]

/// The hidden first lines of an example. That of `Live` shows them.
macro_rules! live_bomb {
    () => {
        "# use fsm_lang::{Live, Time};
# fsm_lang::fsm!(#[live] #[serde] \"src/bomb.fsm\");
# use bomb::{Bomb, Event, State};
# struct Case;
# impl bomb::Host for Case {}
# let mut brain = Live::<Bomb>::start(&mut Case, 0);"
    };
}

mod bindings;
mod bridge;
mod feed;
mod files;
mod handles;
mod identity;
mod live;
mod lock;
mod notice;
mod reload;
#[cfg(feature = "serde")]
mod saving;
mod setting;
mod tuning;
mod vars;
mod version;

pub use live::Live;
pub use notice::{Notice, NoticeKind, on_notice};
