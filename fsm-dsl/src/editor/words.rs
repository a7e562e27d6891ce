//! The language's own words: which stand together, and what each is for.

use super::{Description, Kind};

type Words = &'static [&'static str];

pub const ITEMS: Words = &["machine", "test", "enum", "type", "import"];
pub const DECLARATIONS: Words = &[
    "param", "input", "sensor", "event", "action", "timer", "variant", "pushed", "private", "clock",
];
pub const STATES: Words = &["state", "parallel", "final", "initial"];
pub const BEHAVIOUR: Words =
    &["when", "on", "after", "every", "enter", "exit", "tick", "var", "choice", "random"];
pub const STEPS: Words =
    &["set", "step", "run", "send", "expect", "forget", "roll", "seed", "start", "stop"];
pub const ATTRIBUTES: Words = &["allow", "deny", "was"];
pub const TYPES: Words = &["bool", "i32", "u32", "f32", "time", "distance", "percent"];
pub const CASTS: Words = &["f32", "i32", "u32", "time"];
pub const OPERATORS: Words = &["within", "beyond", "as"];
/// What any expression may use.
pub const PURE: Words = &["true", "false", "far", "min", "max", "clamp", "abs", "rem"];
pub const TIMER_METHODS: Words = &["start", "stop", "pause", "resume"];
pub const TIMER_FIELDS: Words = &["ready", "remaining"];

/// A line for each word: the word, how it is written, and what it does.
const GLOSSARY: &str = include_str!("glossary.txt");

pub fn describe(word: &str) -> Option<Description> {
    let entry = GLOSSARY.lines().find_map(|line| line.strip_prefix(word)?.strip_prefix(" | "))?;
    let (signature, docs) = entry.split_once(" | ")?;
    let [name, signature, docs] = [word, signature, docs].map(str::to_owned);
    Some(Description { name, kind: Kind::Word, signature, docs })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_of_the_grammar_is_described() {
        let grammar = include_str!("../syntax/grammar.pest");
        let is_keyword =
            |text: &&str| text.len() > 1 && text.bytes().all(|it| it.is_ascii_lowercase());
        let keywords = grammar.split('"').filter(is_keyword);
        let lists = [ATTRIBUTES, TYPES, PURE, TIMER_METHODS, TIMER_FIELDS].concat();
        for word in keywords.chain(lists) {
            assert!(describe(word).is_some(), "{word}");
        }
    }
}
