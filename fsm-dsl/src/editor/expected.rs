//! What may come next, going by the tokens of the element so far.

use super::Kind::{self, *};
use super::sketch::List;
use super::words;

pub enum Expected<'a> {
    Words(&'static [&'static str]),
    /// Whatever of these kinds is in scope.
    Visible(&'static [Kind]),
    /// What the enum or machine of this kind and name declares, of the last kind.
    Inside(Kind, &'a str, Kind),
    /// The next name of a path that starts with these.
    Place {
        path: Vec<&'a str>,
        allows_choices: bool,
    },
    EnclosingState,
    /// The name of this event's field at this position.
    Binding(&'a str, usize),
    Lint,
}

use Expected::{Inside, Visible, Words};

const VALUES: Expected = Visible(&[Local, Var, Param, Input, Sensor, Timer, Enum]);
const EVENTS: Expected = Visible(&[Event, PrivateEvent]);

/// Where an element stands.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub list: List,
    /// The head of the element whose braces hold it.
    pub owner: &'a [&'a str],
    pub is_in_tick: bool,
    pub follows_if: bool,
}

/// `typed` starts at the `#` of the element's first attribute.
pub fn in_attribute(typed: &[&str]) -> Vec<Expected<'static>> {
    match typed.rsplit(|text| *text == "#").next().unwrap_or_default() {
        ["["] => vec![Words(words::ATTRIBUTES)],
        ["[", "allow" | "deny", .., "(" | ","] => vec![Expected::Lint],
        _ => Vec::new(),
    }
}

pub fn after<'a>(typed: &[&'a str], setting: Setting) -> Vec<Expected<'a>> {
    if let Some(expected) = in_path(typed, setting.list) {
        return expected;
    }
    match (setting.list, typed) {
        (_, []) => at_start(setting),
        (List::Items, ["test", _]) => vec![Words(&["for"])],
        (List::Items, ["test", _, "for"]) => vec![Visible(&[Machine])],
        (List::Items, ["test", _, "for", machine, "::"]) => vec![Inside(Machine, machine, Variant)],
        (List::Items | List::Variants, _) => Vec::new(),
        (_, [.., name, "::"]) => vec![Inside(Enum, name, EnumVariant)],
        (List::Statements, [_, "."]) => vec![Words(words::TIMER_METHODS)],
        (_, [.., "."]) => vec![Words(words::TIMER_FIELDS)],
        (List::Members, _) => in_member(typed, setting),
        (List::Branches, ["else"]) => Vec::new(),
        (List::Statements, ["else"]) => vec![Words(&["if"])],
        (List::Statements, ["else", "if", rest @ ..]) => expression(rest, &[], running(setting)),
        (List::Statements, [_, "(" | "=" | "+=" | "-="]) => running(setting),
        (List::Statements, ["let"] | ["let" | "raise", _]) => Vec::new(),
        (List::Statements, ["raise"]) => vec![EVENTS],
        (List::Statements, [_, ".", _]) => Vec::new(),
        (List::Settings, [_, rest @ ..]) => expression(rest, &[], tuning()),
        (List::WeightedBranches, _) => expression(typed, &["if"], running(setting)),
        (List::Steps, _) => in_test_step(typed),
        (List::Calls, [_, rest @ ..]) => expression(rest, &[], in_test()),
        (_, [_, rest @ ..]) => expression(rest, &[], running(setting)),
    }
}

fn at_start(setting: Setting) -> Vec<Expected<'static>> {
    match (setting.list, setting.owner) {
        (List::Items, _) => vec![Words(words::ITEMS)],
        (List::Variants, _) => Vec::new(),
        (List::Members, ["final", ..]) => vec![Words(&["enter", "exit"])],
        (List::Members, ["state", _, "=", ..]) => vec![Words(words::BEHAVIOUR)],
        (List::Members, ["parallel", ..]) => {
            vec![Words(words::BEHAVIOUR), Words(&["state", "parallel"])]
        }
        (List::Members, ["state", ..]) => vec![Words(words::BEHAVIOUR), Words(words::STATES)],
        (List::Members, _) => {
            vec![Words(words::DECLARATIONS), Words(words::STATES), Words(words::BEHAVIOUR)]
        }
        (List::Settings, _) => vec![Visible(&[Param])],
        (List::Branches, _) => vec![Words(&["if", "else"])],
        (List::WeightedBranches, _) => running(setting),
        (List::Statements, _) => vec![
            Visible(&[Action, Var, Timer]),
            Words(&["if", "let", "raise"]),
            Words(if setting.follows_if { &["else"] } else { &[] }),
        ],
        (List::Steps, _) => vec![Words(words::STEPS)],
        (List::Calls, _) => vec![Visible(&[Action])],
    }
}

/// `None` unless a state is being named.
fn in_path<'a>(typed: &[&'a str], list: List) -> Option<Vec<Expected<'a>>> {
    let (mut lead, mut path) = (typed, Vec::new());
    while let [rest @ .., name, "."] = lead {
        path.insert(0, *name);
        lead = rest;
    }
    let is_first = path.is_empty();
    let place = |allows_choices| Expected::Place { path, allows_choices };
    Some(match lead {
        [.., "->"] if is_first => vec![place(true), Words(&["history", "deep"])],
        [.., "->"] => vec![place(true)],
        ["initial"] if list == List::Members => vec![place(true)],
        [.., "->", "deep"] => vec![Words(&["history"])],
        [.., "->", "history"] | [.., "->", "deep", "history"] => vec![place(false)],
        _ if lead.contains(&"->") => Vec::new(),
        // These declare something of that name, or give a range.
        ["action" | "sensor" | "event" | "input" | "pushed" | "private", ..]
            if list == List::Members =>
        {
            return None;
        }
        [.., "elapsed", "("] if is_first => vec![Expected::EnclosingState],
        [_, .., "in" | "elapsed", "("] => vec![place(false)],
        _ => return None,
    })
}

