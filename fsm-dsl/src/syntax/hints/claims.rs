//! Claims, as they are written by analogy with tests, rules and temporal logic.

use super::{Failure, Kind, List, Mistake, Rule, advise};

const QUANTIFIERS: [&str; 4] = ["always", "never", "can", "assume"];

pub fn outside_a_claim(failure: &Failure) -> Option<Mistake> {
    let first = failure.first();
    let is_line = QUANTIFIERS.contains(&first.text) && failure.belongs_in(List::ClaimLines);
    if !is_line || !matches!(failure.list, List::Items | List::Members | List::Steps) {
        return None;
    }
    let message = format!("`{}` can stand only in a claim", first.text);
    advise(first.span, message, "put it inside `claim \"name\" for Machine { ... }`")
}

pub fn other_line(failure: &Failure) -> Option<Mistake> {
    let (first, second, found) = (failure.first(), failure.nth(1), failure.at(0));
    let start = failure.keyword;
    let (span, message, help) = match (first.text, second.text, found.text) {
        _ if failure.list != List::ClaimLines => return None,
        ("can", "reach", _) if second.span != found.span && failure.nth(3).text == ";" => {
            let state = failure.nth(2).text;
            let right = match state {
                "all" | "every" | "everything" => "reach every state".to_owned(),
                _ => format!("in({state})"),
            };
            let message = "`reach` stands only in `can reach every state`";
            return failure.rewrite(start + 1..start + 3, &right, message);
        }
        ("can", "reach", _) if failure.nth(4).text == ";" && failure.nth(3).kind == Kind::Word => {
            let message = "this is written `can reach every state`";
            return failure.rewrite(start + 2..start + 4, "every state", message);
        }
        ("eventually" | "finally", ..) | (_, _, "eventually") => (
            if found.text == "eventually" { found.span } else { first.span },
            "a claim has no `eventually`",
            "give the wait a limit, as in `never held(in(Pain)) > 2s;`, or write `can` if one run is enough",
        ),
        ("step" | "run" | "send" | "start" | "seed" | "roll", ..) => (
            first.span,
            "a claim is about every run, so it plays none",
            "limit the runs with `assume`, or write a `test` for one run",
        ),
        ("when" | "if" | "while", ..) => (
            first.span,
            "a line of a claim cannot start with a condition",
            "for \"if A, then B\", write `always !A || B;` or `never A && !B;`",
        ),
        (_, _, "->" | "=>" | "implies") if !failure.expects(Rule::quantifier) => (
            found.span,
            "there is no operator for \"implies\"",
            "for \"if A, then B\", write `!A || B`",
        ),
        (word, "on" | "after", _) if QUANTIFIERS.contains(&word) => {
            (second.span, "the moment comes first", "for example: `on shoot never in(Dead);`")
        }
        ("after", ..) if failure.expects(Rule::stop_word) => (
            found.span,
            "in a claim, only `stop` can follow `after`",
            "to speak of a time, compare `elapsed`, `since(x)` or `held(C)` with it",
        ),
        ("on", "enter" | "exit" | "entry", _) if failure.nth(2).kind == Kind::Word => (
            second.span,
            "a moment is an action or an event",
            "name an action that the state's block calls, or read `in(State)` in a line with no `on`",
        ),
        ("on" | "after", _, "{") => (
            found.span,
            "a moment takes one line, and no braces",
            "repeat the moment before each line, as in `on shoot never in(Dead);`",
        ),
        _ => return None,
    };
    advise(span, message, help)
}

pub fn bare_condition(failure: &Failure) -> Option<Mistake> {
    let first = failure.first();
    let is_bare = failure.list == List::ClaimLines
        && failure.is_mended_by(failure.keyword..failure.keyword, "always");
    let help = "put `always`, `never`, `can` or `assume` before it";
    is_bare.then(|| advise(first.span, "a line must say when its condition is true", help))?
}
