//! pest's pairs to the syntax tree.

mod claim;
mod expr;
mod item;
mod member;
mod statement;

use std::ops::Range;
use std::sync::Arc;

use super::cursor::{CURSOR, Cursor};
use super::failure::Mistake;
use super::grammar::{self, List, Pair, Rule};
use super::tokens::{Kind, Tokens};
use super::tree::{Attribute, Damage, File, Name, Path, Preamble, Text};
use super::{MOST_ERRORS, error, literal, quoted};
use crate::diagnostic::Diagnostic;
use crate::source::Span;

/// An error damages the element of a list that it is found in.
pub type Built<T> = Result<T, Box<Diagnostic>>;

#[derive(Default)]
pub struct Builder {
    /// The file as written.
    original: Arc<Tokens>,
    /// What pest is reading: the file, or a repaired copy of one element.
    pub tokens: Arc<Tokens>,
    mistakes: Vec<Mistake>,
    pub damage: Damage,
    /// How many more bytes recovery may parse again, so that any file is refused quickly.
    spare_bytes: usize,
    /// Where the source has [`CURSOR`].
    marker: Option<usize>,
    /// The text of the last element of this list, if there is a marker.
    previous: String,
    cursor: Option<Cursor>,
}

/// `tokens` are the original's, with matching braces.
pub fn file(original: Arc<Tokens>, tokens: Arc<Tokens>) -> (File, Vec<Mistake>) {
    let marker = original.text.find(CURSOR);
    let spare_bytes = (8 * original.text.len() + (128 << 10)).min(2 << 20);
    let mut builder =
        Builder { original, tokens: tokens.clone(), marker, spare_bytes, ..Builder::default() };
    // With matching braces any text parses, unless pest reaches a limit.
    let items = grammar::parse(Rule::file, &tokens.text).map(|it| Parts::of(it).required());
    let items = items.map(|items| builder.list(items, Builder::item)).unwrap_or_default();
    let Builder { original: tokens, mut damage, mistakes, cursor, .. } = builder;
    damage.skipped.sort_by_key(|span| (span.start, std::cmp::Reverse(span.end)));
    damage.skipped.dedup_by(|inner, outer| outer.contains(*inner));
    let skipped = damage.skipped.iter().flat_map(|&span| tokens.within(span));
    let words = skipped.filter(|token| token.kind == Kind::Word);
    damage.words = words.map(|token| literal::name(token.text)).collect();
    (File { items, tokens, damage, cursor }, mistakes)
}

impl Builder {
    /// Builds the elements of a list, and what can be kept of those with errors.
    pub fn list<T>(&mut self, list: Pair, build: fn(&mut Self, Pair) -> Built<T>) -> Vec<T> {
        let kind = List::new(list.as_rule());
        let mut elements = Vec::new();
        let mut add =
            |builder: &mut Self, pair: Pair| build(builder, pair).map(|it| elements.push(it));
        self.previous.clear();
        for pair in Parts::of(list) {
            if pair.as_rule() == Rule::unparsed {
                self.recover(kind, self.indices(&pair), &mut add);
            } else {
                self.element(kind, pair, &mut add);
            }
        }
        elements
    }

    /// False if this place has its error already, or the file has too many.
    pub fn report(&mut self, mistake: Mistake) -> bool {
        let is_known = self.mistakes.iter().any(|it| it.error.span == mistake.error.span);
        let is_new = !is_known && !self.has_given_up();
        self.mistakes.extend(is_new.then_some(mistake));
        is_new
    }

    pub fn has_given_up(&self) -> bool {
        self.mistakes.len() >= MOST_ERRORS
    }

    pub fn may_parse_again(&mut self, bytes: usize) -> bool {
        self.spare_bytes = self.spare_bytes.saturating_sub(bytes);
        self.spare_bytes > 0 && !self.has_given_up()
    }

