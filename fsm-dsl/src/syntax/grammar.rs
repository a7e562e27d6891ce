//! Calls the parser that pest generates, and names the kinds of list in its grammar.

use std::cell::Cell;

use fsm_grammar::Grammar;
pub use fsm_grammar::Rule;
use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};

pub type Pair<'a> = pest::iterators::Pair<'a, Rule>;

/// The furthest byte that the parser reached, and the rules that it tried there.
pub struct Mismatch {
    pub offset: usize,
    pub expected: Vec<Rule>,
}

thread_local! {
    static LIMIT_REACHED: Cell<Option<String>> = const { Cell::new(None) };
}

/// Parses the start of the text. The rule must not be silent.
pub fn parse(rule: Rule, text: &str) -> Result<Pair<'_>, Mismatch> {
    let error = match Grammar::parse(rule, text) {
        Ok(mut pairs) => return Ok(pairs.next().expect("the rule gives a pair")),
        Err(error) => error,
    };
    let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
    let expected = match error.variant {
        ErrorVariant::ParsingError { positives, .. } => positives,
        ErrorVariant::CustomError { message } => {
            LIMIT_REACHED.set(Some(message));
            Vec::new()
        }
    };
    Err(Mismatch { offset, expected })
}

/// pest's message, if one of its process-wide limits has stopped a parse on this thread since the
/// last call. Any mismatch in that time may be false.
pub fn take_limit_reached() -> Option<String> {
    LIMIT_REACHED.take()
}

/// A kind of list. All but the file itself stand in braces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum List {
    Items,
    Members,
    Statements,
    Settings,
    Branches,
    WeightedBranches,
    Steps,
    Calls,
    ClaimLines,
}

impl List {
    pub(super) fn new(rule: Rule) -> Self {
        match rule {
            Rule::items => Self::Items,
            Rule::members => Self::Members,
            Rule::block => Self::Statements,
            Rule::settings => Self::Settings,
            Rule::branches => Self::Branches,
            Rule::weighted_branches => Self::WeightedBranches,
            Rule::steps => Self::Steps,
            Rule::claim_lines => Self::ClaimLines,
            _ => Self::Calls,
        }
    }

    pub(super) fn element(self) -> Rule {
        match self {
            Self::Items => Rule::item,
            Self::Members => Rule::member,
            Self::Statements => Rule::statement,
            Self::Settings => Rule::setting,
            Self::Branches => Rule::branch,
            Self::WeightedBranches => Rule::weighted_branch,
            Self::Steps => Rule::test_step,
            Self::Calls => Rule::expected_call,
            Self::ClaimLines => Rule::claim_line,
        }
    }

    /// How many bytes of the text fit one element: `None` if all that the element needs do.
    pub(super) fn misfit(self, text: &str) -> Option<usize> {
        parse(self.element(), text).err().map(|mismatch| mismatch.offset)
    }

    /// Whether an element can start with the text.
    pub(super) fn may_start_with(self, text: &str) -> bool {
        self.misfit(text).is_none_or(|offset| offset >= text.len())
    }

    /// Whether the text is exactly one element.
    pub(super) fn accepts(self, text: &str) -> bool {
        parse(self.element(), text).is_ok_and(|pair| pair.as_str().len() == text.len())
    }
}
