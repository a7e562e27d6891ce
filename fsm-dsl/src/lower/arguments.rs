//! A used machine as a function: the arguments that it takes, and the results that it gives.

use std::collections::HashMap;

use super::builder::{Builder, Declared, Item, Space, StateOrChoice, User};
use super::lookup::{Context, Scope};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;
use crate::source::Span;
use crate::syntax::tree::{Name, Setting};

impl<'a> Builder<'_, 'a> {
    /// Sets the params of a used machine. Arguments for its vars wait for the last pass.
    pub fn lower_arguments(&mut self, instance: usize) {
        let Some(User { section, arguments, replaced }) = self.instances[instance].user else {
            return;
        };
        let scope = Scope::new(section, Context::Tuning("the argument of a used machine"));
        let mut seen = HashMap::new();
        for setting @ Setting { name, value } in arguments {
            if let Some(first) = seen.insert(&*name.text, name.span) {
                self.report.set_twice(name, first);
            } else if replaced.is_none() && self.argument_var(instance, name).is_some() {
                continue;
            } else if let Some(id) = self.find_param(instance, setting, &scope, replaced.is_none())
                // The argument for a param that is brought has become its default.
                && self.brought_param(instance, &name.text).is_none()
            {
                let ty = self.machine.params[id].ty;
                self.machine.params[id].default = self.typed_or_placeholder(value, ty, &scope);
            }
        }
    }

    /// Puts the arguments for vars in place of their initialisers.
    pub fn lower_var_arguments(&mut self) {
        for instance in 0..self.instances.len() {
            let Some(User { section, arguments, replaced: None }) = self.instances[instance].user
            else {
                continue;
            };
            for Setting { name, value } in arguments {
                if let Some(Item::Var(id)) = self.argument_var(instance, name) {
                    let (ty, scope) =
                        (self.machine.vars[id].ty, Scope::new(section, Context::Running));
                    self.machine.vars[id].initialiser =
                        self.typed_or_placeholder(value, ty, &scope);
                }
            }
        }
    }

    fn argument_var(&mut self, instance: usize, name: &Name) -> Option<Item> {
        let var = *self.sections[self.instances[instance].section].vars.get(&*name.text)?;
        self.report.refer(name.span, var.span);
        Some(var.item)
    }

    /// The param of `instance` that a setting names. `takes_vars` is only for the editor.
    pub fn find_param(
        &mut self,
        instance: usize,
        Setting { name, value }: &Setting,
        scope: &Scope,
        takes_vars: bool,
    ) -> Option<ParamId> {
        let found = &self.instances[instance];
        let (names, vars) = (&found.names[Space::Values], &self.sections[found.section].vars);
        match names.get(&*name.text).or(vars.get(&*name.text)).copied() {
            Some(Declared { span, item: Item::Param(id) }) => {
                self.report.refer(name.span, span);
                return Some(id);
            }
            Some(Declared { item: Item::Broken, .. }) => {}
            Some(Declared { item, .. }) => {
                let (text, kind) = (&name.text, item.describe());
                let message = format!("`{text}` is {kind}, and only a param can be set here");
                self.report.misplaced(
                    name.span,
                    message,
                    "declare a `param` for what is to be tuned",
                );
            }
            None if found.user.is_some() && found.places.contains_key(&*name.text) => {
                let (machine, state) = (&found.tree.name.text, &name.text);
                let help = format!(
                    "declare a machine for it, and use that: `machine … = {machine}({state}: …);`"
                );
                self.report.misplaced(name.span, "a state cannot be replaced here", help);
                // The text may name what the replacement would have declared.
                self.is_incomplete = true;
            }
            None if found.flat.is_incomplete => {}
            None => {
                let params = names.iter().filter(|(_, it)| matches!(it.item, Item::Param(_)));
                let settable = params.chain(vars.iter().filter(|_| takes_vars));
                let settable: Vec<_> = settable.map(|(name, it)| (*name, it.span)).collect();
                let machine = &found.tree.name.text;
                self.report.offer_declared(name, settable.iter().copied());
                let (inside, ty) = (instance + 1..found.last + 1, self.guess_type(value, scope));
                let remedy =
                    self.unknown_param_help(&name.text, &ty, inside, &format!("`{machine}`"));
                self.report.unknown("param", name, settable.iter().map(|it| it.0), &remedy);
            }
        }
        None
    }

    /// The top level of the machine that `path` uses, if it names such a state.
    pub fn used_by(&self, path: &[Name], scope: &Scope) -> Option<usize> {
        let body = &self.sections[scope.section];
        if let [name] = path
            && name.text == self.machine.states[body.state].name.text
            && body.used.is_some()
        {
            return body.used;
        }
        let path: Vec<&str> = path.iter().map(|name| &*name.text).collect();
        match self.resolve_uniquely(&path, scope.section)? {
            StateOrChoice::State(id) => self.sections[self.state_sections[id]].used,
            StateOrChoice::Choice(_) => None,
        }
    }

    /// `Go.result`, where `top` is the top level of the machine that `Go` uses.
    pub fn result_of_use(
        &mut self,
        top: usize,
        names: &[Name],
        span: Span,
        scope: &Scope,
    ) -> Option<Expr> {
        let (name, path) = names.split_last()?;
        let (state, vars) =
            (&self.machine.states[self.sections[top].state], &self.sections[top].vars);
        self.report.refer(path.last()?.span, state.name.span);
        let Some(&var) = vars.get(&*name.text) else {
            let machine = &self.instances[self.sections[top].instance].tree.name.text;
            let remedy = format!("only the top-level vars of `{machine}` can be read this way");
            self.report.offer_declared(name, vars.iter().map(|(name, it)| (*name, it.span)));
            self.report.unknown("var", name, vars.keys().copied(), &remedy);
            return None;
        };
        self.report.refer(name.span, var.span);
        let Item::Var(id) = var.item else { return None };
        let (message, help) = if self.sections[scope.section].used != Some(top) {
            (
                "only the body of a use can read the vars of its machine",
                "copy it there into a var of this machine",
            )
        } else if scope.first_unset_var.is_some() {
            (
                "the vars of a used machine are set after those of the body",
                "assign it in an `enter` block of the body",
            )
        } else {
            return self.reading(ExprKind::Var(id), self.machine.vars[id].ty, span, scope);
        };
        self.refuse(Diagnostic::new(Code::Misplaced, span, message).help(help), scope)
    }
}
