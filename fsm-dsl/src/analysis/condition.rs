//! A guard as logic over thresholds. The warnings, the quiet bounds and the interpreter's quick
//! tests all read guards through this.
#![warn(clippy::wildcard_enum_match_arm)]

use crate::ir::{Comparison, Expr, ExprKind, Origin, Type};

/// Operands keep the order in which they are worked out.
#[derive(Clone, Debug)]
pub enum Condition<'a> {
    /// Reads only constants and params.
    Tuning(&'a Expr),
    /// A `bool` quantity.
    Flag(&'a Expr),
    Threshold(Threshold<'a>),
    /// Anything else: a draw, two quantities compared, arithmetic on a quantity.
    Opaque(&'a Expr),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

/// `quantity * factor comparison limit`, whichever way round it was written.
#[derive(Clone, Copy, Debug)]
pub struct Threshold<'a> {
    pub quantity: &'a Expr,
    pub comparison: Comparison,
    /// Reads only constants and params.
    pub limit: &'a Expr,
    /// What the quantity is multiplied by: 100 against a percentage, with an `f64` limit, else 1.
    pub factor: f64,
    /// The comparison as written.
    pub expr: &'a Expr,
}

impl<'a> Condition<'a> {
    pub fn of(guard: &'a Expr) -> Self {
        if guard.is_tuning() {
            return Self::Tuning(guard);
        }
        use ExprKind::*;
        match (&guard.kind, guard.origin()) {
            (Not(operand), _) => Self::Not(Box::new(Self::of(operand))),
            (All(operands), _) => Self::All(operands.iter().map(Self::of).collect()),
            (Any(operands), _) => Self::Any(operands.iter().map(Self::of).collect()),
            (Compare(comparison, left, right), _) => Threshold::of(guard, left, *comparison, right)
                .or_else(|| Threshold::of(guard, right, comparison.flipped(), left))
                .map_or(Self::Opaque(guard), Self::Threshold),
            (If(arms, otherwise), _) if is_plain_choice(guard, arms) => {
                arms.iter().rev().fold(Self::of(otherwise), |rest, (guard, value)| {
                    let guard = Self::of(guard);
                    let taken = Self::All(vec![guard.clone(), Self::of(value)]);
                    Self::Any(vec![taken, Self::All(vec![Self::Not(Box::new(guard)), rest])])
                })
            }
            (_, Origin::Quantity) => Self::Flag(guard),
            // Nothing is assumed of an opaque condition, so this is sound for any expression.
            (_, Origin::Tuning | Origin::Operator | Origin::Draw | Origin::Count) => {
                Self::Opaque(guard)
            }
        }
    }

    /// Whether working it out asks no sensor and draws nothing.
    pub fn is_pure(&self) -> bool {
        match self {
            Self::Tuning(_) => true,
            Self::Flag(expr) | Self::Opaque(expr) | Self::Threshold(Threshold { expr, .. }) => {
                expr.is_pure()
            }
            Self::Not(operand) => operand.is_pure(),
            Self::All(operands) | Self::Any(operands) => operands.iter().all(Self::is_pure),
        }
    }
}

impl<'a> Threshold<'a> {
    fn of(expr: &'a Expr, side: &'a Expr, comparison: Comparison, limit: &'a Expr) -> Option<Self> {
        let (quantity, factor) = if let ExprKind::Hundredfold(quantity) = &side.kind {
            (&**quantity, 100.0)
        } else {
            (side, 1.0)
        };
        (is_quantity(quantity) && limit.is_tuning()).then_some(Self {
            quantity,
            comparison,
            limit,
            factor,
            expr,
        })
    }
}

/// Whether `expr` is one reading of something that varies as the machine runs.
pub fn is_quantity(expr: &Expr) -> bool {
    expr.origin() == Origin::Quantity
}

/// Whether an `if` among conditions can be spelled out with `&&` and `||`. That reads each of its
/// guards twice, so they must have no effect, and must not hold an `if` of their own.
pub fn is_plain_choice(choice: &Expr, arms: &[(Expr, Expr)]) -> bool {
    const MOST_ARMS: usize = 4;
    let has_if = |expr: &Expr| expr.find(|it| matches!(it.kind, ExprKind::If(..))).is_some();
    choice.ty == Type::Bool
        && arms.len() <= MOST_ARMS
        && arms.iter().all(|(guard, _)| guard.is_pure() && !has_if(guard))
}
