//! The compiler behind `fsm-lang`: text in; diagnostics, a model and Rust out.
//!
//! This crate serves `fsm!` and the `fsm` command. Its API is internal and changes without
//! notice. It prints nothing, and reads files only through a `Loader`.
#![doc(hidden)]

pub mod analysis;
pub mod codegen;
mod compile;
pub mod diagnostic;
pub mod diagram;
#[cfg(feature = "editor")]
pub mod editor;
#[cfg(feature = "format")]
pub mod format;
#[cfg(feature = "interpreter")]
pub mod interpreter;
pub mod legend;
pub mod limits;
pub mod load;
mod lower;
pub mod model;
mod operator;
pub mod outline;
pub mod rust_name;
mod sort;
pub mod source;
pub mod syntax;

pub use compile::{Compilation, compile, compile_text};
