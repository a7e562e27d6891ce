//! What the commands show of a file.

pub mod expansion;
pub mod expansion_size;
pub mod failure;
pub mod findings;
pub mod history;
pub mod reasons;
pub mod replay;
