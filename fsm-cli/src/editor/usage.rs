//! All the places that name one thing, over many files, and whether it can take another name.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;

use super::{Analysis, Edited, ROOT};
use fsm_dsl::diagnostic::{Code, Diagnostic};
use fsm_dsl::source::{FileId, Loader, Span};
use fsm_dsl::syntax::{scan, tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Occurrence<'a> {
    pub path: &'a Path,
    start: usize,
    end: usize,
    /// The whole text of the file.
    pub text: &'a str,
    pub is_declaration: bool,
}

impl Occurrence<'_> {
    pub fn range(&self) -> Range<usize> {
        self.start..self.end
    }
}

/// Every name that means the same as the one at `offset` in the first analysis, in order of file
/// and place. Declarations that a used machine joins to its user's are one thing.
pub fn occurrences<'a>(analyses: &[&'a Analysis], offset: usize) -> Vec<Occurrence<'a>> {
    let Some((first, span)) = analyses.first().and_then(|it| Some((it, it.name_at(offset)?)))
    else {
        return Vec::new();
    };
    let name = tokens::name(first.sources.snippet(span));
    let mut neighbours: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let mut found = BTreeMap::new();
    for analysis in analyses {
        let links = analysis.resolution().references.iter();
        for link in links.filter(|it| analysis.is_called(it.used_at, &name)) {
            let ends = [link.used_at, link.declared_at].map(|span| analysis.occurrence(span));
            for [from, to] in [ends, [ends[1], ends[0]]] {
                neighbours.entry((from.path, from.start)).or_default().push(to);
            }
        }
    }
    let mut waiting = vec![first.occurrence(span)];
    while let Some(next) = waiting.pop() {
        found.insert((next.path, next.start), next);
        waiting.extend(neighbours.remove(&(next.path, next.start)).unwrap_or_default());
    }
    found.into_values().collect()
}

/// Compiles the files as they would be, and says why not if their meaning would change.
pub fn check_rename(
    analyses: &[&Analysis],
    occurrences: &[Occurrence],
    name: &str,
    loader: &dyn Loader,
) -> Result<(), String> {
    let is_word = |tokens: tokens::Tokens| {
        tokens.get(0).kind == tokens::Kind::Word && tokens.get(0).text == name
    };
    if !scan(ROOT, name).is_ok_and(is_word) {
        return Err(format!("`{name}` is not a name"));
    }
    let old_name =
        occurrences.first().map_or(String::new(), |it| tokens::name(&it.text[it.range()]));
    let mut edited = Edited { loader, texts: BTreeMap::new() };
    for occurrence in occurrences.iter().rev() {
        let text =
            edited.texts.entry(occurrence.path).or_insert_with(|| occurrence.text.to_owned());
        text.replace_range(occurrence.range(), name);
    }
    for old in analyses {
        let mut paths = old.sources.files().filter_map(|file| old.sources.path(file));
        if let Some(root) = old.sources.path(ROOT)
            && paths.any(|path| edited.texts.contains_key(path))
        {
            old.refuse_unread(&old_name)?;
            compare(old, &Analysis::new(root, &edited), name)?;
        }
    }
    Ok(())
}

fn compare(old: &Analysis, new: &Analysis, name: &str) -> Result<(), String> {
    let known: BTreeSet<_> = old.errors().map(|(place, _)| place).collect();
    if let Some((_, error)) = new.errors().find(|(place, _)| !known.contains(place)) {
        return Err(format!("that would be an error: {}", error.message));
    }
    let (before, after) = (old.wiring(), new.wiring());
    // The new name may be the very one that an error was missing.
    if before == after || (!known.is_empty() && before.is_subset(&after)) {
        return Ok(());
    }
    Err(format!("`{name}` already means something else where this is used"))
}

/// A place that a rename does not move: a file and the index of a token.
type Place = (FileId, usize);

impl Analysis {
    fn occurrence(&self, span: Span) -> Occurrence<'_> {
        Occurrence {
            path: self.sources.path(span.file).unwrap_or(Path::new("")),
            start: span.start as usize,
            end: span.end as usize,
            text: self.sources.text(span.file),
            is_declaration: self.declaration_of(span) == Some(span),
        }
    }

    fn is_called(&self, span: Span, name: &str) -> bool {
        tokens::name(self.sources.snippet(span)) == name
    }

    /// A name behind a syntax error in the same element has no known meaning, and would be missed.
    fn refuse_unread(&self, name: &str) -> Result<(), String> {
        let damaged = self.units.iter().flat_map(|unit| &unit.file.damage.skipped);
        let mut words = damaged.flat_map(|&it| self.tokens(it.file).within(it)).map(|it| it.span);
        match words.find(|&it| self.is_called(it, name) && self.declaration_of(it).is_none()) {
            Some(word) => {
                let (file, (line, _)) =
                    (self.sources.name(word.file), self.sources.line_column(word));
                Err(format!("first mend the syntax error around `{name}` in {file}, line {line}"))
            }
            None => Ok(()),
        }
    }

    fn place(&self, span: Span) -> Place {
        (span.file, self.tokens(span.file).index_at(span.start as usize))
    }

    fn errors(&self) -> impl Iterator<Item = ((Place, Code), &Diagnostic)> {
        let errors = self.diagnostics.iter().filter(|it| it.is_error());
        errors.map(|error| ((self.place(error.span), error.code), error))
    }

    fn wiring(&self) -> BTreeSet<[Place; 2]> {
        let links = self.resolution().references.iter();
        links.map(|link| [link.used_at, link.declared_at].map(|span| self.place(span))).collect()
    }
}
