//! What the games share: their command line, plane geometry, and dice for the world.
//!
//! Every game has the same parts. Its `.fsm` files decide, `hosts` lends them the `world` to sense
//! and act on, `game` is the loop, `draw` makes the replay, and `account` is what it prints.

mod dice;
mod geometry;
mod options;

pub use dice::Dice;
pub use geometry::{Segment, Vec2, vec2};
pub use options::{Options, run};
