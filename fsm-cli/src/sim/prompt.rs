//! Statements from a terminal, through a line editor.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::history::DefaultHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{CompletionType, Config, Context, Editor, Helper};

use super::complete::complete;
use super::{Simulator, typed};
use crate::console::{Console, STRONG};
use crate::error::Error;

const PROMPT: &str = "> ";
const LOOK_FOR_CHANGES_EVERY: Duration = Duration::from_millis(250);

/// Shared by the prompt, its completion and the thread that watches the files.
#[derive(Clone)]
struct Shared {
    simulator: Arc<Mutex<Simulator>>,
    /// Whether the prompt is waiting with nothing typed.
    is_idle: Arc<AtomicBool>,
}

pub fn converse(simulator: Simulator, console: &mut Console) -> Result<(), Error> {
    let (subject, file) = (&simulator.runner.subject, simulator.watched.name());
    console
        .print(&format!("{STRONG}{subject}{STRONG:#} of `{file}`. `:help` tells what to type.\n"));
    let interrupt = Arc::clone(&simulator.interrupt);
    // Without a handler Ctrl-C ends the program rather than a long `run`, which is no disaster.
    _ = ctrlc::set_handler(move || interrupt.store(true, Ordering::Relaxed));

    let shared = Shared { simulator: Arc::new(Mutex::new(simulator)), is_idle: Arc::default() };
    let config = Config::builder().completion_type(CompletionType::List).auto_add_history(true);
    let mut editor: Editor<_, DefaultHistory> =
        Editor::with_config(config.build()).map_err(failed)?;
    editor.set_helper(Some(shared.clone()));
    let watcher = shared.clone();
    thread::spawn(move || watcher.watch());
    loop {
        let read = editor.readline(PROMPT);
        shared.is_idle.store(false, Ordering::Relaxed);
        let text = match read {
            Ok(text) => text,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(()),
            Err(ReadlineError::Io(cause)) if cause.kind() == io::ErrorKind::InvalidData => {
                console.error("what was typed is not UTF-8");
                continue;
            }
            Err(error) => return Err(failed(error)),
        };
        let mut simulator = shared.lock();
        console.print(&simulator.reload().unwrap_or_default());
        // A paste may bring many lines at once.
        for entry in typed::entries(&text) {
            console.print(&simulator.answer(&entry));
            if simulator.is_over {
                return Ok(());
            }
        }
    }
}

fn failed(error: ReadlineError) -> Error {
    Error::standard_input(io::Error::other(error))
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Simulator> {
        self.simulator.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Speaks only over an empty prompt, which it can put back as it was. The editor's own way to
    /// print from a thread makes it stall on keys that arrive together.
    fn watch(&self) {
        let mut console = Console::new();
        loop {
            thread::sleep(LOOK_FOR_CHANGES_EVERY);
            let mut simulator = self.lock();
            if self.is_idle.load(Ordering::Relaxed)
                && let Some(news) = simulator.reload()
            {
                console.print(&format!("\r{news}{PROMPT}"));
            }
        }
    }
}

impl Completer for Shared {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let runner = &self.lock().runner;
        Ok(complete(&runner.program, runner.machine(), &line[..cursor]))
    }
}

impl Validator for Shared {
    fn validate(&self, context: &mut ValidationContext<'_>) -> rustyline::Result<ValidationResult> {
        let goes_on = typed::goes_on(context.input());
        Ok(if goes_on { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

impl Hinter for Shared {
    type Hint = String;

    /// The editor asks this whenever the line changes.
    fn hint(&self, line: &str, _: usize, _: &Context<'_>) -> Option<String> {
        self.is_idle.store(line.is_empty(), Ordering::Relaxed);
        None
    }
}

impl Highlighter for Shared {}

impl Helper for Shared {}
