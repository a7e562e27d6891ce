//! Says what is wrong with an element that does not parse, and what was probably meant.

mod claims;
mod declarations;
mod expectation;
mod expressions;
mod functions;
mod keywords;
mod pauses;
mod sequences;
mod spellings;
mod structure;
mod timers;

use std::ops::Range;

use super::failure::{Failure, Mistake};
use super::grammar::{List, Rule};
use super::tokens::{Kind, Token};
use super::{error, quoted};
use crate::diagnostic::Diagnostic;
use crate::source::Span;

type Hint = fn(&Failure) -> Option<Mistake>;

/// The first that recognises the mistake explains it.
const HINTS: &[Hint] = &[
    structure::merge_conflict,
    structure::foreign_comment,
    structure::stray_semicolon,
    structure::block_before_target,
    keywords::letter_case,
    keywords::test_in_machine,
    claims::outside_a_claim,
    claims::other_line,
    sequences::outside_a_block,
    sequences::other_wait,
    pauses::other_defer,
    pauses::other_suspend,
    keywords::wrong_place,
    keywords::superfluous,
    keywords::foreign,
    functions::habits,
    declarations::variant_in_a_use,
    declarations::habits,
    timers::call_in_a_value,
    timers::statement_without_call,
    expressions::space_before_unit,
    expressions::decimal_comma,
    expressions::bare_point,
    expressions::not_word,
    spellings::of_another_language,
    expressions::missing_operator,
    keywords::misspelt,
    expressions::single_quotes,
    declarations::exclusive_bound,
    declarations::value_as_binding,
    declarations::broken_name,
    declarations::type_first,
    declarations::types,
    structure::rule,
    structure::statement,
    claims::bare_condition,
];

pub fn explain(failure: &Failure) -> Mistake {
    HINTS.iter().find_map(|hint| hint(failure)).unwrap_or_else(|| expectation::fallback(failure))
}

/// Points at the token before the gap, which ends at `next`.
pub fn missing_semicolon(failure: &Failure, next: usize) -> Mistake {
    let last = failure.tokens.before(next);
    let error = error(last.span, format!("missing `;` after {}", quoted(last.text)));
    Mistake::sure(error.help("add `;`").fix(Span { start: last.span.end, ..last.span }, ";"))
}

/// Points at the element's last token.
pub fn unfinished(failure: &Failure) -> Mistake {
    let last = failure.at(-1);
    let message = format!("expected {} after {}", failure.expectation(), quoted(last.text));
    Mistake::unsure(error(last.span, message).help(format!("for example: `{}`", failure.example())))
}

impl<'a> Failure<'a> {
    /// The token this far from the one that does not fit.
    fn at(&self, offset: isize) -> Token<'a> {
        self.tokens.get(self.found.wrapping_add_signed(offset))
    }

    /// The element's token at this place, from 0.
    fn nth(&self, place: usize) -> Token<'a> {
        self.tokens.get(self.keyword + place)
    }

    fn first(&self) -> Token<'a> {
        self.nth(0)
    }

    fn expects(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    /// Whether nothing stands between this token and the one before it.
    fn touches(&self, offset: isize) -> bool {
        self.at(offset - 1).span.end == self.at(offset).span.start
    }

    /// Offers to write `right` for these tokens, if the element then reads on.
    fn rewrite(&self, tokens: Range<usize>, right: &str, message: &str) -> Option<Mistake> {
        let is_right = tokens.start >= self.keyword && self.is_helped_by(tokens.clone(), right);
        is_right.then(|| {
            let span = self.tokens.span(tokens);
            let help = match right {
                "" => "remove it".to_owned(),
                _ => format!("write {}", quoted(right)),
            };
            Mistake::sure(error(span, message).help(help).fix(span, right))
        })
    }
}

/// For a mistake that takes more than an edit to mend.
fn advise(span: Span, message: impl Into<String>, help: impl Into<String>) -> Option<Mistake> {
    Some(Mistake::unsure(error(span, message).help(help)))
}

impl Mistake {
    fn with(self, change: impl FnOnce(Diagnostic) -> Diagnostic) -> Self {
        Self { error: change(self.error), ..self }
    }
}
