use std::io::{self, IsTerminal};
use std::path::PathBuf;

use crate::Verdict;
use crate::console::Console;
use crate::error::Error;
use crate::files::require_file;
use crate::sim::{Simulator, piped, prompt};

#[derive(clap::Args)]
pub struct Arguments {
    /// The file that holds the machine
    file: PathBuf,
    /// Which machine, if the file has several; `Name::Variant` picks a variant
    #[arg(long, value_name = "NAME")]
    machine: Option<String>,
}

pub fn run(arguments: &Arguments, console: &mut Console) -> Result<Verdict, Error> {
    require_file(&arguments.file)?;
    let Some(simulator) = Simulator::open(&arguments.file, arguments.machine.as_deref(), console)?
    else {
        return Ok(Verdict::Faulty);
    };
    if io::stdin().is_terminal() {
        prompt::converse(simulator, console).map(|()| Verdict::Fine)
    } else {
        piped::follow(simulator, console)
    }
}
