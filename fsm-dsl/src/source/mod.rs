//! Files, and places in them.

mod characters;
mod encoding;
#[cfg(feature = "file-system")]
pub mod file_system;
mod loader;
mod sources;
mod span;

pub use characters::is_disruptive;
pub use encoding::{Decoded, decode};
pub use loader::{Loader, MemoryLoader, normalise};
pub use sources::Sources;
pub use span::{FileId, Span};
