//! The Rust type in `type Name = …;`.

use super::nesting::Nest;
use super::tokens::{Kind, Tokens};
use super::{error, quoted};
use crate::diagnostic::Diagnostic;
use crate::limits::NESTING;
use crate::rust_name::is_keyword;
use crate::source::Span;

/// A chain of operators in an array's length makes a tree as deep as the chain is long.
const MOST_TOKENS: usize = 1024;

/// The type on one line, once it is known to be one.
pub fn check(tokens: &Tokens, span: Span) -> Result<String, Box<Diagnostic>> {
    // Whatever reads a type recurses, and each level takes at least one of these.
    let mut openers = tokens.within(span).filter(|token| match token.kind {
        Kind::Symbol => !matches!(token.text, "," | "::" | ";" | ">" | ")" | "]" | "}" | "'"),
        _ => is_keyword(token.text),
    });
    if let Some(token) = openers.nth(NESTING).or_else(|| tokens.within(span).nth(MOST_TOKENS)) {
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
    if syn::parse_str::<syn::Type>(&rust).is_ok() {
        return Ok(rust);
    }
    Err(error(span, format!("{} is not a Rust type", quoted(&rust)))
        .help("write the type as Rust does, such as `type Target = Option<Entity>;`")
        .into())
}
