//! What may be written at the cursor. The file is parsed again with a marker there: the grammar
//! then gives the keywords that fit, and lowering gives the names.

use std::collections::{BTreeMap, HashSet};

use fsm_dsl::compile_text;
use fsm_dsl::diagnostic::Code;
use fsm_dsl::source::{Loader, Span};
use fsm_dsl::syntax::tree::{ItemKind, Member, MemberKind, StateKeyword};
use fsm_dsl::syntax::{CURSOR, List, is_name_part};

use super::{Analysis, Description, Edited, Kind, ROOT, glossary};

impl Analysis {
    /// The likeliest first.
    pub fn completions(&self, offset: usize, loader: &dyn Loader) -> Vec<Description> {
        let (before, behind) = self.sources.text(ROOT).split_at(offset);
        let (lead, behind) =
            (before.trim_end_matches(is_name_part), behind.trim_start_matches(is_name_part));
        let is_number = before[lead.len()..].starts_with(|first: char| first.is_ascii_digit());
        let Some(path) = self.sources.path(ROOT).filter(|_| !is_number) else { return Vec::new() };
        let texts = BTreeMap::from([(path, format!("{lead}{CURSOR}{behind}"))]);
        let marker = Span::new(ROOT, lead.len()..lead.len() + CURSOR.len());
        Self::parsed(path, &Edited { loader, texts }).offers_at(marker)
    }

    fn offers_at(&self, marker: Span) -> Vec<Description> {
        let Some(cursor) = &self.units[ROOT.index()].file.cursor else { return Vec::new() };
        let circular = self.circular_at(marker);
        let offers = &self.resolution().offers;
        let names = offers.iter().filter_map(|(name, span)| match span {
            Some(span) if circular.contains(span) => None,
            Some(span) => Some(Description { name: name.clone(), ..self.describe(*span)? }),
            // A declared name hides the word.
            None if offers.iter().any(|it| it.0 == *name && it.1.is_some()) => None,
            None => glossary::describe(name),
        });
        let mut keywords = cursor.keywords();
        if cursor.list == List::Members && cursor.starts_element() {
            let owner = self.owner_at(marker);
            keywords.retain(|keyword| may_hold(owner, keyword));
        }
        let mut seen = HashSet::new();
        let all = names.chain(keywords.into_iter().filter_map(glossary::describe));
        let all = all.filter(|it| it.name != "_" && seen.insert((it.name.clone(), it.kind)));
        all.map(|it| Description { signature: it.signature.replace(CURSOR, ""), ..it }).collect()
    }

    /// What would be defined by itself if it were named at the marker: the param around the marker,
    /// the machine around it, and each machine that uses that one.
    fn circular_at(&self, marker: Span) -> Vec<Span> {
        let own = self.around(marker).filter(|it| matches!(it.kind, Kind::Machine | Kind::Param));
        let mut found: Vec<Span> = own.map(|it| it.name_span).collect();
        let tokens = self.tokens(ROOT);
        // The machine of `elapsed(Machine)` is not used.
        if tokens.before(tokens.index_at(marker.start as usize)).text == "(" {
            found.retain(|&span| self.declared_at(span).is_some_and(|it| it.kind == Kind::Param));
        }
        let mut next = 0;
        while let Some(&used) = found.get(next) {
            for link in self.resolution().references.iter().filter(|it| it.declared_at == used) {
                let user = self.around(link.used_at).find(|it| it.kind == Kind::Machine);
                let is_machine = self.declared_at(used).is_some_and(|it| it.kind == Kind::Machine);
                found.extend(
                    user.map(|it| it.name_span).filter(|it| is_machine && !found.contains(it)),
                );
            }
            next += 1;
        }
        found
    }

    /// The text that opens a state or an item like the one that holds the marker; `None` at the top
    /// of a plain machine.
    fn owner_at(&self, marker: Span) -> Option<&'static str> {
        fn innermost(members: &[Member], marker: Span) -> Option<&'static str> {
            let member = members.iter().find(|it| it.span.contains(marker))?;
            let MemberKind::State(state) = &member.kind else { return None };
            innermost(&state.members, marker).or(Some(match state.keyword {
                StateKeyword::State if state.uses.is_some() => "machine M { state S = Used {",
                StateKeyword::State => "machine M { state S {",
                StateKeyword::Parallel => "machine M { parallel S { state Region;",
                StateKeyword::Final => "machine M { final S {",
            }))
        }
        self.units[ROOT.index()].file.items.iter().find_map(|item| match &item.kind {
            _ if !item.span.contains(marker) => None,
            ItemKind::Machine(machine) if machine.base.is_some() => Some("machine M = Used {"),
            ItemKind::Machine(machine) => innermost(&machine.members, marker),
            ItemKind::Interface(_) => Some("interface I {"),
            _ => None,
        })
    }
}

/// Asks the compiler whether an example of the member is misplaced in such a place.
fn may_hold(owner: Option<&str>, keyword: &str) -> bool {
    owner.zip(List::Members.example(keyword)).is_none_or(|(owner, member)| {
        let ends = "}".repeat(owner.matches('{').count());
        let text = format!("machine Used {{ state U; }} {owner} {member} {ends}");
        compile_text(&text).diagnostics.iter().all(|it| it.code != Code::Misplaced)
    })
}
