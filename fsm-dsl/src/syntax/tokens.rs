//! A file as a row of tokens.

use std::ops::Range;

pub use super::literal::name;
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
    pub source: String,
    /// The source, byte for byte in place, but with no comments, no white space other than spaces
    /// and `\n`, and with the repairs of the mistakes that were reported.
    pub text: String,
    pub row: Vec<(Kind, Range<u32>)>,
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
        let end = self.row.last().map_or(0, |(_, last)| last.end);
        let (kind, range) = self.row.get(index).cloned().unwrap_or((Kind::End, end..end));
        let bytes = range.start as usize..range.end as usize;
        Token { kind, text: &self.text[bytes.clone()], span: self.in_source(bytes) }
    }

    /// A repair may cover only a part of a character of the source, but a span never does.
    pub fn in_source(&self, Range { mut start, mut end }: Range<usize>) -> Span {
        while !self.source.is_char_boundary(start) {
            start -= 1;
        }
        while !self.source.is_char_boundary(end) {
            end += 1;
        }
        Span::new(self.file, start..end)
    }

    /// The text from the first of some tokens to the last; empty if there are none.
    pub fn text_of(&self, indices: Range<usize>) -> &str {
        match self.row.get(indices.start..indices.end.min(self.len())) {
            Some(row @ [(_, first), ..]) => {
                &self.text[first.start as usize..row[row.len() - 1].1.end as usize]
            }
            _ => "",
        }
    }

    /// The string literal at this place, unmasked if it is a raw one.
    pub fn string(&self, span: Span) -> &str {
        let original = &self.source[span.range()];
        if original.starts_with('r') { original } else { self.text[span.range()].trim_ascii_end() }
    }

    pub fn share_a_line(&self, one: Span, other: Span) -> bool {
        !self.source[one.start.min(other.start) as usize..one.start.max(other.start) as usize]
            .contains('\n')
    }

    pub fn before(&self, index: usize) -> Token<'_> {
        self.get(index.wrapping_sub(1))
    }

    /// The token that holds the byte, or else the next one.
    pub fn index_at(&self, offset: usize) -> usize {
        self.row.partition_point(|(_, range)| range.end as usize <= offset)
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
