//! What the language's own words are for.

use fsm_dsl::diagnostic::Code;

use super::{Description, Kind};

/// A line for each word: the word, how it is written, and what it does.
const GLOSSARY: &str = include_str!("glossary.txt");

/// Describes a keyword, something built in, or a lint.
pub fn describe(word: &str) -> Option<Description> {
    let entry = GLOSSARY.lines().find_map(|line| line.strip_prefix(word)?.strip_prefix(" | "));
    let (signature, docs) = match entry.and_then(|entry| entry.split_once(" | ")) {
        Some((signature, docs)) => (signature.to_owned(), docs.to_owned()),
        None => {
            let lint = Code::from_name(word).filter(|code| code.is_lint())?;
            (format!("#[allow({lint})]"), format!("A lint. `fsm explain {lint}` tells more."))
        }
    };
    Some(Description { name: word.to_owned(), kind: Kind::Word, signature, docs })
}
