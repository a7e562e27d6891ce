use clap::ValueEnum;
use fsm_dsl::Compilation;
use fsm_dsl::diagnostic::Severity;
use fsm_dsl::source::file_system::FileSystem;

use crate::Verdict;
use crate::console::Console;
use crate::error::Error;
use crate::files::Paths;
use crate::report::findings::{Findings, Format};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    paths: Paths,
    /// Report these as errors
    #[arg(long, value_name = "WHAT")]
    deny: Option<Denied>,
    /// How to report
    #[arg(long, default_value = "human")]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Denied {
    Warnings,
}

pub fn run(arguments: &Arguments, console: &mut Console) -> Result<Verdict, Error> {
    let mut findings = Findings::new(arguments.format);
    for file in arguments.paths.files(console)? {
        let Compilation { mut diagnostics, sources, .. } = fsm_dsl::compile(&[file], &FileSystem);
        if let Some(Denied::Warnings) = arguments.deny {
            for warning in diagnostics.iter_mut().filter(|diagnostic| !diagnostic.is_error()) {
                warning.severity = Severity::Error;
                warning.notes.push("`--deny warnings` makes this an error".to_owned());
            }
        }
        findings.report(&diagnostics, &sources, console);
    }
    Ok(findings.sum_up(console))
}
