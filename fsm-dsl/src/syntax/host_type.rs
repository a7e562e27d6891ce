//! The Rust type in `type Name = …;`.
//!
//! This only catches slips early; rustc has the last word. What is not a type itself, such as the
//! length of an array or the input of a macro, is passed over.

use proc_macro2::{TokenStream, TokenTree};

use super::nesting::Nest;
use super::scanner::{is_name_part, length_while};
use super::tokens::{Kind, Tokens};
use super::{error, literal, quoted};
use crate::diagnostic::Diagnostic;
use crate::limits::NESTING;
use crate::rust_name::is_keyword;
use crate::source::Span;

/// The type on one line, once it is known to be one.
pub fn check(tokens: &Tokens, span: Span) -> Result<String, Box<Diagnostic>> {
    // Whatever reads a type recurses, and each level takes at least one of these.
    let mut openers = tokens.within(span).filter(|token| match token.kind {
        Kind::Symbol => !matches!(token.text, "," | "::" | ";" | ">" | ")" | "]" | "}" | "'"),
        _ => matches!(token.text, "as" | "dyn" | "impl" | "for" | "return" | "break" | "yield"),
    });
    if let Some(token) = openers.nth(NESTING) {
        let help = "give the type a short name in Rust, and use that here";
        return Err(Nest::Expressions.too_deep(token.span).help(help).into());
    }
    let mut rust = String::new();
    let mut end = span.start;
    for token in tokens.within(span) {
        if token.span.start > end {
            rust.push(' ');
        }
        rust.push_str(match token.kind {
            Kind::Text => tokens.string(token.span),
            // The scanner masks a character such as `'{'`.
            Kind::Symbol if token.text == "'?'" => &tokens.source[token.span.range()],
            _ => token.text,
        });
        end = token.span.end;
    }
    if parts(tokens, span).is_some_and(|parts| is_type(&parts)) && stays_in_its_item(&rust) {
        return Ok(rust);
    }
    Err(error(span, format!("{} is not a Rust type", quoted(&rust)))
        .help("write the type as Rust does, such as `type Target = Option<Entity>;`")
        .into())
}

/// Asks the lexer that codegen uses, since ours cuts a few odd literals in other places.
fn stays_in_its_item(rust: &str) -> bool {
    let is_end = |tree| matches!(tree, TokenTree::Punct(mark) if mark.as_char() == ';');
    rust.parse::<TokenStream>().is_ok_and(|trees| !trees.into_iter().any(is_end))
}

// Each stands for all tokens of its kind.
const NAME: &str = "name";
const LITERAL: &str = "0";
const LIFETIME: &str = "'";

/// The keywords and marks, and the kinds of the other tokens. `None` if Rust lacks a character.
fn parts(tokens: &Tokens, span: Span) -> Option<Vec<&str>> {
    let mut parts = Vec::new();
    let mut literal_end = 0;
    for token in tokens.within(span) {
        // Inside a macro rustc lexes the text, and would report a stray character on its own.
        let is_stray = |mark: char| !mark.is_ascii_graphic() || matches!(mark, '\\' | '`');
        if token.kind == Kind::Symbol && token.text.contains(is_stray) {
            return None;
        }
        let start = token.span.start as usize;
        if start < literal_end {
            continue;
        }
        if let Some(length) = tokens.text.get(start..).and_then(quoted_literal_length) {
            literal_end = start + length;
            parts.push(LITERAL);
            continue;
        }
        match (token.kind, token.text) {
            (Kind::Word, _) if tokens.text.as_bytes()[..start].ends_with(b"'") => {}
            (Kind::Number, _) | (_, "true" | "false") => parts.push(LITERAL),
            // These are names in older editions.
            (_, "gen" | "try") => parts.push(NAME),
            (Kind::Word, word) if word != "_" && !is_keyword(word) => parts.push(NAME),
            (Kind::Word, whole) | (_, whole @ ("::" | "->")) => parts.push(whole),
            (_, marks) => parts.extend(marks.split_inclusive(|_| true)),
        }
    }
    Some(parts)
}

/// Of the string or character that `text` starts with, with the letters on both sides of it.
fn quoted_literal_length(text: &str) -> Option<usize> {
    let bare = text.strip_prefix(['b', 'c']).unwrap_or(text);
    let mut letters = bare.chars();
    let behind = match [letters.next(), letters.next(), letters.next()] {
        [Some('\''), _, Some('\'')] => letters.as_str(),
        _ => &bare[literal::string_length(bare)?..],
    };
    Some(text.len() - behind.len() + length_while(behind, is_name_part))
}

fn is_type(parts: &[&str]) -> bool {
    let mut reader = Reader { rest: parts };
    reader.ty().is_some() && reader.rest.is_empty()
}

