//! Which state or choice a path means where it is written.

use super::builder::{Builder, StateOrChoice};
use super::pauses::other_tools_help;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;
use crate::syntax::tree::{Name, Path};

const MOST_PATHS_SHOWN: usize = 4;

impl Builder<'_, '_> {
    fn child(&self, section: usize, name: &str) -> Option<StateOrChoice> {
        let mut sections = std::iter::once(section).chain(self.sections[section].used);
        sections.find_map(|section| self.sections[section].children.get(name).copied())
    }

    /// The place for each name of `path`, as far as it can be followed from `first`.
    fn follow(&self, first: StateOrChoice, path: &[&str]) -> Vec<StateOrChoice> {
        let mut rest = path[1..].iter();
        let next = |place: &StateOrChoice| match *place {
            StateOrChoice::State(id) => self.child(self.state_sections[id], rest.next()?),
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

    /// Each match of the whole path in the nearest scope that has any. Failing that, the longest
    /// match of its beginning. A match has a place for each name.
    fn resolve(
        &self,
        path: &[&str],
        section: usize,
    ) -> Result<Vec<Vec<StateOrChoice>>, Vec<StateOrChoice>> {
        let mut longest = Vec::new();
        for starts in self.starts(section, path[0]) {
            let mut whole = Vec::new();
            for places in starts.into_iter().map(|first| self.follow(first, path)) {
                if places.len() == path.len() {
                    whole.push(places);
                } else if places.len() > longest.len() {
                    longest = places;
                }
            }
            if !whole.is_empty() {
                return Ok(whole);
            }
        }
        let from_the_top = self.follow_from_machine(path, section);
        if from_the_top.len() == path.len() {
            return Ok(vec![from_the_top]);
        }
        Err(if longest.is_empty() { from_the_top } else { longest })
    }

    /// Follows a path that begins with the name of the machine in which it is written.
    fn follow_from_machine(&self, path: &[&str], section: usize) -> Vec<StateOrChoice> {
        let top = self.instances[self.sections[section].instance].section;
        if path.len() == 1 || self.machine_named(path[0], section).is_none() {
            return Vec::new();
        }
        let mut places = vec![StateOrChoice::State(self.sections[top].state)];
        if let Some(&child) = self.sections[top].children.get(path[1]) {
            places.extend(self.follow(child, &path[1..]));
        }
        places
    }

    /// The machine of this text, or one that it is derived from, if it has this name.
    pub fn machine_named(&self, name: &str, section: usize) -> Option<&Name> {
        let lineage = &self.instances[self.sections[section].instance].flat.lineage;
        lineage.iter().copied().find(|it| it.text == name)
    }

    /// What the path means in `section`, if it means one thing.
    pub fn resolve_uniquely(&self, path: &[&str], section: usize) -> Option<StateOrChoice> {
        let [places] = &self.resolve(path, section).ok()?[..] else { return None };
        places.last().copied()
    }

    pub fn find_place(&mut self, path: &Path, section: usize) -> Option<StateOrChoice> {
        let names: Vec<&str> = path.names.iter().map(|name| &*name.text).collect();
        match self.resolve(&names, section).as_deref() {
            Err(longest) => self.report_unknown_place(path, longest, section),
            Ok([places]) => {
                let top = self.instances[self.sections[section].instance].section;
                for (name, &place) in path.names.iter().zip(places) {
                    let is_machine = place == StateOrChoice::State(self.sections[top].state);
                    let machine = self.machine_named(&name.text, section).filter(|_| is_machine);
                    let declared = machine.map_or(self.place_name(place).span, |it| it.span);
                    self.report.refer(name.span, declared);
                }
                return places.last().copied();
            }
            Ok(matches) => self.report_ambiguous(path, matches, section),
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

    /// `captured_target`, for a jump whose `path` was found to mean `place`.
    pub fn check_capture(
        &mut self,
        path: &Path,
        place: StateOrChoice,
        section: usize,
    ) -> Option<()> {
        let [name] = &path.names[..] else { return None };
        let used = &self.sections[self.sections[section].used?];
        let outer = self.resolve_uniquely(&[&name.text], self.sections[section].parent?)?;
        // Lookup finds a deeper state of the used machine only if no state outside has the name.
        if used.children.get(&*name.text) != Some(&place)
            || !matches!(outer, StateOrChoice::State(_))
        {
            return None;
        }
        let machine = &self.instances[used.instance].tree.name.text;
        let for_outer = match self.path_to(outer, section) {
            Some(path) => format!("write `{path}`"),
            None => "rename one of the two".to_owned(),
        };
        let for_inner = self
            .path_to(place, section)
            .map_or_else(String::new, |path| format!("; for the used machine's, write `{path}`"));
        let message =
            format!("this goes to the `{}` of `{machine}`, not to the one outside", name.text);
        let error = Diagnostic::new(Code::CapturedTarget, path.span, message)
            .related(self.place_name(place).span, "it goes here")
            .related(self.place_name(outer).span, "just outside the use, the name means this")
            .help(format!("to go to the state outside, {for_outer}{for_inner}"));
        self.report.fail(error)
    }

    /// The shortest path of two names or more that means `place` in `section`, if there is one.
    pub fn path_to(&self, place: StateOrChoice, section: usize) -> Option<String> {
        let around = match place {
            StateOrChoice::State(id) => self.machine.states[id].parent?,
            StateOrChoice::Choice(id) => self.machine.choices[id].state,
        };
        let mut path = vec![&*self.place_name(place).text];
        let instance = &self.instances[self.sections[section].instance];
        self.machine.path_up(around).find_map(|state| {
            let is_machine = state == self.sections[instance.section].state;
            let name = &self.machine.states[state].name.text;
            path.insert(0, if is_machine { &instance.flat.lineage[0].text } else { name });
            (self.resolve_uniquely(&path, section) == Some(place)).then(|| path.join("."))
        })
    }

    fn report_unknown_place(&mut self, path: &Path, found: &[StateOrChoice], section: usize) {
        if self.is_incomplete {
            return;
        }
        let name = &path.names[found.len()];
        let instance = self.sections[section].instance;
        let last = self.instances[instance].last;
        let of_this_name =
            self.instances[instance..=last].iter().filter_map(|it| it.places.get(&*name.text));
        let elsewhere =
            of_this_name.flatten().find(|place| matches!(place, StateOrChoice::State(_)));
        let path_there = elsewhere.and_then(|&place| {
            let is_plain = self.resolve_uniquely(&[&name.text], section) == Some(place);
            if is_plain { Some(name.text.clone()) } else { self.path_to(place, section) }
        });
        let remedy = match (path_there, found.last()) {
            (Some(path), _) => format!("from here it is `{path}`"),
            (None, Some(&outer)) if name.text == "history" => {
                format!("the word comes first: `history {}`", self.place_name(outer).text)
            }
            (None, Some(&outer)) => {
                format!(
                    "declare it inside `{}`: `state {} {{ … }}`",
                    self.place_name(outer).text,
                    name.text
                )
            }
            (None, None) => other_tools_help(&name.text).map_or_else(
                || format!("declare it: `state {} {{ … }}`", name.text),
                str::to_owned,
            ),
        };
        let candidates: Vec<&str> = match found.last() {
            _ if elsewhere.is_some() || !self.report.wants_suggestions() => Vec::new(),
            Some(&StateOrChoice::State(id)) => {
                let children = self.machine.states[id].children.iter();
                let children = children.filter(|&&child| !self.machine.states[child].is_hidden);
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
            let path = self.path_to(place, section).map(|path| format!("`{path}`"));
            let label = format!("this is {}", path.as_deref().unwrap_or("one of them"));
            error = error.related(self.place_name(place).span, label);
            paths.extend(path);
        }
        self.report.error(match paths.is_empty() {
            true => error.help("rename one of them"),
            false => error.help(format!("did you mean {}?", paths.join(" or "))),
        });
    }
}
