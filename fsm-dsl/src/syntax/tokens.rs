//! A file as a row of tokens.

use std::ops::Range;

use crate::source::{FileId, Span};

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
    /// The file's text, byte for byte in place, but with no comments, no white space other than
    /// spaces and `\n`, and ASCII for each look-alike that was reported.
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
        let span = Span { file: self.file, start: range.start, end: range.end };
        Token { kind, text: &self.text[span.range()], span }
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
        let from = if index == 0 { 0 } else { self.before(index).span.end };
        let gap = &self.text[from as usize..self.get(index).span.start as usize];
        match gap.rfind('\n') {
            Some(newline) => Some(gap.len() - newline - 1),
            None => (index == 0).then_some(gap.len()),
        }
    }

    /// The first token on this one's line.
    pub fn line_start(&self, index: usize) -> usize {
        (0..=index).rfind(|&index| self.indentation(index).is_some()).unwrap_or(0)
    }

    /// The `}` of the `{` at `index`.
    pub fn closing_brace(&self, index: usize) -> usize {
        let mut depth = 0;
        let closes = |&index: &usize| {
            match self.get(index).text {
                "{" => depth += 1,
                "}" => depth -= 1,
                _ => {}
            }
            depth == 0
        };
        (index..self.len()).find(closes).unwrap_or(self.len())
    }

    /// The doc comments before the token at `first` and up to the one at `last`, both in bytes.
    pub fn docs(&self, first: u32, last: u32) -> Vec<String> {
        let index = self.index_at(first as usize);
        let from = if index == 0 { 0 } else { self.before(index).span.end };
        let docs = &self.docs[self.docs.partition_point(|doc| doc.start < from)..];
        docs.iter().take_while(|doc| doc.start < last).flat_map(|doc| doc.lines.clone()).collect()
    }
}
