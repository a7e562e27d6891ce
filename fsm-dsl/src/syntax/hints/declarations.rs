//! Mistakes in names, types and ranges.

use super::{Failure, Kind, List, Mistake, Rule, advise, error, quoted};

const TYPES: &[&str] =
    &["bool", "i32", "u32", "f32", "time", "distance", "percent", "int", "float"];

/// `input slot: i32 in 0..4;`
pub fn exclusive_bound(failure: &Failure) -> Option<Mistake> {
    let here = failure.found;
    let dots = [here, here.checked_sub(1)?]
        .into_iter()
        .find(|&index| failure.tokens.get(index).text == "..")?;
    let is_declaration = matches!(failure.first().text, "input" | "pushed" | "sensor");
    if !is_declaration || !failure.is_mended_by(dots..dots + 1, "..=") {
        return None;
    }
    // Whether the bound itself is meant to be in the range is for the user to say.
    let help = "write `..=` and the highest value that it can have";
    advise(failure.tokens.get(dots).span, "a declared range includes its upper bound", help)
}

/// `state Legs = Walk::Fast;`
pub fn variant_in_a_use(failure: &Failure) -> Option<Mistake> {
    let is_use = matches!(failure.first().text, "state" | "machine") && failure.at(-2).text == "=";
    (is_use && failure.at(0).text == "::").then_some(())?;
    let help = "pass the variant's values as arguments, as in `Walk(speed: 3)`";
    advise(failure.at(0).span, "a variant cannot be chosen here", help)
}

/// `on Hit(5)`, as a pattern would be written.
pub fn value_as_binding(failure: &Failure) -> Option<Mistake> {
    let (found, here) = (failure.at(0), failure.found);
    let open = (failure.keyword..here).rfind(|&it| failure.tokens.get(it).text == "(")?;
    let is_binding = failure.tokens.get(open.checked_sub(2)?).text == "on"
        && matches!(failure.at(-1).text, "(" | ",")
        && (found.kind == Kind::Number || matches!(found.text, "-" | "true" | "false"));
    let help = "bind a name, and compare that in a guard, as in `on Hit(damage) if damage == 5`";
    is_binding.then(|| advise(found.span, "`on` binds names, and matches no values", help))?
}

/// `state Look Around;`, `input max-speed: f32;` and `state 2ndPhase;`
pub fn broken_name(failure: &Failure) -> Option<Mistake> {
    let (before, found, here) = (failure.at(-1), failure.at(0), failure.found);
    if found.kind == Kind::Number
        && failure.expects(Rule::name)
        && !failure.expects(Rule::number)
        && failure.is_mended_by(here..here + 1, "x")
        && here > failure.keyword
    {
        return advise(found.span, "a name cannot start with a digit", "start it with a letter");
    }
    let is_name =
        before.kind == Kind::Word && here == failure.keyword + 2 && !TYPES.contains(&before.text);
    let is_declared =
        failure.list.has_keyword(failure.first().text) && !failure.expects(Rule::operator);
    let (length, what) = match found.text {
        "-" if failure.at(1).kind == Kind::Word => (2, "`-`"),
        word if found.kind == Kind::Word
            && word != before.text
            && !TYPES.contains(&word)
            && failure.tokens.indentation(here).is_none() =>
        {
            (1, "a space")
        }
        _ => return None,
    };
    if !(is_name && is_declared && failure.is_mended_by(here..here + length, "")) {
        return None;
    }
    let joint = if before.text.starts_with(char::is_uppercase) { "" } else { "_" };
    let right = format!("{}{joint}{}", before.text, failure.at(length as isize - 1).text);
    let span = failure.tokens.span(here - 1..here + length);
    let error = error(span, format!("a name cannot hold {what}"));
    Some(Mistake::unsure(error.help(format!("write {}", quoted(&right))).fix(span, right)))
}

/// `input f32 speed;`
pub fn type_first(failure: &Failure) -> Option<Mistake> {
    let (ty, name, here) = (failure.at(-1), failure.at(0), failure.found);
    if !TYPES.contains(&ty.text) || name.kind != Kind::Word || !failure.expects(Rule::colon) {
        return None;
    }
    let right = format!("{}: {}", name.text, ty.text);
    let mistake = failure.rewrite(here - 1..here + 1, &right, "the type stands behind the name")?;
    Some(Mistake::unsure(mistake.error))
}

