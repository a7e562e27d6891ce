//! Pictures of a machine: a [`Chart`] says what one shows, and the rest draws it as Mermaid, DOT
//! or SVG.
//!
//! This crate needs no compiler, so that a game can draw what it has recorded. Its API is internal
//! and changes without notice.
#![doc(hidden)]

mod chart;
mod dot;
pub mod layout;
mod mermaid;
mod packed;
mod placeholders;
mod svg;
mod text;

pub use chart::{Arrow, Chart, Node, Note, Shape};
pub use dot::dot;
pub use layout::TooLarge;
pub use mermaid::mermaid;
pub use svg::svg;
