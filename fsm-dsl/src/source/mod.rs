//! Files, and places in them.

mod span;

pub use span::{FileId, Span};
