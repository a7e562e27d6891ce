//! Arithmetic on one varying value, such as `health * 100` or `abs(angle) as i32`.
//!
//! Where it only rises or only falls, the values that pass a threshold are found by bisection with
//! the machine's own operations, so rounding and saturation need no rules here.

use super::set::{FAR, Key, NAN, Set, is_float, value_at};
use crate::ir::{Arithmetic, Comparison, Expr, ExprKind, Function, Value};

pub struct Curve<'a> {
    /// What varies.
    pub base: &'a Expr,
    /// The outermost first.
    steps: Vec<Box<dyn Fn(Value) -> Value>>,
}

impl<'a> Curve<'a> {
    /// `fixed` gives the value of each expression that does not vary.
    pub fn of(expr: &'a Expr, fixed: &dyn Fn(&Expr) -> Option<Value>) -> Self {
        let mut curve = Self { base: expr, steps: Vec::new() };
        while let Some(inner) = curve.peel(fixed) {
            let turns_at_zero = matches!(curve.base.kind, ExprKind::Abs(_));
            curve.base = inner;
            if turns_at_zero {
                break;
            }
        }
        curve
    }

    /// Turns the outermost operation of the base into steps, and returns its varying operand.
    fn peel(&mut self, fixed: &dyn Fn(&Expr) -> Option<Value>) -> Option<&'a Expr> {
        let finite = |expr| fixed(expr).filter(|value| value.as_f64().is_finite());
        let ty = self.base.ty;
        let (inner, step): (&Expr, Box<dyn Fn(Value) -> Value>) = match &self.base.kind {
            ExprKind::Cast(inner) => (inner, Box::new(move |value| value.cast(ty))),
            ExprKind::Hundredfold(inner) => (inner, Box::new(Value::hundredfold)),
            ExprKind::Negate(inner) => (inner, Box::new(Value::negate)),
            &ExprKind::Ticks(ref inner, tick) => (inner, Box::new(move |value| value.ticks(tick))),
            ExprKind::Sign(inner) => (inner, Box::new(Value::sign)),
            ExprKind::Abs(inner) => (inner, Box::new(Value::abs)),
            ExprKind::Function(function, first, second) if *function != Function::Rem => {
                let function = *function;
                match (finite(first), finite(second)) {
                    (Some(it), _) => (second, Box::new(move |value| it.apply(function, value))),
                    (_, Some(it)) => (first, Box::new(move |value| value.apply(function, it))),
                    _ => return None,
                }
            }
            ExprKind::Arithmetic(first, rest) => {
                let (mut varying, mut rest, mut before) = (&**first, rest.iter(), None);
                let mut so_far = fixed(first);
                while let Some(left) = so_far {
                    let (operator, operand) = rest.next()?;
                    (varying, before) = (operand, Some((left, *operator)));
                    so_far = fixed(operand).map(|right| left.arithmetic(*operator, right));
                }
                let after = rest.map(|(operator, operand)| Some((fixed(operand)?, *operator)));
                let after: Vec<_> = after.collect::<Option<_>>()?;
                let keeps_order = |&(value, operator): &(Value, Arithmetic)| {
                    let adds = matches!(operator, Arithmetic::Add | Arithmetic::Subtract);
                    value.as_f64().is_finite() && (adds || value.as_f64() != 0.0)
                };
                let is_divisor = matches!(before, Some((_, Arithmetic::Divide)));
                if is_divisor || !before.iter().chain(&after).all(keeps_order) {
                    return None;
                }
                let step = move |value| {
                    let value = before.map_or(value, |(left, it)| left.arithmetic(it, value));
                    after.iter().fold(value, |value, &(right, it)| value.arithmetic(it, right))
                };
                (varying, Box::new(step))
            }
            _ => return None,
        };
        self.steps.push(step);
        Some(inner)
    }

    /// The keys of the base, among those in `whole`, for which `curve comparison limit` is true.
    pub fn keys_where(&self, comparison: Comparison, limit: Value, whole: (Key, Key)) -> Set {
        let ty = self.base.ty;
        let at = |key| self.steps.iter().rev().fold(value_at(ty, key), |value, step| step(value));
        let side = |key| {
            let value = at(key);
            (value.compare(Comparison::Less, limit), value.compare(Comparison::Greater, limit))
        };
        let (least, most) = whole;
        let ordered = if is_float(ty) { most.min(FAR) } else { most };
        let nan = if ordered < most { (NAN, NAN) } else { (1, 0) };
        let mut passing = Vec::new();
        for (mut low, high) in [(least, ordered.min(-1)), (least.max(0), ordered), nan] {
            while low <= high {
                let (here, mut last, mut beyond) = (side(low), low, high + 1);
                if side(high) == here {
                    last = high;
                }
                while last + 1 < beyond {
                    let middle = last + (beyond - last) / 2;
                    *(if side(middle) == here { &mut last } else { &mut beyond }) = middle;
                }
                if at(low).compare(comparison, limit) {
                    passing.push((low, last));
                }
                low = last + 1;
            }
        }
        Set::of(passing)
    }
}
