//! `#[prove]`: an error for each claim that is not proved.

use fsm_dsl::diagnostic::{Style, render_uncoded};
use fsm_dsl::ir::{Claim, Program};
use fsm_dsl::source::{Sources, Span};
use fsm_prover::{Report, Verdict, prove};

/// The place and the message of each error. rustc shows the source lines of inline text itself.
pub fn errors(
    program: &Program,
    sources: &Sources,
    is_inline: impl Fn(Span) -> bool,
) -> Vec<(Span, String)> {
    let error = |claim: &Claim| {
        let report = prove(program, sources, claim, 1.0);
        let Report { verdict, message, span, mut notes, helps, test, .. } = report;
        if verdict == Verdict::Proved {
            return None;
        }
        notes.extend(helps.iter().map(|help| format!("help: {help}")));
        if test.is_some() && !is_inline(span) {
            notes.push("help: `fsm prove` prints a test that plays this run".to_owned());
        }
        let heading = format!("the claim {:?} is {verdict}", claim.name);
        let text = if is_inline(span) {
            let notes = std::iter::once(message).chain(notes);
            notes.fold(heading, |text, note| text + "\n= " + &note.replace('\n', "\n  "))
        } else {
            let text = render_uncoded(&heading, &[(span, &message)], &notes, sources, Style::Plain);
            text.trim_start_matches("error: ").trim_end().to_owned()
        };
        Some((span, text))
    };
    program.claims.iter().filter_map(error).collect()
}