    /// Outer elements come first, so the innermost one that holds the marker stays.
    pub fn note_cursor(&mut self, list: List, element: Range<usize>) {
        let marker = self.marker.map(|offset| self.tokens.index_at(offset));
        if let Some(marker) = marker.filter(|marker| element.contains(marker)) {
            let typed = self.tokens.text_of(element.start..marker).to_owned();
            self.cursor = Some(Cursor { list, typed, previous: self.previous.clone() });
        }
    }

    pub fn note_previous(&mut self, element: Range<usize>) {
        if self.marker.is_some() {
            self.tokens.text_of(element).clone_into(&mut self.previous);
        }
    }

    pub fn indices(&self, pair: &Pair) -> Range<usize> {
        self.tokens.indices_of(pair.as_str())
    }

    fn span(&self, pair: &Pair) -> Span {
        let Range { start, end } = self.indices(pair);
        self.tokens.span(start..end.max(start + 1))
    }

    fn name(&self, pair: Pair) -> Name {
        Name { text: literal::name(written(&pair)), span: self.span(&pair) }
    }

    fn names(&self, pair: Pair) -> Vec<Name> {
        Parts::of(pair).map(|name| self.name(name)).collect()
    }

    fn parents(&self, parts: &mut Parts) -> Vec<Name> {
        parts.optional(Rule::parents).map(|parents| self.names(parents)).unwrap_or_default()
    }

    fn path(&self, pair: Pair) -> Path {
        Path { span: self.span(&pair), names: self.names(pair) }
    }

    fn text(&self, pair: Pair) -> Built<Text> {
        let span = self.span(&pair);
        let string = self.tokens.string(span);
        let value = literal::unescape(string).map_err(|escape| {
            let start = span.start as usize;
            let place = Span::new(span.file, start + escape.start..start + escape.end);
            error(place, format!("unknown escape {}", quoted(&string[escape])))
                .help("write a backslash as `\\\\`")
                .fix(Span { end: place.start, ..place }, "\\")
        })?;
        Ok(Text { value, span })
    }

    /// Splits an element into what stands before it and the thing itself.
    fn preamble<'a>(&self, element: Pair<'a>) -> (Preamble, Pair<'a>) {
        let start = self.span(&element).start;
        let mut parts = Parts::of(element);
        let mut attributes = Vec::new();
        while let Some(attribute) = parts.optional(Rule::attribute) {
            let span = self.span(&attribute);
            let mut arguments = self.names(attribute);
            attributes.push(Attribute { name: arguments.remove(0), arguments, span });
        }
        let subject = parts.required();
        let docs = self.original.docs(start, self.span(&subject).start);
        let is_public = Parts::of(subject.clone()).optional(Rule::public).is_some();
        (Preamble { docs, attributes, is_public }, subject)
    }
}

fn written<'a>(pair: &Pair<'a>) -> &'a str {
    pair.as_str().trim_ascii_end()
}

/// The children of a pair, without the tokens that say nothing.
struct Parts<'a> {
    pairs: pest::iterators::Pairs<'a, Rule>,
    peeked: Option<Pair<'a>>,
}

impl<'a> Parts<'a> {
    fn of(pair: Pair<'a>) -> Self {
        Self { pairs: pair.into_inner(), peeked: None }
    }

    fn required(&mut self) -> Pair<'a> {
        self.next().expect("the grammar requires this part")
    }

    fn optional(&mut self, rule: Rule) -> Option<Pair<'a>> {
        self.peeked = self.next();
        self.peeked.take_if(|pair| pair.as_rule() == rule)
    }
}

impl<'a> Iterator for Parts<'a> {
    type Item = Pair<'a>;

    fn next(&mut self) -> Option<Pair<'a>> {
        use Rule::*;
        self.peeked.take().or_else(|| {
            self.pairs.find(|pair| {
                !matches!(
                    pair.as_rule(),
                    arrow
                        | colon
                        | comma
                        | dot
                        | double_colon
                        | semicolon
                        | open_curly
                        | close_curly
                        | open_round
                        | close_round
                        | open_square
                        | close_square
                        | for_word
                        | by_word
                        | calls_word
                        | else_word
                        | in_word
                        | to_word
                        | up_word
                        | while_word
                        | plus
                )
            })
        })
    }
}
