//! Where lowering puts its errors, and the errors that several passes share.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::editing::{Editing, built_in};
use crate::diagnostic::{Code, Diagnostic, closest};
use crate::ir::{Reference, Symbol};
use crate::load::Unit;
use crate::source::{Sources, Span};
use crate::syntax::tree::Name;

/// A suggestion costs a pass over the candidates, and nobody reads this many.
const MOST_SUGGESTIONS: usize = 100;

pub const BUILT_IN_VALUES: [&str; 6] = ["true", "false", "far", "elapsed", "dt", "done"];

/// Gathers errors and the uses of names.
pub struct Report<'a> {
    pub sources: &'a Sources,
    /// Errors are dropped while this is set.
    pub is_muted: bool,
    errors: Vec<Diagnostic>,
    /// With those that are dropped as repeats.
    pub error_count: usize,
    /// How much more text may be copied in. It is `None` once the limit has been reported.
    pub spare_bytes: Option<usize>,
    /// The calls of functions that have been copied in.
    pub calls: BTreeSet<Span>,
    /// A place gets each code once, because a used machine's text is lowered once for each use.
    codes: HashMap<Span, Vec<Code>>,
    warned: HashSet<Span>,
    references: HashSet<Reference>,
    /// Names whose declaration may have been lost to an error that is already reported.
    forgiven: HashSet<&'a str>,
    /// Sorted.
    skipped: Vec<Span>,
    /// The statements and operands written for all `do` blocks so far.
    pub unrolled_parts: usize,
    /// There if an editor asks.
    pub editing: Option<Editing>,
}

/// Which words a name must not be.
#[derive(Clone, Copy, PartialEq)]
pub enum Naming {
    ValueOrEvent,
    Other,
}

impl<'a> Report<'a> {
    pub fn new(units: &'a [Unit], sources: &'a Sources) -> Self {
        let damage = units.iter().map(|unit| &unit.file.damage);
        let mut skipped: Vec<Span> = damage.clone().flat_map(|it| &it.skipped).copied().collect();
        skipped.sort();
        Self {
            sources,
            is_muted: false,
            errors: Vec::new(),
            error_count: 0,
            spare_bytes: None,
            calls: BTreeSet::new(),
            codes: HashMap::new(),
            warned: HashSet::new(),
            references: HashSet::new(),
            forgiven: damage.flat_map(|it| &it.words).map(String::as_str).collect(),
            skipped,
            unrolled_parts: 0,
            editing: None,
        }
    }

    pub fn finish(self) -> (Vec<Reference>, Vec<Diagnostic>) {
        let mut references: Vec<_> = self.references.into_iter().collect();
        references.sort();
        (references, self.errors)
    }

    pub fn error(&mut self, error: Diagnostic) {
        if self.is_muted {
            return;
        }
        self.error_count += 1;
        let codes = self.codes.entry(error.span).or_default();
        if !codes.contains(&error.code) {
            codes.push(error.code);
            let mut places = error.related.iter().map(|(span, _)| *span).chain([error.span]);
            if !places.any(|span| self.starts_in_damage(span)) {
                self.errors.push(error);
            }
        }
    }

    /// Unlike an error, it leaves the text around it sound.
    pub fn warning(&mut self, warning: Diagnostic) {
        if !self.is_muted && self.warned.insert(warning.span) {
            self.errors.push(warning);
        }
    }

    /// What is left of an element with a syntax error is only a guess, so its errors may be false.
    fn starts_in_damage(&self, span: Span) -> bool {
        let next =
            self.skipped.partition_point(|it| (it.file, it.start) <= (span.file, span.start));
        let last = self.skipped[..next].last().filter(|it| it.file == span.file);
        last.is_some_and(|it| span.start < it.end || it.contains(span))
    }

