//! Cuts text into Rust's tokens, and blanks out what the grammar need not know about.

use std::ops::Range;

use pest::unicode::{XID_CONTINUE, XID_START};

use super::tokens::{Doc, Kind, Tokens};
use super::{MOST_ERRORS, error, literal, quoted};
use crate::diagnostic::Diagnostic;
use crate::source::{FileId, Span, nul_character};

/// Longest first. Some are not in the language, but are best reported whole.
const LONG_SYMBOLS: &[&str] = &[
    "..=", "...", "===", "!==", "-->", "->", "..", "::", "&&", "||", "==", "!=", "<=", ">=", "+=",
    "-=", "*=", "/=", "=>", "=<", ":=", "<>", "~=", "++",
];

/// `None` if the tokens cannot be told apart, as behind a string or a comment that never ends.
pub fn scan(file: FileId, source: &str, diagnostics: &mut Vec<Diagnostic>) -> Option<Tokens> {
    let tokens = Tokens {
        file,
        source: source.into(),
        text: String::with_capacity(source.len()),
        ..Tokens::default()
    };
    let mut scanner = Scanner { source, tokens, diagnostics };
    while let Some(first) = scanner.rest().chars().next() {
        scanner.next(first)?;
    }
    Some(scanner.tokens)
}

struct Scanner<'a> {
    source: &'a str,
    tokens: Tokens,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl<'a> Scanner<'a> {
    fn offset(&self) -> usize {
        self.tokens.text.len()
    }

    fn rest(&self) -> &'a str {
        &self.source[self.offset()..]
    }

    fn ahead(&self, bytes: Range<usize>) -> Span {
        Span::new(self.tokens.file, self.offset() + bytes.start..self.offset() + bytes.end)
    }

    fn next(&mut self, first: char) -> Option<()> {
        let rest = self.rest();
        match first {
            _ if is_blank(first) => self.blank(length_while(rest, is_blank)),
            '/' if rest.starts_with("//") => self.line_comment(),
            '/' if rest.starts_with("/*") => self.block_comment()?,
            '#' => self.hash(),
            '"' | 'r' if literal::starts_string(rest) => self.string()?,
            '0'..='9' => self.token(Kind::Number, literal::number_length(rest)),
            _ if is_name_start(first) => self.token(Kind::Word, word_length(rest)),
            '\0' => {
                self.report(nul_character(self.ahead(0..1)));
                return None;
            }
            '\u{1B}' => {
                let error = error(self.ahead(0..1), "this text holds a terminal's colour codes");
                self.report(error.help("copy it again without colour"));
                return None;
            }
            '\'' => self.apostrophe(),
            '“' | '”' | '„' | '‘' | '’' | '«' => self.curly_quotes(first),
            _ => self.symbol(first),
        }
        Some(())
    }

    fn token(&mut self, kind: Kind, length: usize) {
        self.stand_in(kind, &self.rest()[..length], length);
    }

    /// Puts a token in place of the next `length` bytes, which are no fewer than its own.
    fn stand_in(&mut self, kind: Kind, text: &str, length: usize) {
        let start = self.offset() as u32;
        let span = self.ahead(0..length);
        self.tokens.row.push((kind, start..start + text.len() as u32, span));
        self.tokens.text.push_str(text);
        self.tokens.text.extend(std::iter::repeat_n(' ', length - text.len()));
    }

    fn blank(&mut self, length: usize) {
        for &byte in &self.rest().as_bytes()[..length] {
            self.tokens.text.push(if byte == b'\n' { '\n' } else { ' ' });
        }
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        if self.diagnostics.len() < MOST_ERRORS {
            self.diagnostics.push(diagnostic);
        }
    }

    fn comment(&mut self, length: usize, doc: Option<&str>) {
        let span = self.ahead(0..length);
        self.tokens.comments.push(span);
        self.tokens.docs.extend(doc.map(|doc| Doc { start: span.start, lines: doc_lines(doc) }));
        self.blank(length);
    }

    fn line_comment(&mut self) {
        let line = first_line(self.rest());
        self.comment(line.len(), line.strip_prefix("///").filter(|doc| !doc.starts_with('/')));
    }

    fn block_comment(&mut self) -> Option<()> {
        let Some(length) = block_comment_length(self.rest()) else {
            let error = error(self.ahead(0..2), "this comment is never closed");
            self.report(error.help("end it with `*/`; each `/*` inside it needs one too"));
            return None;
        };
        let doc = self.rest()[2..length - 2].strip_prefix('*');
        self.comment(length, doc.filter(|doc| !doc.is_empty() && !doc.starts_with('*')));
        Some(())
    }

    fn hash(&mut self) {
        let rest = self.rest();
        let behind = rest[1..].trim_start();
        let is_inner = behind.starts_with('!');
        let bracket = behind.strip_prefix('!').unwrap_or(behind).trim_start();
        if let Some((doc, after)) = doc_attribute(bracket) {
            self.comment(rest.len() - after.len(), (!is_inner).then_some(&doc));
        } else if bracket.starts_with('[') {
            self.token(Kind::Symbol, 1);
        } else if self.offset() == 0 && is_inner {
            self.comment(first_line(rest).len(), None);
        } else {
            let marks = self.ahead(0..length_while(rest, |character| character == '#'));
            let error = error(marks, "`#` does not start a comment");
            self.report(error.help("a comment starts with `//`").fix(marks, "//"));
            self.comment(first_line(rest).len(), None);
        }
    }

    fn string(&mut self) -> Option<()> {
        let Some(length) = literal::string_length(self.rest()) else {
            // Once a quote is missing, each string seems to start where one ends.
            let tokens = (0..self.tokens.len()).map(|index| self.tokens.get(index));
            let mut long =
                tokens.filter(|token| token.kind == Kind::Text && token.text.contains('\n'));
            let start = long.next().map_or(self.offset(), |token| token.span.start as usize);
            let error =
                error(Span::new(self.tokens.file, start..start + 1), "this string is never closed");
            self.report(error.help("end it with `\"`"));
            return None;
        };
        if self.rest().starts_with('r') {
            // To match its marks the grammar would need a stack, which slows down every rule.
            self.stand_in(Kind::Text, &format!("\"{}\"", "?".repeat(length - 2)), length);
        } else {
            self.token(Kind::Text, length);
        }
        Some(())
    }

    /// A lifetime or a character, which only a host type can hold.
    fn apostrophe(&mut self) {
        if matches!(
            self.rest().as_bytes(),
            [_, b'{' | b'}' | b'[' | b']' | b'(' | b')' | b';' | b'"', b'\'', ..]
        ) {
            // The grammar would take it for punctuation.
            self.stand_in(Kind::Symbol, "'?'", 3);
        } else {
            self.token(Kind::Symbol, 1);
        }
    }

    fn curly_quotes(&mut self, opening: char) {
        let inside = &self.rest()[opening.len_utf8()..];
        let closers: &[char] = if matches!(opening, '‘' | '’') {
            &['’', '\n']
        } else {
            &['”', '“', '»', '"', '\n']
        };
        let closing = inside.match_indices(closers).next().filter(|(_, mark)| *mark != "\n");
        let Some((end, mark)) = closing else {
            return self.token(Kind::Symbol, opening.len_utf8());
        };
        let length = opening.len_utf8() + end + mark.len();
        let (span, straight) =
            (self.ahead(0..length), format!("\"{}\"", inside[..end].replace(['"', '\\'], "/")));
        let error = error(span, "a string cannot stand in curly quotes");
        self.report(
            error.help("use straight quotes: `\"`").fix(span, format!("\"{}\"", &inside[..end])),
        );
        self.stand_in(Kind::Text, &straight, length);
    }

    fn symbol(&mut self, first: char) {
        let rest = self.rest();
        if let Some((length, ascii)) = look_alike(first, &rest[first.len_utf8()..]) {
            let span = self.ahead(0..length);
            let error =
                error(span, format!("{} is not part of the language", quoted(&rest[..length])));
            self.report(error.help(format!("write `{ascii}`")).fix(span, &ascii));
            return self.stand_in(Kind::Symbol, &ascii, length);
        }
        let is_long = rest.as_bytes().get(1).is_some_and(u8::is_ascii_punctuation);
        let long = is_long.then(|| LONG_SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)));
        self.token(Kind::Symbol, long.flatten().map_or(first.len_utf8(), |symbol| symbol.len()));
    }
}

