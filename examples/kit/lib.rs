//! What the games share: their command line, plane geometry, and dice for the world.

mod dice;
mod geometry;
mod options;

pub use dice::Dice;
pub use geometry::{Segment, Vec2, vec2};
pub use options::{Options, run};
