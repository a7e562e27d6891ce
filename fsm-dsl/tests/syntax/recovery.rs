//! One mistake gives one error, and a run reports all that it can.

use fsm_dsl::compile_text;
use fsm_dsl::diagnostic::Style;
use fsm_dsl::source::FileId;
use fsm_dsl::syntax::parse;

use crate::{assert_snapshot, errors, summary};

const GAMES: [&str; 3] = [
    include_str!("../../../tests/corpus/games/traffic_light.fsm"),
    include_str!("../../../tests/corpus/games/shooter_guard.fsm"),
    include_str!("../../../tests/corpus/games/temple_boss.fsm"),
];

#[test]
fn a_run_reports_every_mistake() {
    let text = "machine Guard {
    input near: bool
    input health: i32;
    input speed;
    action shoot();

    State Idle {
        when not near and helth = 0 => Flee;
        when speed > 2 -> Flee;
        after 2 s -> Flea;
        tick { shoot(1); }

    state Flee {
        when near -> ;
        when health -> Idle;
    }
}
";
    let compilation = compile_text(text);
    assert_snapshot("many", &format!("{text}\n{}", compilation.render(Style::Plain)));
    let expected = [
        "2 syntax",
        "4 syntax",
        "7 syntax",
        "7 syntax",
        "8 syntax",
        "8 syntax",
        "8 unknown_name",
        "8 syntax",
        "8 syntax",
        "10 syntax",
        "10 unknown_name",
        "11 type_mismatch",
        "14 syntax",
        "15 type_mismatch",
    ];
    assert_eq!(summary(&compilation), expected);
}

/// The text with each mark that is outside comments and strings left out in turn, and its line.
fn without_each(mark: char, text: &str) -> impl Iterator<Item = (String, usize)> {
    text.match_indices(mark).filter_map(move |(at, _)| {
        let before = text[..at].rsplit('\n').next()?;
        let is_code = !before.contains("//") && before.matches('"').count() % 2 == 0;
        let line = text[..at].matches('\n').count() + 1;
        is_code.then(|| (format!("{}{}", &text[..at], &text[at + 1..]), line))
    })
}

#[test]
fn any_one_lost_mark_gives_one_error() {
    let mut faults = String::new();
    for game in GAMES {
        for mark in [';', '{', '}', ')', ':', ','] {
            for (text, line) in without_each(mark, game).step_by(3) {
                let compilation = compile_text(&text);
                let found = errors(&compilation);
                let is_near = |span| compilation.sources.line_column(span).0.abs_diff(line) <= 1;
                let is_right = match found[..] {
                    [error] => {
                        is_near(error.span) || error.related.iter().any(|(span, _)| is_near(*span))
                    }
                    // A list may end with a comma or without.
                    [] => mark == ',',
                    _ => false,
                };
                if !is_right {
                    faults += &format!(
                        "no `{mark}` on line {line}:\n{}",
                        compilation.render(Style::Plain)
                    );
                }
            }
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn a_half_typed_line_does_not_swallow_the_state_below() {
    for line in [
        "when",
        "when a",
        "when a &&",
        "when a and",
        "when a ->",
        "after",
        "on",
        "state",
        "input b:",
    ] {
        let text = format!(
            "machine M {{\n    input a: bool;\n    {line}\n    state A {{\n        when a -> B;\n        state B;\n    }}\n}}"
        );
        assert_eq!(summary(&compile_text(&text)), ["3 syntax"], "{line}");
    }
}

#[test]
fn braces_are_not_guessed_without_indentation() {
    let text = "machine M {\nstate A {\nafter 1s -> B;\nstate B;\n}\n";
    let compilation = compile_text(text);
    assert_eq!(summary(&compilation), ["1 syntax"]);
    assert_eq!(compilation.diagnostics[0].fix, None);
}

#[test]
fn a_lost_import_is_not_followed_by_unknown_names() {
    let text = "import melee.fsm;\nmachine M { state Fight = Melee; }";
    assert_eq!(summary(&compile_text(text)), ["1 syntax"]);
}

#[test]
fn a_repaired_tree_keeps_its_spans_and_comments() {
    let text = "// one\nMachine M { /* two */\n    state A // three\n}\n";
    let (file, errors) = parse(FileId(0), text);
    assert_eq!(errors.len(), 2);
    let comments: Vec<&str> = file.tokens.comments.iter().map(|span| &text[span.range()]).collect();
    assert_eq!(comments, ["// one", "/* two */", "// three"]);
    assert_eq!(&text[file.items[0].span.range()], text["// one\n".len()..].trim_end());
}

#[test]
fn another_language_gives_a_hundred_errors_at_most() {
    let compilation = compile_text(&"int x = 1;\n".repeat(500));
    assert_eq!(compilation.diagnostics.len(), 100);
    assert!(compilation.diagnostics[99].notes[0].contains("the rest of this file is not checked"));
}

#[test]
fn the_body_behind_a_broken_heading_is_still_checked() {
    let text = "machine M {\n    state Look Around {\n        when < {\n            jump();\n        }\n    }\n}";
    assert_eq!(summary(&compile_text(text)), ["2 syntax", "3 syntax", "4 unknown_name"]);
}

#[test]
fn the_uses_of_a_broken_declaration_get_no_errors() {
    for (declaration, usage) in [
        ("event E(a: i32 b: i32);", "on E(a, b) { let c = a + b; }"),
        ("action go(a: i32, ;", "tick { go(1, 2); }"),
        ("input a: i32 in 0..4;", "when a < 50% -> A;"),
        ("input a: i32 within 0..=4;", "when a < 50% -> A;"),
        ("sensor s(a: i32) bool;", "when s(1) -> A;"),
        ("state B = { state C; }", "after 1s -> B.C;"),
        ("state B = ;", "after 1s -> B.C;"),
        ("var a: ;", "tick { a = 1; }"),
        ("clock;", "after 2t -> A;"),
    ] {
        let text = format!("machine M {{\n    {declaration}\n    state A {{ {usage} }}\n}}");
        assert_eq!(summary(&compile_text(&text)), ["2 syntax"], "{declaration}");
    }
}

/// A test's thread has the small stack that any new thread gets.
#[test]
fn mistakes_at_every_level_fit_the_stack() {
    let depth = fsm_dsl::limits::NESTING - 1;
    let brackets = format!("{}a{}", "(".repeat(depth), ")".repeat(depth));
    for (state, arm) in [("state S x {\n", "if a {\n"), ("state S {\n", "if a = a {\n")] {
        let (states, arms, ends) = (state.repeat(depth), arm.repeat(depth), "}".repeat(2 * depth));
        let lines = "let b = a\n".repeat(30);
        let text = format!(
            "machine M {{ input a: bool;\n{states}tick {{\n{arms}{lines}let c = {brackets};{ends} }} }}"
        );
        assert_eq!(errors(&compile_text(&text)).len(), depth + 30);
    }
}
