//! The intermediate representation: a checked program, with typed ids in place of names and used
//! machines copied in.
//!
//! The analyses and both back ends read this, and nothing of the syntax tree. Syntax that is only
//! convenient is lowered before this point, so they never learn of it.
#![warn(clippy::wildcard_enum_match_arm)]

mod claim;
mod demand;
mod expr;
mod hierarchy;
mod id;
mod interface;
mod layout;
mod machine;
mod pause;
mod print;
mod program;
mod rule;
mod sequence;
mod site;
mod statement;
mod test;
mod value;

pub use claim::*;
pub use expr::*;
pub use hierarchy::*;
pub use id::*;
pub use interface::*;
pub use layout::*;
pub use machine::*;
pub use pause::*;
pub use program::*;
pub use rule::*;
pub use sequence::*;
pub use site::*;
pub use statement::*;
pub use test::*;
pub use value::*;

pub use fsm_runtime::support::History;

pub use crate::operator::{Arithmetic, ChoiceKind, Comparison};
