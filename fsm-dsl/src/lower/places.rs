//! Which state or choice a path means where it is written.

use super::builder::{Builder, StateOrChoice};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;
use crate::syntax::tree::Path;

const MOST_PATHS_SHOWN: usize = 4;

impl Builder<'_, '_> {
    fn child(&self, section: usize, name: &str) -> Option<StateOrChoice> {
        let mut sections = std::iter::once(section).chain(self.sections[section].used);
        sections.find_map(|section| self.sections[section].children.get(name).copied())
    }

    /// The place for each name of `path`, as far as it can be followed from `first`.
    fn follow(&self, first: StateOrChoice, path: &Path) -> Vec<StateOrChoice> {
        let mut rest = path.names[1..].iter();
        let next = |place: &StateOrChoice| match *place {
            StateOrChoice::State(id) => self.child(self.state_sections[id], &rest.next()?.text),
            StateOrChoice::Choice(_) => None,
        };
        std::iter::successors(Some(first), next).collect()
    }

    /// Where the first name of a path may lie, in groups from the nearest scope outward.
    fn starts(&self, section: usize, name: &str) -> impl Iterator<Item = Vec<StateOrChoice>> {
        let nearby =
            self.sections_up(section).filter_map(move |it| self.child(it, name)).map(|it| vec![it]);
        let machines = std::iter::once(section).chain(self.sections[section].used);
        let anywhere = machines
            .filter_map(move |it| self.instances[self.sections[it].instance].places.get(name));
        // A choice is out of reach from here, so it only counts, for its error, if no state does.
        let of_kind = |is_state: bool| {
            anywhere.clone().map(move |places| {
                places
                    .iter()
                    .copied()
                    .filter(|place| matches!(place, StateOrChoice::State(_)) == is_state)
                    .collect()
            })
        };
        nearby.chain(of_kind(true)).chain(of_kind(false))
    }

    pub fn find_place(&mut self, path: &Path, section: usize) -> Option<StateOrChoice> {
        let mut longest = Vec::new();
        let mut whole: Vec<Vec<StateOrChoice>> = Vec::new();
        for starts in self.starts(section, &path.names[0].text) {
            for places in starts.into_iter().map(|first| self.follow(first, path)) {
                if places.len() == path.names.len() {
                    whole.push(places);
                } else if places.len() > longest.len() {
                    longest = places;
                }
            }
            if !whole.is_empty() {
                break;
            }
        }
        match &whole[..] {
            [] => self.report_unknown_place(path, &longest, section),
            [places] => {
                for (name, &place) in path.names.iter().zip(places) {
                    self.report.refer(name.span, self.place_name(place).span);
                }
                return places.last().copied();
            }
            _ => self.report_ambiguous(path, &whole, section),
        }
        None
    }

    pub fn find_state(&mut self, path: &Path, section: usize) -> Option<StateId> {
        match self.find_place(path, section)? {
            StateOrChoice::State(id) => Some(id),
            StateOrChoice::Choice(id) => {
                let message =
                    format!("`{}` is a choice, not a state", self.machine.choices[id].name.text);
                self.report.misplaced(
                    path.span,
                    message,
                    "a choice is never active; name a state that it leads to",
                );
                None
            }
        }
    }

    /// The path of `place` from the top of the machine in which `section` is written.
    fn path_from(&self, section: usize, place: StateOrChoice) -> String {
        let top = self.sections[self.instances[self.sections[section].instance].section].state;
        let around = match place {
            StateOrChoice::State(id) => self.machine.states[id].parent.unwrap_or(top),
            StateOrChoice::Choice(id) => self.machine.choices[id].state,
        };
        let outer = self.machine.path_up(around).take_while(|&state| state != top);
        let mut names: Vec<&str> =
            outer.map(|state| &*self.machine.states[state].name.text).collect();
        names.reverse();
        names.push(&self.place_name(place).text);
        names.join(".")
    }

    fn report_unknown_place(&mut self, path: &Path, found: &[StateOrChoice], section: usize) {
        if self.is_incomplete {
            return;
        }
        let name = &path.names[found.len()];
        let instance = self.sections[section].instance;
        let last = self.instances[instance].last;
        let elsewhere = self.instances[instance..=last]
            .iter()
            .find_map(|it| it.places.get(&*name.text)?.first());
        let remedy = match elsewhere {
            Some(&place) => format!("from here it is `{}`", self.path_from(section, place)),
            None => format!("declare it: `state {};`", name.text),
        };
        let candidates: Vec<&str> = match found.last() {
            _ if elsewhere.is_some() || !self.report.wants_suggestions() => Vec::new(),
            Some(&StateOrChoice::State(id)) => {
                let children = self.machine.states[id].children.iter();
                children.map(|&child| &*self.machine.states[child].name.text).collect()
            }
            Some(StateOrChoice::Choice(_)) => Vec::new(),
            None => self.instances[instance].places.keys().copied().collect(),
        };
        self.report.unknown("state", name, candidates, &remedy);
    }

    fn report_ambiguous(&mut self, path: &Path, matches: &[Vec<StateOrChoice>], section: usize) {
        let written: Vec<&str> = path.names.iter().map(|name| &*name.text).collect();
        let message = format!("`{}` could be any of {} states", written.join("."), matches.len());
        let mut error = Diagnostic::new(Code::AmbiguousName, path.span, message);
        let mut paths = Vec::new();
        for &place in matches.iter().take(MOST_PATHS_SHOWN).filter_map(|places| places.last()) {
            let path = format!("`{}`", self.path_from(section, place));
            error = error.related(self.place_name(place).span, format!("this is {path}"));
            paths.push(path);
        }
        self.report.error(error.help(format!("did you mean {}?", paths.join(" or "))));
    }
}
