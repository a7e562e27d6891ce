//! Reports an element that does not parse, and keeps as much of it in the tree as it can.
//!
//! If a hint is sure of what was meant, the element is read as though that had been written.
//! Otherwise it is cut at the mistake and closed with placeholders, and its text counts as
//! [damage](super::tree::Damage). Either way only that element is parsed again.

use std::ops::Range;
use std::sync::Arc;

use super::build::{Builder, Built};
use super::failure::{Failure, Mistake};
use super::grammar::{self, List, Pair};
use super::tokens::{Kind, Tokens};
use super::{hints, keywords};
use crate::diagnostic::Code;

/// What is tried, in this order, to close an element that was cut. `_` stands for any name or value.
const PLACEHOLDERS: &[&str] = &["}", "{}", ";", ")", "]", "_", "->", ":", "=", "(", "..="];
const MOST_PLACEHOLDERS: usize = 32;
/// Each try parses what is kept again.
const MOST_BYTES_KEPT: usize = 2048;

/// Builds an element and adds it to its list.
pub type Add<'a> = &'a mut dyn FnMut(&mut Builder, Pair) -> Built<()>;

impl Builder {
    /// Adds an element that the grammar accepts.
    pub fn element(&mut self, list: List, pair: Pair, add: Add) {
        let extent = self.indices(&pair);
        self.note_cursor(list, extent.clone());
        let added = add(self, pair);
        self.note_previous(extent.clone());
        if let Err(error) = added {
            let found = self.tokens.index_at(error.span.start as usize);
            let found = found.clamp(extent.start, extent.end);
            self.salvage(list, extent, found, Mistake::sure(*error), add);
        }
    }

    /// Parses the rest of a list element by element.
    pub fn recover(&mut self, list: List, mut rest: Range<usize>, add: Add) {
        let tokens = self.tokens.clone();
        while !rest.is_empty() && !self.has_given_up() {
            rest.start = match parse_element(&tokens, list, rest.clone()) {
                Ok(pair) => {
                    let next = self.indices(&pair).end;
                    self.element(list, pair, add);
                    next.max(rest.start + 1)
                }
                Err(failure) if is_broken_else_if(&failure, &rest) => rest.start + 1,
                Err(failure) => {
                    let (mistake, found, next) = diagnose(&failure, &rest);
                    self.note_cursor(list, rest.start..next);
                    self.salvage(list, rest.start..next, found, mistake, add);
                    next
                }
            };
        }
        self.damage.is_total |= !rest.is_empty();
    }

    /// `found` is the first token of the element that does not fit.
    fn salvage(
        &mut self,
        list: List,
        extent: Range<usize>,
        found: usize,
        mistake: Mistake,
        add: Add,
    ) {
        let tokens = self.tokens.clone();
        let (is_limit, repair) = (mistake.error.code == Code::Limit, mistake.repair.clone());
        let is_new = self.report(mistake);
        let may_parse = !is_limit && self.may_parse_again(tokens.text_of(extent.clone()).len());
        // Hints look a little beyond an element, so its neighbours are copied with it.
        let copied = extent.start.saturating_sub(1)..tokens.len().min(extent.end + 2);
        let repair = repair.filter(|_| is_new && may_parse);
        if let Some(edited) = repair.and_then(|fix| tokens.fixed(extent.clone(), &copied, &fix)) {
            let inside = extent.start - copied.start..edited.len() - (copied.end - extent.end);
            self.tokens = Arc::new(edited);
            self.recover(list, inside, add);
            self.tokens = tokens;
            return;
        }

        // What a lost import would have declared is not known.
        let mut first = extent.clone().take(3).map(|index| tokens.get(index).text);
        let is_import =
            first.any(|it| it.contains(".fsm") || matches!(it, "import" | "use" | "include"));
        self.damage.is_total |= is_import || is_limit;
        let mut damaged = extent.clone();
        if may_parse
            && !is_import
            && let Some((closed, end)) = close(&tokens, list, extent, found)
        {
            let closed = Arc::new(closed);
            self.tokens = closed.clone();
            let pair = grammar::parse(list.element(), &closed.text);
            if pair.is_ok_and(|pair| add(self, pair).is_ok()) {
                damaged.end = end;
            }
            self.tokens = tokens.clone();
        }
        self.damage.skipped.push(tokens.span(damaged));
    }
}

