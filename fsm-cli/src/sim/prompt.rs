//! Statements from a terminal, through a line editor.

use std::io;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::history::DefaultHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{CompletionType, Config, Context, Editor, ExternalPrinter, Helper};

use super::complete::complete;
use super::{Simulator, typed};
use crate::console::{Console, STRONG};
use crate::error::Error;

const LOOK_FOR_CHANGES_EVERY: Duration = Duration::from_millis(250);

/// Shared by the prompt, its completion and the thread that watches the files.
#[derive(Clone)]
struct Shared(Arc<Mutex<Simulator>>);

pub fn converse(simulator: Simulator, console: &mut Console) -> Result<(), Error> {
    let (subject, file) = (&simulator.bench.subject, simulator.watched.name());
    console
        .print(&format!("{STRONG}{subject}{STRONG:#} of `{file}`. `:help` tells what to type.\n"));
    let interrupt = Arc::clone(&simulator.interrupt);
    // Without a handler Ctrl-C ends the program rather than a long `run`, which is no disaster.
    _ = ctrlc::set_handler(move || interrupt.store(true, Ordering::Relaxed));

    let shared = Shared(Arc::new(Mutex::new(simulator)));
    let config = Config::builder().completion_type(CompletionType::List).auto_add_history(true);
    let mut editor: Editor<_, DefaultHistory> =
        Editor::with_config(config.build()).map_err(failed)?;
    editor.set_helper(Some(shared.clone()));
    // A terminal too plain for this still reloads before each line.
    if let Ok(printer) = editor.create_external_printer() {
        let shared = shared.clone();
        thread::spawn(move || shared.watch(printer));
    }
    loop {
        let text = match editor.readline("> ") {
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
    Error::Unreadable("<stdin>".into(), io::Error::other(error))
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Simulator> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn watch(&self, mut printer: impl ExternalPrinter) {
        let is_plain = AutoStream::choice(&io::stdout()) == ColorChoice::Never;
        loop {
            thread::sleep(LOOK_FOR_CHANGES_EVERY);
            let Some(mut news) = self.lock().reload() else { continue };
            if is_plain {
                news = anstream::adapter::strip_str(&news).to_string();
            }
            if printer.print(news).is_err() {
                return;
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
        let bench = &self.lock().bench;
        Ok(complete(&bench.program, bench.machine(), &line[..cursor]))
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
}

impl Highlighter for Shared {}

impl Helper for Shared {}
