//! A diagnostic with its source lines, as rustc would show it.

use std::io;
use std::ops::Range;

use codespan_reporting::diagnostic::{self as codespan, Label, LabelStyle};
use codespan_reporting::files::{Error, Files};
use codespan_reporting::term::{self, Chars, Config, WriteStyle};

use super::{Diagnostic, Severity};
use crate::source::{FileId, Sources, Span, is_disruptive};

/// Of a line longer than this many bytes, only the part around a label is shown.
const LONGEST_LINE: usize = 240;
const BYTES_BEFORE_LABEL: usize = 40;
const WINDOW: usize = 120;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    /// With ANSI escape codes.
    Coloured,
}

/// Starts with `error[code]: ` or `warning[code]: `, and ends with an empty line.
pub fn render(diagnostic: &Diagnostic, sources: &Sources, style: Style) -> String {
    let excerpts = Excerpts(sources);
    let severity = match diagnostic.severity {
        Severity::Warning => codespan::Severity::Warning,
        Severity::Error => codespan::Severity::Error,
    };
    let mut report = codespan::Diagnostic::new(severity)
        .with_code(diagnostic.code)
        .with_message(&diagnostic.message);
    report.labels.push(excerpts.label(LabelStyle::Primary, diagnostic.span, &diagnostic.label));
    for (span, message) in &diagnostic.related {
        report.labels.push(excerpts.label(LabelStyle::Secondary, *span, message));
    }
    report.notes.extend(diagnostic.notes.iter().map(|note| format!("note: {note}")));
    report.notes.extend(diagnostic.help.iter().map(|help| format!("help: {help}")));
    emit(&report, &excerpts, style)
}

/// The same for an error that is not the compiler's, such as a failed test.
pub fn render_uncoded(
    message: &str,
    labels: &[(Span, &str)],
    notes: &[String],
    sources: &Sources,
    style: Style,
) -> String {
    let excerpts = Excerpts(sources);
    let labels = labels.iter().map(|&(span, text)| excerpts.label(LabelStyle::Primary, span, text));
    let report = codespan::Diagnostic::error().with_message(message).with_labels_iter(labels);
    emit(&report.with_notes_iter(notes.iter().cloned()), &excerpts, style)
}

fn emit(report: &codespan::Diagnostic<Excerpt>, excerpts: &Excerpts, style: Style) -> String {
    let config = Config { chars: Chars::ascii(), ..Config::default() };
    let mut page = Page { text: String::new(), style };
    term::emit_to_write_style(&mut page, &config, excerpts, report)
        .expect("labels lie within their files, and a string takes any write");
    page.text
}

/// The sources as codespan sees them: no line is long, and no label has more than one line.
struct Excerpts<'a>(&'a Sources);

#[derive(Clone, Copy, PartialEq)]
struct Excerpt {
    file: FileId,
    /// The bytes to show of a long line.
    window: Option<(usize, usize)>,
}

impl Excerpts<'_> {
    fn label(&self, style: LabelStyle, span: Span, message: &str) -> Label<Excerpt> {
        let (file, start) = (span.file, span.start as usize);
        let line = self.0.line_range(file, self.0.line_index(file, start));
        let start = start.min(line.end);
        let window = (line.len() > LONGEST_LINE).then(|| {
            let from =
                self.boundary(file, start.saturating_sub(BYTES_BEFORE_LABEL).max(line.start));
            (from, self.boundary(file, line.end.min(from + WINDOW)))
        });
        let end = (span.end as usize).clamp(start, window.map_or(line.end, |(_, end)| end));
        Label::new(style, Excerpt { file, window }, start..end).with_message(message)
    }

    fn boundary(&self, file: FileId, offset: usize) -> usize {
        (0..=offset).rfind(|&offset| self.0.text(file).is_char_boundary(offset)).unwrap_or(0)
    }
}

impl<'a> Files<'a> for Excerpts<'a> {
    type FileId = Excerpt;
    type Name = &'a str;
    type Source = &'a str;

    fn name(&'a self, excerpt: Excerpt) -> Result<&'a str, Error> {
        Ok(self.0.name(excerpt.file))
    }

    fn source(&'a self, excerpt: Excerpt) -> Result<&'a str, Error> {
        Ok(self.0.text(excerpt.file))
    }

    fn line_index(&'a self, excerpt: Excerpt, offset: usize) -> Result<usize, Error> {
        Ok(self.0.line_index(excerpt.file, offset))
    }

    fn column_number(&'a self, excerpt: Excerpt, _: usize, offset: usize) -> Result<usize, Error> {
        Ok(self.0.line_column(Span::new(excerpt.file, offset..offset)).1)
    }

    fn line_range(&'a self, excerpt: Excerpt, line_index: usize) -> Result<Range<usize>, Error> {
        let line = self.0.line_range(excerpt.file, line_index);
        Ok(match excerpt.window {
            Some((start, end)) => start..end,
            None => {
                line.start..self.boundary(excerpt.file, line.end.min(line.start + LONGEST_LINE))
            }
        })
    }
}

struct Page {
    text: String,
    style: Style,
}

impl Page {
    fn paint(&mut self, code: &str) -> io::Result<()> {
        if self.style == Style::Coloured {
            self.text.extend(["\x1b[", code, "m"]);
        }
        Ok(())
    }
}

impl io::Write for Page {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // A file's text must not steer the terminal. Control characters take no room under a
        // label, so they are left out.
        let is_safe = |&character: &char| character == '\n' || !is_disruptive(character);
        self.text.extend(String::from_utf8_lossy(bytes).chars().filter(is_safe));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

const BOLD: &str = "0;1";
const BLUE: &str = "0;1;94";

fn colour(severity: codespan::Severity) -> &'static str {
    if severity == codespan::Severity::Error { "0;1;91" } else { "0;1;33" }
}

impl WriteStyle for Page {
    fn set_header(&mut self, severity: codespan::Severity) -> io::Result<()> {
        self.paint(colour(severity))
    }

    fn set_header_message(&mut self) -> io::Result<()> {
        self.paint(BOLD)
    }

    fn set_line_number(&mut self) -> io::Result<()> {
        self.paint(BLUE)
    }

    fn set_note_bullet(&mut self) -> io::Result<()> {
        self.paint(BLUE)
    }

    fn set_source_border(&mut self) -> io::Result<()> {
        self.paint(BLUE)
    }

    fn set_label(&mut self, severity: codespan::Severity, style: LabelStyle) -> io::Result<()> {
        self.paint(if style == LabelStyle::Primary { colour(severity) } else { BLUE })
    }

    fn reset(&mut self) -> io::Result<()> {
        self.paint("0")
    }
}