fn in_member<'a>(typed: &[&'a str], setting: Setting) -> Vec<Expected<'a>> {
    let depth = |open| typed.iter().filter(|text| **text == open).count();
    let depth = depth("(").saturating_sub(depth(")"));
    match typed {
        ["pushed"] => vec![Words(&["input"])],
        ["private"] => vec![Words(&["event"])],
        ["pushed" | "private", rest @ ..] => in_member(rest, setting),
        ["state", _, "="] => vec![Visible(&[Machine])],
        ["state", _, "=", machine, .., "(" | ","] if depth == 1 => {
            vec![Inside(Machine, machine, Param)]
        }
        ["state", _, "=", _, "(", rest @ ..] if depth > 0 => expression(rest, &[], tuning()),
        [.., ":"] => vec![Words(words::TYPES), Visible(&[Enum, HostType])],
        ["input", _, ":", _] => vec![Words(&["in"])],
        ["input", _, ":", _, "in", rest @ ..] => expression(rest, &[], tuning()),
        ["sensor", .., ":", _] if depth == 0 => vec![Words(&["in", "every"])],
        ["sensor", ..] => match typed.iter().rposition(|text| *text == ":") {
            Some(colon) if matches!(typed[colon..], [_, _, "in" | "every", ..]) => {
                let period = typed[colon..].iter().rposition(|text| *text == "every");
                let rest = &typed[colon + period.unwrap_or(2) + 1..];
                let mut expected = expression(rest, &["every"], tuning());
                expected.extend(typed.ends_with(&[".."]).then_some(Words(&["every"])));
                expected
            }
            _ => Vec::new(),
        },
        ["param", _, ":", _, "=", rest @ ..] => expression(rest, &[], tuning()),
        ["var", _, ":", _, "=", rest @ ..] => expression(rest, &[], running(setting)),
        ["on"] => vec![EVENTS, Words(&["done"])],
        ["on", event, "(", bindings @ ..] if !bindings.contains(&")") => match bindings {
            [] | [.., ","] => vec![Expected::Binding(event, bindings.len() / 2)],
            _ => Vec::new(),
        },
        ["on", _, rest @ ..] => match rest.iter().position(|text| *text == "if") {
            Some(guard) => expression(&rest[guard + 1..], &[], running(setting)),
            None => vec![Words(&["if"])],
        },
        ["when", _, .., "for"] => tuning(),
        ["when", rest @ ..] => expression(rest, &["for"], running(setting)),
        ["after", rest @ ..] => expression(rest, &["when"], running(setting)),
        ["every", rest @ ..] => expression(rest, &["if"], running(setting)),
        _ => Vec::new(),
    }
}

fn in_test_step<'a>(typed: &[&'a str]) -> Vec<Expected<'a>> {
    match typed {
        ["set"] => vec![Visible(&[Input, Sensor, Param, Var])],
        ["send"] => vec![Visible(&[Event])],
        ["forget"] => vec![Words(&["calls"])],
        ["expect"] => in_test().into_iter().chain([Words(&["calls"])]).collect(),
        [.., "count", "("] => vec![Visible(&[Action, Sensor])],
        ["set" | "send", _] | ["start" | "stop" | "seed" | "forget", ..] | [] => Vec::new(),
        ["run", rest @ ..] => expression(rest, &["by"], in_test()),
        [_, rest @ ..] => expression(rest, &[], in_test()),
    }
}

/// `clauses` are the keywords that may follow the expression.
fn expression<'a>(
    typed: &[&str],
    clauses: &'static [&'static str],
    operands: Vec<Expected<'a>>,
) -> Vec<Expected<'a>> {
    // No word is reserved: behind an operand it is an operator or a keyword, and else an operand.
    let mut wants_operand = true;
    for text in typed {
        wants_operand = match *text {
            ")" | "%" => false,
            _ if text.starts_with(|first: char| first.is_ascii_punctuation() && first != '_') => {
                !text.starts_with('"')
            }
            _ => !wants_operand,
        };
    }
    let has_clause = clauses.iter().any(|clause| typed.contains(clause));
    match typed {
        [.., "as"] if wants_operand => vec![Words(words::CASTS)],
        _ if wants_operand => operands,
        _ => vec![Words(if has_clause { &[] } else { clauses }), Words(words::OPERATORS)],
    }
}

fn tuning() -> Vec<Expected<'static>> {
    vec![Visible(&[Param, Enum]), Words(words::PURE)]
}

fn running(setting: Setting) -> Vec<Expected<'static>> {
    let dt = Words(if setting.is_in_tick { &["dt"] } else { &[] });
    vec![VALUES, dt, Words(&["in", "elapsed", "chance", "pick"]), Words(words::PURE)]
}

fn in_test() -> Vec<Expected<'static>> {
    vec![Visible(&[Var, Param, Timer, Enum]), Words(&["in", "done", "count"]), Words(words::PURE)]
}
