//! Finds what has become of the states of another version of a machine.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec;
use alloc::vec::Vec;

use super::document::{is_inside, lineage, split_path};
use crate::support::{Name, Schema};

/// How much is known of the other version.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Namesakes {
    /// The paths include every state that shares its name with one of them.
    Listed,
    /// A state of the same name elsewhere may always have been there, so without `#[was]` a state
    /// is followed only within the state that was around it.
    Unknown,
}

/// The state of `schema` that each of `paths`, and each path around those, has become.
///
/// A state is looked for among the children of its parent, by its name and then by `#[was]`.
/// Failing that it has moved, and is looked for in ever wider parts of the machine, until a part
/// has a free state of that name. It is followed if neither version leaves a choice there.
pub fn match_states<'p, S: AsRef<str>>(
    paths: impl Iterator<Item = &'p str>,
    namesakes: Namesakes,
    schema: &Schema<S>,
) -> BTreeMap<&'p str, u16> {
    let paths: BTreeSet<&str> = paths.flat_map(lineage).collect();
    let is_taken = vec![false; schema.states.len()];
    let mut matcher =
        Matcher { paths: &paths, namesakes, schema, found: BTreeMap::new(), is_taken };
    matcher.take("", 0);
    for path in &paths {
        if !matcher.found.contains_key(path)
            && let Some(id) = matcher.moved(path)
        {
            matcher.take(path, id);
        }
    }
    matcher.found
}

struct Matcher<'a, 'p, S> {
    paths: &'a BTreeSet<&'p str>,
    namesakes: Namesakes,
    schema: &'a Schema<'a, S>,
    found: BTreeMap<&'p str, u16>,
    is_taken: Vec<bool>,
}

impl<'a, 'p, S: AsRef<str>> Matcher<'a, 'p, S> {
    /// Matches a state, and then those inside it that have stayed in their places.
    fn take(&mut self, path: &'p str, id: u16) {
        self.found.insert(path, id);
        self.is_taken[usize::from(id)] = true;
        let children: Vec<_> = self.inside(path).filter(|it| split_path(it).0 == path).collect();
        for is_called in [Name::is, Name::was] {
            for child in &children {
                let mut free = self.free(self.schema.children(id), split_path(child).1, is_called);
                if let Some(own) = free.next().filter(|_| !self.found.contains_key(child)) {
                    drop(free);
                    self.take(child, own);
                }
            }
        }
    }

    fn moved(&self, path: &'p str) -> Option<u16> {
        let (parent, name) = split_path(path);
        let scopes = lineage(parent).chain([""]).filter_map(|it| Some((it, *self.found.get(it)?)));
        for (distance, (outer, id)) in scopes.enumerate() {
            let within = || id + 1..=self.schema.states[usize::from(id)].place.last;
            let mut candidates: Vec<_> = self.free(within(), name, Name::was).collect();
            if candidates.is_empty() && (distance == 0 || self.namesakes == Namesakes::Listed) {
                candidates.extend(self.free(within(), name, Name::is));
            }
            if let [first, ..] = candidates[..] {
                let is_rival = |it: &&str| split_path(it).1 == name && !self.found.contains_key(it);
                let rivals = self.inside(outer).filter(is_rival).count();
                return (candidates.len() == 1 && rivals == 1).then_some(first);
            }
        }
        None
    }

    fn inside(&self, outer: &'p str) -> impl Iterator<Item = &'p str> + use<'a, 'p, S> {
        let later = self.paths.range::<&str, _>(outer..).copied();
        later.take_while(move |it| it.starts_with(outer)).filter(move |it| is_inside(it, outer))
    }

    fn free(
        &self,
        states: impl Iterator<Item = u16>,
        name: &str,
        is_called: fn(&Name<S>, &str) -> bool,
    ) -> impl Iterator<Item = u16> {
        states.filter(move |&id| {
            let id = usize::from(id);
            !self.is_taken[id] && is_called(&self.schema.states[id].name, name)
        })
    }
}
