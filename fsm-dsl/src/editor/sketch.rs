//! A file as nested elements, told apart by `;`, braces and, where it is broken, indentation.

use std::ops::Range;

use super::declaration::{Declaration, declarations};
use crate::source::{FileId, Span};
use crate::syntax::scan;
use crate::syntax::tokens::{Kind, Tokens};

/// Deeper than any file that compiles, and shallow enough to recurse over.
const DEEPEST: usize = 3 * crate::limits::NESTING;

/// What a pair of braces holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum List {
    Items,
    Variants,
    Members,
    Settings,
    Branches,
    WeightedBranches,
    Statements,
    Steps,
    Calls,
}

pub struct Sketch {
    pub tokens: Tokens,
    /// In the order written. The first is the file.
    elements: Vec<Element>,
}

/// Places are indices of tokens.
#[derive(Default)]
pub struct Element {
    parent: Option<usize>,
    /// Where its attributes start.
    pub start: usize,
    /// From behind its attributes up to its `;` or `{`.
    pub head: Range<usize>,
    /// With the tokens between the braces.
    pub body: Option<(List, Range<usize>)>,
    pub end: usize,
    children: Vec<usize>,
    pub declarations: Vec<Declaration>,
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub sketch: &'a Sketch,
    pub element: &'a Element,
}

impl Sketch {
    pub fn new(file: FileId, text: &str, is_damaged: bool) -> Self {
        let tokens = tokens_of(file, text);
        let elements = Reader::new(&tokens, is_damaged).read();
        let mut sketch = Self { tokens, elements };
        for index in 1..sketch.elements.len() {
            sketch.elements[index].declarations = declarations(sketch.node(index), index);
        }
        sketch
    }

    pub fn node(&self, index: usize) -> Node<'_> {
        Node { sketch: self, element: &self.elements[index] }
    }

    /// The last element that starts at or before the token, or else the file.
    pub fn last_started(&self, token: usize) -> Node<'_> {
        self.node(self.elements.partition_point(|element| element.start <= token) - 1)
    }
}

/// A string or a comment that never ends loses only its own line.
fn tokens_of(file: FileId, text: &str) -> Tokens {
    let without_line = |start: usize| {
        let length = text[start..].find('\n').unwrap_or(text.len() - start);
        [&text[..start], &" ".repeat(length), &text[start + length..]].concat()
    };
    let tokens = scan(file, text).or_else(|errors| {
        scan(file, &without_line(errors.last().map_or(0, |error| error.span.start as usize)))
    });
    tokens.unwrap_or_else(|_| Tokens { file, ..Tokens::default() })
}

impl<'a> Node<'a> {
    pub fn parent(self) -> Option<Self> {
        Some(self.sketch.node(self.element.parent?))
    }

    /// Itself, and then those around it.
    pub fn outwards(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    pub fn children(self) -> impl DoubleEndedIterator<Item = Self> {
        self.element.children.iter().map(move |&index| self.sketch.node(index))
    }

    /// Those inside it at any depth, in the order written.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        let Self { sketch, element } = self;
        let first = element.children.first().map_or(sketch.elements.len(), |&first| first);
        let later = (first..sketch.elements.len()).map(|index| sketch.node(index));
        later.take_while(|node| node.element.start < element.end)
    }

    pub fn holds(self) -> Option<List> {
        self.element.body.as_ref().map(|(list, _)| *list)
    }

    pub fn stands_in(self) -> Option<List> {
        self.parent()?.holds()
    }

    pub fn head(self) -> Vec<&'a str> {
        self.element.head.clone().map(|index| self.sketch.tokens.get(index).text).collect()
    }

    pub fn keyword(self) -> &'a str {
        self.sketch.tokens.get(self.element.head.start).text
    }

    /// The first of its declarations, which is the element's own if it has a name.
    pub fn declaration(self) -> Option<&'a Declaration> {
        self.element.declarations.first()
    }

    pub fn span(self) -> Span {
        self.sketch.tokens.span(self.element.start..self.element.end)
    }
}

struct Reader<'a> {
    tokens: &'a Tokens,
    is_damaged: bool,
    /// The indentation of each token's line.
    margins: Vec<usize>,
    /// How many more `{` than `}` are still to be explained.
    unclosed: isize,
    elements: Vec<Element>,
    open: Vec<usize>,
    next: usize,
}

