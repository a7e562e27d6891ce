//! What a name means where it is written.

use std::collections::HashMap;

use super::builder::{Builder, Declared, Item, Place};
use super::declarations::Space;
use crate::diagnostic::{Code, Diagnostic};
use crate::model::*;
use crate::syntax::tree::{Name, Path};

const MOST_PATHS_SHOWN: usize = 4;

pub struct Scope<'a> {
    pub section: usize,
    pub context: Context,
    /// While vars are set, this one and those after it cannot be seen yet.
    pub first_unset_var: Option<VarId>,
    locals: HashMap<&'a str, Declared>,
    /// What each local hid, in the order declared.
    hidden: Vec<(&'a str, Option<Declared>)>,
}

/// What an expression may read.
#[derive(Clone, Copy, PartialEq)]
pub enum Context {
    /// Literals and params only. Holds the name of the place, for errors.
    Tuning(&'static str),
    Running,
    Tick,
    Test {
        is_started: bool,
    },
}

impl<'a> Scope<'a> {
    pub fn new(section: usize, context: Context) -> Self {
        Self { section, context, first_unset_var: None, locals: HashMap::new(), hidden: Vec::new() }
    }

    pub fn bind(&mut self, name: &'a Name, item: Item) {
        let hidden = self.locals.insert(&name.text, Declared { span: name.span, item });
        self.hidden.push((&name.text, hidden));
    }

    pub fn local(&self, name: &str) -> Option<Declared> {
        self.locals.get(name).copied()
    }

    /// Runs `inner`, then forgets the locals that it bound.
    pub fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.hidden.len();
        let result = inner(self);
        for (name, hidden) in self.hidden.drain(outer..).rev() {
            match hidden {
                Some(declared) => self.locals.insert(name, declared),
                None => self.locals.remove(name),
            };
        }
        result
    }
}

