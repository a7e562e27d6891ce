//! Pictures of a machine: a [`Chart`] says what one shows, and the rest draws it as Mermaid, DOT
//! or SVG.
//!
//! This crate needs no compiler, so that a game can draw what it has recorded. Its API is internal
//! and changes without notice.
#![doc(hidden)]

mod chart;
mod packed;

pub use chart::{Arrow, Chart, Node, Note, Shape};

#[cfg(feature = "draw")]
mod dot;
#[cfg(feature = "draw")]
pub mod layout;
#[cfg(feature = "draw")]
mod mermaid;
#[cfg(feature = "draw")]
mod placeholders;
#[cfg(feature = "draw")]
mod svg;
#[cfg(feature = "draw")]
mod text;

#[cfg(feature = "draw")]
pub use {dot::dot, layout::TooLarge, mermaid::mermaid, svg::svg};
