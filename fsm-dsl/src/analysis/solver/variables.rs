//! The variables of formulas: what each stands for, and what it can be.

use std::mem::{Discriminant, discriminant};

use fsm_runtime::Time;

use super::set::{FAR, Key, NAN, Set, is_float, key_of};
use super::{Purpose, Solver};
use crate::analysis::read_write_set::ReadWriteSet;
use crate::ir::*;

pub struct Variable<'a> {
    pub meaning: Meaning<'a>,
    pub reads: ReadWriteSet,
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

/// What a variable stands for. Two readings share a variable if their identities are equal.
#[derive(PartialEq, Eq, Hash)]
pub enum Identity {
    /// The nodes of an expression in prefix order.
    Value(Vec<Node>),
    Timer(TimerId),
    Order(usize, usize),
    Elapsed(StateId),
    Child(StateId),
}

#[derive(PartialEq, Eq, Hash)]
pub enum Node {
    /// A part that does not vary, by the bits of its value.
    Fixed(Type, u64),
    /// A binding, which each rule may name differently.
    Field(EventId, usize),
    /// With the id or the operator that tells it from others of its kind. Its operands follow.
    Open(Discriminant<ExprKind>, Type, u32),
    Operator(Arithmetic),
    Close,
}

/// A pair of numbers for each way in which two values can compare.
pub const ORDERS: [(f32, f32); 4] = [(0.0, 1.0), (0.0, 0.0), (1.0, 0.0), (0.0, f32::NAN)];

pub const LONGEST: Key = Time::MAX.as_units() as Key;

impl<'a> Solver<'a> {
    pub fn variable_for(&mut self, expr: &'a Expr) -> usize {
        let identity = match expr.kind {
            ExprKind::Elapsed(state) => return self.elapsed(state),
            // `.ready` is `.remaining == 0s`.
            ExprKind::TimerReady(id) | ExprKind::TimerRemaining(id) => Identity::Timer(id),
            _ => {
                let mut nodes = Vec::new();
                self.flatten(expr, &mut nodes);
                Identity::Value(nodes)
            }
        };
        self.find_or_add(identity, &|solver| {
            let variable = Variable {
                meaning: Meaning::Value(expr),
                reads: ReadWriteSet::read_by(expr, solver.machine),
            };
            (variable, solver.possible_values(expr))
        })
    }

    pub fn elapsed(&mut self, state: StateId) -> usize {
        self.find_or_add(Identity::Elapsed(state), &|_| {
            let variable =
                Variable { meaning: Meaning::Elapsed(state), reads: ReadWriteSet::NOTHING };
            (variable, Set::range(0, LONGEST))
        })
    }

    pub fn active_child(&mut self, state: StateId) -> usize {
        self.find_or_add(Identity::Child(state), &|solver| {
            let (first, last) = (state.0 + 1, solver.machine.states[state].last.0);
            let variable = Variable { meaning: Meaning::Child, reads: ReadWriteSet::STATES };
            (variable, Set::range(first.into(), last.into()))
        })
    }

    pub fn order_of(&mut self, first: usize, second: usize, ty: Type) -> usize {
        self.find_or_add(Identity::Order(first, second), &|solver| {
            let (a, b) = (&solver.sets[first], &solver.sets[second]);
            let ((a_low, a_high), (b_low, b_high)) =
                (a.ends().unwrap_or_default(), b.ends().unwrap_or_default());
            let can_be = [
                first != second && a_low < b_high,
                a.intersects(b),
                first != second && a_high > b_low,
                matches!(ty, Type::Host(_)) || is_float(ty) && a_high.max(b_high) == NAN,
            ];
            let orders = Set::of((0..).zip(can_be).filter(|it| it.1).map(|it| (it.0, it.0)));
            let reads = solver.variables[first].reads | solver.variables[second].reads;
            (Variable { meaning: Meaning::Order(first, second), reads }, orders)
        })
    }

    fn find_or_add(
        &mut self,
        identity: Identity,
        make: &dyn Fn(&Self) -> (Variable<'a>, Set),
    ) -> usize {
        if let Some(&known) = self.identities.get(&identity) {
            return known;
        }
        let (variable, set) = make(self);
        self.identities.insert(identity, self.variables.len());
        self.variables.push(variable);
        self.sets.push(set);
        self.variables.len() - 1
    }

    /// Two expressions get the same nodes only if they have the same value at any one moment.
    fn flatten(&self, expr: &Expr, nodes: &mut Vec<Node>) {
        use ExprKind::*;
        if let Some(value) = self.fixed(expr) {
            let bits = if let Value::Time(time) = value {
                time.as_units()
            } else {
                value.as_f64().to_bits()
            };
            return nodes.push(Node::Fixed(expr.ty, bits));
        }
        let detail = match expr.kind {
            Local(id) if self.domains.fields.contains_key(&id) => {
                let (event, position) = self.domains.fields[&id];
                return nodes.push(Node::Field(event, position));
            }
            Param(ParamId(id))
            | Input(InputId(id))
            | Sensor(SensorId(id), _)
            | Var(VarId(id))
            | Bound(LocalId(id))
            | Local(LocalId(id)) => id,
            Ticks(_, tick) => {
                nodes.push(Node::Fixed(Type::Time, tick.as_units()));
                0
            }
            Sign(_) | If(..) | Let(..) => 0,
            Elapsed(state) | In(state) | Done(state) => state.0,
            TimerReady(timer) | TimerRemaining(timer) => timer.0,
            Compare(comparison, ..) => comparison as u32,
            Function(function, ..) => function as u32,
            Arithmetic(_, ref rest) => {
                nodes.extend(rest.iter().map(|(operator, _)| Node::Operator(*operator)));
                0
            }
            Dt | Not(_) | Negate(_) | All(_) | Any(_) | Hundredfold(_) | Cast(_) | Abs(_) => 0,
            // None gets here: a constant is fixed, draws and beats are unknown, and only tests count.
            Constant(_) | Beats | Chance(_) | Pick { .. } | Count(_) | Observer(_) => {
                expr.span.start
            }
        };
        nodes.push(Node::Open(discriminant(&expr.kind), expr.ty, detail));
        expr.visit_operands(&mut |operand| self.flatten(operand, nodes));
        nodes.push(Node::Close);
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
            Type::Enum(id) => (0, self.domains.program.enums[id].variants.len() as Key - 1),
        }
    }

    fn possible_values(&self, expr: &Expr) -> Set {
        if matches!(expr.kind, ExprKind::TimerReady(_) | ExprKind::TimerRemaining(_)) {
            // Only a timer that is ready stays as it is.
            return Set::range(0, if self.purpose == Purpose::Refute { LONGEST } else { 0 });
        }
        let (ty, bounds) = self.domains.declared(expr);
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
