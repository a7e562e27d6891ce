//! The third pass: all that is worked out from literals and params alone.

use std::collections::HashMap;

use super::builder::{Builder, Declared, Item, Space, placeholder};
use super::graph::{self, Edge};
use super::lookup::{Context, Scope};
use super::report::Naming;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;
use crate::syntax::tree::{self, Member, MemberKind, Name};

impl<'a> Builder<'_, 'a> {
    pub fn lower_tuning(&mut self) {
        for instance in 0..self.instances.len() {
            let section = self.instances[instance].section;
            for member in self.sections[section].members {
                self.lower_tuning_of(instance, member);
            }
            if let Some((user, arguments)) = self.instances[instance].user {
                let scope = Scope::new(user, Context::Tuning("the argument of a used machine"));
                for (param, value) in self.settings(instance, arguments, &scope) {
                    self.machine.params[param].default = value;
                }
            }
        }
        (0..self.sections.len()).for_each(|section| self.lower_var_ranges(section));
        self.machine.param_order = self.param_order(None);
        for id in self.machine.variants.ids() {
            if self.machine.variants[id]
                .defaults
                .iter()
                .any(|(_, value)| value.constant().is_none())
            {
                self.machine.variants[id].param_order = Some(self.param_order(Some(id)));
            }
        }
    }

    fn lower_tuning_of(&mut self, instance: usize, member: &'a Member) {
        let section = self.instances[instance].section;
        match &member.kind {
            MemberKind::Param { name, default, .. } => {
                if let Some(Item::Param(id)) = self.own_value(instance, name) {
                    let scope = Scope::new(section, Context::Tuning("a param's default"));
                    self.machine.params[id].default =
                        self.typed_or_placeholder(default, self.machine.params[id].ty, &scope);
                }
            }
            MemberKind::Variant { name, settings, .. } if instance == 0 => {
                self.lower_variant(member, name, settings)
            }
            MemberKind::Input(input) => {
                if let Some(Item::Input(id)) = self.own_value(instance, &input.name) {
                    let bounds =
                        self.bounds(section, input.bounds.as_ref(), self.machine.inputs[id].ty);
                    self.machine.inputs[id].bounds = bounds;
                }
            }
            MemberKind::Sensor(sensor) => {
                if let Some(Item::Sensor(id)) = self.own_value(instance, &sensor.name) {
                    let bounds =
                        self.bounds(section, sensor.bounds.as_ref(), self.machine.sensors[id].ty);
                    self.machine.sensors[id].bounds = bounds;
                    self.machine.sensors[id].period = self.period(section, sensor);
                }
            }
            _ => {}
        }
    }

    fn lower_var_ranges(&mut self, section: usize) {
        for member in self.sections[section].members {
            if let MemberKind::Var { name, bounds: Some(bounds), .. } = &member.kind
                && let Some(&Declared { item: Item::Var(id), .. }) =
                    self.sections[section].vars.get(&*name.text)
            {
                self.machine.vars[id].bounds =
                    self.bounds(section, Some(bounds), self.machine.vars[id].ty);
            }
        }
    }

    /// What `name` declares, unless it joins an outer or earlier declaration, whose range and period count.
    fn own_value(&self, instance: usize, name: &Name) -> Option<Item> {
        let own = *self.instances[instance].names[Space::Values].get(&*name.text)?;
        let is_shared = matches!(own.item, Item::Input(_) | Item::Sensor(_));
        let joined = self.joined[Space::Values].get(&*name.text);
        let yields = is_shared && joined.is_some_and(|joined| joined.instances[0] != instance);
        (own.span == name.span && !yields).then_some(own.item)
    }

    fn lower_variant(&mut self, member: &Member, name: &'a Name, settings: &'a [tree::Setting]) {
        let symbol = self.report.symbol(name, &member.preamble.docs, Naming::Other);
        let mut defaults = self.settings(0, settings, &Scope::new(0, Context::Tuning("a variant")));
        defaults.sort_by_key(|(param, _)| *param);
        if let Some(&first) = self.variant_names.get(&*name.text) {
            let first = self.machine.variants[first].name.span;
            return self.report.duplicate(
                &name.text,
                first,
                name.span,
                "rename or remove one of the variants",
            );
        }
        let id = self.machine.variants.push(Variant { name: symbol, defaults, param_order: None });
        self.variant_names.insert(&name.text, id);
    }

    /// Values for the params of `instance`.
    fn settings(
        &mut self,
        instance: usize,
        settings: &'a [tree::Setting],
        scope: &Scope,
    ) -> Vec<(ParamId, Expr)> {
        let mut seen = HashMap::new();
        let mut lowered = Vec::new();
        for tree::Setting { name, value } in settings {
            let Some(param) = self.find_param(instance, name, value, scope) else { continue };
            if let Some(first) = seen.insert(param, name.span) {
                let error = Diagnostic::new(
                    Code::DuplicateName,
                    name.span,
                    format!("`{}` is set twice", name.text),
                );
                self.report.error(
                    error.related(first, "first set here").help("keep one of the two values"),
                );
            } else {
                lowered.push((
                    param,
                    self.typed_or_placeholder(value, self.machine.params[param].ty, scope),
                ));
            }
        }
        lowered
    }

    fn find_param(
        &mut self,
        instance: usize,
        name: &Name,
        value: &tree::Expr,
        scope: &Scope,
    ) -> Option<ParamId> {
        let names = &self.instances[instance].names[Space::Values];
        let params = names.iter().filter(|(_, it)| matches!(it.item, Item::Param(_)));
        self.report.offer_declared(name, params.clone().map(|(name, it)| (*name, it.span)));
        match names.get(&*name.text).copied() {
            Some(Declared { span, item: Item::Param(id) }) => {
                self.report.refer(name.span, span);
                return Some(id);
            }
            Some(Declared { item: Item::Broken, .. }) => {}
            Some(Declared { item, .. }) => {
                let message = format!(
                    "`{}` is {}, and only a param can be set here",
                    name.text,
                    item.describe()
                );
                self.report.misplaced(
                    name.span,
                    message,
                    "declare a `param` for what is to be tuned",
                );
            }
            None => {
                let ty = self.guess_type(value, scope);
                let names = &self.instances[instance].names[Space::Values];
                let params = names.iter().filter(|(_, it)| matches!(it.item, Item::Param(_)));
                let remedy = format!(
                    "declare it in `{}`: `param {}: {ty} = …;`",
                    self.instances[instance].tree.name.text, name.text
                );
                self.report.unknown("param", name, params.map(|(name, _)| *name), &remedy);
            }
        }
        None
    }

    fn bounds(&mut self, section: usize, bounds: Option<&'a tree::Bounds>, ty: Type) -> Bounds {
        let Some(bounds) = bounds else { return Bounds::default() };
        if matches!(ty, Type::Bool | Type::Enum(_) | Type::Host(_)) {
            let message =
                format!("a value of type `{}` cannot have a range", self.program.type_name(ty));
            let error = Diagnostic::new(Code::TypeMismatch, bounds.span, message);
            self.report
                .error(error.help("remove the range; it is for numbers, times and percentages"));
            return Bounds::default();
        }
        let scope = Scope::new(section, Context::Tuning("a range"));
        let mut end =
            |end: &'a Option<tree::Expr>| Some(self.worked_out_once(end.as_ref()?, ty, &scope));
        Bounds { low: end(&bounds.low), high: end(&bounds.high) }
    }

    fn period(&mut self, section: usize, sensor: &'a tree::Sensor) -> Option<Expr> {
        let period = sensor.period.as_ref()?;
        if !sensor.fields.is_empty() {
            let help = "remove the period, or declare a sensor without arguments for each question";
            self.report.misplaced(
                period.span,
                "a sensor with arguments cannot keep its answer",
                help,
            );
            return None;
        }
        Some(self.worked_out_once(
            period,
            Type::Time,
            &Scope::new(section, Context::Tuning("a sensor's period")),
        ))
    }

    /// A constant or a param with the value of `written`, so that each use of it is small.
    fn worked_out_once(&mut self, written: &'a tree::Expr, ty: Type, scope: &Scope) -> Expr {
        let default = self.typed_or_placeholder(written, ty, scope);
        if matches!(default.kind, ExprKind::Constant(_) | ExprKind::Param(_)) {
            return default;
        }
        let name = Symbol { text: "worked_out".to_owned(), span: written.span, docs: Vec::new() };
        let id = self.machine.params.push(Param { name, ty, default, is_public: false });
        Expr { kind: ExprKind::Param(id), ..placeholder(ty, written.span) }
    }

    fn param_order(&mut self, variant: Option<VariantId>) -> Vec<ParamId> {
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
