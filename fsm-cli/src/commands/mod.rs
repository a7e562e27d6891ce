//! One file for each subcommand.

pub mod check;
pub mod completions;
pub mod explain;
pub mod fmt;
pub mod lsp;
pub mod sim;
pub mod graph;
pub mod test;
