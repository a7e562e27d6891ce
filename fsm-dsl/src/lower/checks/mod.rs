//! Errors that show only once a machine is whole.

pub mod choices;
pub mod queue;
pub mod rust_names;
pub mod transitions;
