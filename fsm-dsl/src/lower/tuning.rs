//! The third pass: all that is worked out from literals and params alone.

use super::builder::{Builder, Declared, Item, Space, placeholder};
use super::lookup::{Context, Scope};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;
use crate::syntax::tree::{self, Member, MemberKind, Name};

impl<'a> Builder<'_, 'a> {
    pub fn lower_tuning(&mut self) {
        for instance in 0..self.instances.len() {
            self.lower_defaults(instance);
            for member in &self.instances[instance].tree.members {
                self.lower_range_and_period(instance, member);
            }
            self.lower_arguments(instance);
        }
        self.lower_variants();
        (0..self.sections.len()).for_each(|section| self.lower_var_ranges(section));
        self.machine.param_order = self.param_order(None);
        for id in self.machine.variants.ids() {
            let defaults = &self.machine.variants[id].defaults;
            if defaults.iter().any(|(_, value)| value.constant().is_none()) {
                self.machine.variants[id].param_order = Some(self.param_order(Some(id)));
            }
        }
    }

    fn lower_range_and_period(&mut self, instance: usize, member: &'a Member) {
        let section = self.instances[instance].section;
        match &member.kind {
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
}
