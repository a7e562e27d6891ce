//! Text to tree.
//!
//! `scanner` cuts the text into tokens and blanks its comments, `nesting` makes sure that its
//! brackets are safe to recurse over, pest parses it, and `build` makes the tree. What does not
//! parse goes to `recovery`, `slips` explains it, and `repair` mends it for another try.

mod braces;
mod build;
mod failure;
mod grammar;
mod host_type;
mod literal;
mod nesting;
mod recovery;
mod repair;
mod scanner;
mod slips;
pub mod tokens;
pub mod tree;

use crate::diagnostic::{Code, Diagnostic};
use crate::source::{FileId, Span};
use tree::File;

/// Parses decoded text. With errors, the tree holds what did parse or could be repaired, and says
/// what it lacks.
pub fn parse(file: FileId, text: &str) -> (File, Vec<Diagnostic>) {
    let mut diagnostics = Vec::new();
    let mut tree = match scanner::scan(file, text, &mut diagnostics) {
        Some(mut tokens) => File {
            comments: std::mem::take(&mut tokens.comments),
            ..repair::parse(&mut tokens, &mut diagnostics)
        },
        None => File::unusable(),
    };
    diagnostics.sort_by_key(|error| error.span);
    diagnostics.truncate(MOST_ERRORS);
    if let Some(last) = diagnostics.get_mut(MOST_ERRORS - 1) {
        last.notes
            .push(format!("after {MOST_ERRORS} errors, the rest of this file is not checked"));
        tree.damage.is_total = true;
    }
    (tree, diagnostics)
}

/// The tokens that [`parse`] works on. Fails only if a string or a comment never ends.
pub fn scan(file: FileId, text: &str) -> Result<tokens::Tokens, Vec<Diagnostic>> {
    let mut diagnostics = Vec::new();
    scanner::scan(file, text, &mut diagnostics).ok_or(diagnostics)
}

/// The path that a Rust literal gives, read as an import's is, if the literal is a string.
pub fn path_in(literal: &str) -> Option<String> {
    (literal::string_length(literal) == Some(literal.len())).then(|| literal::path(literal))
}

/// Each `Name` of a `keyword Name {`, however broken the text around it is.
pub fn names_behind(keyword: &str, text: &str) -> Vec<String> {
    let tokens = scanner::scan(FileId::default(), text, &mut Vec::new()).unwrap_or_default();
    let is_name = |&index: &usize| {
        tokens.before(index).text.eq_ignore_ascii_case(keyword)
            && tokens.get(index).kind == tokens::Kind::Word
            && tokens.get(index + 1).text == "{"
    };
    (0..tokens.len()).filter(is_name).map(|index| literal::name(tokens.get(index).text)).collect()
}

/// The text with a space for each byte of a comment; `None` if a string or a comment never ends.
pub fn without_comments(text: &str) -> Option<String> {
    scanner::scan(FileId::default(), text, &mut Vec::new()).map(|tokens| tokens.text)
}

/// Part of a machine without its comments, and with one space for each gap.
pub fn on_one_line(text: &str) -> String {
    let bare = text.contains('/').then(|| without_comments(text)).flatten();
    bare.as_deref().unwrap_or(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Past this many in one file, the text is probably not in this language at all.
const MOST_ERRORS: usize = 100;

fn error(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::Syntax, span, message)
}

/// Users' text in backticks, cut short if it is long.
fn quoted(text: &str) -> String {
    let line = text.lines().next().unwrap_or_default();
    let shown: String = line.chars().take(40).collect();
    if shown.len() < text.len() { format!("`{shown}...`") } else { format!("`{shown}`") }
}
