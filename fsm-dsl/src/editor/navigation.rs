//! From a name to what it means.

use super::completion::built_in;
use super::declaration::Declaration;
use super::scope::Scope;
use super::{Analysis, Description, Kind, ROOT};
use crate::ir::Reference;
use crate::source::{FileId, Span};
use crate::syntax::tokens::{self, Token};

impl Analysis {
    /// The word at the offset, and what it stands for.
    pub fn hover(&self, offset: usize) -> Option<(Span, Description)> {
        let (index, word) = self.word_at(offset)?;
        let description =
            self.declaration_of(ROOT, index).map(|it| self.describe(it)).or_else(|| {
                let expected = Scope::new(self, ROOT, index, true).expected();
                expected.iter().flat_map(built_in).find(|it| it.name == word.text)
            });
        Some((word.span, description?))
    }

    /// The declaration of the name at the offset.
    pub fn definition(&self, offset: usize) -> Option<Span> {
        let (index, _) = self.word_at(offset)?;
        self.declaration_of(ROOT, index).map(|it| it.span)
    }

    /// The name at the offset, if it is one that the user gave.
    pub fn name_at(&self, offset: usize) -> Option<Span> {
        self.definition(offset).and(self.word_at(offset)).map(|(_, word)| word.span)
    }

    /// The path in the import at the offset.
    pub fn import_at(&self, offset: usize) -> Option<String> {
        let tokens = &self.sketch(ROOT).tokens;
        let index = tokens.index_at(offset);
        let token = tokens.get(index);
        let is_import =
            tokens.before(index).text == "import" && token.span.range().contains(&offset);
        is_import.then(|| crate::syntax::path_in(token.text))?
    }

    /// Each use of something called `name`, and each such declaration as a use of itself.
    pub(super) fn links(&self, name: &str) -> Vec<Reference> {
        let is_called = |span| tokens::name(self.sources.snippet(span)) == name;
        let mut links: Vec<_> =
            self.references.iter().filter(|it| is_called(it.used_at)).copied().collect();
        for file in self.sources.files() {
            let tokens = &self.sketch(file).tokens;
            for index in 0..tokens.len() {
                let used_at = tokens.get(index).span;
                if is_called(used_at)
                    && let Some(declaration) = self.declaration_of(file, index)
                {
                    links.push(Reference { used_at, declared_at: declaration.span });
                }
            }
        }
        links
    }

    /// The word that the cursor is in or right behind.
    fn word_at(&self, offset: usize) -> Option<(usize, Token<'_>)> {
        let tokens = &self.sketch(ROOT).tokens;
        let near = [offset, offset.saturating_sub(1)].map(|offset| tokens.index_at(offset));
        near.into_iter().map(|index| (index, tokens.get(index))).find(|(_, token)| {
            token.kind == tokens::Kind::Word && token.span.start as usize <= offset
        })
    }

    pub(super) fn declared_at(&self, span: Span) -> Option<&Declaration> {
        let sketch = self.sketch(span.file);
        let node = sketch.last_started(sketch.tokens.index_at(span.start as usize));
        node.element.declarations.iter().find(|it| it.span == span && it.kind != Kind::Test)
    }

    /// What the word at the token declares, or else is a use of.
    fn declaration_of(&self, file: FileId, token: usize) -> Option<&Declaration> {
        let word = self.sketch(file).tokens.get(token);
        if let Some(own) = self.declared_at(word.span) {
            return Some(own);
        }
        if let Ok(found) = self.references.binary_search_by_key(&word.span, |it| it.used_at) {
            return self.declared_at(self.references[found].declared_at);
        }
        // With no errors, the compiler has seen every use.
        let scope = self.has_errors().then(|| Scope::new(self, file, token, true))?;
        let name = tokens::name(word.text);
        let candidates = scope.expected().into_iter().flat_map(|it| scope.candidates(&it));
        let namesakes = candidates.filter(|(text, _)| *text == name).map(|(_, it)| it);
        // A var and an action may share a name, and only what follows tells them apart.
        let is_called = self.sketch(file).tokens.get(token + 1).text == "(";
        namesakes.min_by_key(|it| (it.kind == Kind::Action) != is_called)
    }
}