impl<'a> Reader<'a> {
    fn new(tokens: &'a Tokens, is_damaged: bool) -> Self {
        let (mut margins, mut unclosed) = (Vec::new(), 0);
        for index in 0..tokens.len() {
            margins.push(tokens.indentation(index).or(margins.last().copied()).unwrap_or(0));
            let text = tokens.get(index).text;
            unclosed += isize::from(text == "{") - isize::from(text == "}");
        }
        let body = Some((List::Items, 0..tokens.len()));
        let elements = vec![Element { body, end: tokens.len(), ..Element::default() }];
        Self { tokens, is_damaged, margins, unclosed, elements, open: Vec::new(), next: 0 }
    }

    fn read(mut self) -> Vec<Element> {
        while self.next < self.tokens.len() {
            let is_closer = self.text() == "}";
            let margin = self.open.last().map(|&open| self.margins[self.elements[open].start]);
            let indentations = self.tokens.indentation(self.next).zip(margin);
            let is_outside = |(own, margin)| own < margin + usize::from(!is_closer);
            if self.unclosed > 0 && indentations.is_some_and(is_outside) {
                self.unclosed -= 1;
                self.close(self.next);
            } else if !is_closer {
                self.element();
            } else if self.unclosed < 0 && indentations.is_some_and(|(own, margin)| own > margin) {
                self.unclosed += 1;
                self.next += 1;
            } else {
                self.close(self.next + 1);
                self.next += 1;
            }
        }
        self.elements
    }

    fn text(&self) -> &'a str {
        self.tokens.get(self.next).text
    }

    fn close(&mut self, end: usize) {
        if let Some(element) = self.open.pop().map(|index| &mut self.elements[index]) {
            element.end = end;
            element.body.iter_mut().for_each(|(_, inside)| inside.end = self.next);
        }
    }

    /// Whether the next token looks like a new element, though the one at `start` has not ended.
    fn is_cut_off(&self, start: usize) -> bool {
        let token = self.tokens.get(self.next);
        let is_outdented =
            || self.tokens.indentation(self.next).is_some_and(|own| own <= self.margins[start]);
        let may_start = token.kind == Kind::Word || token.text == "#";
        token.kind == Kind::End
            || (self.is_damaged && may_start && self.next > start && is_outdented())
    }

    /// Moves on to the token that ends the run. Within `[…]` only a cut does.
    fn skip_to(&mut self, ends: &[&str]) {
        let (start, mut depth) = (self.next, 0_usize);
        while !self.is_cut_off(start) {
            depth = depth.saturating_sub(usize::from(self.text() == "]"));
            if depth == 0 && ends.contains(&self.text()) {
                break;
            }
            depth += usize::from(self.text() == "[");
            self.next += 1;
        }
    }

    fn element(&mut self) {
        let (start, parent) = (self.next, self.open.last().map_or(0, |&open| open));
        let list = self.elements[parent].body.as_ref().map_or(List::Items, |(list, _)| *list);
        while self.text() == "#" {
            self.skip_to(&["]", "}"]);
            self.next += usize::from(self.text() == "]");
        }
        let first = self.next;
        let separator = if list == List::Variants { "," } else { ";" };
        self.skip_to(&[separator, "{", "}"]);
        let (head, index) = (first..self.next, self.elements.len());
        let has_body = self.text() == "{" && self.open.len() < DEEPEST;
        self.next += usize::from([separator, "{"].contains(&self.text()));
        let inner = list.inside(self.tokens.get(first).text);
        self.elements[parent].children.push(index);
        self.elements.push(Element {
            parent: Some(parent),
            start,
            head,
            body: has_body.then_some((inner, self.next..self.tokens.len())),
            end: if has_body { self.tokens.len() } else { self.next },
            ..Element::default()
        });
        self.open.extend(has_body.then_some(index));
    }
}

impl List {
    /// What the braces of an element of this list hold.
    fn inside(self, keyword: &str) -> Self {
        match (self, keyword) {
            (Self::Items, "enum") => Self::Variants,
            (Self::Items, "test") => Self::Steps,
            (Self::Items, _) | (Self::Members, "state" | "parallel" | "final") => Self::Members,
            (Self::Members, "variant") => Self::Settings,
            (Self::Members, "choice") => Self::Branches,
            (Self::Members, "random") => Self::WeightedBranches,
            (Self::Steps, _) => Self::Calls,
            _ => Self::Statements,
        }
    }
}
