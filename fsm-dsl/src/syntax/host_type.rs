//! The Rust type in `type Name = …;`.

use super::nesting::Nest;
use super::tokens::{Kind, Tokens};
use super::{error, quoted};
use crate::diagnostic::Diagnostic;
use crate::limits::NESTING;
use crate::source::Span;

/// The type on one line, once it is known to be one.
pub fn check(tokens: &Tokens, span: Span) -> Result<String, Box<Diagnostic>> {
    // syn recurses, and each level of a type takes at least one of these.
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
        rust.push_str(if token.kind == Kind::Text {
            tokens.string(token.span)
        } else {
            token.text
        });
        end = token.span.end;
    }
    if is_type(tokens, span, &rust) {
        return Ok(rust);
    }
    Err(error(span, format!("{} is not a Rust type", quoted(&rust)))
        .help("write the type as Rust does, such as `type Target = Option<Entity>;`")
        .into())
}

fn is_type(tokens: &Tokens, span: Span, rust: &str) -> bool {
    // Inside a macro rustc lexes the text, and reports a stray character on its own.
    let is_rust =
        |text: &str| text.bytes().all(|byte| byte.is_ascii_graphic() && !b"\\`".contains(&byte));
    tokens.within(span).all(|token| token.kind != Kind::Symbol || is_rust(token.text))
        && syn::parse_str::<syn::Type>(rust).is_ok()
}
