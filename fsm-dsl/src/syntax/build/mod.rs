//! pest's pairs to the syntax tree.

mod expr;
mod item;
mod member;
mod statement;

use pest::Parser;

use super::grammar::{Grammar, Rule};
use super::repair::Mistake;
use super::tokens::{Kind, Tokens};
use super::tree::{Attribute, Damage, File, Name, Path, Preamble, Text};
use super::{MOST_ERRORS, error, literal, quoted};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;

pub type Pair<'a> = pest::iterators::Pair<'a, Rule>;

/// An error costs the element of a list that it is found in.
pub type Built<T> = Result<T, Box<Diagnostic>>;

pub struct Builder<'a> {
    pub tokens: &'a Tokens,
    mistakes: Vec<Mistake>,
    pub damage: Damage,
}

pub fn file(tokens: &Tokens) -> (File, Vec<Mistake>) {
    let mut builder = Builder { tokens, mistakes: Vec::new(), damage: Damage::default() };
    let items = Grammar::parse(Rule::file, &tokens.text).ok().and_then(|mut pairs| pairs.next());
    let items = builder.list(items.expect("with matching braces, any text parses"), Builder::item);
    let mut damage = builder.damage;
    damage.skipped.sort();
    damage.skipped.dedup_by(|inner, outer| outer.contains(*inner));
    let skipped = damage.skipped.iter().flat_map(|&span| tokens.within(span));
    let words = skipped.filter(|token| token.kind == Kind::Word);
    damage.words = words.map(|token| literal::name(token.text)).collect();
    damage.words.sort();
    damage.words.dedup();
    (File { items, comments: Vec::new(), damage }, builder.mistakes)
}

impl<'a> Builder<'a> {
    /// Builds the elements of a list, leaving out those with errors.
    pub fn list<T>(
        &mut self,
        list: Pair<'a>,
        build: fn(&mut Self, Pair<'a>) -> Built<T>,
    ) -> Vec<T> {
        let kind = list.as_rule();
        let mut elements = Vec::new();
        let mut add = |builder: &mut Self, pair: Pair<'a>| {
            let span = builder.span(&pair);
            match build(builder, pair) {
                Ok(element) => elements.push(element),
                Err(error) => builder.skip(span, Mistake::sure(*error)),
            }
        };
        for pair in Parts::of(list) {
            if pair.as_rule() == Rule::unparsed {
                self.recover(kind, self.span(&pair), &mut add);
            } else {
                add(self, pair);
            }
        }
        elements
    }

    pub fn skip(&mut self, span: Span, mistake: Mistake) {
        // What a lost import would have declared is not known.
        let is_import = self.tokens.within(span).take(3).any(|token| {
            token.text.contains(".fsm") || matches!(token.text, "import" | "use" | "include")
        });
        self.damage.is_total |= is_import || mistake.error.code == Code::Limit;
        self.damage.skipped.push(span);
        if self.has_given_up() {
            self.damage.is_total = true;
        } else {
            self.mistakes.push(mistake);
        }
    }

    pub fn has_given_up(&self) -> bool {
        self.mistakes.len() >= MOST_ERRORS
    }

    /// Works for a pair from any slice of the text, and leaves out the white space behind it.
    pub fn span(&self, pair: &Pair<'a>) -> Span {
        let text = written(pair);
        let start = text.as_ptr().addr() - self.tokens.text.as_ptr().addr();
        self.tokens.in_source(start..start + text.len())
    }

    fn name(&self, pair: Pair<'a>) -> Name {
        Name { text: literal::name(written(&pair)), span: self.span(&pair) }
    }

    fn names(&self, pair: Pair<'a>) -> Vec<Name> {
        Parts::of(pair).map(|name| self.name(name)).collect()
    }

    fn path(&self, pair: Pair<'a>) -> Path {
        Path { span: self.span(&pair), names: self.names(pair) }
    }

    fn text(&self, pair: Pair<'a>) -> Built<Text> {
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
    fn preamble(&self, element: Pair<'a>) -> (Preamble, Pair<'a>) {
        let start = self.span(&element).start;
        let mut parts = Parts::of(element);
        let mut attributes = Vec::new();
        while let Some(attribute) = parts.optional(Rule::attribute) {
            let span = self.span(&attribute);
            let mut arguments = self.names(attribute);
            attributes.push(Attribute { name: arguments.remove(0), arguments, span });
        }
        let subject = parts.required();
        let docs = self.tokens.docs(start, self.span(&subject).start);
        (Preamble { docs, attributes }, subject)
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
                )
            })
        })
    }
}
