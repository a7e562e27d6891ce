use std::fs;

use fsm_dsl::source::FileId;
use fsm_dsl::syntax::{parse, scan};
use fsm_random::{Knobs, Rng};
use fsm_test_support::{case_files, tests_folder};

use crate::format;

const GAPS: &[&str] = &[
    " /* c# */ ",
    " /* c# */ /**/ ",
    " /* c# */\n",
    "\n/* c# */ ",
    " /* c#\n  * /* nested */\n */ ",
    "\n/** c#\n * more\n */\n",
    " /* c#\n\n  { */ ",
    " // c# } \n",
    "\n\n// c#\n\n\n",
    "\n/// c#  \n",
    " #[doc = \"c#\"] ",
    "\n\n",
];

/// The files that parse.
fn corpus() -> Vec<String> {
    let files = case_files(&tests_folder().join("corpus"));
    let texts = files.iter().filter_map(|file| fs::read_to_string(&file.path).ok());
    let mut texts: Vec<_> = texts.filter(|text| parse(FileId(0), text).1.is_empty()).collect();
    assert!(texts.len() > 150);
    texts.push(include_str!("style.fsm").to_owned());
    texts
}

/// Tokens and comments in order, the comments without their white space.
fn contents(text: &str) -> Vec<String> {
    let tokens = scan(FileId(0), text).unwrap();
    let spans = (0..tokens.len()).map(|index| tokens.get(index).span);
    let mut all: Vec<_> = spans.map(|span| (span, text[span.range()].to_owned())).collect();
    let comments = tokens.comments.iter();
    all.extend(comments.map(|&span| (span, text[span.range()].split_whitespace().collect())));
    all.sort();
    all.into_iter().map(|(_, text)| text).collect()
}

/// The program and the codes of the diagnostics, with no places.
fn model(text: &str) -> String {
    let mut compilation = fsm_dsl::compile_text(text);
    // The name of a wait is its text as it was typed. Its meaning is in its rules.
    let machines = compilation.program.iter_mut().flat_map(|it| it.machines.values_mut());
    let waits = machines.flat_map(|it| it.states.values_mut()).filter(|it| it.is_hidden);
    waits.for_each(|wait| wait.name.text.clear());
    let codes: Vec<_> = compilation.diagnostics.iter().map(|it| it.code).collect();
    let shown = format!("{codes:?} {:?}", compilation.program);
    shown.split("Span {").map(|part| part.split_once('}').map_or(part, |(_, rest)| rest)).collect()
}

/// `text` with `gap` before each token, given what stood there.
fn respaced(text: &str, mut gap: impl FnMut(&str) -> String) -> String {
    let tokens = scan(FileId(0), text).unwrap();
    let (mut result, mut end) = (String::new(), 0);
    for span in (0..tokens.len()).map(|index| tokens.get(index).span.range()) {
        result += &gap(&text[end..span.start]);
        end = span.end;
        result += &text[span];
    }
    result + &gap(&text[end..])
}

fn with_comments(text: &str, rng: &Rng, percent: u32) -> String {
    respaced(text, |old| {
        let gap = if rng.chance(percent) { rng.pick(GAPS) } else { "" };
        format!("{old}{}", gap.replace("c#", &format!("c{}", rng.below(1000))))
    })
}

#[track_caller]
fn check(text: &str) {
    let formatted = format(text);
    assert!(contents(&formatted) == contents(text), "the contents differ:\n{text}\n{formatted}");
    let again = format(&formatted);
    assert!(
        again == formatted,
        "{}",
        similar::TextDiff::from_lines(&formatted, &again).unified_diff()
    );
    assert!(model(&formatted) == model(text), "the model differs:\n{text}\n{formatted}");
}

#[test]
fn the_corpus_keeps_its_meaning() {
    corpus().iter().for_each(|text| check(text));
}

#[test]
fn the_corpus_keeps_comments_between_any_two_tokens() {
    let rng = Rng::new(1);
    // Attributes take no comment between `#` and `[`.
    let texts = corpus().into_iter().filter(|text| !text.contains("#["));
    texts.for_each(|text| check(&with_comments(&text, &rng, rng.pick(&[2, 10, 100]))));
}

#[test]
fn each_kind_of_comment_may_stand_in_each_gap() {
    let text = include_str!("style.fsm").replace("#[", "//");
    for gap in GAPS {
        check(&respaced(&text, |old| format!("{old}{gap}")));
    }
}

#[test]
fn random_machines_keep_their_meaning_and_comments() {
    for seed in 0..40 {
        let (text, rng) = (fsm_random::source(seed, &Knobs::EVERYTHING), Rng::new(seed));
        check(&text);
        check(&with_comments(&text.replace("#[", "//"), &rng, rng.pick(&[1, 5, 30])));
    }
}

#[test]
fn the_layout_of_the_input_makes_no_difference() {
    for seed in 0..20 {
        let text = fsm_random::source(seed, &Knobs { states: 5, ..Knobs::EVERYTHING });
        let (text, rng) = (respaced(&text, |old| " ".repeat(old.len().min(1))), Rng::new(seed));
        let scattered = respaced(&text, |old| old.replace(' ', rng.pick(&[" ", "\n", "\t  "])));
        assert_eq!(format(&scattered), format(&text));
    }
}