/// A type that is missing, too long, or where none belongs.
pub fn types(failure: &Failure) -> Option<Mistake> {
    let (before, found, here) = (failure.at(-1), failure.at(0), failure.found);
    let word = failure.first().text;
    let is_declaration = failure.list == List::Members
        && matches!(
            word,
            "input" | "pushed" | "sensor" | "param" | "var" | "event" | "private" | "action"
        );
    if is_declaration && failure.expects(Rule::colon) && matches!(found.text, ";" | "=" | "," | ")")
    {
        let message = "this declaration lacks a type";
        let help = format!(
            "write `: bool`, `: i32`, `: f32` or another type after {}",
            quoted(before.text)
        );
        return advise(found.span, message, help);
    }
    let is_long = matches!(found.text, "<" | "::") && failure.at(-2).text == ":"
        || matches!(found.text, "[" | "(" | "&") && before.text == ":";
    if is_declaration && is_long {
        let help =
            "name the Rust type at the top of the file, as in `type Target = Option<Entity>;`";
        return advise(found.span, "a type is a single name here", help);
    }
    let message = match word {
        "on" => "an event's fields have their types where it is declared",
        "timer" => "a timer has no type",
        _ => return None,
    };
    (found.text == ":" && failure.at(1).kind == Kind::Word)
        .then(|| failure.rewrite(here..here + 2, "", message))?
}

/// Declarations that say more or less than they may.
pub fn habits(failure: &Failure) -> Option<Mistake> {
    let (found, word) = (failure.at(0), failure.first().text);
    let is_behind_name = failure.found == failure.keyword + 2;
    let is_in_body = failure.found > failure.keyword + 3;
    let (message, help) = match (failure.list, word, found.text) {
        (List::Members, "param", ";") if failure.expects(Rule::equals) => {
            ("a param needs a default", "add one, as in `param sight: f32 = 12;`")
        }
        (List::Members, "input" | "pushed" | "sensor", "=") => {
            ("the host gives this its value", "remove the value, or declare a `param` or a `var`")
        }
        (List::Members, "timer", "=") => (
            "a timer gets its time when it is started",
            "write `timer cooldown;`, and `cooldown.start(2s);` in a block",
        ),
        (List::Members, "action", "{") => (
            "an action has no body",
            "end it with `;`, and write the body in Rust, in the `Host` trait; for statements of this language, write `fn`",
        ),
        (List::Members, "action", "->" | ":") if failure.at(-1).text == ")" => {
            ("an action gives no answer", "declare a `sensor` to ask the host something")
        }
        (List::Members, "initial", _) if failure.nth(1).text == "state" => (
            "`initial` only names a state",
            "declare the state by itself, and write `initial Name;` beside it",
        ),
        (
            List::Members,
            "state" | "final" | "event" | "action" | "timer" | "input" | "var",
            ",",
        ) if is_behind_name => ("a declaration has one name", "declare each by itself"),
        (List::Items, "enum", "=") if is_in_body => {
            let ends = |&at: &usize| matches!(failure.tokens.get(at).text, "," | "}" | "");
            let value = failure.tokens.span(failure.found..(failure.found..).find(ends)?);
            let help = "remove it; give the numbers in a Rust enum and name that, as in `enum Sfx = crate::Sfx { Jump }`, or declare a const, as in `const JUMP: i32 = 30;`";
            let error = error(value, "a variant has no number").help(help);
            return Some(Mistake::sure(error.fix(value, "")));
        }
        (List::Items, "enum", "(" | "{") if is_in_body => (
            "a variant is only a name",
            "pass the data beside it, as another field of the event or the action",
        ),
        (List::Statements, "let", ":") => (
            "a `let` takes its type from its value",
            "remove the type; where the value has another, convert it, as in `let x = 1 as f32;`",
        ),
        (List::Statements, "let", _) if failure.nth(1).text == "mut" && is_behind_name => (
            "a `let` cannot change",
            "remove `mut`, or declare a `var` in the state for a value that changes",
        ),
        (List::Items, "import", _) if failure.expects(Rule::string) => {
            ("an import takes a path in quotes", "for example: `import \"parts/melee.fsm\";`")
        }
        (List::Items, "test", "{") if failure.expects(Rule::for_word) => {
            ("a test must say which machine it is for", "add `for` and the machine's name")
        }
        (List::Items, "claim", "{") if failure.expects(Rule::for_word) => {
            ("a claim must say which machine it is for", "add `for` and the machine's name")
        }
        (List::Steps, "run", ";") if failure.expects(Rule::by_word) => {
            ("`run` needs the length of a step", "add it, as in `run 2s by 100ms;`")
        }
        _ => return None,
    };
    advise(found.span, message, help)
}
