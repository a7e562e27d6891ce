//! Deferring, suspending and going back, as other tools write them.

use super::{Failure, Kind, List, Mistake, Rule, advise};
use crate::source::Span;

fn is_defer(word: &str) -> bool {
    ["defer", "defers", "deferred", "postpone"].iter().any(|it| it.eq_ignore_ascii_case(word))
}

pub fn other_defer(failure: &Failure) -> Option<Mistake> {
    let is_sign = |place| matches!(failure.nth(place).text, "/" | ":" | "->" | "=>");
    let (first, second) = (failure.first(), failure.nth(1));
    // The place of the event's name, and that of the token which should be a `;`.
    let (event, end) = match first.text {
        _ if failure.list == List::Statements && is_defer(first.text) => {
            let help = "remove the rule, and write `defer Event up to 4;` in the state; it keeps each `Event` for which no rule fires";
            return advise(first.span, "a block cannot defer an event", help);
        }
        _ if failure.list != List::Members => return None,
        word if is_defer(word) && second.kind == Kind::Word => (1, 2),
        "on" if is_defer(failure.nth(2).text) => (1, 3),
        "on" if is_sign(2) && is_defer(failure.nth(3).text) => (1, 4),
        _ if is_sign(1) && is_defer(failure.nth(2).text) => (0, 3),
        _ => return None,
    };
    let message = "a state defers an event with `defer`, and says how many it keeps";
    let (element, event) = (failure.keyword, failure.nth(event).text);
    let right = format!("defer {event} up to 4");
    match failure.nth(end).text {
        ";" => failure.rewrite(element..element + end, &right, message),
        // The mistake lies in the rest, or there is only the one word to change.
        "up" if first.text == "defer" => None,
        "up" => failure.rewrite(element..element + 1, "defer", message),
        _ => advise(
            first.span,
            message,
            format!("write `{right};`, and a line like it for each other event"),
        ),
    }
}

pub fn other_suspend(failure: &Failure) -> Option<Mistake> {
    let (first, second) = (failure.first(), failure.nth(1));
    match (failure.list, first.text, second.text) {
        (List::Members, "suspend", "while") => None,
        (List::Members, "suspend" | "pause" | "freeze", "while" | "when" | "if") => {
            let message = "this is written `suspend while`";
            failure.rewrite(failure.keyword..failure.keyword + 2, "suspend while", message)
        }
        (List::Members, "suspend", "until" | "unless") => {
            let help = "write `suspend while` and the opposite condition";
            advise(second.span, "a suspension names the condition during which it lasts", help)
        }
        (_, "pop" | "back", ";") => no_stack(first.span),
        (_, "suspend" | "resume", ";") => {
            let help = "write `suspend while ...;` in the state, with a condition that the rules outside it change";
            advise(first.span, "a state is suspended by a condition, and not by a statement", help)
        }
        (_, "push", _) if second.kind == Kind::Word => no_stack(first.span),
        _ if matches!(failure.at(0).text, "pop" | "push") && failure.expects(Rule::arrow) => {
            no_stack(failure.at(0).span)
        }
        _ => None,
    }
}

fn no_stack(span: Span) -> Option<Mistake> {
    let help = "go back with `-> history Name;`, or let the interrupted state stay active with `suspend while ...;`";
    advise(span, "a machine has no stack of states", help)
}
