//! Mistakes in the word that starts an element.

use super::{Failure, Kind, List, Mistake, advise, quoted};
use crate::diagnostic::closest;
use crate::syntax::keywords::INNER;

/// Words of other languages and tools, and what they are here.
const FOREIGN: &[(&[&str], &str)] = &[
    (&["fsm", "statemachine", "state_machine", "statechart"], "machine"),
    (&["trait", "protocol"], "interface"),
    (&["use", "include", "require"], "import"),
    (&["entry", "on_enter", "onenter", "on_entry", "onentry"], "enter"),
    (&["on_exit", "onexit", "leave"], "exit"),
    (&["update", "on_update", "on_tick", "during"], "tick"),
    (&["if", "while"], "when"),
    (&["wait", "delay", "timeout"], "after"),
    (&["start", "default", "init"], "initial"),
    (&["static", "constant"], "const"),
    (&["const"], "let"),
    (&["fn", "func", "function", "def"], "action"),
    (&["func", "function", "def", "fun"], "fn"),
    (&["emit", "send", "fire", "trigger"], "raise"),
    (&["emit", "raise"], "send"),
    (&["assert", "check"], "expect"),
    (&["expect", "assert", "check", "ensure", "invariant", "must"], "always"),
    (&["possibly", "sometimes", "exists", "reachable"], "can"),
    (&["given", "suppose", "assuming"], "assume"),
    (&["property", "prove", "spec", "verify"], "claim"),
    (&["when"], "if"),
    (&["goto"], "->"),
];

/// Pairs of words of which the first or, if the flag is false, the second says nothing.
const SUPERFLUOUS: &[(&str, &str, bool)] = &[
    ("final", "state", false),
    ("parallel", "state", false),
    ("var", "mut", false),
    ("initial", "=", false),
    ("initial", ":", false),
    ("initial", "->", false),
    ("else", "if", true),
];

impl Failure<'_> {
    /// Where a keyword may have been meant, and which.
    fn keyword_places(&self) -> impl Iterator<Item = (usize, Vec<&'static str>)> {
        let places = [
            (self.keyword, self.list.keywords().collect()),
            (self.found, INNER.to_vec()),
            (self.found.wrapping_sub(1), INNER.to_vec()),
        ];
        places.into_iter().filter(|(index, keywords)| {
            let token = self.tokens.get(*index);
            token.kind == Kind::Word && !keywords.contains(&token.text)
        })
    }
}

pub fn letter_case(failure: &Failure) -> Option<Mistake> {
    failure.keyword_places().find_map(|(index, keywords)| {
        let right = failure.tokens.get(index).text.to_ascii_lowercase();
        let message = "keywords are written in lower case";
        keywords.contains(&&*right).then(|| failure.rewrite(index..index + 1, &right, message))?
    })
}

pub fn misspelt(failure: &Failure) -> Option<Mistake> {
    failure.keyword_places().find_map(|(index, keywords)| {
        let word = failure.tokens.get(index).text;
        let fits = |keyword: &&str| failure.is_mended_by(index..index + 1, keyword);
        let close = keywords.iter().copied().filter(|keyword| closest(word, [*keyword]).is_some());
        let right = closest(word, close.filter(fits))?;
        let mistake = failure.rewrite(
            index..index + 1,
            right,
            &format!("unknown keyword {}", quoted(word)),
        )?;
        Some(mistake.with(|error| error.did_you_mean(right)))
    })
}