/// The element up to `found`, closed with placeholders and with its own body if that fits. Also
/// gives where its damage ends, which is before such a body.
fn close(
    tokens: &Tokens,
    list: List,
    extent: Range<usize>,
    found: usize,
) -> Option<(Tokens, usize)> {
    // Only Rust can say what is left of a host type.
    if found == extent.start || list == List::Items && tokens.get(extent.start).text == "type" {
        return None;
    }
    let mut text = tokens.text_of(extent.start..found).to_owned();
    let kept = Some(text.len()).filter(|&length| length <= MOST_BYTES_KEPT)?;
    for _ in 0..MOST_PLACEHOLDERS {
        let words = list.keywords().chain(keywords::INNER.iter().copied());
        let longer = PLACEHOLDERS.iter().copied().chain(words).map(|next| format!("{text} {next}"));
        text = longer.into_iter().find(|longer| list.may_start_with(longer))?;
        if list.misfit(&text).is_none() {
            // How a function's body reads depends on its heading, so it is lost with that.
            let is_function = (extent.start..found).any(|index| tokens.get(index).text == "fn");
            let body = (found..extent.end)
                .find(|&index| tokens.get(index).text == "{")
                .filter(|_| !is_function);
            let (added, end) = match (text[kept..].strip_suffix("{}"), body) {
                (Some(added), Some(body)) => (added, body),
                _ => (&text[kept..], extent.end),
            };
            let mut closed = tokens.spliced(extent.start..found, found..found, added);
            closed.append(tokens, end..extent.end, None);
            return Some((closed, end));
        }
    }
    None
}

/// Explains a failure. Also gives the token that does not fit, and the start of the next element.
fn diagnose(failure: &Failure, rest: &Range<usize>) -> (Mistake, usize, usize) {
    let (mistake, found) = if let Some(next) = missing_semicolon(failure, rest) {
        (hints::missing_semicolon(failure, next), next)
    } else if failure.found == rest.end && !matches!(failure.tokens.get(rest.end).text, "}" | "") {
        // The copy of a repaired element ends before its neighbour.
        return (hints::unfinished(failure), rest.end, rest.end);
    } else if let Some(alone) = cut_short(failure, rest) {
        return (hints::unfinished(&alone), alone.found, alone.found);
    } else {
        (hints::explain(failure), failure.found)
    };
    let repaired =
        mistake.repair.as_ref().map(|fix| failure.tokens.index_at(fix.span.end as usize));
    let next = next_element(failure, repaired.map_or(found, |end| end.max(found)), rest);
    (mistake, found.min(next), next)
}

fn parse_element(tokens: &Tokens, list: List, rest: Range<usize>) -> Result<Pair<'_>, Failure<'_>> {
    let text = tokens.text_of(rest.clone());
    grammar::parse(list.element(), text).map_err(|mismatch| {
        let found = tokens.indices_of(&text[..mismatch.offset]).end.max(rest.start);
        let mut keyword = rest.start;
        while tokens.get(keyword).text == "#"
            && let Some(close) = (keyword..found).find(|&index| tokens.get(index).text == "]")
        {
            keyword = close + 1;
        }
        Failure { tokens, list, keyword, found, expected: mismatch.expected }
    })
}

/// An `if` is whole without its `else`, so a mistake behind that shows as a stray `else`.
fn is_broken_else_if(failure: &Failure, rest: &Range<usize>) -> bool {
    let Failure { tokens, list, .. } = *failure;
    list == List::Statements
        && [rest.start, rest.start + 1].map(|index| tokens.get(index).text) == ["else", "if"]
        && parse_element(tokens, list, rest.start + 1..rest.end).is_err()
}

/// The failure of a half-typed element by itself, if the grammar has read on into a whole one below.
fn cut_short<'a>(failure: &Failure<'a>, rest: &Range<usize>) -> Option<Failure<'a>> {
    let Failure { tokens, list, keyword, found, .. } = *failure;
    let next = tokens.line_start(found);
    let is_sibling = next > keyword
        && next < rest.end
        && tokens.indentation(next) <= tokens.indentation(rest.start)
        && list.has_keyword(tokens.get(next).text)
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
fn next_element(failure: &Failure, found: usize, rest: &Range<usize>) -> usize {
    let Failure { tokens, list, .. } = *failure;
    let margin = tokens.indentation(rest.start);
    let is_type = tokens.get(failure.keyword).text.eq_ignore_ascii_case("type");
    let mut square_depth = 0_usize;
    let mut index = rest.start;
    while index < rest.end {
        let text = tokens.get(index).text;
        let is_past = index >= found;
        let is_outdented = || tokens.indentation(index).is_some_and(|own| Some(own) <= margin);
        if is_past && index > failure.keyword && list.has_keyword(text) && is_outdented() {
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
