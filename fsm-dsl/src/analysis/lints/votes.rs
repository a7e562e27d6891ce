//! A machine that others use is checked on its own and again in each use, where its params, its
//! ranges and the states around it differ. "Never" is said only if every copy agrees.

use std::collections::HashMap;

use crate::diagnostic::Diagnostic;
use crate::source::Span;

#[derive(Default)]
pub struct Votes(HashMap<Span, Option<Diagnostic>>);

impl Votes {
    /// Records what one copy of the text at `span` deserves.
    pub fn cast(&mut self, span: Span, vote: Option<Diagnostic>) {
        let agreed = match self.0.remove(&span) {
            Some(earlier) => earlier.zip(vote).map(|(earlier, vote)| weaker(earlier, vote)),
            None => vote,
        };
        self.0.insert(span, agreed);
    }

    pub fn is_unanimous(&self, span: Span) -> bool {
        self.0.get(&span).is_some_and(Option::is_some)
    }

    pub fn unanimous(self) -> impl Iterator<Item = Diagnostic> {
        self.0.into_values().flatten()
    }
}

/// Of two reasons why a rule never fires, the one that claims less: a guard that is impossible in
/// one variant and shadowed in another is not impossible.
pub fn weaker(first: Diagnostic, second: Diagnostic) -> Diagnostic {
    if second.code > first.code { second } else { first }
}
