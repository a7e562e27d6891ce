//! What the name of a value, an event or an action means where it is written.

use std::collections::HashMap;

use super::builder::{Builder, Declared, Item, Space};
use crate::ir::*;
use crate::syntax::tree::Name;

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
    pub fn sections_up(&self, section: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(section), |&section| self.sections[section].parent)
    }

    /// What the instance declares, or a machine that it uses.
    pub fn find_in_instance(&self, instance: usize, space: Space, name: &str) -> Option<Declared> {
        self.instances[instance].names[space].get(name).copied().or_else(|| {
            let joined = self.joined[space].get(name)?;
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
            candidates.extend(
                self.instances[instance].names[space].keys().chain(self.joined[space].keys()),
            );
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
            (_, "state") => Some("`in(Idle)` tells whether a state is active".to_owned()),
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
}
