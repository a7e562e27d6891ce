//! `#[allow]` and `#[deny]`.

use std::cmp::Reverse;

use crate::diagnostic::{Diagnostic, Severity};
use crate::ir::LintScope;

/// Drops the findings that are allowed, and makes errors of those that are denied.
pub fn apply_levels(scopes: &[LintScope], mut warnings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut scopes = scopes.to_vec();
    scopes.sort_by_key(|it| {
        (it.lint, it.covers.file, it.covers.start, Reverse(it.covers.end), it.written_at)
    });
    warnings.sort_by_key(|it| (it.code, it.span));
    let mut ahead = scopes.iter().peekable();
    // The scopes that have begun, the innermost last.
    let mut begun: Vec<&LintScope> = Vec::new();
    warnings.retain_mut(|warning| {
        let Diagnostic { code, span, .. } = *warning;
        let has_begun = |it: &&LintScope| {
            (it.lint, it.covers.file, it.covers.start) <= (code, span.file, span.start)
        };
        begun.extend(std::iter::from_fn(|| ahead.next_if(has_begun)));
        while begun.pop_if(|it| it.lint != code || !it.covers.contains(span)).is_some() {}
        let Some(scope) = begun.last() else {
            if let Some(help) = warning.help.as_mut().filter(|_| code.severity() == Severity::Error)
            {
                *help += &format!("; if it is meant as it stands, add `#[allow({code})]`");
            }
            return true;
        };
        if scope.is_denied {
            warning.severity = Severity::Error;
            warning.related.push((scope.written_at, "this makes it an error".to_owned()));
        }
        scope.is_denied
    });
    warnings
}
