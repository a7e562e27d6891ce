//! Reports the element of a list that does not parse, and finds where the next one starts.

use std::ops::Range;

use pest::Parser;
use pest::error::{Error, ErrorVariant, InputLocation};

use super::build::{Builder, Pair};
use super::failure::Failure;
use super::grammar::{Grammar, Rule};
use super::slips;
use super::tokens::{Kind, Tokens};
use crate::diagnostic::closest;
use crate::source::Span;

/// A kind of list: all but the file itself stand in braces.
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
}

impl List {
    fn new(rule: Rule) -> Self {
        match rule {
            Rule::items => Self::Items,
            Rule::members => Self::Members,
            Rule::block => Self::Statements,
            Rule::settings => Self::Settings,
            Rule::branches => Self::Branches,
            Rule::weighted_branches => Self::WeightedBranches,
            Rule::steps => Self::Steps,
            _ => Self::Calls,
        }
    }

    fn element(self) -> Rule {
        match self {
            Self::Items => Rule::item,
            Self::Members => Rule::member,
            Self::Statements => Rule::statement,
            Self::Settings => Rule::setting,
            Self::Branches => Rule::branch,
            Self::WeightedBranches => Rule::weighted_branch,
            Self::Steps => Rule::test_step,
            Self::Calls => Rule::expected_call,
        }
    }

    /// The words that start its elements.
    pub fn keywords(self) -> &'static [&'static str] {
        match self {
            Self::Items => &["machine", "enum", "type", "import", "test"],
            Self::Members => &[
                "state", "parallel", "final", "initial", "choice", "random", "enter", "exit",
                "tick", "when", "after", "every", "on", "var", "param", "variant", "input",
                "pushed", "sensor", "event", "private", "action", "timer", "clock",
            ],
            Self::Statements => &["if", "let", "raise"],
            Self::Branches => &["if", "else"],
            Self::Steps => {
                &["set", "seed", "roll", "start", "stop", "step", "run", "send", "expect", "forget"]
            }
            Self::Settings | Self::WeightedBranches | Self::Calls => &[],
        }
    }

    /// How many bytes of the text fit one element: `None` if all that the element needs do.
    pub fn misfit(self, text: &str) -> Option<usize> {
        Grammar::parse(self.element(), text).err().map(|error| offset_of(&error))
    }

    /// Whether the text is exactly one element.
    pub fn accepts(self, text: &str) -> bool {
        Grammar::parse(self.element(), text).is_ok_and(|pairs| pairs.as_str().len() == text.len())
    }
}

impl<'a> Builder<'a> {
    /// Parses `unparsed`, the rest of a list, element by element.
    pub fn recover(
        &mut self,
        list: Rule,
        unparsed: Span,
        add: &mut dyn FnMut(&mut Self, Pair<'a>),
    ) {
        let tokens = self.tokens;
        let list = List::new(list);
        let mut start = tokens.index_at(unparsed.start as usize);
        let end = tokens.index_at(unparsed.end as usize);
        while start < end && !self.has_given_up() {
            start = match parse_element(tokens, list, start..end) {
                Ok(pair) => {
                    let next = tokens.index_at(self.span(&pair).end as usize);
                    add(self, pair);
                    next.max(start + 1)
                }
                Err(failure) => self.pass_over(&failure, start..end),
            };
        }
        self.damage.is_total |= start < end;
    }

    /// Reports the first element of `rest`, and gives the start of the next.
    fn pass_over(&mut self, failure: &Failure<'a>, rest: Range<usize>) -> usize {
        let tokens = self.tokens;
        if let Some(next) = missing_semicolon(failure, &rest) {
            self.skip(tokens.span(rest.start..next), slips::missing_semicolon(failure, next));
            return next;
        }
        if let Some(unfinished) = cut_short(failure, &rest) {
            self.skip(tokens.span(rest.start..unfinished.found), slips::unfinished(&unfinished));
            return unfinished.found;
        }
        let next = next_element(failure, &rest);
        let mistake = match broken_else_if(failure, &rest) {
            Some(inner) => slips::explain(&inner),
            None => slips::explain(failure),
        };
        self.skip(tokens.span(rest.start..next), mistake);
        if let Some(body) = (failure.found..next).find(|&index| tokens.get(index).text == "{") {
            self.check_body(failure, body..tokens.closing_brace(body) + 1);
        }
        next
    }

    /// Looks for further mistakes in the braces of an element whose head is wrong.
    fn check_body(&mut self, failure: &Failure<'a>, body: Range<usize>) {
        let text = self.tokens.text_of(body);
        let parse = |rule| Grammar::parse(rule, text).ok().and_then(|mut pairs| pairs.next());
        let word = self.tokens.get(failure.keyword).text;
        let keywords = failure.list.keywords();
        let is_keyword = keywords.contains(&word) || word == "if";
        match if is_keyword { Some(word) } else { closest(word, keywords.iter().copied()) } {
            Some("machine" | "state" | "parallel" | "final") => {
                drop(parse(Rule::members).map(|list| self.list(list, Self::member)));
            }
            Some("when" | "after" | "every" | "on" | "enter" | "exit" | "tick" | "if") => {
                drop(parse(Rule::block).map(|list| self.list(list, Self::statement)));
            }
            Some("test") => drop(parse(Rule::steps).map(|list| self.list(list, Self::test_step))),
            _ => {}
        }
    }
}

fn parse_element(tokens: &Tokens, list: List, rest: Range<usize>) -> Result<Pair<'_>, Failure<'_>> {
    let bytes = tokens.row[rest.start].1.start as usize..tokens.row[rest.end - 1].1.end as usize;
    let error = match Grammar::parse(list.element(), &tokens.text[bytes.clone()]) {
        Ok(mut pairs) => return Ok(pairs.next().expect("an element's rule is not silent")),
        Err(error) => error,
    };
    let offset = offset_of(&error);
    let expected = match error.variant {
        ErrorVariant::ParsingError { positives, .. } => positives,
        ErrorVariant::CustomError { .. } => Vec::new(),
    };
    let found = tokens.index_at(bytes.start + offset);
    let mut keyword = rest.start;
    while tokens.get(keyword).text == "#" {
        let Some(close) = (keyword..found).find(|&index| tokens.get(index).text == "]") else {
            break;
        };
        keyword = close + 1;
    }
    Err(Failure { tokens, list, keyword, found, expected })
}

fn offset_of(error: &Error<Rule>) -> usize {
    let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
    offset
}

/// An `if` is whole without its `else`, so a mistake behind that shows as a stray `else`.
fn broken_else_if<'a>(failure: &Failure<'a>, rest: &Range<usize>) -> Option<Failure<'a>> {
    let Failure { tokens, list, .. } = *failure;
    let is_else_if =
        tokens.get(rest.start).text == "else" && tokens.get(rest.start + 1).text == "if";
    (list == List::Statements && is_else_if)
        .then(|| parse_element(tokens, list, rest.start + 1..rest.end).err())?
}

