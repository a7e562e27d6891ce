//! The `fsm` command.

mod commands;
mod console;
mod coverage;
mod error;
mod files;
mod lsp;
mod output;
mod report;
mod sim;
mod snapshot;
mod subject;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use console::Console;

/// Works with `.fsm` files: state machines for game AI.
#[derive(Parser)]
#[command(name = "fsm", version, after_help = EXIT_STATUS)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXIT_STATUS: &str =
    "Exit status: 0 fine, 1 errors, failed tests or unproved claims, 2 a wrong call.";

#[derive(Subcommand)]
enum Command {
    /// Report errors and warnings
    Check(commands::check::Arguments),
    /// Show what an error or a warning means, with a wrong and a right example
    Explain(commands::explain::Arguments),
    /// Run the `test` blocks, without compiling any Rust
    Test(commands::test::Arguments),
    /// Prove the `claim` blocks for every run, or show a run that breaks one
    Prove(commands::prove::Arguments),
    /// Try a machine out at a prompt, and see why each rule does or does not fire
    Sim(commands::sim::Arguments),
    /// Draw a machine as Mermaid, DOT or SVG
    Graph(commands::graph::Arguments),
    /// Print the Rust that `fsm!` makes of the files
    Expand(commands::expand::Arguments),
    /// Lay files out in the one style
    Fmt(commands::fmt::Arguments),
    /// Serve an editor, by the Language Server Protocol on standard input and output
    Lsp(commands::lsp::Arguments),
    /// Print a script that lets a shell complete this command
    Completions(commands::completions::Arguments),
}

/// What a command found, once it has run to its end.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Fine,
    Faulty,
}

fn main() -> ExitCode {
    let console = &mut Console::new();
    let verdict = match Cli::parse().command {
        Command::Check(arguments) => commands::check::run(&arguments, console),
        Command::Explain(arguments) => commands::explain::run(&arguments, console),
        Command::Test(arguments) => commands::test::run(&arguments, console),
        Command::Prove(arguments) => commands::prove::run(&arguments, console),
        Command::Sim(arguments) => commands::sim::run(&arguments, console),
        Command::Graph(arguments) => commands::graph::run(&arguments, console),
        Command::Expand(arguments) => commands::expand::run(&arguments, console),
        Command::Fmt(arguments) => commands::fmt::run(&arguments, console),
        Command::Lsp(_) => commands::lsp::run(console),
        Command::Completions(arguments) => commands::completions::run(&arguments, console),
    };
    match verdict.and_then(|verdict| console.finish().map(|()| verdict)) {
        Ok(Verdict::Fine) => ExitCode::SUCCESS,
        Ok(Verdict::Faulty) => ExitCode::FAILURE,
        Err(error) => {
            console.error(&error.to_string());
            ExitCode::from(error.exit_status())
        }
    }
}
