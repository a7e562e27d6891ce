//! What the compiler understands about guards.

pub(crate) mod condition;
pub mod lints;
pub(crate) mod quiet;
mod trend;
pub(crate) mod watch;
