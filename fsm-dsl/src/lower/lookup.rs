//! What the name of a value, an event or an action means where it is written.

use std::collections::HashMap;

use super::builder::{Builder, Declared, Item, Space};
use super::unknown::Usage;
use crate::ir::*;
use crate::source::Span;
use crate::syntax::tree::Name;

pub struct Scope<'a> {
    pub section: usize,
    pub context: Context,
    /// While vars are set, this one and those after it cannot be seen yet.
    pub first_unset_var: Option<VarId>,
    /// Whether this is the guard or the block of an `every`.
    pub has_beats: bool,
    pub is_in_plain_for: bool,
    /// False in a const, and in a function of a file.
    pub sees_machine: bool,
    /// In the body of a function that is being copied in, the outermost call.
    pub call: Option<Span>,
    /// What the nearest `on` names.
    pub subject: Option<Subject>,
    pub locals: HashMap<&'a str, Declared>,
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
    Claim {
        has_dt: bool,
        is_in_held: bool,
    },
}

impl<'a> Scope<'a> {
    pub fn new(section: usize, context: Context) -> Self {
        Self {
            section,
            context,
            first_unset_var: None,
            has_beats: false,
            is_in_plain_for: false,
            sees_machine: true,
            call: None,
            subject: None,
            locals: HashMap::new(),
            hidden: Vec::new(),
        }
    }

    /// Whether this is the text of a test, and not that of a function which it calls.
    pub fn is_test(&self) -> bool {
        matches!(self.context, Context::Test { .. }) && self.call.is_none()
    }

    pub fn is_claim(&self) -> bool {
        matches!(self.context, Context::Claim { .. })
    }

    /// The same names, in a place that may read other things.
    pub fn with_context(&self, context: Context) -> Self {
        Self { context, locals: self.locals.clone(), hidden: Vec::new(), ..*self }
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
        let (outer, subject) = (self.hidden.len(), self.subject);
        let result = inner(self);
        self.subject = subject;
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

    /// Whether `elapsed` and `in` can stand here.
    pub fn has_states(&self, scope: &Scope) -> bool {
        scope.sees_machine && !self.is_interface(self.sections[scope.section].instance)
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
        if !scope.sees_machine {
            return scope.local(name).filter(|_| space == Space::Values);
        }
        // In a function a name means the same for each caller, and reading it is refused instead.
        let unset = scope.first_unset_var.filter(|_| scope.call.is_none());
        let is_set = |declared: &Declared| match (declared.item, unset) {
            (Item::Var(id), Some(unset)) => id < unset,
            _ => true,
        };
        let var = |section: usize| self.sections[section].vars.get(name).copied().filter(is_set);
        let inner = || scope.local(name).or_else(|| self.sections_up(scope.section).find_map(var));
        let inner = if space == Space::Values { inner() } else { None };
        inner.or_else(|| self.find_in_instance(self.sections[scope.section].instance, space, name))
    }

    /// Never gives [`Item::Broken`].
    pub fn find(&mut self, name: &Name, usage: Usage, scope: &Scope) -> Option<Item> {
        let constant = || self.find_const(name).filter(|_| usage.space() == Space::Values);
        let Some(declared) = self.peek(usage.space(), &name.text, scope).or_else(constant) else {
            self.report_unknown(name, usage, scope);
            return None;
        };
        self.report.refer(name.span, declared.span);
        Some(declared.item).filter(|item| *item != Item::Broken)
    }

    pub fn find_event(&mut self, name: &Name, usage: Usage, scope: &Scope) -> Option<EventId> {
        if let Item::Event(id) = self.find(name, usage, scope)? { Some(id) } else { None }
    }
}
