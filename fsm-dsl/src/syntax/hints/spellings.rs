//! Words and marks that other languages use for what this one has too.

use super::{Failure, List, Mistake, quoted};

/// What was written, what it may stand for, and what that is for, unless it is plain.
/// The first that fits is taken.
const SPELLINGS: &[(&[&str], &str, &str)] = &[
    (&["and"], "&&", "join conditions"),
    (&["or"], "||", "join conditions"),
    (&["=>", "-->", "goto", "then", "to", "- >"], "->", "lead to a state"),
    (&["= =", "=", "===", "is", "equals"], "==", "compare"),
    (&["! =", "!==", "<>", "~=", "is not"], "!=", "compare"),
    (&["< =", "=<"], "<=", "compare"),
    (&["> =", "=>"], ">=", "compare"),
    (&["=+"], "+=", "add to a var"),
    (&[":=", "==", ":"], "=", "give a value"),
    (&["...", "to"], "..=", "make a range"),
    (&["...", "..=", "to"], "..", "make a random time"),
    (&["->", "=", "::"], ":", ""),
    (&["extends", "inherits"], "=", "derive a machine"),
    (&["extends", "inherits", "implements"], ":", "name an interface or a variant"),
    (&["::"], ".", "join the names of states"),
    (&["."], "::", "name a variant"),
    (&["if"], "when", "start the condition of `after`"),
    (&["when"], "if", "start the condition of `on`, `every` or a branch"),
    (&["if", "when"], "&&", "join conditions"),
    (&[";"], ",", ""),
    (&[",", ":", "."], ";", ""),
];

pub fn of_another_language(failure: &Failure) -> Option<Mistake> {
    let here = failure.found;
    // The grammar may have taken the first half of a mark that has a space in it.
    let places = [here - here.min(1)..here + 1, here..here + 2, here..here + 1];
    places.into_iter().find_map(|tokens| {
        let written = failure.tokens.text_of(tokens.clone());
        let is_written = |wrong: &&str| wrong.eq_ignore_ascii_case(written);
        let meanings = SPELLINGS.iter().filter(|(wrong, ..)| wrong.iter().any(is_written));
        let whole =
            meanings.clone().filter(|(_, right, _)| failure.is_mended_by(tokens.clone(), right));
        // Punctuation has too many meanings for a guess that only gets a little further.
        let partial = meanings.filter(|(_, right, _)| right.len() > 1);
        whole.chain(partial).find_map(|(_, right, purpose)| {
            let message = match *purpose {
                "" => format!("expected `{right}`, found {}", quoted(written)),
                _ => format!("{} does not {purpose}", quoted(written)),
            };
            let ends_line =
                failure.at(1).text == "}" || failure.tokens.indentation(here + 1).is_some();
            if *right == ";" && !ends_line && failure.list != List::Settings {
                return None;
            }
            // In `when a || b if c`, `&&` would guard only `b`.
            let before = failure.tokens.text_of(failure.keyword..here);
            if *right == "&&" && !written.eq_ignore_ascii_case("and") && before.contains("||") {
                return None;
            }
            failure.rewrite(tokens.clone(), right, &message)
        })
    })
}
