//! How a value moves as time passes and nothing else changes.
//!
//! Sleep searches for the moment at which a comparison turns, which is sound only if it turns at
//! most once. Rounding, saturation, `min` and `max` can make a value stand still, but never make it
//! turn back. Whatever might turn back is [`Trend::Wild`], and keeps its state awake.
#![warn(clippy::wildcard_enum_match_arm)]

use crate::ir::{Arithmetic as Operator, Expr, ExprKind, Function, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trend {
    Flat,
    Rising,
    Falling,
    /// One way only, though which is not known until run time.
    OneWay,
    Wild,
}

impl Trend {
    pub fn of(expr: &Expr) -> Self {
        use ExprKind::*;
        match &expr.kind {
            Elapsed(_) => Self::Rising,
            TimerRemaining(_) => Self::Falling,
            TimerReady(_) => Self::Wild,
            Cast(operand) | Hundredfold(operand) | Ticks(operand, _) => Self::of(operand),
            // While its guards stand still, it is always the same one of its arms.
            If(arms, otherwise) if arms.iter().all(|(guard, _)| Self::of(guard) == Self::Flat) => {
                arms.iter()
                    .fold(Self::of(otherwise), |trend, (_, value)| trend.plus(Self::of(value)))
            }
            Let(bindings, body) if bindings.iter().all(|(_, it)| Self::of(it) == Self::Flat) => {
                Self::of(body)
            }
            If(..) | Let(..) => Self::Wild,
            Negate(operand) => Self::of(operand).reversed(),
            Function(self::Function::Min | self::Function::Max, first, second) => {
                Self::of(first).plus(Self::of(second))
            }
            Arithmetic(first, rest) => {
                // A float that crosses zero is NaN there if an infinity multiplies it.
                let mut crosses_no_zero = is_time(first);
                rest.iter().fold(Self::of(first), |trend, (operator, operand)| {
                    let is_safe = std::mem::take(&mut crosses_no_zero) || expr.ty != Type::F32;
                    let other = Self::of(operand);
                    match operator {
                        Operator::Add => trend.plus(other),
                        Operator::Subtract => trend.plus(other.reversed()),
                        _ if other == Self::Flat => trend.scaled(operand, is_safe),
                        Operator::Multiply if rest.len() == 1 && trend == Self::Flat => {
                            other.scaled(first, is_time(operand) || expr.ty != Type::F32)
                        }
                        Operator::Multiply | Operator::Divide => Self::Wild,
                    }
                })
            }
            // Time alone changes none of these, unless it changes an operand.
            Constant(_)
            | Param(_)
            | Input(_)
            | Sensor(..)
            | Var(_)
            | Local(_)
            | Dt
            | In(_)
            | Done(_)
            | Not(_)
            | All(_)
            | Any(_)
            | Compare(..)
            | Function(..)
            | Abs(_)
            | Sign(_)
            | Beats
            | Bound(_)
            | Chance(_)
            | Pick { .. }
            | Count(_)
            | Observer(_) => {
                let mut is_flat = true;
                expr.visit_operands(&mut |operand| is_flat &= Self::of(operand) == Self::Flat);
                if is_flat { Self::Flat } else { Self::Wild }
            }
        }
    }

    #[must_use]
    pub fn reversed(self) -> Self {
        match self {
            Self::Rising => Self::Falling,
            Self::Falling => Self::Rising,
            Self::Flat | Self::OneWay | Self::Wild => self,
        }
    }

    #[must_use]
    pub fn plus(self, other: Self) -> Self {
        match (self, other) {
            (Self::Flat, only) | (only, Self::Flat) => only,
            (Self::Rising, Self::Rising) | (Self::Falling, Self::Falling) => self,
            _ => Self::Wild,
        }
    }

    /// Multiplied or divided by something flat.
    fn scaled(self, factor: &Expr, takes_any_factor: bool) -> Self {
        match (self, factor.constant().map(|value| value.as_f64())) {
            (Self::Flat | Self::Wild, _) => self,
            (_, Some(factor)) if factor.is_normal() && factor > 0.0 => self,
            (_, Some(factor)) if factor.is_normal() => self.reversed(),
            _ if takes_any_factor => Self::OneWay,
            _ => Self::Wild,
        }
    }
}

fn is_time(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Cast(operand) if operand.ty == Type::Time)
}
