//! A file as a row of tokens.

use std::ops::Range;
use std::sync::Arc;

pub use super::literal::name;
use super::scanner::scan;
use crate::diagnostic::Fix;
use crate::source::{FileId, Span};

const TAB_WIDTH: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    Text,
    /// Punctuation, and any character that has no place in the language.
    Symbol,
    /// What lies beyond the last token, and before the first.
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
}

#[derive(Debug)]
pub struct Doc {
    pub start: u32,
    pub lines: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Tokens {
    pub file: FileId,
    pub source: Arc<str>,
    /// What the grammar reads: the tokens, with only spaces and `\n` between them.
    pub text: String,
    /// Each token's bytes in `text`, and its place in the source.
    pub row: Vec<(Kind, Range<u32>, Span)>,
    pub comments: Vec<Span>,
    pub docs: Vec<Doc>,
}

impl Tokens {
    pub fn len(&self) -> usize {
        self.row.len()
    }

    pub fn is_empty(&self) -> bool {
        self.row.is_empty()
    }

    pub fn get(&self, index: usize) -> Token<'_> {
        if let Some((kind, bytes, span)) = self.row.get(index) {
            let text = &self.text[bytes.start as usize..bytes.end as usize];
            return Token { kind: *kind, text, span: *span };
        }
        let end = self.row.last().map_or(0, |(.., last)| last.end);
        Token { kind: Kind::End, text: "", span: Span { file: self.file, start: end, end } }
    }

    /// The tokens that end within a slice of `self.text`.
    pub(super) fn indices_of(&self, slice: &str) -> Range<usize> {
        let start = slice.as_ptr().addr() - self.text.as_ptr().addr();
        let index = |offset| self.row.partition_point(|(_, bytes, _)| bytes.end as usize <= offset);
        index(start)..index(start + slice.len())
    }

    /// A copy of the tokens `copied` with a fix applied, if that replaces whole tokens of `within`.
    pub(super) fn fixed(
        &self,
        within: Range<usize>,
        copied: &Range<usize>,
        fix: &Fix,
    ) -> Option<Self> {
        let [start, end] =
            [fix.span.start, fix.span.end].map(|offset| self.index_at(offset as usize));
        let is_between =
            |index, offset| index == self.len() || offset <= self.get(index).span.start;
        let is_whole = is_between(start, fix.span.start) && is_between(end, fix.span.end);
        (is_whole && within.start <= start && end <= within.end)
            .then(|| self.spliced(copied.clone(), start..end, &fix.replacement))
    }

    /// A copy of the tokens `copied`, with new text for those `replaced`. The new tokens take the
    /// old ones' place in the source, so every span still points into the user's file.
    pub(super) fn spliced(&self, copied: Range<usize>, replaced: Range<usize>, text: &str) -> Self {
        let gap = self.before(replaced.start).span.end.min(self.get(replaced.start).span.start);
        let gap = Span { file: self.file, start: gap, end: gap };
        let place = if replaced.is_empty() { gap } else { self.span(replaced.clone()) };
        let new = scan(self.file, text, &mut Vec::new()).unwrap_or_default();
        let mut copy = Self { file: self.file, source: self.source.clone(), ..Self::default() };
        copy.append(self, copied.start..replaced.start, None);
        copy.append(&new, 0..new.len(), Some(place));
        copy.append(self, replaced.end..copied.end, None);
        copy
    }

    pub(super) fn append(&mut self, other: &Self, indices: Range<usize>, place: Option<Span>) {
        let row = &other.row[indices.clone()];
        let Some((_, first, _)) = row.first() else { return };
        let moved = |offset| offset - first.start + self.text.len() as u32;
        for (kind, bytes, span) in row {
            self.row.push((*kind, moved(bytes.start)..moved(bytes.end), place.unwrap_or(*span)));
        }
        self.text.extend([other.text_of(indices), " "]);
    }

    /// The text from the first of some tokens to the last; empty if there are none.
    pub fn text_of(&self, indices: Range<usize>) -> &str {
        match self.row.get(indices.start..indices.end.min(self.len())) {
            Some(row @ [(_, first, _), ..]) => {
                &self.text[first.start as usize..row[row.len() - 1].1.end as usize]
            }
            _ => &self.text[..0],
        }
    }

    /// The string literal at this place, unmasked if it is a raw one.
    pub fn string(&self, span: Span) -> &str {
        let original = &self.source[span.range()];
        if original.starts_with('r') {
            original
        } else {
            self.get(self.index_at(span.start as usize)).text
        }
    }

    pub fn share_a_line(&self, one: Span, other: Span) -> bool {
        !self.source[one.start.min(other.start) as usize..one.start.max(other.start) as usize]
            .contains('\n')
    }

    pub fn before(&self, index: usize) -> Token<'_> {
        self.get(index.wrapping_sub(1))
    }

    /// The token that holds this byte of the source, or else the next one.
    pub fn index_at(&self, offset: usize) -> usize {
        self.row.partition_point(|(.., span)| span.end as usize <= offset)
    }

    pub fn within(&self, span: Span) -> impl Iterator<Item = Token<'_>> {
        let indices = self.index_at(span.start as usize)..self.index_at(span.end as usize);
        indices.map(|index| self.get(index))
    }

    /// The span of some tokens, at least one.
    pub fn span(&self, indices: Range<usize>) -> Span {
        self.get(indices.start).span.to(self.before(indices.end).span)
    }

    /// How far the token is indented, if it is the first on its line.
    pub fn indentation(&self, index: usize) -> Option<usize> {
        let before = &self.source[..self.get(index).span.start as usize];
        let (above, margin) = split_margin(before);
        let width = |blank| if blank == '\t' { TAB_WIDTH } else { 1 };
        (above.is_empty() || above.ends_with('\n')).then(|| margin.chars().map(width).sum())
    }

    /// The white space that this token's line starts with.
    pub fn margin(&self, index: usize) -> &str {
        split_margin(&self.source[..self.get(self.line_start(index)).span.start as usize]).1
    }

    /// The first token on this one's line.
    pub fn line_start(&self, index: usize) -> usize {
        (0..=index).rfind(|&index| self.indentation(index).is_some()).unwrap_or(0)
    }

    /// The `}` of the `{` at `index`.
    pub fn closing_brace(&self, index: usize) -> usize {
        self.first_balanced(index..self.len()).unwrap_or(self.len())
    }

    /// The `{` of the `}` at `index`.
    pub fn opening_brace(&self, index: usize) -> Option<usize> {
        self.first_balanced((0..=index).rev())
    }

    fn first_balanced(&self, mut indices: impl Iterator<Item = usize>) -> Option<usize> {
        let mut depth = 0;
        indices.find(|&index| {
            match self.get(index).text {
                "{" => depth += 1,
                "}" => depth -= 1,
                _ => {}
            }
            depth == 0
        })
    }

    /// The doc comments before the token at `first` and up to the one at `last`, both in bytes.
    pub fn docs(&self, first: u32, last: u32) -> Vec<String> {
        let index = self.index_at(first as usize);
        let from = if index == 0 { 0 } else { self.before(index).span.end };
        let docs = &self.docs[self.docs.partition_point(|doc| doc.start < from)..];
        docs.iter().take_while(|doc| doc.start < last).flat_map(|doc| doc.lines.clone()).collect()
    }
}

fn split_margin(text: &str) -> (&str, &str) {
    text.split_at(text.trim_end_matches(|blank: char| blank.is_whitespace() && blank != '\n').len())
}