/// Also what web pages and old editors leave behind unseen.
fn is_blank(character: char) -> bool {
    character.is_whitespace()
        || matches!(
            character,
            '\u{1A}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{2060}' | '\u{FEFF}'
        )
}

pub fn is_name_start(character: char) -> bool {
    character.is_ascii_alphabetic() || character == '_' || XID_START(character)
}

pub fn is_name_part(character: char) -> bool {
    character.is_ascii_alphanumeric() || XID_CONTINUE(character)
}

pub fn length_while(text: &str, accepts: impl Fn(char) -> bool) -> usize {
    text.find(|character| !accepts(character)).unwrap_or(text.len())
}

fn word_length(text: &str) -> usize {
    let word = text.strip_prefix("r#").filter(|word| word.starts_with(is_name_start));
    let word = word.unwrap_or(text);
    text.len() - word.len() + length_while(word, is_name_part)
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or(text)
}

fn block_comment_length(text: &str) -> Option<usize> {
    let (mut depth, mut length) = (1, 2);
    while depth > 0 {
        let (change, step) = match text.as_bytes().get(length..length + 2)? {
            b"/*" => (1, 2),
            b"*/" => (-1, 2),
            _ => (0, 1),
        };
        depth += change;
        length += step;
    }
    Some(length)
}

