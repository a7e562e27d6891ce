//! What the declarations of a machine say about the values that it reads.

use std::collections::{HashMap, HashSet};

use crate::ir::*;
use crate::source::Span;

pub struct Domains<'a> {
    pub program: &'a Program,
    pub machine: &'a Machine,
    /// The field that each binding of an `on` rule stands for.
    pub fields: HashMap<LocalId, (EventId, usize)>,
    /// The value of each `let`.
    pub lets: HashMap<LocalId, &'a Expr>,
    /// The names of `distance` vars and fields to which the machine may give a negative number or
    /// NaN. They count as plain floats.
    doubtful_distances: HashSet<Span>,
}

impl<'a> Domains<'a> {
    pub fn of(machine: &'a Machine, program: &'a Program) -> Self {
        let mut fields = HashMap::new();
        for rule in machine.rules.values() {
            let Timing::Event { event, ref bindings } = rule.timing else { continue };
            fields.extend(
                bindings.iter().zip(0..).filter_map(|(it, at)| Some(((*it)?, (event, at)))),
            );
        }
        let mut lets = HashMap::new();
        machine.visit_statements(&mut |statement| {
            if let StatementKind::Let(local, value) = &statement.kind {
                lets.insert(*local, value);
            }
        });
        let mut domains =
            Self { program, machine, fields, lets, doubtful_distances: HashSet::new() };
        domains.note_distances();
        domains
    }

    /// The type and the range that the checker may rely on for what `expr` reads.
    pub fn declared(&self, expr: &Expr) -> (Type, Option<&'a Bounds>) {
        let machine = self.machine;
        let (name, ty) = match expr.kind {
            ExprKind::Input(id) => {
                return (machine.inputs[id].ty, Some(&machine.inputs[id].bounds));
            }
            ExprKind::Sensor(id, _) => {
                return (machine.sensors[id].ty, Some(&machine.sensors[id].bounds));
            }
            ExprKind::Var(id) => (&machine.vars[id].name, machine.vars[id].ty),
            ExprKind::Local(id) if self.fields.contains_key(&id) => {
                let (event, position) = self.fields[&id];
                let Field { name, ty } = &machine.events[event].fields[position];
                (name, *ty)
            }
            _ => return (expr.ty, None),
        };
        (if self.doubtful_distances.contains(&name.span) { expr.ty } else { ty }, None)
    }

    fn note_distances(&mut self) {
        let machine = self.machine;
        let mut note = |name: &Symbol, ty: Type, value: &Expr| {
            let is_distance = match value.kind {
                ExprKind::Constant(value) => value.as_f64() >= 0.0,
                ExprKind::Input(id) => machine.inputs[id].ty == Type::Distance,
                ExprKind::Sensor(id, _) => machine.sensors[id].ty == Type::Distance,
                _ => false,
            };
            if ty == Type::Distance && !is_distance {
                self.doubtful_distances.insert(name.span);
            }
        };
        machine.vars.values().for_each(|var| note(&var.name, var.ty, &var.initialiser));
        machine.visit_statements(&mut |statement| match &statement.kind {
            StatementKind::Assign(id, value) => {
                note(&machine.vars[*id].name, machine.vars[*id].ty, value)
            }
            StatementKind::Raise(id, arguments) => {
                let fields = machine.events[*id].fields.iter().zip(arguments);
                fields.for_each(|(field, value)| note(&field.name, field.ty, value));
            }
            _ => {}
        });
    }
}

pub fn is_above_one(odds: &Expr) -> bool {
    odds.constant().is_some_and(|value| value.as_f64() > 1.0)
}

pub fn is_reversed(start: &Expr, end: &Expr) -> bool {
    let ends = start.constant().zip(end.constant());
    ends.is_some_and(|(start, end)| end.compare(Comparison::Less, start))
}

pub fn reversed_ends(bounds: &Bounds) -> Option<(&Expr, &Expr)> {
    bounds.low.as_ref().zip(bounds.high.as_ref()).filter(|(low, high)| is_reversed(low, high))
}
