//! What was typed, made into a test so that the compiler can check it.

use fsm_dsl::Compilation;
use fsm_dsl::diagnostic::{Diagnostic, Style, render_uncoded};
use fsm_dsl::ir::{Program, Test, TestStep};
use fsm_dsl::source::{FileId, Sources, Span};
use fsm_dsl::syntax::{scan, without_comments};
use fsm_interpreter::testing::{Failure, Mismatch};

use crate::report::failure;
use crate::snapshot::{IMPORT, Snapshot, TYPED};
use crate::subject::Subject;

/// A test must expect something.
const ENDING: &str = "\nexpect true; }";

pub struct Typed {
    compilation: Compilation,
    /// Where the statements lie in the test.
    span: Span,
}

impl Typed {
    /// `context` is the earlier statements that bear on how these are compiled.
    pub fn compile(files: &mut Snapshot, subject: &Subject, context: &str, text: &str) -> Self {
        let head = format!("{IMPORT}test \"{TYPED}\" for {subject} {{\n{context}");
        let compilation = files.compile_with(format!("{head}{text}{ENDING}"));
        let file = compilation.sources.files().last().unwrap_or_default();
        Self { span: Span::new(file, head.len()..head.len() + text.len()), compilation }
    }

    /// The test that holds the statements, or else their errors.
    pub fn test(&self) -> Result<(&Program, &Test), String> {
        let Some(program) = &self.compilation.program else {
            let errors = self.compilation.diagnostics.iter().filter(|it| it.is_error());
            return Err(errors.map(|error| self.error(error)).collect());
        };
        let mut tests = program.tests.iter().filter(|test| test.span.file == self.span.file);
        match (tests.next(), tests.next()) {
            (Some(test), None) => Ok((program, test)),
            _ => Err(self.render("only statements can be typed here", &[(self.span, "")], &[])),
        }
    }

    pub fn holds(&self, step: &TestStep) -> bool {
        self.span.contains(step.span)
    }

    pub fn failure(&self, failure: &Failure) -> String {
        let (labels, notes) = failure::mismatch(failure, &self.compilation.sources);
        let message =
            if is_cut_short(failure) { "the run did not finish" } else { "not as expected" };
        self.render(message, &labels, &notes)
    }

    fn error(&self, error: &Diagnostic) -> String {
        let help = error.help.iter().map(|help| format!("help: {help}"));
        let notes: Vec<_> = error.notes.iter().cloned().chain(help).collect();
        self.render(&error.message, &[(error.span, &error.label)], &notes)
    }

    /// Shows nothing of the test but what was typed.
    fn render(&self, message: &str, labels: &[(Span, &str)], notes: &[String]) -> String {
        let whole = self.compilation.sources.text(self.span.file);
        let text = whole.get(self.span.range()).unwrap_or_default();
        let mut sources = Sources::default();
        let file = sources.add(TYPED.to_owned(), None, text.to_owned());
        let within = |offset: u32| offset.saturating_sub(self.span.start).min(text.len() as u32);
        let moved = |span: Span| Span { file, start: within(span.start), end: within(span.end) };
        let labels = labels.iter().filter(|(span, _)| span.file == self.span.file);
        let labels: Vec<_> = labels.map(|&(span, label)| (moved(span), label)).collect();
        let report = render_uncoded(message, &labels, notes, &sources, Style::Coloured);
        format!("{}\n", report.trim_end())
    }
}

pub fn is_cut_short(failure: &Failure) -> bool {
    matches!(failure.mismatch, Mismatch::EndlessRun | Mismatch::Interrupted)
}

/// The line with its last `;`; `None` if it holds no statement.
pub fn completed(line: &str) -> Option<String> {
    let Some(bare) = without_comments(line) else { return Some(line.to_owned()) };
    let code = bare.trim_end();
    let (before, comment) = line.split_at(code.len());
    let semicolon = if code.ends_with([';', '}']) { "" } else { ";" };
    (!code.is_empty()).then(|| format!("{before}{semicolon}{comment}"))
}

/// Whether a `{` is still open, as that of `expect calls` may be.
pub fn goes_on(text: &str) -> bool {
    let tokens = tokens_of(text);
    let count = |brace: &str| tokens.iter().filter(|token| *token == brace).count();
    !text.trim_start().starts_with(':') && count("{") > count("}")
}

/// Whether the last statement of a [`completed`] line is an `expect`.
pub fn ends_in_expect(line: &str) -> bool {
    let tokens = tokens_of(line);
    match tokens.split_last() {
        // Only `expect calls` ends in a brace.
        Some((end, _)) if end == "}" => true,
        Some((_, before)) => {
            let last = before.rsplit(|token| token == ";" || token == "}").next();
            last.and_then(<[_]>::first).is_some_and(|keyword| keyword == "expect")
        }
        None => false,
    }
}

/// There are none if a string or a comment never ends.
fn tokens_of(text: &str) -> Vec<String> {
    let tokens = scan(FileId::default(), text).unwrap_or_default();
    (0..tokens.len()).map(|index| tokens.get(index).text.to_owned()).collect()
}

/// The lines of `text`, with those that go on joined.
pub fn entries(text: &str) -> Vec<String> {
    let mut entries: Vec<String> = Vec::new();
    for line in text.lines() {
        match entries.last_mut() {
            Some(last) if goes_on(last) => *last += &format!("\n{line}"),
            _ => entries.push(line.to_owned()),
        }
    }
    entries
}