pub fn foreign(failure: &Failure) -> Option<Mistake> {
    let (word, first) = (failure.first().text, failure.keyword..failure.keyword + 1);
    let is_written = |wrong: &&str| wrong.eq_ignore_ascii_case(word);
    let mut meanings = FOREIGN.iter().filter(|(wrong, _)| wrong.iter().any(is_written));
    meanings.find_map(|&(_, right)| {
        let message = match (word, right) {
            ("if", _) => "a rule cannot start with `if`".to_owned(),
            ("when" | "send" | "raise" | "expect", _) => format!("`{word}` cannot stand here"),
            _ => format!("unknown keyword `{word}`"),
        };
        let is_keyword = failure.list.has_keyword(right) || right == "->";
        // A function with a body is no action, and a const with a type is no `let`.
        let is_alike =
            !matches!(right, "action" | "let") || failure.is_mended_by(first.clone(), right);
        (is_keyword && is_alike).then(|| failure.rewrite(first.clone(), right, &message))?
    })
}

pub fn superfluous(failure: &Failure) -> Option<Mistake> {
    let (first, second) = (failure.first().text, failure.nth(1).text);
    if matches!(first, "pub" | "public" | "export") && (first, second) != ("pub", "param") {
        let message = format!("no `{first}` is needed: all that a file declares is public");
        return failure.rewrite(failure.keyword..failure.keyword + 1, "", &message);
    }
    let &(.., is_first) = SUPERFLUOUS.iter().find(|pair| (pair.0, pair.1) == (first, second))?;
    let (index, message) = match is_first {
        true if failure.list != List::Branches => return None,
        true => (failure.keyword, format!("`{second}` needs no `{first}` before it here")),
        false => (failure.keyword + 1, format!("`{first}` takes no `{second}`")),
    };
    let is_repeated = failure.is_mended_by(index..index + 1, "");
    is_repeated.then(|| failure.rewrite(index..index + 1, "", &message))?
}

/// Such a test or claim mostly lacks its `for`, so it would not be whole at the top level either.
pub fn test_in_machine(failure: &Failure) -> Option<Mistake> {
    let (tokens, first, name) = (failure.tokens, failure.first(), failure.nth(1));
    let is_test = matches!(first.text, "test" | "claim")
        && (matches!(name.kind, Kind::Text | Kind::Word) || name.text == "{");
    if !is_test || failure.list != List::Members {
        return None;
    }
    let is_machine = |&index: &usize| {
        tokens.before(index).text == "machine" && tokens.get(index + 1).text == "{"
    };
    let machine = (0..failure.keyword).rfind(is_machine).map_or("Name", |it| tokens.get(it).text);
    let word = first.text;
    let help =
        format!("move it below the machine, and write `{word} \"name\" for {machine} {{ ... }}`");
    advise(first.span, format!("a {word} cannot stand inside a machine"), help)
}

/// A whole element of another kind of list.
pub fn wrong_place(failure: &Failure) -> Option<Mistake> {
    let first = failure.first();
    let word = first.text;
    let starts =
        |list: List| list != failure.list && list.has_keyword(word) && failure.belongs_in(list);
    let (place, help) = match failure.list {
        List::Members if word == "const" => (
            "inside braces",
            "move it to the top level of the file, or make it a `param` of the machine",
        ),
        _ if starts(List::Items) => ("inside braces", "move it to the top level of the file"),
        List::Items if starts(List::Members) => {
            ("outside a machine", "put it inside `machine Name { ... }`")
        }
        List::Statements if word == "when" => {
            ("in a block", "write `if`, or move the rule out of the block, into the state")
        }
        List::Statements if word == "var" && failure.nth(1).kind == Kind::Word => {
            ("in a block", "write `let` for a value that stays, or declare the `var` in the state")
        }
        List::Members if word == "let" => (
            "outside a block",
            "name the expression with a function, as in `fn close() -> bool { near }`; a `var` is worked out only on entry",
        ),
        List::Items if word == "let" => {
            ("outside a block", "declare a const, as in `const REACH: f32 = 2;`")
        }
        List::Statements if starts(List::Members) => {
            ("in a block", "move it out of the block, into the state")
        }
        List::Members if starts(List::Steps) && word == "expect" => {
            ("in a machine", "put it inside `test \"name\" for Machine { ... }`")
        }
        _ => return None,
    };
    advise(first.span, format!("`{word}` cannot stand {place}"), help)
}
