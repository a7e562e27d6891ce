//! Typed expressions, and their values where those are known.

use fsm_runtime::Time;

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
    /// How many beats the `every` around it has just passed.
    Beats,
    In(StateId),
    /// `done` in a test or a claim, and the guard on a used machine's `tick`.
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
    Sign(Box<Expr>),
    /// How many whole ticks of this length fit in a time.
    Ticks(Box<Expr>, Time),
    /// Each guard and its value, and then the value of the `else`.
    If(Vec<(Expr, Expr)>, Box<Expr>),
    /// Works out each binding, and then the body, which reads them as [`Self::Bound`]. A binding
    /// with no local only asks its sensors, at that point, and the body asks them again.
    Let(Vec<(Option<LocalId>, Expr)>, Box<Expr>),
    /// It has a value only as a part of its [`Self::Let`].
    Bound(LocalId),
    /// Of an `f32`.
    Chance(Box<Expr>),
    Pick {
        start: Box<Expr>,
        end: Box<Expr>,
        inclusive: bool,
    },
    /// Only in tests.
    Count(Counted),
    /// Only in claims.
    Observer(ObserverId),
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
    /// A test's count of calls, or a claim's observer.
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
            | TimerReady(_) | TimerRemaining(_) | Beats => Origin::Quantity,
            Not(_) | Negate(_) | All(_) | Any(_) | Compare(..) | Hundredfold(_)
            | Arithmetic(..) | Cast(_) | Function(..) | Abs(_) | Sign(_) | Ticks(..) | If(..)
            | Let(..) | Bound(_) => Origin::Operator,
            Chance(_) | Pick { .. } => Origin::Draw,
            Count(_) | Observer(_) => Origin::Count,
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
            | Done(_) | TimerReady(_) | TimerRemaining(_) | Count(_) | Observer(_) | Beats
            | Bound(_) => {}
            Not(operand)
            | Negate(operand)
            | Hundredfold(operand)
            | Cast(operand)
            | Abs(operand)
            | Chance(operand)
            | Sign(operand)
            | Ticks(operand, _) => {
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
            If(arms, otherwise) => {
                arms.iter().flat_map(|(guard, value)| [guard, value]).for_each(&mut *visit);
                visit(otherwise);
            }
            Let(bindings, body) => {
                bindings.iter().for_each(|(_, value)| visit(value));
                visit(body);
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
        self.evaluate_in(read, &mut Vec::new())
    }

    fn evaluate_in(
        &self,
        read: &mut dyn FnMut(&Expr) -> Option<Value>,
        bound: &mut Vec<(LocalId, Value)>,
    ) -> Option<Value> {
        use ExprKind::*;
        Some(match &self.kind {
            Constant(value) => *value,
            Not(operand) => Value::Bool(!operand.evaluate_in(read, bound)?.is_true()),
            Negate(operand) => operand.evaluate_in(read, bound)?.negate(),
            Abs(operand) => operand.evaluate_in(read, bound)?.abs(),
            Hundredfold(operand) => operand.evaluate_in(read, bound)?.hundredfold(),
            Cast(operand) => operand.evaluate_in(read, bound)?.cast(self.ty),
            All(operands) | Any(operands) => {
                let decisive = matches!(self.kind, Any(_));
                for operand in operands {
                    if operand.evaluate_in(read, bound)?.is_true() == decisive {
                        return Some(Value::Bool(decisive));
                    }
                }
                Value::Bool(!decisive)
            }
            Compare(comparison, left, right) => Value::Bool(
                left.evaluate_in(read, bound)?
                    .compare(*comparison, right.evaluate_in(read, bound)?),
            ),
            Function(function, first, second) => {
                first.evaluate_in(read, bound)?.apply(*function, second.evaluate_in(read, bound)?)
            }
            Arithmetic(first, rest) => {
                let mut value = first.evaluate_in(read, bound)?;
                for (operator, operand) in rest {
                    value = value.arithmetic(*operator, operand.evaluate_in(read, bound)?);
                }
                value
            }
            Sign(operand) => operand.evaluate_in(read, bound)?.sign(),
            Ticks(operand, tick) => operand.evaluate_in(read, bound)?.ticks(*tick),
            If(arms, otherwise) => {
                for (guard, value) in arms {
                    if guard.evaluate_in(read, bound)?.is_true() {
                        return value.evaluate_in(read, bound);
                    }
                }
                otherwise.evaluate_in(read, bound)?
            }
            Let(bindings, body) => {
                let outer = bound.len();
                for (local, value) in bindings {
                    let value = value.evaluate_in(read, bound)?;
                    bound.extend(local.map(|local| (local, value)));
                }
                let value = body.evaluate_in(read, bound)?;
                bound.truncate(outer);
                value
            }
            Bound(local) => bound.iter().rfind(|(it, _)| it == local)?.1,
            Param(_)
            | Beats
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
            | Count(_)
            | Observer(_) => return read(self),
        })
    }
}
