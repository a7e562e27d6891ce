//! Files, and places in them.

mod encoding;
pub mod file_system;
mod loader;
mod sources;
mod span;

pub(crate) use encoding::nul_character;
pub use encoding::{Decoded, as_saved, decode};
pub use fsm_runtime::support::is_disruptive;
pub use loader::{Loader, MemoryLoader, normalise};
pub use sources::{Link, Sources};
pub use span::{FileId, Span};
