//! The parser that pest generates from `grammar.pest`. It is checked in, so that a game does not
//! build the generator; `tests/syntax/generated.rs` writes it and keeps it fresh.
#![allow(clippy::all, dead_code, unused_imports)]

use pest::{ParseResult, ParserState};

pub struct Grammar;

type State<'a> = Box<ParserState<'a, Rule>>;
type Outcome<'a> = ParseResult<State<'a>>;
type Step<'a> = fn(State<'a>) -> Outcome<'a>;

/// pest's combinators are generic over a closure, and so would be compiled once for each use.
trait Steps<'a> {
    fn step_rule(self, rule: Rule, step: Step<'a>) -> Outcome<'a>;
    fn step_sequence(self, step: Step<'a>) -> Outcome<'a>;
    fn step_optional(self, step: Step<'a>) -> Outcome<'a>;
    fn step_repeat(self, step: Step<'a>) -> Outcome<'a>;
}

impl<'a> Steps<'a> for State<'a> {
    fn step_rule(self, rule: Rule, step: Step<'a>) -> Outcome<'a> {
        self.rule(rule, step)
    }

    fn step_sequence(self, step: Step<'a>) -> Outcome<'a> {
        self.sequence(step)
    }

    fn step_optional(self, step: Step<'a>) -> Outcome<'a> {
        self.optional(step)
    }

    fn step_repeat(self, step: Step<'a>) -> Outcome<'a> {
        self.repeat(step)
    }
}

include!("grammar.generated.rs");
