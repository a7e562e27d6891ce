//! Text to tree.
//!
//! `scanner` cuts the text into tokens and blanks its comments, `nesting` makes sure that its
//! brackets are safe to recurse over, pest parses it, and `build` makes the tree. An element that
//! does not parse goes to `recovery`, which keeps what it can, and `hints` explains it.

mod braces;
mod build;
mod cursor;
mod failure;
mod grammar;
mod hints;
mod host_type;
pub mod keywords;
mod literal;
mod nesting;
mod recovery;
mod scanner;
pub mod tokens;
pub mod tree;

use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic};
use crate::source::{FileId, Span};
pub use cursor::{CURSOR, Cursor};
use failure::Mistake;
pub use grammar::List;
pub use scanner::is_name_part;
use tree::File;

/// Parses decoded text. With errors, the tree holds all that makes sense, and says where it is damaged.
pub fn parse(file: FileId, text: &str) -> (File, Vec<Diagnostic>) {
    let mut diagnostics = Vec::new();
    let scanned = scanner::scan(file, text, &mut diagnostics);
    let is_scanned = scanned.is_some();
    let tokens = scanned.or_else(|| scan_without_line(text, diagnostics.last()?.span));
    let tokens = Arc::new(tokens.unwrap_or_else(|| tokens::Tokens { file, ..Default::default() }));

    let mut mistakes = Vec::new();
    let (balanced, is_sure) = nesting::balance(tokens.clone(), &mut mistakes).unwrap_or_default();
    // Left over from an editor's trial.
    grammar::take_limit_reached();
    let (mut tree, in_elements) = build::file(tokens, balanced);
    tree.damage.is_total |= !(is_scanned && is_sure);
    if is_scanned {
        mistakes.extend(in_elements.into_iter().filter(|_| is_sure));
        add_without_echoes(mistakes, &tree.tokens, &mut diagnostics);
    }
    if let Some(cause) = grammar::take_limit_reached() {
        let error = Diagnostic::new(
            Code::Limit,
            Span::new(file, 0..0),
            format!("pest stopped parsing this file: {cause}"),
        );
        let help = "raise this program's `pest::set_call_limit`, or give the thread more stack";
        return (File::unusable(), vec![error.help(help)]);
    }
    diagnostics.sort_by_key(|error| error.span);
    diagnostics.truncate(MOST_ERRORS);
    if let Some(last) = diagnostics.get_mut(MOST_ERRORS - 1) {
        last.notes
            .push(format!("after {MOST_ERRORS} errors, the rest of this file is not checked"));
        tree.damage.is_total = true;
    }
    (tree, diagnostics)
}

/// For the editor's sake, a string or a comment that never ends costs only the rest of its line.
fn scan_without_line(text: &str, start: Span) -> Option<tokens::Tokens> {
    let (before, rest) = text.split_at(start.start as usize);
    let length = rest.find('\n').unwrap_or(rest.len());
    scanner::scan(
        start.file,
        &[before, &" ".repeat(length), &rest[length..]].concat(),
        &mut Vec::new(),
    )
}

/// A mistake with no repair, on a line that has been repaired, may only follow from that repair.
fn add_without_echoes(
    mistakes: Vec<Mistake>,
    tokens: &tokens::Tokens,
    errors: &mut Vec<Diagnostic>,
) {
    let (repaired, others): (Vec<_>, _) = mistakes.into_iter().partition(|it| it.repair.is_some());
    errors.extend(repaired.into_iter().map(|it| it.error));
    let repairs = errors.len();
    for Mistake { error, .. } in others {
        if !errors[..repairs].iter().any(|it| tokens.share_a_line(it.span, error.span)) {
            errors.push(error);
        }
    }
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

/// None if a string or a comment never ends.
pub fn tokens_of(file: FileId, text: &str) -> tokens::Tokens {
    scanner::scan(file, text, &mut Vec::new()).unwrap_or_default()
}

/// Each `Name` that `keyword` declares, but for host enums, however broken the text around it is.
pub fn names_behind(keyword: &str, text: &str) -> Vec<String> {
    let tokens = tokens_of(FileId::default(), text);
    let is_name = |&index: &usize| {
        tokens.before(index).text.eq_ignore_ascii_case(keyword)
            && tokens.get(index).kind == tokens::Kind::Word
            && (matches!(tokens.get(index + 1).text, "{" | ":")
                || keyword == "machine" && tokens.get(index + 1).text == "=")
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
