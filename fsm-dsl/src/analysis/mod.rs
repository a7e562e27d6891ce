//! What the compiler understands about guards.

pub mod condition;
pub mod lints;
pub mod quiet;
mod read_write_set;
mod solver;
mod trend;
pub mod watch;
