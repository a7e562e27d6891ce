//! What may be written at the cursor.

use super::expected::Expected;
use super::scope::Scope;
use super::{Analysis, Description, Kind, ROOT, words};
use crate::diagnostic::Code;
use crate::source::Span;
use crate::syntax::tokens;

impl Analysis {
    /// The likeliest first.
    pub fn completions(&self, offset: usize) -> Vec<Description> {
        let tokens = &self.sketch(ROOT).tokens;
        let touched = tokens.index_at(offset.saturating_sub(1));
        let token = tokens.get(touched);
        let is_touched = (token.span.start as usize) < offset && token.kind != tokens::Kind::End;
        let is_inside = |span: Span| (span.start as usize) < offset && offset < span.end as usize;
        let is_in_comment = tokens.comments.iter().any(|&span| {
            is_inside(span)
                || (span.end as usize == offset && self.sources.snippet(span).starts_with("//"))
        });
        let is_in_literal = (is_touched && token.kind == tokens::Kind::Number)
            || (token.kind == tokens::Kind::Text && is_inside(token.span));
        if is_in_comment || is_in_literal {
            return Vec::new();
        }
        let scope = if is_touched && token.kind == tokens::Kind::Word {
            Scope::new(self, ROOT, touched, true)
        } else {
            Scope::new(self, ROOT, tokens.index_at(offset), false)
        };
        let mut all = Vec::new();
        for expected in scope.expected() {
            all.extend(built_in(&expected));
            let candidates = scope.candidates(&expected).into_iter();
            all.extend(candidates.map(|(name, it)| Description { name, ..self.describe(it) }));
        }
        all
    }
}

pub(super) fn built_in(expected: &Expected) -> Vec<Description> {
    let lint = |code: &Code| Description {
        name: code.name().to_owned(),
        kind: Kind::Word,
        signature: format!("#[allow({code})]"),
        docs: format!("A warning. `fsm explain {code}` tells more."),
    };
    match expected {
        Expected::Words(names) => names.iter().filter_map(|name| words::describe(name)).collect(),
        Expected::Lint => Code::ALL.iter().filter(|code| code.is_lint()).map(lint).collect(),
        _ => Vec::new(),
    }
}
