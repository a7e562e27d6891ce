//! The diagnostics of several compilations, as one report.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use fsm_dsl::Compilation;
use fsm_dsl::diagnostic::{Code, Diagnostic, Style, render};
use fsm_dsl::source::{Sources, Span};
use serde_json::json;

use crate::Verdict;
use crate::console::{Console, counted};

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    /// With source lines, on standard error
    Human,
    /// One object a line, on standard output
    Json,
}

pub struct Findings {
    format: Format,
    /// A file that several others import is checked with each of them.
    reported: HashSet<(PathBuf, Range<usize>, Code, String)>,
    errors: u64,
    warnings: u64,
}

impl Findings {
    pub fn new(format: Format) -> Self {
        Self { format, reported: HashSet::new(), errors: 0, warnings: 0 }
    }

    /// Prints those that have not been printed already.
    pub fn report(&mut self, diagnostics: &[Diagnostic], sources: &Sources, console: &mut Console) {
        diagnostics.iter().for_each(|diagnostic| self.report_one(diagnostic, sources, console));
    }

    /// For a command that leaves warnings to `fsm check`.
    pub fn report_errors(&mut self, compilation: &Compilation, console: &mut Console) {
        for error in compilation.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()) {
            self.report_one(error, &compilation.sources, console);
        }
    }

    fn report_one(&mut self, diagnostic: &Diagnostic, sources: &Sources, console: &mut Console) {
        let Diagnostic { span, code, message, .. } = diagnostic;
        let file = sources.path(span.file).unwrap_or(Path::new(sources.name(span.file)));
        if !self.reported.insert((file.to_owned(), span.range(), *code, message.clone())) {
            return;
        }
        *(if diagnostic.is_error() { &mut self.errors } else { &mut self.warnings }) += 1;
        match self.format {
            Format::Human => console.tell(&render(diagnostic, sources, Style::Coloured)),
            Format::Json => console.print_data(&format!("{}\n", to_json(diagnostic, sources))),
        }
    }

    pub fn sum_up(self, console: &mut Console) -> Verdict {
        let (errors, warnings) = (counted(self.errors, "error"), counted(self.warnings, "warning"));
        match (self.format, self.errors, self.warnings) {
            (Format::Json, ..) | (_, 0, 0) => {}
            (_, 0, _) => console.tell(&format!("found {warnings}\n")),
            (_, _, 0) => console.tell(&format!("found {errors}\n")),
            _ => console.tell(&format!("found {errors} and {warnings}\n")),
        }
        if self.errors == 0 { Verdict::Fine } else { Verdict::Faulty }
    }
}

fn to_json(diagnostic: &Diagnostic, sources: &Sources) -> serde_json::Value {
    let span = diagnostic.span;
    let (line, column) = sources.line_column(span);
    let (end_line, end_column) = sources.line_column(Span { start: span.end, ..span });
    json!({
        "severity": if diagnostic.is_error() { "error" } else { "warning" },
        "code": diagnostic.code.name(),
        "message": diagnostic.message,
        "file": sources.name(span.file),
        "line": line,
        "column": column,
        "end_line": end_line,
        "end_column": end_column,
        "help": diagnostic.help,
        "rendered": render(diagnostic, sources, Style::Plain),
    })
}
