//! Hot reload: edit a `.fsm` file while the game runs.
//!
//! Compile the machine with `fsm!(#[live] "guard.fsm")`, and use [`Live<Guard>`](Live) in place of
//! `Guard`. It has the same methods, and takes the same `Host` and `Event`.
#![warn(missing_docs)]

mod bindings;
mod bridge;
mod feed;
mod files;
mod handles;
mod live;
mod notice;
mod saving;
mod tuning;
mod version;

pub use live::Live;
pub use notice::{Notice, NoticeKind, on_notice};
