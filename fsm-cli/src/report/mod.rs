//! What the commands say about a file.

pub mod failure;
pub mod findings;
pub mod history;
pub mod reasons;
