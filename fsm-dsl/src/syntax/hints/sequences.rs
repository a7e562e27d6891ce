//! Waits and loops as other languages write them.

use super::{Failure, Kind, List, Mistake, advise};

/// A statement of a sequence that stands directly in a state.
pub fn outside_a_block(failure: &Failure) -> Option<Mistake> {
    let (tokens, first) = (failure.tokens, failure.first());
    let is_step = match first.text {
        "wait" | "loop" | "for" => true,
        // One that does not wait was more likely meant as a `when`.
        "while" => {
            let open =
                (failure.keyword..).find(|&it| matches!(tokens.get(it).text, "{" | ";" | ""))?;
            tokens.get(open).text == "{"
                && (open..tokens.closing_brace(open)).any(|it| tokens.get(it).text == "wait")
        }
        _ => false,
    };
    (is_step && failure.list == List::Members && failure.belongs_in(List::Statements))
        .then_some(())?;
    let help = "put it, with the statements before and after it, inside `do { ... }`";
    advise(first.span, format!("`{}` cannot stand directly in a state", first.text), help)
}

pub fn other_wait(failure: &Failure) -> Option<Mistake> {
    let (word, next) = (failure.first().text, failure.nth(1));
    let is_event = next.text.starts_with(char::is_uppercase);
    let (count, right) = match (word, next.text) {
        _ if failure.list != List::Statements => return None,
        // Calls of an action, and assignments to a var.
        (_, "(" | "=" | "+=" | "-=" | ".") | ("sleep" | "delay", ";") => return None,
        ("wait" | "yield" | "await", ";") => (1, "wait 0s"),
        ("yield", "return") if failure.nth(2).text == "null" => (3, "wait 0s"),
        ("wait" | "sleep", "for") if failure.nth(2).text.starts_with(char::is_uppercase) => {
            (2, "wait on")
        }
        ("wait" | "sleep", "for") => (2, "wait"),
        ("wait", "until") if failure.nth(2).text == "on" => (3, "wait on"),
        ("wait", "until" | "on") if matches!(failure.at(0).text, "for" | "timeout") => {
            let help = "wait in a state of its own; there `after 2s -> Idle;` gives up, and `when … for` asks that a condition lasts";
            return advise(failure.at(0).span, "this kind of `wait` cannot be given a time", help);
        }
        ("wait", "when" | "till" | "if") => (2, "wait until"),
        ("wait", "while") => {
            let message = "a `wait` names what ends it";
            return advise(next.span, message, "write `wait until` and the opposite condition");
        }
        ("await" | "yield", _) if is_event => (1, "wait on"),
        ("await", _) if next.kind != Kind::Number => (1, "wait until"),
        ("sleep" | "delay" | "await" | "yield", _) => (1, "wait"),
        _ => return None,
    };
    failure.rewrite(
        failure.keyword..failure.keyword + count,
        right,
        "a wait is not written this way",
    )
}
