//! The variables of formulas: what each stands for, and what it can be.

use std::fmt::Write;

use fsm_runtime::Time;

use super::set::{FAR, Key, NAN, Set, is_float, key_of};
use super::{Logic, Purpose};
use crate::analysis::lints::touches::Touches;
use crate::ir::*;

pub struct Variable<'a> {
    pub meaning: Meaning<'a>,
    pub reads: Touches,
}

#[derive(Clone, Copy)]
pub enum Meaning<'a> {
    /// The value of this expression, and of all that are written like it.
    Value(&'a Expr),
    /// How the first variable compares with the second: a position in [`ORDERS`].
    Order(usize, usize),
    Elapsed(StateId),
    /// The id of a state's active child, or of any state inside that child.
    Child,
}

/// A pair of numbers for each way in which two values can compare.
pub const ORDERS: [(f32, f32); 4] = [(0.0, 1.0), (0.0, 0.0), (1.0, 0.0), (0.0, f32::NAN)];

pub const LONGEST: Key = Time::MAX.as_units() as Key;

impl<'a> Logic<'a> {
    pub fn variable_for(&mut self, expr: &'a Expr) -> usize {
        let mut name = String::new();
        match expr.kind {
            ExprKind::Elapsed(state) => return self.elapsed(state),
            // `.ready` is `.remaining == 0s`.
            ExprKind::TimerReady(id) | ExprKind::TimerRemaining(id) => name = format!("{id:?}"),
            _ => self.spell(expr, &mut name),
        }
        self.find_or_add(name, &|logic| {
            let variable = Variable {
                meaning: Meaning::Value(expr),
                reads: Touches::read_by(expr, logic.machine),
            };
            (variable, logic.possible_values(expr))
        })
    }

    pub fn elapsed(&mut self, state: StateId) -> usize {
        self.find_or_add(format!("elapsed {}", state.0), &|_| {
            let variable = Variable { meaning: Meaning::Elapsed(state), reads: Touches::NOTHING };
            (variable, Set::range(0, LONGEST))
        })
    }

    pub fn active_child(&mut self, state: StateId) -> usize {
        self.find_or_add(format!("child {}", state.0), &|logic| {
            let (first, last) = (state.0 + 1, logic.machine.states[state].last.0);
            let variable = Variable { meaning: Meaning::Child, reads: Touches::STATES };
            (variable, Set::range(first.into(), last.into()))
        })
    }

    pub fn order_of(&mut self, first: usize, second: usize, ty: Type) -> usize {
        self.find_or_add(format!("order {first} {second}"), &|logic| {
            let (a, b) = (&logic.sets[first], &logic.sets[second]);
            let ((a_low, a_high), (b_low, b_high)) =
                (a.ends().unwrap_or_default(), b.ends().unwrap_or_default());
            let can_be = [
                first != second && a_low < b_high,
                a.meets(b),
                first != second && a_high > b_low,
                matches!(ty, Type::Host(_)) || is_float(ty) && a_high.max(b_high) == NAN,
            ];
            let orders = Set::of((0..).zip(can_be).filter(|it| it.1).map(|it| (it.0, it.0)));
            let reads = logic.variables[first].reads | logic.variables[second].reads;
            (Variable { meaning: Meaning::Order(first, second), reads }, orders)
        })
    }

    fn find_or_add(&mut self, name: String, make: &dyn Fn(&Self) -> (Variable<'a>, Set)) -> usize {
        if let Some(&known) = self.names.get(&name) {
            return known;
        }
        let (variable, set) = make(self);
        self.names.insert(name, self.variables.len());
        self.variables.push(variable);
        self.sets.push(set);
        self.variables.len() - 1
    }

    /// Writes a text that two expressions share only if they work out the same.
    fn spell(&self, expr: &Expr, name: &mut String) {
        match self.fixed(expr) {
            Some(value) => _ = write!(name, "{value:?}"),
            None => {
                _ = write!(name, "{:?}", expr.ty);
                self.spell_kind(&expr.kind, name);
                expr.visit_operands(&mut |operand| self.spell(operand, name));
                name.push(')');
            }
        }
    }

    fn spell_kind(&self, kind: &ExprKind, name: &mut String) {
        use ExprKind::*;
        _ = match kind {
            Local(id) if self.survey.fields.contains_key(id) => {
                write!(name, "{:?}", self.survey.fields[id])
            }
            Sensor(id, _) => write!(name, "{id:?}"),
            Compare(comparison, ..) => write!(name, "{comparison:?}"),
            Function(function, ..) => write!(name, "{function:?}"),
            Arithmetic(_, rest) => rest.iter().try_for_each(|(it, _)| write!(name, "{it:?}")),
            Not(_) | Negate(_) | All(_) | Any(_) | Hundredfold(_) | Cast(_) | Abs(_) => {
                write!(name, "{:?}", std::mem::discriminant(kind))
            }
            _ => write!(name, "{kind:?}"),
        };
    }

    /// The first key of a type and the last.
    pub fn keys_of(&self, ty: Type) -> (Key, Key) {
        match ty {
            Type::Bool => (0, 1),
            Type::I32 => (i32::MIN.into(), i32::MAX.into()),
            Type::U32 | Type::Host(_) => (0, u32::MAX.into()),
            Type::F32 | Type::F64 | Type::Percent => (-FAR, NAN),
            Type::Distance => (0, FAR),
            Type::Time => (0, LONGEST),
            Type::Enum(id) => (0, self.survey.program.enums[id].variants.len() as Key - 1),
        }
    }

    fn possible_values(&self, expr: &Expr) -> Set {
        if matches!(expr.kind, ExprKind::TimerReady(_) | ExprKind::TimerRemaining(_)) {
            // Only a timer that is ready stays as it is.
            return Set::range(0, if self.purpose == Purpose::Refute { LONGEST } else { 0 });
        }
        let (ty, bounds) = self.survey.declared(expr);
        let (mut low, mut high) = self.keys_of(ty);
        if let Some(bounds) = bounds {
            let end = |end: &Option<Expr>| self.fixed(end.as_ref()?).map(key_of);
            let (from, to) = (end(&bounds.low), end(&bounds.high));
            let ordered = if is_float(expr.ty) { FAR } else { high };
            let declared = (from.map_or(low, |it| it.max(low)), to.unwrap_or(ordered));
            // A range that holds nothing, or that ends in NaN, says nothing.
            if from.or(to).is_some() && declared.0 <= declared.1 && declared.1 <= ordered {
                (low, high) = declared;
            }
        }
        Set::range(low, high)
    }
}
