//! What the games share: their command line, a canvas and its window, plane geometry, and dice.
//!
//! Every game has the same parts. Its `.fsm` files decide, `hosts` lends them the `world` to sense
//! and act on, `game` is the loop, `draw` is what it shows, and `account` is what it prints.

mod canvas;
mod dice;
mod geometry;
mod options;
mod shape;
mod view;
#[cfg(feature = "window")]
mod window;

pub use canvas::{Canvas, Key, Pen};
pub use dice::Dice;
pub use geometry::{Segment, Vec2, vec2};
pub use options::{Options, run};
pub use shape::Shape;
