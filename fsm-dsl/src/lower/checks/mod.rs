//! Checks that resolve no names, and so need only the tree or the finished machine.

pub mod choices;
pub mod placement;
pub mod queue;
pub mod rust_names;
pub mod transitions;
