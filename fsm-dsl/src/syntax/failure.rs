//! An element that does not parse, and trials of what would mend it.

use std::ops::Range;

use super::grammar::{List, Rule};
use super::tokens::Tokens;
use crate::diagnostic::{Diagnostic, Fix};

pub struct Mistake {
    pub error: Diagnostic,
    /// Parsing goes on as though this had been written.
    pub repair: Option<Fix>,
}

impl Mistake {
    /// Its fix, if it has one, is certainly what was meant.
    pub fn sure(error: Diagnostic) -> Self {
        Self { repair: error.fix.clone(), error }
    }

    pub fn unsure(error: Diagnostic) -> Self {
        Self { error, repair: None }
    }
}

/// Where and how an element stopped fitting the grammar. Places are indices of tokens.
pub struct Failure<'a> {
    pub tokens: &'a Tokens,
    pub list: List,
    /// The element's first token behind its attributes.
    pub keyword: usize,
    pub found: usize,
    pub expected: Vec<Rule>,
}

impl Failure<'_> {
    /// Whether the element is whole, up to its body, with these tokens replaced.
    pub fn is_mended_by(&self, replaced: Range<usize>, replacement: &str) -> bool {
        let (text, _) = self.head_with(replaced, replacement);
        self.list.misfit(&text).is_none()
    }

    /// The same, or whether it then only fails further on, at what must be another mistake.
    pub fn is_helped_by(&self, replaced: Range<usize>, replacement: &str) -> bool {
        let further = self.tokens.text_of(replaced.end..replaced.end.max(self.found) + 1).len();
        let (text, behind) = self.head_with(replaced, replacement);
        self.list.misfit(&text).is_none_or(|offset| offset >= behind + further)
    }

    /// Whether the element would be a whole one of another list.
    pub fn belongs_in(&self, list: List) -> bool {
        list.misfit(&self.head_with(self.keyword..self.keyword, "").0).is_none()
    }

    /// Also gives where the text goes on behind the replacement.
    fn head_with(&self, replaced: Range<usize>, replacement: &str) -> (String, usize) {
        let tokens = self.tokens;
        let mut text = format!("{} {replacement} ", tokens.text_of(self.keyword..replaced.start));
        text.drain(..text.len() - text.trim_start().len());
        let behind = text.len();
        let ends_head = |&index: &usize| matches!(tokens.get(index).text, "{" | "}" | ";" | "");
        let end = (replaced.end..).find(ends_head).unwrap_or_default();
        if tokens.get(end).text == "{"
            && text.split_whitespace().next().unwrap_or(tokens.get(replaced.end).text) == "enum"
        {
            text.push_str(tokens.text_of(replaced.end..tokens.closing_brace(end) + 1));
        } else {
            text.push_str(tokens.text_of(replaced.end..end + 1));
            text.push_str(if text.ends_with('{') { "}" } else { "" });
        }
        (text, behind)
    }
}
