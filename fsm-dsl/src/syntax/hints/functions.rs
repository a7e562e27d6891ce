//! Functions as other languages write them.

use super::{Failure, Mistake, advise};

pub fn habits(failure: &Failure) -> Option<Mistake> {
    let (before, found, here) = (failure.at(-1), failure.at(0), failure.found);
    let message = "a function gives its last expression";
    match (before.text, found.text) {
        _ if failure.first().text != "fn" => None,
        (")", ":" | "=>") => failure.rewrite(here..here + 1, "->", "a result's type follows `->`"),
        ("return", _) => advise(
            before.span,
            message,
            "write the value alone, and choose among values with `if` and `else`",
        ),
        (_, ";") if failure.at(1).text == "}" => {
            advise(found.span, message, "remove the `;` behind it")
        }
        _ => None,
    }
}
