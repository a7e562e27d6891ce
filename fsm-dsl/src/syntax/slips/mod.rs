//! Says what is wrong with an element that does not parse, and what was probably meant.

use super::grammar::Rule;
use super::recovery::{Failure, List};
use super::tokens::{Kind, Token, Tokens};
use super::{error, quoted};
use crate::diagnostic::Diagnostic;
use crate::source::Span;

pub fn explain(failure: &Failure) -> Diagnostic {
    failure.unexpected()
}

/// Points at the token before the gap.
pub fn missing_semicolon(tokens: &Tokens, next: usize) -> Diagnostic {
    let last = tokens.before(next);
    error(last.span, format!("missing `;` after {}", quoted(last.text)))
        .help("add `;`")
        .fix(Span { start: last.span.end, ..last.span }, ";")
}

impl<'a> Failure<'a> {
    /// The token this far from the one that does not fit.
    fn at(&self, offset: isize) -> Token<'a> {
        self.tokens.get(self.found.wrapping_add_signed(offset))
    }

    fn unexpected(&self) -> Diagnostic {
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

    fn expectation(&self) -> String {
        let mut choices: Vec<&str> = Vec::new();
        for choice in self.expected.iter().filter_map(|&rule| describe(rule)) {
            if !choices.contains(&choice) {
                choices.push(choice);
            }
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
        List::Items => "`machine`, `enum`, `type`, `import` or `test`",
        List::Members => "a state, a rule or a declaration",
        List::Statements => "a statement",
        List::Settings => "the name of a param",
        List::Branches => "`if` or `else`",
        List::WeightedBranches => "a weight",
        List::Steps => "a statement of a test",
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
        open_curly | members | block | settings | branches | weighted_branches | steps | calls => {
            "`{`"
        }
        close_curly => "`}`",
        open_round | arguments | fields | bindings => "`(`",
        close_round => "`)`",
        open_square => "`[`",
        close_square => "`]`",
        for_word => "`for`",
        by_word => "`by`",
        calls_word => "`calls`",
        _ => return None,
    })
}
