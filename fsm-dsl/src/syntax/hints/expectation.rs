//! What the grammar wanted, for a mistake that has no explanation of its own.

use super::{Failure, Kind, List, Mistake, Rule, error, quoted};
use crate::diagnostic::Diagnostic;
use crate::source::Span;

const OPERATOR_MARKS: [char; 10] = ['!', '<', '>', '=', '+', '-', '*', '/', '&', '|'];

/// Suggests adding or removing one mark if that is enough, and else shows what is right.
pub fn fallback(failure: &Failure) -> Mistake {
    let (error, found, here) = (failure.unexpected(), failure.at(0), failure.found);
    let is_whole_without = found.kind != Kind::End
        && !matches!(found.text, "{" | "}" | ";")
        && failure.is_mended_by(here..here + 1, "");
    let is_repeated = found.text == failure.at(-1).text;
    // Without an operator, as in `a !< b`, the rest would mean something else.
    let is_stray = found.kind == Kind::Symbol && !found.text.contains(OPERATOR_MARKS)
        || found.text == "=" && failure.at(1).text == "{";
    if is_whole_without && (is_stray || is_repeated) {
        return Mistake::unsure(error.help("remove it").fix(found.span, ""));
    }
    let is_missing = |mark: &&str| here > failure.keyword && failure.is_mended_by(here..here, mark);
    if let Some(mark) = [")", ",", ":", "=", "->", "]"].into_iter().find(is_missing) {
        let previous = failure.at(-1);
        let gap = Span { start: previous.span.end, ..previous.span };
        let space = if matches!(mark, "=" | "->") { " " } else { "" };
        let help = format!("add `{mark}` after {}", quoted(previous.text));
        return Mistake::unsure(error.help(help).fix(gap, format!("{space}{mark}")));
    }
    Mistake::unsure(error.help(format!("for example: `{}`", failure.example())))
}

impl Failure<'_> {
    pub(super) fn example(&self) -> &'static str {
        match (self.list, self.list.example(self.first().text)) {
            (_, Some(example)) => example,
            (List::Branches, _) => "if hurt -> Flee;",
            (List::Items, _) => "machine Guard { state Idle; }",
            (List::Members, _) => "state Idle { when near -> Attack; }",
            (List::Statements | List::Calls, _) => "walk(2);",
            (List::Settings, _) => "sight = 40;",
            (List::WeightedBranches, _) => "3 -> Attack;",
            (List::Steps, _) => "expect in(Idle);",
            (List::ClaimLines, _) => "on shoot never in(Dead);",
        }
    }

    pub(super) fn unexpected(&self) -> Diagnostic {
        let found = self.at(0);
        let name = match found.text.chars().next() {
            None => "the end of the file".to_owned(),
            Some(odd) if found.kind == Kind::Symbol && !odd.is_ascii_graphic() => {
                format!("the character U+{:04X}", odd as u32)
            }
            Some(_) => quoted(found.text),
        };
        error(found.span, format!("expected {}, found {name}", self.expectation()))
    }

    pub(super) fn expectation(&self) -> String {
        let mut choices: Vec<&str> = Vec::new();
        for choice in self.expected.iter().filter_map(|&rule| describe(rule)) {
            if !choices.contains(&choice) {
                choices.push(choice);
            }
        }
        // These say the same, or could only lengthen what stands there.
        if choices.contains(&"a value") {
            choices.retain(|choice| !matches!(*choice, "a name" | "a number" | "a string" | "`(`"));
        } else if choices.contains(&"an operator") || self.expects(Rule::quantifier) {
            choices.retain(|choice| !matches!(*choice, "`(`" | "`..=`"));
        }
        match choices.split_last().filter(|_| self.found > self.keyword) {
            None => describe_element(self.list).to_owned(),
            Some((only, [])) => (*only).to_owned(),
            Some((last, others)) => format!("{} or {last}", others.join(", ")),
        }
    }
}

fn describe_element(list: List) -> &'static str {
    match list {
        List::Items => {
            "`machine`, `interface`, `enum`, `type`, `const`, `fn`, `import`, `test` or `claim`"
        }
        List::Members => "a state, a rule or a declaration",
        List::Statements => "a statement",
        List::Settings => "the name of a param",
        List::Branches => "`if` or `else`",
        List::WeightedBranches => "a weight",
        List::Steps => "a statement of a test",
        List::ClaimLines => "`always`, `never`, `can`, `assume`, `on`, `after stop` or `set`",
        List::Calls => "the call of an action",
    }
}

/// Leaves out what could merely lengthen a name, such as `.` and `::`.
fn describe(rule: Rule) -> Option<&'static str> {
    use Rule::*;
    Some(match rule {
        name | path | field | message | used_machine | named_argument | enum_variant | call => {
            "a name"
        }
        type_name => "a type",
        rust_type => "a Rust type",
        rust_path => "the path of a Rust enum",
        expr | argument | span | not | negate | parenthesised => "a value",
        bounds => "a range such as `0..=100`",
        number => "a number",
        string => "a string",
        operator => "an operator",
        arrow | jump => "`->`",
        colon => "`:`",
        comma => "`,`",
        equals => "`=`",
        semicolon => "`;`",
        through => "`..=`",
        open_curly | members | block | settings | branches | weighted_branches | steps | calls
        | claim_lines | result => "`{`",
        close_curly => "`}`",
        open_round | arguments | fields | bindings => "`(`",
        close_round => "`)`",
        open_square => "`[`",
        close_square => "`]`",
        for_word => "`for`",
        by_word => "`by`",
        calls_word => "`calls`",
        else_word => "`else`",
        every_word => "`every state`",
        quantifier => "a word such as `always` or `never`",
        state_word => "`state`",
        stop_word => "`stop`",
        in_word => "`in`",
        least_word => "`least`",
        to_word => "`to`",
        up_word => "`up to`",
        while_word => "`while`",
        _ => return None,
    })
}
