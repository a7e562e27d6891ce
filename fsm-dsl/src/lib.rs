//! The compiler behind `fsm-lang`: text in; diagnostics, an IR and Rust out.
//!
//! This crate serves `fsm!` and the `fsm` command. Its API is internal and changes without
//! notice. It prints nothing, and reads files only through a `Loader`.
#![doc(hidden)]

pub mod analysis;
pub mod chart;
pub mod codegen;
mod compile;
pub mod diagnostic;
pub mod ir;
pub mod legend;
pub mod limits;
pub mod load;
mod lower;
mod operator;
pub mod rust_name;
pub mod schema;
pub mod source;
pub mod syntax;

pub use compile::{Compilation, check, compile, compile_text};
pub use lower::{Resolution, resolve};
