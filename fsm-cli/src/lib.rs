//! The formatter and the editor's queries, which the `fsm` command shares with its tests and the
//! fuzzer. This API is internal and changes without notice.
#![doc(hidden)]

pub mod editor;
pub mod format;
