//! Mistakes in what stands behind a timer's `.`.

use super::{Failure, Kind, List, Mistake, Rule, advise, quoted};

/// `when cooldown.ready() -> Idle;`
pub fn call_in_a_value(failure: &Failure) -> Option<Mistake> {
    let (name, here) = (failure.at(-1), failure.found);
    let is_method = failure.at(-2).text == "." && failure.at(0).text == "(";
    if !is_method || name.kind != Kind::Word || !failure.expects(Rule::operator) {
        return None;
    }
    let shown = quoted(name.text);
    let (message, help) = match name.text {
        "ready" | "remaining" if failure.at(1).text == ")" => {
            let message = format!("a timer's {shown} is read without brackets");
            return failure.rewrite(here - 1..here + 2, name.text, &message);
        }
        "start" | "stop" | "pause" | "resume" => (
            format!("a timer's {shown} gives no value"),
            "call it in a block; a condition can read `.ready` and `.remaining`",
        ),
        _ => (
            format!("there is no method {shown}"),
            "a timer has `.ready` and `.remaining`; else call a function, as in `abs(x)`, or a `sensor`",
        ),
    };
    advise(name.span, message, help)
}

/// `cooldown.stop;` and `cooldown.remaining = 2s;`
pub fn statement_without_call(failure: &Failure) -> Option<Mistake> {
    let (name, here) = (failure.at(-1), failure.found);
    if failure.list != List::Statements || failure.nth(1).text != "." || here != failure.keyword + 3
    {
        return None;
    }
    let message = match name.text {
        "start" => "`start` takes a time in brackets".to_owned(),
        word @ ("stop" | "pause" | "resume") => {
            let message = format!("the call of `{word}` needs brackets");
            return failure.rewrite(here - 1..here, &format!("{word}()"), &message);
        }
        word @ ("ready" | "remaining") => format!("a timer's `{word}` can only be read"),
        _ => return None,
    };
    let timer = failure.first().text;
    advise(name.span, message, format!("write `{timer}.start(2s);` or `{timer}.stop();`"))
}
