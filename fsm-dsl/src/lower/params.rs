//! Declares params, and gives each its default.

use super::builder::{Builder, Declared, Item, Space, placeholder};
use super::graph::{self, Edge};
use super::lookup::{Context, Scope};
use super::param_sources::{DefaultSource, ParamSource, taken};
use super::report::Naming;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;
use crate::syntax::tree::{Name, Setting};

impl<'a> Builder<'_, 'a> {
    pub fn declare_param(&mut self, instance: usize, name: &'a Name, ty: &Name, docs: &[String]) {
        let owner = self.instances[instance].owner;
        let source = self.instances[instance].flat.params.get(&name.text);
        let is_declared_again = source.is_some_and(|source| {
            source.interface.is_some()
                && source.declaration().is_some_and(|it| it.span == name.span)
        });
        let first = self.instances[instance].names[Space::Values].get(&*name.text).copied();
        match first.filter(|_| is_declared_again) {
            Some(Declared { span, item: Item::Param(id) }) => {
                self.report.refer(name.span, span);
                self.declare_param_again(id, ty, docs);
            }
            _ => {
                let item = self.param(owner, name, ty, docs);
                self.declare(instance, Space::Values, name, item);
            }
        }
    }

    fn declare_param_again(&mut self, id: ParamId, ty: &Name, docs: &[String]) {
        let first = &mut self.machine.params[id];
        if !docs.is_empty() {
            first.name.docs = docs.to_vec();
        }
        if self.globals.find_type(ty, self.report).is_some_and(|ty| ty != first.ty) {
            let message = format!("`{}` has another type in its interface", first.name.text);
            let error = Diagnostic::new(Code::TypeMismatch, ty.span, message)
                .related(first.name.span, "declared here");
            self.report.error(error.help(format!("write `{}`", self.program.type_name(first.ty))));
        }
    }

    /// Makes the params that only replacements bring. They get their names last of all.
    pub fn add_brought_params(&mut self, instance: usize) {
        for source in self.instances[instance].flat.params.iter().filter(|it| !it.is_own()) {
            self.param(instance, source.name, source.ty, source.docs);
        }
    }

    pub fn name_brought_params(&mut self, instance: usize) {
        let (flat, top) = (self.instances[instance].flat, self.instances[instance].section);
        for source in flat.params.iter() {
            let (name, Some(brought)) = (&*source.name.text, source.brought().next()) else {
                continue;
            };
            if source.is_own() {
                continue;
            }
            let var = self.sections[top].vars.get(name).copied();
            let value = var.or_else(|| self.find_in_instance(instance, Space::Values, name));
            let rival = value.map(|it| it.span);
            let rival = rival.or_else(|| self.globals.const_span(name, brought.machine.span.file));
            let mut item = self.instances[instance].params[name];
            if rival.is_some() || name == "beats" {
                self.report.error(taken(name, brought.machine, rival));
                item = Item::Broken;
            }
            let declared = Declared { span: source.name.span, item };
            self.instances[instance].names[Space::Values].insert(name, declared);
        }
    }

    /// A new param, unless `instance` is a replacement that brings this one to its user.
    fn param(&mut self, instance: usize, name: &'a Name, ty: &Name, docs: &[String]) -> Item {
        let item = self.brought_param(instance, &name.text).or_else(|| {
            let name = self.report.symbol(name, docs, Naming::ValueOrEvent);
            let found = self.globals.find_type(ty, self.report)?;
            if matches!(found, Type::Host(_)) {
                let help = "a param is worked out at compile time; make this an `input`";
                self.report.misplaced(ty.span, "a param cannot have a host type", help);
                return None;
            }
            let default = placeholder(found, name.span);
            let param = Param { name, ty: found, default, is_public: instance == 0 };
            Some(Item::Param(self.machine.params.push(param)))
        });
        let item = item.unwrap_or(Item::Broken);
        self.instances[instance].params.entry(&name.text).or_insert(item);
        item
    }

    /// The user's param, if `instance` is a replacement that brings its param `name` there.
    pub fn brought_param(&self, instance: usize, name: &str) -> Option<Item> {
        let user = self.instances[instance].user.as_ref()?;
        let (state, user) = (user.replaced?, &self.instances[self.sections[user.section].instance]);
        user.flat.params.get(name)?.brought().find(|it| it.state == state)?;
        user.params.get(name).copied()
    }

    pub fn lower_defaults(&mut self, instance: usize) {
        for source in self.instances[instance].flat.params.iter() {
            if self.brought_param(instance, &source.name.text).is_none()
                && let Some((id, default)) = self.default_of(instance, source)
            {
                self.machine.params[id].default = default;
            }
        }
    }

    fn default_of(&mut self, instance: usize, source: &ParamSource<'a>) -> Option<(ParamId, Expr)> {
        let (name, top) = (&*source.name.text, self.instances[instance].section);
        let Item::Param(id) = *self.instances[instance].params.get(name)? else { return None };
        let (ty, context) = (self.machine.params[id].ty, Context::Tuning("a param's default"));
        let mut value = placeholder(ty, source.name.span);
        for default in &source.defaults {
            value = match *default {
                DefaultSource::Interface(written) => {
                    let scope = self.interface_instance(instance, source.interface?)?;
                    let scope = Scope::new(self.instances[scope].section, context);
                    self.typed_or_placeholder(written, ty, &scope)
                }
                DefaultSource::Declared(_, written) => {
                    self.typed_or_placeholder(written, ty, &Scope::new(top, context))
                }
                DefaultSource::Argument(argument) => self.new_default(top, source, value, argument),
                DefaultSource::Brought(brought) => {
                    let inner = *self.instances[instance].replacements.get(&brought.state)?;
                    let theirs = self.instances[inner].flat.params.get(name)?;
                    let (_, old) = self.default_of(inner, theirs)?;
                    match brought.argument {
                        Some(argument) => self.new_default(top, source, old, argument),
                        None => old,
                    }
                }
            };
        }
        Some((id, value))
    }

    /// An argument in which the param's own name means its `old` default.
    fn new_default(
        &mut self,
        section: usize,
        source: &ParamSource<'a>,
        old: Expr,
        argument: &Setting,
    ) -> Expr {
        let (ty, Name { text, span }) = (old.ty, source.name);
        let name = Symbol { text: text.clone(), span: *span, docs: Vec::new() };
        let default = placeholder(ty, *span);
        let id = self.machine.params.push(Param { name, ty, default, is_public: false });
        let mut scope = Scope::new(section, Context::Tuning("the argument of a machine"));
        scope.bind(source.name, Item::Param(id));
        let value = self.typed_or_placeholder(&argument.value, ty, &scope);
        // A private param takes no room while its default is a constant.
        if value.find(|it| matches!(it.kind, ExprKind::Param(read) if read == id)).is_some() {
            self.machine.params[id].default = old;
        }
        value
    }

    pub fn param_order(&mut self, variant: Option<VariantId>) -> Vec<ParamId> {
        let machine = &self.machine;
        let edges_of = |(id, param): (ParamId, &Param)| {
            let default = variant.and_then(|variant| machine.variants[variant].default_of(id));
            let mut edges = Vec::new();
            default.unwrap_or(&param.default).walk(&mut |expr| {
                if let ExprKind::Param(read) = expr.kind {
                    edges.push(Edge { to: read.index(), span: Some(expr.span) });
                }
            });
            edges
        };
        let sorted = graph::sort(&machine.params.iter().map(edges_of).collect::<Vec<_>>());
        for cycle in &sorted.cycles {
            let name = |id| format!("`{}`", machine.params[ParamId::from_index(id)].name.text);
            let error = graph::cycle_error(cycle, "a param's value depends on itself", name);
            self.report.error(error.help("give one of these params a value of its own"));
        }
        sorted.order.into_iter().map(ParamId::from_index).collect()
    }
}
