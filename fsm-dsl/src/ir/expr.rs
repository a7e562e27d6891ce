//! Typed expressions, and their values where those are known.

use super::*;
use crate::source::Span;

/// Operands are worked out from left to right. Anything made of constants alone is folded.
#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    /// Never [`Type::Distance`].
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Constant(Value),
    Param(ParamId),
    Input(InputId),
    Sensor(SensorId, Vec<Expr>),
    Var(VarId),
    Local(LocalId),
    Elapsed(StateId),
    Dt,
    In(StateId),
    /// `done` in a test, and the guard on a used machine's `tick`.
    Done(StateId),
    TimerReady(TimerId),
    TimerRemaining(TimerId),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    All(Vec<Expr>),
    Any(Vec<Expr>),
    /// Both sides have one type.
    Compare(Comparison, Box<Expr>, Box<Expr>),
    /// A hundred times a quantity that is compared with a percentage, as an `f64`. `health < p`
    /// is `Hundredfold(health) < p * max`, where `max` ends the range of `health`. With no
    /// division, `health == 25%` is exact.
    Hundredfold(Box<Expr>),
    /// Each step has two operands of one type, or a time and an `f64`.
    Arithmetic(Box<Expr>, Vec<(Arithmetic, Expr)>),
    /// To the type of this expression.
    Cast(Box<Expr>),
    /// `clamp` is spelled out as `min` and `max`.
    Function(Function, Box<Expr>, Box<Expr>),
    Abs(Box<Expr>),
    /// Of an `f32`.
    Chance(Box<Expr>),
    Pick {
        start: Box<Expr>,
        end: Box<Expr>,
        inclusive: bool,
    },
    /// Only in tests.
    Count(Counted),
}

/// Where the value of an expression comes from, leaving its operands aside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A constant or a param.
    Tuning,
    /// One reading of something that varies as the machine runs.
    Quantity,
    /// Its operands alone.
    Operator,
    Draw,
    /// A test's count of calls.
    Count,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    Min,
    Max,
    Rem,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counted {
    Action(ActionId),
    Sensor(SensorId),
}

impl Expr {
    pub fn constant(&self) -> Option<Value> {
        if let ExprKind::Constant(value) = self.kind { Some(value) } else { None }
    }

    #[inline]
    pub fn origin(&self) -> Origin {
        use ExprKind::*;
        match self.kind {
            Constant(_) | Param(_) => Origin::Tuning,
            Input(_) | Sensor(..) | Var(_) | Local(_) | Elapsed(_) | Dt | In(_) | Done(_)
            | TimerReady(_) | TimerRemaining(_) => Origin::Quantity,
            Not(_) | Negate(_) | All(_) | Any(_) | Compare(..) | Hundredfold(_)
            | Arithmetic(..) | Cast(_) | Function(..) | Abs(_) => Origin::Operator,
            Chance(_) | Pick { .. } => Origin::Draw,
            Count(_) => Origin::Count,
        }
    }

    pub fn is_draw(&self) -> bool {
        self.origin() == Origin::Draw
    }

    /// Visits the operands, in the order in which they are worked out.
    pub fn visit_operands<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        use ExprKind::*;
        match &self.kind {
            Constant(_) | Param(_) | Input(_) | Var(_) | Local(_) | Elapsed(_) | Dt | In(_)
            | Done(_) | TimerReady(_) | TimerRemaining(_) | Count(_) => {}
            Not(operand) | Negate(operand) | Hundredfold(operand) | Cast(operand)
            | Abs(operand) | Chance(operand) => {
                visit(operand);
            }
            Sensor(_, operands) | All(operands) | Any(operands) => operands.iter().for_each(visit),
            Compare(_, first, second)
            | Function(_, first, second)
            | Pick { start: first, end: second, .. } => {
                visit(first);
                visit(second);
            }
            Arithmetic(first, rest) => {
                visit(first);
                rest.iter().for_each(|(_, operand)| visit(operand));
            }
        }
    }

    /// Visits this expression and all those inside it.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        visit(self);
        self.visit_operands(&mut |operand| operand.walk(visit));
    }

    /// The first expression, this or inside it, that `test` accepts.
    pub fn find(&self, test: impl Fn(&Expr) -> bool) -> Option<&Expr> {
        let mut found = None;
        self.walk(&mut |expr| {
            if found.is_none() && test(expr) {
                found = Some(expr);
            }
        });
        found
    }

    /// Whether working it out asks no sensor and draws nothing.
    pub fn is_pure(&self) -> bool {
        self.find(|expr| expr.is_draw() || matches!(expr.kind, ExprKind::Sensor(..))).is_none()
    }

    /// Whether it reads only constants and params.
    pub fn is_tuning(&self) -> bool {
        self.find(|expr| !matches!(expr.origin(), Origin::Tuning | Origin::Operator)).is_none()
    }

    /// Whether its value follows from its operands alone.
    pub fn is_operator(&self) -> bool {
        self.origin() == Origin::Operator
    }

    /// Its value, if it reads only constants and params.
    pub fn evaluate_with(&self, params: &Table<ParamId, Value>) -> Option<Value> {
        self.evaluate(&mut |leaf| {
            if let ExprKind::Param(id) = leaf.kind { Some(params[id]) } else { None }
        })
    }

    /// Its value, where `read` gives that of each part that is no constant and no operator.
    pub fn evaluate(&self, read: &mut dyn FnMut(&Expr) -> Option<Value>) -> Option<Value> {
        use ExprKind::*;
        Some(match &self.kind {
            Constant(value) => *value,
            Not(operand) => Value::Bool(!operand.evaluate(read)?.is_true()),
            Negate(operand) => operand.evaluate(read)?.negate(),
            Abs(operand) => operand.evaluate(read)?.abs(),
            Hundredfold(operand) => operand.evaluate(read)?.hundredfold(),
            Cast(operand) => operand.evaluate(read)?.cast(self.ty),
            All(operands) | Any(operands) => {
                let decisive = matches!(self.kind, Any(_));
                for operand in operands {
                    if operand.evaluate(read)?.is_true() == decisive {
                        return Some(Value::Bool(decisive));
                    }
                }
                Value::Bool(!decisive)
            }
            Compare(comparison, left, right) => {
                Value::Bool(left.evaluate(read)?.compare(*comparison, right.evaluate(read)?))
            }
            Function(function, first, second) => {
                first.evaluate(read)?.apply(*function, second.evaluate(read)?)
            }
            Arithmetic(first, rest) => {
                let mut value = first.evaluate(read)?;
                for (operator, operand) in rest {
                    value = value.arithmetic(*operator, operand.evaluate(read)?);
                }
                value
            }
            Param(_)
            | Input(_)
            | Sensor(..)
            | Var(_)
            | Local(_)
            | Elapsed(_)
            | Dt
            | In(_)
            | Done(_)
            | TimerReady(_)
            | TimerRemaining(_)
            | Chance(_)
            | Pick { .. }
            | Count(_) => return read(self),
        })
    }
}
