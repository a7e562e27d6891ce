//! The parser that pest generates from `grammar.pest`. Its API is internal and changes without notice.
//!
//! pest's output is checked in as it is, because its generator needs a C compiler and would add half
//! again to every game's first build. It is a crate of its own, so that cargo can build it beside
//! the compiler's other dependencies.
#![doc(hidden)]

// The generated code names this crate.
extern crate alloc;

pub struct Grammar;

include!("grammar.generated.rs");