impl<'a> Builder<'_, 'a> {
    fn sections_up(&self, section: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(section), |&section| self.sections[section].parent)
    }

    /// What the instance declares, or a machine that it uses.
    pub fn find_in_instance(&self, instance: usize, space: Space, name: &str) -> Option<Declared> {
        self.names(instance, space).get(name).copied().or_else(|| {
            let joined = self.joined(space).get(name)?;
            let inside = instance..=self.instances[instance].last;
            joined.instances.iter().any(|it| inside.contains(it)).then_some(joined.declared)
        })
    }

    pub fn peek(&self, space: Space, name: &str, scope: &Scope) -> Option<Declared> {
        let is_set = |declared: &Declared| match (declared.item, scope.first_unset_var) {
            (Item::Var(id), Some(unset)) => id < unset,
            _ => true,
        };
        let var = |section: usize| self.sections[section].vars.get(name).copied().filter(is_set);
        let inner = || scope.local(name).or_else(|| self.sections_up(scope.section).find_map(var));
        let inner = if space == Space::Values { inner() } else { None };
        inner.or_else(|| self.find_in_instance(self.sections[scope.section].instance, space, name))
    }

    /// Never gives [`Item::Broken`].
    pub fn find(&mut self, space: Space, name: &Name, scope: &Scope) -> Option<Item> {
        let Some(declared) = self.peek(space, &name.text, scope) else {
            self.report_unknown(space, name, scope);
            return None;
        };
        self.report.refer(name.span, declared.span);
        Some(declared.item).filter(|item| *item != Item::Broken)
    }

    fn report_unknown(&mut self, space: Space, name: &Name, scope: &Scope) {
        if self.is_incomplete {
            return;
        }
        let text = &*name.text;
        let instance = self.sections[scope.section].instance;
        let (kind, declaration) = match space {
            Space::Values => {
                ("value", format!("`input {text}: bool;`, or as a `sensor`, `param` or `var`"))
            }
            Space::Events => ("event", format!("`event {text};`")),
            Space::Actions => ("action", format!("`action {text}();`")),
        };
        let mut spaces = [Space::Values, Space::Events, Space::Actions].into_iter();
        let remedy = if let Some(other) = spaces.find_map(|other| self.peek(other, text, scope)) {
            match other.item {
                Item::Event(_) => format!("`{text}` is an event; wait for it with `on {text}`"),
                item => format!("`{text}` is {}, which cannot stand here", item.describe()),
            }
        } else if let Some(remedy) = self.habit_from_rust(text).filter(|_| space == Space::Values) {
            remedy
        } else if space == Space::Values && self.sections[scope.section].vars.contains_key(text) {
            "a var's initialiser sees only the vars written before it".to_owned()
        } else if space == Space::Values && self.instances[instance].places.contains_key(text) {
            format!("`{text}` is a state; `in({text})` tells whether it is active")
        } else if space == Space::Events && matches!(text, "enter" | "exit" | "tick") {
            format!("`{text} {{ ... }}` is a block of its own, with no `on`")
        } else {
            format!("declare it in the machine: {declaration}")
        };
        let mut candidates: Vec<&str> = Vec::new();
        if self.report.wants_suggestions() {
            candidates.extend(self.names(instance, space).keys().chain(self.joined(space).keys()));
            if space == Space::Values {
                candidates.extend(
                    self.sections_up(scope.section).flat_map(|it| self.sections[it].vars.keys()),
                );
                candidates.extend(scope.locals.keys());
                candidates.extend(["true", "false", "far", "elapsed"]);
            }
        }
        self.report.unknown(kind, name, candidates, &remedy);
    }

    /// What to write in place of an unknown value that would mean something in Rust.
    fn habit_from_rust(&self, text: &str) -> Option<String> {
        let mut enums = self.program.enums.values();
        let owner = enums.find(|it| it.variants.iter().any(|variant| variant.text == text));
        match (owner, text) {
            (Some(owner), _) => Some(format!("name its enum too: `{}::{text}`", owner.name.text)),
            (_, "self") => Some("there is no `self`; write the name alone".to_owned()),
            (_, "None") => Some(
                "compare with a var that is never set, which holds its type's `Default`".to_owned(),
            ),
            _ => None,
        }
    }

    pub fn find_event(&mut self, name: &Name, scope: &Scope) -> Option<EventId> {
        if let Item::Event(id) = self.find(Space::Events, name, scope)? { Some(id) } else { None }
    }

    pub fn find_action(&mut self, name: &Name, scope: &Scope) -> Option<ActionId> {
        if let Item::Action(id) = self.find(Space::Actions, name, scope)? { Some(id) } else { None }
    }

    fn child(&self, section: usize, name: &str) -> Option<Place> {
        let mut sections = std::iter::once(section).chain(self.sections[section].used);
        sections.find_map(|section| self.sections[section].children.get(name).copied())
    }

    /// The place for each name of `path`, as far as it can be followed from `first`.
    fn follow(&self, first: Place, path: &Path) -> Vec<Place> {
        let mut rest = path.names[1..].iter();
        let next = |place: &Place| match *place {
            Place::State(id) => self.child(self.state_sections[id], &rest.next()?.text),
            Place::Choice(_) => None,
        };
        std::iter::successors(Some(first), next).collect()
    }

    /// Where the first name of a path may lie, in groups from the nearest scope outward.
    fn starts(&self, section: usize, name: &str) -> impl Iterator<Item = Vec<Place>> {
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
                    .filter(|place| matches!(place, Place::State(_)) == is_state)
                    .collect()
            })
        };
        nearby.chain(of_kind(true)).chain(of_kind(false))
    }

    pub fn find_place(&mut self, path: &Path, section: usize) -> Option<Place> {
        let mut longest = Vec::new();
        let mut whole: Vec<Vec<Place>> = Vec::new();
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
            Place::State(id) => Some(id),
            Place::Choice(id) => {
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
    fn path_from(&self, section: usize, place: Place) -> String {
        let top = self.sections[self.instances[self.sections[section].instance].section].state;
        let around = match place {
            Place::State(id) => self.machine.states[id].parent.unwrap_or(top),
            Place::Choice(id) => self.machine.choices[id].state,
        };
        let outer = self.machine.path_up(around).take_while(|&state| state != top);
        let mut names: Vec<&str> =
            outer.map(|state| &*self.machine.states[state].name.text).collect();
        names.reverse();
        names.push(&self.place_name(place).text);
        names.join(".")
    }

    fn report_unknown_place(&mut self, path: &Path, found: &[Place], section: usize) {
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
            Some(&Place::State(id)) => {
                let children = self.machine.states[id].children.iter();
                children.map(|&child| &*self.machine.states[child].name.text).collect()
            }
            Some(Place::Choice(_)) => Vec::new(),
            None => self.instances[instance].places.keys().copied().collect(),
        };
        self.report.unknown("state", name, candidates, &remedy);
    }

    fn report_ambiguous(&mut self, path: &Path, matches: &[Vec<Place>], section: usize) {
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
