//! Random edits of a random machine's text.

use fsm_dsl::ir::{Machine, Program, State, StateKind, Symbol, Var};
use fsm_dsl::source::Span;
use fsm_random::{MACHINE, Rng};

/// `source` after edits that keep its meaning, and keep what a game needs of it.
pub fn patched(source: &str, edits: usize, rng: &Rng) -> String {
    after_edits(source, edits, |text, machine, serial| {
        let state = rng.choose(machine.states.values().skip(1).filter(|it| !it.is_hidden))?;
        let patched = match rng.below(8) {
            0 => renamed(text, &state.name, serial, &["state", "parallel", "final"]),
            1 => {
                // A var can hide what the game supplies, which would be renamed with it.
                let name = &rng.choose(written_vars(machine))?.name;
                let declares = |keyword: &str| text.contains(&format!("{keyword} {}:", name.text));
                let hides = ["param", "input", "sensor"].into_iter().any(declares);
                renamed(text, name, serial, &["var"]).filter(|_| !hides)
            }
            2 => renamed(text, rng.choose(machine.timers.values())?, serial, &["timer"]),
            3 | 4 => wrapped(text, machine, state, serial),
            5 => reordered(text, machine, state, rng),
            6 => with_twin_rules(text, machine),
            _ => {
                let inside =
                    machine.span.range().start + text[machine.span.range()].find("{\n")? + 2;
                Some(format!("{}var extra{serial}: u32 = 7;\n{}", &text[..inside], &text[inside..]))
            }
        }?;
        // A `do` whose text changes begins again.
        let mut sequences = machine.states.values().filter_map(|state| state.sequence.as_ref());
        let count = |whole: &str, span: Span| whole.matches(&text[span.range()]).count();
        sequences.all(|it| count(&patched, it.span) == count(text, it.span)).then_some(patched)
    })
}

/// `source` after edits that may change its meaning.
pub fn edited(source: &str, rng: &Rng) -> String {
    after_edits(source, 5, |text, machine, serial| {
        let state = rng.choose(machine.states.values().skip(1).filter(|it| !it.is_hidden))?;
        let own = &text[state.span.range()];
        Some(match rng.below(10) {
            0..=2 => renamed(text, &state.name, serial, &[])?,
            3 => renamed(text, &rng.choose(written_vars(machine))?.name, serial, &[])?,
            4 => {
                let sensors = machine.sensors.values().map(|it| &it.name);
                renamed(text, rng.choose(machine.timers.values().chain(sensors))?, serial, &[])?
            }
            5 | 6 => {
                let times = machine.rules.values().filter_map(|it| it.timing.time());
                replaced(text, rng.choose(times)?.span, "777ms")
            }
            7 => replaced(text, state.span, &format!("state {};", state.name.text)),
            8 => replaced(
                text,
                state.span,
                &format!("parallel W{serial} {{ {own} state X{serial}; }}"),
            ),
            _ => {
                let (from, to) = if own.starts_with("state") {
                    ("state", "parallel")
                } else {
                    ("parallel", "state")
                };
                replaced(text, state.span, &own.replacen(from, to, 1))
            }
        })
    })
}

fn written_vars(machine: &Machine) -> impl Iterator<Item = &Var> {
    machine.vars.values().filter(|var| var.waits.is_none())
}

pub fn subject(program: &Program) -> &Machine {
    let found = program.machines.values().find(|machine| machine.name.text == MACHINE);
    found.expect("each random file has that machine")
}

/// An edit that leaves errors is taken back.
fn after_edits(
    source: &str,
    attempts: usize,
    edit: impl Fn(&str, &Machine, usize) -> Option<String>,
) -> String {
    let (mut text, mut program) = (source.to_owned(), crate::compile_text(source).0);
    for _ in 0..attempts {
        // The length serves as a number that no earlier edit has used.
        let Some(draft) = edit(&text, subject(&program), text.len()) else { continue };
        if let Some(compiled) = fsm_dsl::compile_text(&draft).program {
            (text, program) = (draft, compiled);
        }
    }
    text
}

fn replaced(text: &str, span: Span, with: &str) -> String {
    let mut text = text.to_owned();
    text.replace_range(span.range(), with);
    text
}

/// Renames all that has the name. Its declarations by one of `keywords` get `#[was]`.
fn renamed(text: &str, name: &Symbol, serial: usize, keywords: &[&str]) -> Option<String> {
    let (old, new) = (&name.text, format!("{}x{serial}", name.text));
    let is_gap = |it: char| !(it.is_alphanumeric() || it == '_');
    let rename = |word: &str| match word.trim_end_matches(is_gap) == old {
        true => word.replace(old, &new),
        false => word.to_owned(),
    };
    let renamed = text.split_inclusive(is_gap).map(rename).collect();
    Some(keywords.iter().fold(renamed, |text: String, keyword| {
        text.replace(&format!("{keyword} {new}"), &format!("#[was({old})] {keyword} {new}"))
    }))
}

/// A `final` and a region mean something to their parents, and a name that stands twice could be
/// looked up elsewhere.
fn wrapped(text: &str, machine: &Machine, state: &State, serial: usize) -> Option<String> {
    let mut namesakes = machine.states.values().filter(|it| it.name.text == state.name.text);
    let is_safe = state.kind != StateKind::Final
        && machine.states[state.parent?].kind == StateKind::Compound
        && namesakes.all(|it| it.span == state.span);
    let span = with_attributes(text, state.span);
    is_safe
        .then(|| replaced(text, span, &format!("state Wrap{serial} {{ {} }}", &text[span.range()])))
}

/// Swaps two states of which neither is the initial one, and two declarations.
fn reordered(text: &str, machine: &Machine, state: &State, rng: &Rng) -> Option<String> {
    let parent = &machine.states[state.parent?];
    let mut text = text.to_owned();
    if let (StateKind::Compound, [_, first, .., second]) = (parent.kind, &parent.children[..]) {
        let [first, second] =
            [first, second].map(|&it| with_attributes(&text, machine.states[it].span));
        text =
            replaced(&replaced(&text, second, &text[first.range()]), first, &text[second.range()]);
    }
    let mut lines: Vec<&str> = text.lines().collect();
    let is_declaration = |line: &str| {
        let keyword = line.split_whitespace().next().unwrap_or_default();
        ["param", "input", "sensor", "action", "event", "private", "timer"].contains(&keyword)
    };
    let places =
        (1..lines.len()).filter(|&it| lines[it - 1..=it].iter().all(|it| is_declaration(it)));
    let place = rng.choose(places)?;
    lines.swap(place - 1, place);
    Some(lines.join("\n"))
}

/// Puts a rule that does nothing before each one that has a constant time and no guard.
fn with_twin_rules(text: &str, machine: &Machine) -> Option<String> {
    let mut triggers: Vec<_> = (machine.rules.values())
        .filter(|rule| rule.guard.as_ref().is_none())
        .filter_map(|rule| {
            rule.timing
                .time()
                .filter(|it| it.constant().is_some())
                .map(|it| rule.span.start..it.span.end)
        })
        .collect();
    triggers.sort_by_key(|it| it.start);
    triggers.dedup();
    Some(triggers.into_iter().rev().fold(text.to_owned(), |mut text, range| {
        let (start, end) = (range.start as usize, range.end as usize);
        text.insert_str(start, &format!("{} {{ let unused = 0; }} ", &text[start..end]));
        text
    }))
}

fn with_attributes(text: &str, mut span: Span) -> Span {
    while let Some(before) = text[..span.start as usize].strip_suffix(")] ") {
        span.start = before.rfind("#[").expect("an attribute ends here") as u32;
    }
    span
}
