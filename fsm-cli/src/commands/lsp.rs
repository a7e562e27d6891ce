use std::io::{self, IsTerminal};

use crate::Verdict;
use crate::console::Console;
use crate::error::Error;

#[derive(clap::Args)]
pub struct Arguments {
    /// Changes nothing; many editors pass it
    #[arg(long)]
    stdio: bool,
}

pub fn run(console: &mut Console) -> Result<Verdict, Error> {
    if io::stdin().is_terminal() {
        console.tell("waiting for an editor to speak; this command is for an editor to start\n");
    }
    crate::lsp::serve().map_err(Error::Editor)
}
