//! Says which brace is missing or one too many, going by the indentation. Each mistake has a repair,
//! but its error offers that as a fix only if the indentation is clear.

use super::error;
use super::failure::Mistake;
use super::tokens::Tokens;
use crate::diagnostic::Fix;
use crate::source::Span;

/// A token's index, and the indentation of its line.
#[derive(Clone, Copy)]
pub struct Brace {
    pub index: usize,
    pub indentation: usize,
}

/// The first braces whose indentation says that they were not meant as a pair.
#[derive(Default)]
pub struct Suspects {
    unclosed: Option<Brace>,
    unopened: Option<usize>,
    /// A `}` that stands behind other text, and closes a `{` of a less indented line.
    trailing: Option<usize>,
}

impl Suspects {
    pub fn note_pair(&mut self, opening: Brace, closing: Brace, starts_line: bool) {
        if closing.indentation < opening.indentation {
            self.unclosed.get_or_insert(opening);
        } else if closing.indentation > opening.indentation && starts_line {
            self.unopened.get_or_insert(self.trailing.unwrap_or(closing.index));
        } else if closing.indentation > opening.indentation {
            self.trailing.get_or_insert(closing.index);
        } else if starts_line {
            self.trailing.take_if(|trailing| opening.index < *trailing);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.unclosed.is_none() && self.unopened.is_none()
    }

    /// `last` is the innermost `{` that the file leaves open.
    pub fn blame_unclosed(&self, tokens: &Tokens, last: Brace) -> Mistake {
        let opening = self.unclosed.unwrap_or(last);
        let error = error(tokens.get(opening.index).span, "this `{` is never closed");
        let ends_it = |&index: &usize| {
            let least = opening.indentation + usize::from(tokens.get(index).text != "}");
            tokens.indentation(index).is_some_and(|indentation| indentation < least)
        };
        let next = (opening.index + 1..tokens.len()).find(ends_it).unwrap_or(tokens.len());
        let is_flat = (0..tokens.len()).all(|index| tokens.indentation(index).unwrap_or(0) == 0);
        let last = tokens.before(if is_flat { tokens.len() } else { next }).span;
        let span = Span { start: last.end, ..last };
        let repair = Some(Fix { span, replacement: "}".to_owned() });
        if next == opening.index + 1 || is_flat {
            return Mistake { error: error.help("add a `}` to it, or to a `{` inside it"), repair };
        }
        let line = if tokens.line_start(next - 1) <= opening.index {
            " }".to_owned()
        } else {
            format!("\n{}}}", tokens.margin(opening.index))
        };
        let error = error.related(last, "going by the indentation, it ends after this");
        Mistake { error: error.help("add a `}`").fix(span, line), repair }
    }

    /// `last` is the `}` that found nothing left to close.
    pub fn blame_unopened(&self, tokens: &Tokens, last: usize) -> Mistake {
        let closing = self.unopened.or(self.trailing).unwrap_or(last);
        let span = tokens.get(closing).span;
        let Some(head) = end_of_bare_head(tokens, closing) else {
            let help = "remove it, or add the `{` that it belongs to";
            let repair = Some(Fix { span, replacement: String::new() });
            return Mistake { error: error(span, "this `}` closes nothing").help(help), repair };
        };
        let gap = Span { start: head.end, ..head };
        let error = error(head, "missing `{`").related(span, "this `}` closes nothing");
        Mistake {
            error: error.help("add `{` at the end of the line").fix(gap, " {"),
            repair: Some(Fix { span: gap, replacement: "{".to_owned() }),
        }
    }
}

/// The last token of the line above the indented lines that `closing` ends, if it has no `{`.
fn end_of_bare_head(tokens: &Tokens, closing: usize) -> Option<Span> {
    let depth = tokens.indentation(closing)?;
    let is_outside = |&index: &usize| tokens.indentation(index).is_some_and(|own| own <= depth);
    let head = (0..closing).rfind(is_outside)?;
    let body = (head + 1..closing).find(|&index| tokens.indentation(index).is_some())?;
    let last = tokens.before(body);
    (!matches!(last.text, "{" | "}" | ";")).then_some(last.span)
}
