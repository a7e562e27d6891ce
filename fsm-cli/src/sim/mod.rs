//! `fsm sim`: a test that is run as it is typed.
//!
//! The script of statements is all the state that there is. To reload or to undo is to run it
//! again from the top, which gives the same run because machines are deterministic.

mod complete;
pub mod piped;
pub mod prompt;
mod runner;
mod save;
mod show;
mod story;
mod typed;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use fsm_dsl::diagnostic::closest;
use runner::{Outcome, Runner};

use crate::console::{BAD, Console, GOOD, counted, printable};
use crate::error::Error;
use crate::snapshot::{self, Snapshot};
use crate::subject::Subject;

const COMMANDS: [&str; 7] = [":help", ":quit", ":reset", ":save", ":show", ":test", ":undo"];

const HELP: &str = "\
Type the statements of a test; the last `;` may be left out.
  set health = 20        an input, sensor, param or var
  step 16ms              one step, with each rule that was tried
  run 2s by 100ms        many steps
  send Hit(5)            an event
  expect in(Flee)        also `expect calls { shoot(); }` and `forget calls`
  seed 7    roll 0.25    start    stop
Commands:
  :show                  the active states and all values
  :undo                  take back the last line
  :reset                 take back everything
  :test                  show what has been typed, as a test
  :save NAME             add that test to the end of the file
  :quit                  or Ctrl-D
Tab completes names. When the file changes, all that was typed runs again on the new machine.
";

pub struct Simulator {
    runner: Runner,
    /// The files as last read. They are newer than the runner's while they have errors.
    watched: Snapshot,
    script: Vec<String>,
    interrupt: Arc<AtomicBool>,
    /// Whether a line has been refused, or an `expect` false.
    has_failed: bool,
    is_over: bool,
}

impl Simulator {
    /// Gives `None` once it has reported the file's errors.
    pub fn open(
        file: &Path,
        machine: Option<&str>,
        console: &mut Console,
    ) -> Result<Option<Self>, Error> {
        let (watched, compilation) = Snapshot::take(file);
        let Some(program) = &compilation.program else {
            console.tell(&snapshot::errors(&compilation));
            return Ok(None);
        };
        let subject = Subject::choose(program, machine).map_err(Error::WrongCall)?;
        let interrupt = Arc::default();
        let runner = Runner::new(watched.clone(), compilation, subject, &interrupt);
        let runner = runner.map_err(Error::WrongCall)?;
        let script = Vec::new();
        Ok(Some(Self { runner, watched, script, interrupt, has_failed: false, is_over: false }))
    }

    /// Takes a command or some statements, and gives what there is to say.
    fn answer(&mut self, line: &str) -> String {
        self.interrupt.store(false, Ordering::Relaxed);
        let line = line.trim();
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let answer = match (word, rest.trim()) {
            (":help" | "help" | "?", "") => Ok(HELP.to_owned()),
            (":quit" | ":q" | "quit" | "exit", "") => {
                self.is_over = true;
                Ok(String::new())
            }
            (":show", "") => Ok(show::values(&self.runner) + &self.runner.status()),
            (":undo", "") => self.undo(),
            (":reset", "") => {
                self.script.clear();
                Ok(self.replay() + &self.runner.status())
            }
            (":test", "") => Ok(save::as_test(&self.runner, &self.script, "NAME")),
            (":save", name) => self.save(name),
            _ if word.starts_with(':') => Err(unknown_command(word)),
            _ => return self.perform(line),
        };
        answer.unwrap_or_else(|message| {
            self.has_failed = true;
            format!("{BAD}error{BAD:#}: {message}\n")
        })
    }

    fn perform(&mut self, line: &str) -> String {
        let Some(statements) = typed::completed(line) else { return String::new() };
        let mut said = String::new();
        let outcome = self.runner.perform(&statements, true, &mut said);
        self.has_failed |= outcome != Outcome::Passed;
        match outcome {
            Outcome::Passed | Outcome::Failed => self.script.push(statements),
            Outcome::Refused => {}
            Outcome::CutShort => said += &(self.replay() + &self.runner.status()),
        }
        said
    }

    fn undo(&mut self) -> Result<String, String> {
        let last = self.script.pop().ok_or("there is nothing to undo")?;
        Ok(format!("took back `{}`\n{}{}", printable(&last), self.replay(), self.runner.status()))
    }

    fn save(&mut self, name: &str) -> Result<String, String> {
        let said = save::append(&self.runner, &self.script, name)?;
        // The machine is as it was, so there is no news in this change.
        _ = self.reload();
        Ok(said)
    }

    /// Does nothing, and says nothing, unless a file has changed.
    fn reload(&mut self) -> Option<String> {
        if !self.watched.is_stale() {
            return None;
        }
        let (files, compilation) = Snapshot::take(self.watched.file());
        self.watched = files.clone();
        let name = files.name();
        match Runner::new(files, compilation, self.runner.subject.clone(), &self.interrupt) {
            Ok(runner) => self.runner = runner,
            Err(errors) => {
                let errors = errors.trim_end();
                return Some(format!("{errors}\nkeeping the last good version of `{name}`\n"));
            }
        }
        let (faults, lines) = (self.replay(), counted(self.script.len() as u64, "line"));
        let status = self.runner.status();
        Some(format!("{GOOD}reloaded{GOOD:#} `{name}`, and ran {lines} again\n{faults}{status}"))
    }

    /// Runs the script from the top, and gives only what went wrong. A line that no longer
    /// compiles is passed over but kept, since the next edit may mend it.
    fn replay(&mut self) -> String {
        let mut said = String::new();
        loop {
            self.interrupt.store(false, Ordering::Relaxed);
            self.runner.rewind();
            let mut outcomes =
                self.script.iter().map(|it| self.runner.perform(it, false, &mut said));
            let Some(cut) = outcomes.position(|it| it == Outcome::CutShort) else { return said };
            said += &format!("took back `{}`\n", printable(&self.script.remove(cut)));
        }
    }
}

fn unknown_command(word: &str) -> String {
    if COMMANDS.contains(&word) {
        return format!("`{word}` takes nothing after it");
    }
    let help = closest(word, COMMANDS)
        .map_or("`:help` lists them".to_owned(), |meant| format!("did you mean `{meant}`?"));
    format!("there is no command `{}`\nhelp: {help}", printable(word))
}
