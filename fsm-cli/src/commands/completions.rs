use clap::CommandFactory;
use clap_complete::Shell;

use crate::console::Console;
use crate::error::Error;
use crate::{Cli, Verdict};

#[derive(clap::Args)]
pub struct Arguments {
    shell: Shell,
}

pub fn run(arguments: &Arguments, console: &mut Console) -> Result<Verdict, Error> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Cli::command(), "fsm", &mut script);
    console.print_data(&script);
    Ok(Verdict::Fine)
}
