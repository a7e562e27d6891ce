//! Standard output and standard error.

use std::io::{self, Write};
use std::path::Path;

use clap::builder::styling::{AnsiColor, Style};

use crate::error::Error;

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::BrightRed.on_default().bold();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
const CAUTION: Style = AnsiColor::Yellow.on_default().bold();

/// What messages call it.
pub const STANDARD_INPUT: &str = "<stdin>";

/// Takes coloured text, and strips the colour for a stream that should have none.
///
/// A failed write does not stop a command, so that the exit status is right after `| head` too.
pub struct Console {
    stdout: anstream::Stdout,
    stderr: anstream::Stderr,
    first_failure: Option<io::Error>,
}

impl Console {
    pub fn new() -> Self {
        Self { stdout: anstream::stdout(), stderr: anstream::stderr(), first_failure: None }
    }

    pub fn print(&mut self, text: &str) {
        if self.first_failure.is_none() {
            let written = self.stdout.write_all(text.as_bytes());
            self.first_failure = written.and_then(|()| self.stdout.flush()).err();
        }
    }

    /// Prints what a program will read, byte for byte.
    pub fn print_data(&mut self, data: &(impl AsRef<[u8]> + ?Sized)) {
        if self.first_failure.is_none() {
            let mut stdout = io::stdout();
            let written = stdout.write_all(data.as_ref());
            self.first_failure = written.and_then(|()| stdout.flush()).err();
        }
    }

    /// Writes to standard error. If that fails, there is nowhere left to say so.
    pub fn tell(&mut self, text: &str) {
        _ = self.stderr.write_all(text.as_bytes());
    }

    pub fn error(&mut self, message: &str) {
        self.tell(&format!("{BAD}error{BAD:#}: {message}\n"));
    }

    pub fn warning(&mut self, message: &str) {
        self.tell(&format!("{CAUTION}warning{CAUTION:#}: {message}\n"));
    }

    /// Whether standard output takes no more.
    pub fn is_closed(&self) -> bool {
        self.first_failure.is_some()
    }

    /// Fails if output was lost, other than to a reader that had had enough.
    pub fn finish(&mut self) -> Result<(), Error> {
        let failure = self.first_failure.take();
        let failure = failure.filter(|failure| failure.kind() != io::ErrorKind::BrokenPipe);
        failure.map_or(Ok(()), |failure| Err(Error::Output(failure)))
    }
}

/// Escapes what could steer a terminal or break a line.
pub fn printable(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        if fsm_dsl::source::is_disruptive(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

pub fn printable_path(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

/// `1 error`, `2 errors`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