/// The failure of a half-typed element by itself, if the grammar has read on into a whole one below.
fn cut_short<'a>(failure: &Failure<'a>, rest: &Range<usize>) -> Option<Failure<'a>> {
    let Failure { tokens, list, keyword, found, .. } = *failure;
    let next = tokens.line_start(found);
    let is_sibling = next > keyword
        && next < rest.end
        && tokens.indentation(next) <= tokens.indentation(rest.start)
        && list.keywords().contains(&tokens.get(next).text)
        && parse_element(tokens, list, next..rest.end).is_ok();
    let alone = is_sibling.then(|| parse_element(tokens, list, rest.start..next).err())?;
    alone.filter(|alone| alone.found == next)
}

/// The token before which only a `;` is missing. The grammar may have read on into the next
/// line before it noticed.
fn missing_semicolon(failure: &Failure, rest: &Range<usize>) -> Option<usize> {
    let Failure { tokens, list, found, .. } = *failure;
    let starts_element = |index: usize| {
        let token = tokens.get(index);
        let is_on_new_line = || tokens.indentation(index).is_some();
        match token.text {
            _ if index == rest.end => true,
            "#" | "->" => is_on_new_line(),
            _ if !matches!(token.kind, Kind::Word | Kind::Number) => false,
            _ => is_on_new_line() || parse_element(tokens, list, index..rest.end).is_ok(),
        }
    };
    let is_complete =
        |index: usize| list.accepts(&format!("{};", tokens.text_of(rest.start..index)));
    let mut candidates = [tokens.line_start(found), found].into_iter();
    candidates.find(|&index| index > rest.start && starts_element(index) && is_complete(index))
}

/// An element ends with `;` or braces, or where a line starts with a keyword and is not indented.
fn next_element(failure: &Failure, rest: &Range<usize>) -> usize {
    let Failure { tokens, list, found, .. } = *failure;
    let margin = tokens.indentation(rest.start);
    let is_type = tokens.get(failure.keyword).text.eq_ignore_ascii_case("type");
    let mut square_depth = 0_usize;
    let mut index = rest.start;
    while index < rest.end {
        let text = tokens.get(index).text;
        let is_past = index >= found;
        let is_outdented = || tokens.indentation(index).is_some_and(|own| Some(own) <= margin);
        if is_past && index > failure.keyword && list.keywords().contains(&text) && is_outdented() {
            return index;
        }
        match text {
            "[" if is_type => square_depth += 1,
            "]" => square_depth = square_depth.saturating_sub(1),
            "{" => index = tokens.closing_brace(index),
            _ => {}
        }
        index += 1;
        let next = tokens.get(index).text;
        let goes_on = match next {
            ";" => true,
            "else" | "elif" => list != List::Branches,
            "->" => text == "{" && matches!(list, List::Branches | List::WeightedBranches),
            _ => false,
        };
        let is_end = text == "{" && !matches!(next, ")" | ",") || text == ";" && square_depth == 0;
        if is_end && index > found && !goes_on {
            break;
        }
    }
    index.min(rest.end)
}
