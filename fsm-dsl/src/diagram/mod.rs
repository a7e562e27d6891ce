//! Pictures of a machine.
//!
//! A [`Chart`] says what a picture shows, and is cheap enough to make for every machine that
//! `fsm!` compiles. Drawing one needs the feature `diagram`.

mod build;
mod chart;
#[cfg(feature = "diagram")]
mod draw;
mod label;
mod packed;

pub use chart::{Arrow, Chart, Node, Note, Shape};
#[cfg(feature = "diagram")]
pub use draw::{TooLarge, dot, layout, mermaid, svg};
