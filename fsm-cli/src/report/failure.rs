//! A failed test: its line, what was expected, what happened, and how it came to that.

use fsm_dsl::diagnostic::{Style, render_uncoded};
use fsm_dsl::ir::{Program, Test};
use fsm_dsl::source::{Sources, Span};
use fsm_dsl::syntax::on_one_line;
use fsm_interpreter::testing::{Failure, Mismatch, run_test_traced};
use similar::{Algorithm, ChangeTag};

use super::history::{History, leaves};
use crate::console::{counted, printable};

/// How many calls that agree are shown on each side of one that does not.
const CONTEXT: usize = 3;

/// Runs the test once more, with a tracer, so that one that passes pays for none.
pub fn render(failure: &Failure, test: &Test, program: &Program, sources: &Sources) -> String {
    let machine = &program.machines[test.machine];
    let mut history = History::new(machine, sources.name(test.span.file), failure.time);
    _ = run_test_traced(program, test, sources, &mut history);

    let (labels, mut notes) = mismatch(failure, sources);
    let Failure { time, active, .. } = failure;
    notes.push(if active.is_empty() {
        format!("at {time} the machine has been stopped")
    } else {
        format!("at {time} the machine is in {}", leaves(machine, active))
    });
    notes.push(indented("the last transitions:".to_owned(), history.transitions()));
    let unfired = history.unfired();
    if !unfired.is_empty() && !active.is_empty() {
        notes.push(indented(format!("tried at {time}, and did not fire:"), unfired));
    }
    let message = format!("test \"{}\" failed", printable(&test.name));
    render_uncoded(&message, &labels, &notes, sources, Style::Coloured)
}

/// Labels for the source line, and notes for below it.
pub fn mismatch(failure: &Failure, sources: &Sources) -> (Vec<(Span, &'static str)>, Vec<String>) {
    let statement = failure.span;
    match &failure.mismatch {
        Mismatch::False { claims, parts } => {
            (claims.iter().map(|&claim| (claim, "this is false")).collect(), values(parts, sources))
        }
        Mismatch::Calls { expected, actual, further } => {
            let made = counted(actual.len() as u64 + further, "call");
            let heading = format!(
                "expected {}, and the machine made {made} (`-` missing, `+` not expected):",
                expected.len()
            );
            let note = indented(heading, diff(expected, actual, *further));
            (vec![(statement, "the calls differ")], vec![note])
        }
        Mismatch::Inactive(var) => {
            (vec![(*var, "the state of this var is not active")], Vec::new())
        }
        Mismatch::NoStep => {
            (vec![(statement, "this takes no step, so none can meet its condition")], Vec::new())
        }
        Mismatch::Interrupted => (vec![(statement, "this was interrupted")], Vec::new()),
        Mismatch::EndlessRun => (
            vec![(statement, "steps of `0s` never add up to anything")],
            vec!["help: give `by` a time above zero".to_owned()],
        ),
    }
}

fn values(parts: &[(Span, String)], sources: &Sources) -> Vec<String> {
    let mut notes = Vec::new();
    for (part, value) in parts {
        let note = format!("`{}` is {value}", on_one_line(sources.snippet(*part)));
        if !notes.contains(&note) {
            notes.push(note);
        }
    }
    notes
}

fn indented(heading: String, lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().fold(heading, |text, line| text + "\n  " + &line)
}

fn diff(expected: &[String], actual: &[String], further: u64) -> Vec<String> {
    let edits = similar::capture_diff_slices(Algorithm::Myers, expected, actual);
    let mut lines = Vec::new();
    for edit in edits {
        let start = lines.len();
        lines.extend(edit.iter_changes(expected, actual).map(|change| {
            let sign = match change.tag() {
                ChangeTag::Equal => ' ',
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
            };
            format!("{sign} {};", change.value_ref())
        }));
        let folded = start + CONTEXT..lines.len().saturating_sub(CONTEXT);
        if edit.tag() == similar::DiffTag::Equal && folded.len() > 1 {
            let summary = format!("  ... {} more that agree", folded.len());
            lines.splice(folded, [summary]);
        }
    }
    if further > 0 {
        lines.push(format!("+ ... and {further} more"));
    }
    lines
}
