//! One file for each subcommand.

pub mod check;
pub mod completions;
pub mod expand;
pub mod explain;
pub mod fmt;
pub mod graph;
pub mod lsp;
pub mod prove;
pub mod sim;
pub mod test;
