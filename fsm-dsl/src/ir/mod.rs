//! A checked program: typed ids in place of names, and used machines copied in.
//!
//! The analyses and both back ends read this, and nothing of the syntax tree.

mod expr;
mod hierarchy;
mod id;
mod layout;
mod machine;
mod program;
mod rule;
mod test;
mod value;

pub use expr::*;
pub use hierarchy::*;
pub use id::*;
pub use layout::*;
pub use machine::*;
pub use program::*;
pub use rule::*;
pub use test::*;
pub use value::*;

pub use fsm_runtime::support::History;

pub use crate::operator::{Arithmetic, Comparison};
