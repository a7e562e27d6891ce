//! Random edits of a machine's text, as a patch would make them.

use fsm_dsl::ir::*;
use fsm_dsl::source::Span;
use fsm_random::Rng;

use super::trial::subject;

/// `source` after a few edits, each of which leaves it without errors.
pub fn edited(source: &str, rng: &Rng) -> String {
    let mut text = source.to_owned();
    let mut program = fsm_dsl::compile_text(source).program.expect("the original compiles");
    for attempt in 0..5 {
        let Some(draft) = edit(&text, subject(&program), attempt, rng) else { continue };
        if let Some(compiled) = fsm_dsl::compile_text(&draft).program {
            (text, program) = (draft, compiled);
        }
    }
    text
}

fn edit(text: &str, machine: &Machine, attempt: u32, rng: &Rng) -> Option<String> {
    let replace = |span: Span, with: &str| {
        let mut text = text.to_owned();
        text.replace_range(span.range(), with);
        text
    };
    let rename = |name: &Symbol| {
        let words = text.split_inclusive(|it: char| !(it.is_alphanumeric() || it == '_'));
        let renamed = |word: &str| match word.strip_prefix(&name.text) {
            Some(rest) if !rest.starts_with(|it: char| it.is_alphanumeric() || it == '_') => {
                format!("{}x{attempt}{rest}", name.text)
            }
            _ => word.to_owned(),
        };
        words.map(renamed).collect()
    };
    let state = rng.choose(machine.states.values().skip(1))?;
    Some(match rng.below(9) {
        0..=2 => rename(&state.name),
        3 => rename(&rng.choose(machine.vars.values())?.name),
        4 => rename(
            rng.choose(machine.timers.values().chain(machine.sensors.values().map(|it| &it.name)))?,
        ),
        5 | 6 => replace(
            rng.choose(machine.rules.values().filter_map(|it| it.timing.time()))?.span,
            "777ms",
        ),
        7 => replace(state.span, &format!("state {};", state.name.text)),
        _ => {
            let own = &text[state.span.range()];
            let other = if own.starts_with("state") {
                ("state", "parallel")
            } else {
                ("parallel", "state")
            };
            replace(state.span, &own.replacen(other.0, other.1, 1))
        }
    })
}
