//! From a name to what it means.

use fsm_dsl::source::Span;
use fsm_dsl::syntax::tokens::{Kind, Token};
use fsm_dsl::syntax::tree::ItemKind;

use super::{Analysis, Description, ROOT, glossary};

impl Analysis {
    /// The word at the offset, and what it stands for.
    pub fn hover(&self, offset: usize) -> Option<(Span, Description)> {
        let word = self.word_at(offset)?;
        let declared = self.declaration_of(word.span).and_then(|span| self.describe(span));
        Some((word.span, declared.or_else(|| glossary::describe(word.text))?))
    }

    /// The declaration of the name at the offset.
    pub fn definition(&self, offset: usize) -> Option<Span> {
        self.declaration_of(self.word_at(offset)?.span)
    }

    /// The name at the offset, if it is one that the user gave.
    pub fn name_at(&self, offset: usize) -> Option<Span> {
        self.definition(offset).and(self.word_at(offset)).map(|word| word.span)
    }

    /// The path in the import at the offset.
    pub fn import_at(&self, offset: usize) -> Option<String> {
        self.units[ROOT.index()].file.items.iter().find_map(|item| match &item.kind {
            ItemKind::Import(path) if path.span.range().contains(&offset) => {
                Some(path.value.clone())
            }
            _ => None,
        })
    }

    /// The word that the cursor is in or right behind.
    fn word_at(&self, offset: usize) -> Option<Token<'_>> {
        let tokens = self.tokens(ROOT);
        let near = [offset, offset.saturating_sub(1)].map(|at| tokens.get(tokens.index_at(at)));
        near.into_iter().find(|it| it.kind == Kind::Word && it.span.start as usize <= offset)
    }

    pub(super) fn is_declaration(&self, word: Span) -> bool {
        let resolution = self.resolution();
        self.declared_at(word).is_some()
            || resolution.local_types.contains_key(&word)
            || resolution.references.iter().any(|it| it.declared_at == word)
    }

    /// The word itself if it declares something, or else the declaration that it refers to.
    pub(super) fn declaration_of(&self, word: Span) -> Option<Span> {
        let references = &self.resolution().references;
        match references.binary_search_by_key(&word, |it| it.used_at) {
            Ok(found) if self.declared_at(word).is_none() => Some(references[found].declared_at),
            _ => self.is_declaration(word).then_some(word),
        }
    }
}
