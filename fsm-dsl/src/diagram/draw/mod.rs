//! A chart as text in each of the three formats.

mod dot;
pub mod layout;
mod mermaid;
mod stand_ins;
mod svg;
mod text;

pub use dot::dot;
pub use layout::TooLarge;
pub use mermaid::mermaid;
pub use svg::svg;
