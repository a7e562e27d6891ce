//! Guards. The commonest kind, an input against a tuning value, is tested without a tree walk.

use fsm_dsl::analysis::condition::{Condition, Threshold};
use fsm_dsl::ir::{Comparison, Expr, ExprKind, InputId, Type, Value};

#[derive(Clone, Debug)]
pub(crate) enum Guard {
    Always,
    Input(InputTest),
    All(Box<[Self]>),
    Any(Box<[Self]>),
    Other(Box<Expr>),
}

/// A tuning expression whose value [`Params`](crate::Params) holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LimitId(pub u32);

#[derive(Clone, Copy, Debug)]
pub(crate) struct InputTest {
    pub input: InputId,
    pub limit: LimitId,
    /// 100 against a percentage, else 1.
    factor: f32,
    /// One bit for each [`order`] in which the test is true.
    true_for: u8,
}

impl Guard {
    /// Adds to `limits` those that the guard needs.
    pub(super) fn new(guard: &Expr, limits: &mut Vec<Expr>) -> Self {
        let mut each =
            |operands: &[Expr]| operands.iter().map(|it| Self::new(it, limits)).collect();
        if let ExprKind::All(operands) = &guard.kind {
            Self::All(each(operands))
        } else if let ExprKind::Any(operands) = &guard.kind {
            Self::Any(each(operands))
        } else {
            InputTest::new(&Condition::of(guard), limits)
                .map_or_else(|| Self::Other(Box::new(guard.clone())), Self::Input)
        }
    }
}

impl InputTest {
    fn new(condition: &Condition, limits: &mut Vec<Expr>) -> Option<Self> {
        let (quantity, factor, comparison, limit) = match *condition {
            Condition::Not(ref operand) => {
                let test = Self::new(operand, limits)?;
                return Some(Self { true_for: !test.true_for, ..test });
            }
            Condition::Flag(flag) => {
                let truth = Expr { kind: ExprKind::Constant(Value::Bool(true)), ..*flag };
                (flag, 1.0, Comparison::Equal, truth)
            }
            Condition::Threshold(Threshold { quantity, factor, comparison, limit, .. }) => {
                (quantity, factor as f32, comparison, limit.clone())
            }
            Condition::Tuning(_) | Condition::Opaque(_) | Condition::All(_) | Condition::Any(_) => {
                return None;
            }
        };
        let ExprKind::Input(input) = quantity.kind else { return None };
        // An `f64` does not hold every time, and only the host can compare its own values.
        if matches!(limit.ty, Type::Time | Type::Host(_)) {
            return None;
        }
        let true_for = [f64::NAN, -1.0, 1.0, 0.0]
            .into_iter()
            .map(|sample| u8::from(comparison.is_true(sample, 0.0)) << order(sample, 0.0))
            .sum();
        limits.push(limit);
        Some(Self { input, limit: LimitId(limits.len() as u32 - 1), factor, true_for })
    }

    /// Takes no branch, since a crowd in mixed states would mispredict one on the comparison.
    #[inline]
    pub fn is_true(&self, input: Value, limit: f64) -> bool {
        self.true_for >> order(input.as_f64() * f64::from(self.factor), limit) & 1 != 0
    }
}

/// 0 for unordered, 1 for less, 2 for greater and 3 for equal.
#[inline]
fn order(left: f64, right: f64) -> u8 {
    u8::from(left <= right) | u8::from(left >= right) << 1
}