/// Reads `[doc = "…"]`, which is how a macro sees a doc comment. Gives the doc and what follows.
fn doc_attribute(text: &str) -> Option<(String, &str)> {
    let mut rest = text;
    for part in ["[", "doc", "="] {
        rest = rest.strip_prefix(part)?.trim_start();
    }
    let (string, rest) = rest.split_at(literal::string_length(rest)?);
    Some((literal::unescape(string).ok()?, rest.trim_start().strip_prefix(']')?))
}

fn doc_lines(doc: &str) -> Vec<String> {
    if !doc.contains('\n') {
        return vec![doc.to_owned()];
    }
    let mut lines: Vec<&str> = doc.trim_end().lines().collect();
    let margin: Option<Vec<&str>> =
        lines.iter().skip(1).map(|line| line.trim_start().strip_prefix('*')).collect();
    if let Some(without_margin) = margin {
        lines.truncate(1);
        lines.extend(without_margin);
    }
    lines.into_iter().skip_while(|line| line.trim().is_empty()).map(str::to_owned).collect()
}

/// What word processors and input methods make of punctuation: its length, and the ASCII meant.
fn look_alike(first: char, behind: &str) -> Option<(usize, String)> {
    let ascii = match first {
        '−' | '–' | '—' | '‐' | '‑' if behind.starts_with('>') => {
            return Some((first.len_utf8() + 1, "->".to_owned()));
        }
        '−' | '–' | '—' | '‐' | '‑' => "-",
        '→' | '⟶' | '⇒' | '➔' | '➜' | '\u{F0E0}' => "->",
        '≤' | '⩽' => "<=",
        '≥' | '⩾' => ">=",
        '≠' => "!=",
        '×' => "*",
        '÷' => "/",
        '∧' => "&&",
        '∨' => "||",
        '¬' => "!",
        '…' => "..",
        '。' => ".",
        '、' => ",",
        '\u{37E}' => ";",
        '！' | '％'..='／' | '：'..='＞' | '｛'..='｝' | '［' | '］' if first != '＇' => {
            return Some((first.len_utf8(), char::from_u32(first as u32 - 0xFEE0)?.to_string()));
        }
        _ => return None,
    };
    Some((first.len_utf8(), ascii.to_owned()))
}
