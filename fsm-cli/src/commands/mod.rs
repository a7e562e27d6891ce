//! One file for each subcommand.

pub mod check;
pub mod fmt;
pub mod sim;
pub mod test;