/// Each method takes what it is named after from the front, or gives `None`.
struct Reader<'a> {
    rest: &'a [&'a str],
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Option<&'a str> {
        self.rest.split_off_first().copied()
    }

    fn take(&mut self, parts: &[&str]) -> bool {
        let is_there = self.rest.starts_with(parts);
        if is_there {
            self.rest = &self.rest[parts.len()..];
        }
        is_there
    }

    fn require(&mut self, parts: &[&str]) -> Option<()> {
        self.take(parts).then_some(())
    }

    fn ty(&mut self) -> Option<()> {
        self.term()?;
        if self.take(&["+"]) { self.bounds() } else { Some(()) }
    }

    /// A type up to its first `+`.
    fn term(&mut self) -> Option<()> {
        match self.rest {
            [NAME | "::", ..] => self.path_or_macro(),
            [LIFETIME, "+", ..] | ["(", "?", ..] => self.bound(),
            ["unsafe", "extern" | "fn", ..] | ["extern" | "fn", ..] => self.function(),
            _ => self.term_behind_mark(),
        }
    }

    fn term_behind_mark(&mut self) -> Option<()> {
        match self.next()? {
            "!" | "_" => Some(()),
            "(" => self.list(Self::ty, ")"),
            "[" => {
                self.ty()?;
                let has_length = !self.rest.starts_with(&[";", "]"]) && self.take(&[";"]);
                if has_length { self.pass_over("]") } else { self.require(&["]"]) }
            }
            "&" => {
                self.take(&[LIFETIME]);
                self.take(&["mut"]);
                self.term()
            }
            "*" if self.take(&["const"]) || self.take(&["mut"]) => self.term(),
            "<" => {
                self.ty()?;
                if self.take(&["as"]) {
                    self.path()?;
                }
                self.require(&[">", "::"])?;
                self.segments()
            }
            "for" | "unsafe" if self.take(&["<"]) => {
                self.pass_over(">")?;
                self.term()
            }
            "dyn" => {
                self.take(&["*"]);
                self.bound()
            }
            "impl" => self.bound(),
            _ => None,
        }
    }

    fn function(&mut self) -> Option<()> {
        self.take(&["unsafe"]);
        if self.take(&["extern"]) {
            self.take(&[LITERAL]);
        }
        self.require(&["fn", "("])?;
        self.signature()
    }

    /// From behind the `(`.
    fn signature(&mut self) -> Option<()> {
        self.pass_over(")")?;
        if self.take(&["->"]) { self.term() } else { Some(()) }
    }

    fn path_or_macro(&mut self) -> Option<()> {
        self.path()?;
        if !self.take(&["!"]) {
            return Some(());
        }
        let closer = closer_of(self.next()?)?;
        self.pass_over(closer)
    }

    fn path(&mut self) -> Option<()> {
        self.take(&["::"]);
        self.segments()
    }

    fn segments(&mut self) -> Option<()> {
        self.require(&[NAME])?;
        loop {
            if self.take(&["<"]) || self.take(&["::", "<"]) {
                self.list(Self::generic_argument, ">")?;
            }
            if !self.take(&["::", NAME]) {
                return Some(());
            }
        }
    }

    fn generic_argument(&mut self) -> Option<()> {
        let may_be_associated =
            self.rest.starts_with(&[NAME]) && !self.rest.starts_with(&[NAME, "::", NAME]);
        if self.take(&[LITERAL]) || self.take(&["-", LITERAL]) {
            return Some(());
        }
        if self.take(&["{"]) {
            return self.pass_over("}");
        }
        if self.rest.starts_with(&[LIFETIME]) {
            return self.bounds();
        }
        self.ty()?;
        if may_be_associated && self.take(&["="]) {
            self.generic_argument()
        } else if may_be_associated && self.take(&[":"]) {
            self.bounds()
        } else {
            Some(())
        }
    }

    /// Any number, with `+` between them and perhaps behind the last.
    fn bounds(&mut self) -> Option<()> {
        while !matches!(self.rest, [] | ["," | ";" | ">" | ")" | "]", ..]) {
            self.bound()?;
            if !self.take(&["+"]) {
                break;
            }
        }
        Some(())
    }

    fn bound(&mut self) -> Option<()> {
        if self.take(&[LIFETIME]) {
            return Some(());
        }
        if self.take(&["("]) {
            self.bound()?;
            return self.require(&[")"]);
        }
        if self.take(&["use", "<"]) {
            return self.pass_over(">");
        }
        if self.take(&["for", "<"]) {
            self.pass_over(">")?;
            return self.bound();
        }
        if self.take(&["?"]) || self.take(&["[", "const", "]"]) {
            return self.bound();
        }
        self.take(&["const"]);
        self.take(&["?"]);
        self.path()?;
        if self.take(&["("]) || self.take(&["::", "("]) { self.signature() } else { Some(()) }
    }

    /// Elements with commas, and the closing mark.
    fn list(&mut self, element: fn(&mut Self) -> Option<()>, closer: &str) -> Option<()> {
        while !self.take(&[closer]) {
            element(self)?;
            if !self.take(&[","]) {
                return self.require(&[closer]);
            }
        }
        Some(())
    }

    /// Anything whose brackets match, and the closing mark.
    fn pass_over(&mut self, closer: &str) -> Option<()> {
        while !self.take(&[closer]) {
            let part = self.next()?;
            if let Some(inner) = closer_of(part).or((part == "<" && closer == ">").then_some(">")) {
                self.pass_over(inner)?;
            }
        }
        Some(())
    }
}

fn closer_of(bracket: &str) -> Option<&'static str> {
    match bracket {
        "(" => Some(")"),
        "[" => Some("]"),
        "{" => Some("}"),
        _ => None,
    }
}
