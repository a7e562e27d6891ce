//! What the compiler understands about guards.

pub mod condition;
pub mod lints;
pub mod quiet;
mod trend;
pub mod watch;