    pub fn fail<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.error(error);
        None
    }

    pub fn misplaced(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.error(Diagnostic::new(Code::Misplaced, span, message).help(help));
    }

    pub fn type_mismatch<T>(
        &mut self,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Option<T> {
        self.fail(Diagnostic::new(Code::TypeMismatch, span, message).help(help))
    }

    pub fn refer(&mut self, used_at: Span, declared_at: Span) {
        self.references.insert(Reference { used_at, declared_at });
    }

    pub fn forgive(&mut self, name: &'a str) {
        self.forgiven.insert(name);
    }

    pub fn is_forgiven(&self, name: &str) -> bool {
        self.forgiven.contains(name)
    }

    pub fn has_error_at(&self, span: Span) -> bool {
        self.codes.contains_key(&span)
    }

    /// Whether a syntax error took something out of this text.
    pub fn is_damaged(&self, span: Span) -> bool {
        let next = self.skipped.partition_point(|it| (it.file, it.start) < (span.file, span.start));
        self.skipped.get(next).is_some_and(|it| it.file == span.file && it.start <= span.end)
    }

    pub fn wants_suggestions(&self) -> bool {
        !self.is_muted && self.errors.len() < MOST_SUGGESTIONS
    }

    /// Reports that there is no `kind` called `name`. `remedy` is for when nothing is close.
    pub fn unknown<'n>(
        &mut self,
        kind: &str,
        name: &Name,
        candidates: impl IntoIterator<Item = &'n str>,
        remedy: &str,
    ) {
        if self.is_cursor(name) {
            return self.offer(built_in(candidates));
        }
        if self.is_forgiven(&name.text) {
            return;
        }
        let message = format!("cannot find {kind} `{}`", name.text);
        let error = Diagnostic::new(Code::UnknownName, name.span, message).label("not found");
        let suggestion = self.wants_suggestions().then(|| {
            // Candidates come from hash maps, whose order must not pick among them.
            let mut candidates: Vec<&str> = candidates.into_iter().collect();
            candidates.sort();
            closest(&name.text, candidates)
        });
        self.error(match suggestion.flatten() {
            Some(suggestion) => error.did_you_mean(suggestion),
            None => error.help(remedy),
        });
    }

    pub fn duplicate(&mut self, name: &str, first: Span, second: Span, help: &str) {
        let (first, second) = in_reading_order(first, second);
        self.error(
            Diagnostic::new(Code::DuplicateName, second, format!("`{name}` is declared twice"))
                .label("declared again here")
                .related(first, "first declared here")
                .help(help),
        );
    }

    pub fn set_twice(&mut self, name: &Name, first: Span) {
        let message = format!("`{}` is set twice", name.text);
        let error = Diagnostic::new(Code::DuplicateName, name.span, message);
        self.error(error.related(first, "first set here").help("keep one of the two values"));
    }

    /// The symbol for a declaration, whose name is checked against the reserved ones.
    pub fn symbol(&mut self, name: &Name, docs: &[String], naming: Naming) -> Symbol {
        let text = &*name.text;
        let is_built_in = BUILT_IN_VALUES.contains(&text);
        let reason = if text.starts_with("fsm_") || text.starts_with("Fsm") {
            Some("names that begin with `fsm_` or `Fsm` belong to generated code")
        } else if text == "params" {
            Some("the host's method `params` has this name")
        } else if text == "_" {
            Some("this stands for no name")
        } else {
            (is_built_in && naming == Naming::ValueOrEvent).then_some("this word is built in")
        };
        if let Some(reason) = reason {
            let message = format!("the name `{text}` is reserved");
            let error = Diagnostic::new(Code::Syntax, name.span, message);
            self.error(error.label(reason).help("choose another name"));
        }
        Symbol { text: text.to_owned(), span: name.span, docs: docs.to_vec() }
    }
}

/// An import is read before the rest of the file that imports it, which has the lower id.
pub fn in_reading_order(one: Span, other: Span) -> (Span, Span) {
    let is_first = if one.file == other.file { one < other } else { one.file > other.file };
    if is_first { (one, other) } else { (other, one) }
}
