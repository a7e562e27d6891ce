//! Generated code under the strictest lints that a game is likely to set.
//!
//! `cargo clippy` checks the lints. `cargo test --doc` fails if a comment of
//! `api/files/comments.fsm` has become a doctest.
#![no_std]
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, missing_debug_implementations, rust_2018_idioms, clippy::pedantic)]

/// The host type of the random machines.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize,
)]
pub struct Handle(pub u32);

/// The enum behind a host enum. It has neither `Default` nor `Hash`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    /// Written second in the `.fsm` text.
    Right = -3,
    /// Written first there.
    Left = 7,
}

/// Calls of `fsm!`.
// A machine's warnings arrive as uses of deprecated items, and these files may have some.
#[allow(deprecated)]
#[forbid(dead_code, nonstandard_style, unused_imports, unused_mut, unused_variables)]
pub mod called {
    include!(concat!(env!("OUT_DIR"), "/called.rs"));
}

/// The same as the crate's own text, in which lints spare nothing for coming from a macro.
pub mod expanded {
    include!(concat!(env!("OUT_DIR"), "/expanded.rs"));
}
