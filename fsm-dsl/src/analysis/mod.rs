//! What the compiler understands about guards.

pub mod condition;
pub mod lints;
