//! What a guard reads and what a block may change.

use std::ops::{BitOr, BitOrAssign};

use crate::ir::{Expr, ExprKind, Machine, TimerId, VarId};

/// In a large machine several vars or timers share a bit, which can only silence a warning.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Touches(u128);

impl Touches {
    pub const NOTHING: Self = Self(0);
    /// Inputs and sensors, which any action may change.
    pub const WORLD: Self = Self(1);
    /// Which states are active.
    pub const STATES: Self = Self(2);
    /// A raised event that may lead to a transition.
    pub const UPSET: Self = Self(4);

    pub fn var(id: VarId) -> Self {
        Self(1 << (3 + id.0 % 96))
    }

    pub fn timer(id: TimerId) -> Self {
        Self(1 << (99 + id.0 % 29))
    }

    pub fn read_by(expr: &Expr, machine: &Machine) -> Self {
        let mut reads = Self::NOTHING;
        expr.walk(&mut |part| {
            reads |= match part.kind {
                ExprKind::Sensor(id, _) if keeps_answer(machine.sensors[id].period.as_ref()) => {
                    Self::NOTHING
                }
                ExprKind::Input(_) | ExprKind::Sensor(..) => Self::WORLD,
                ExprKind::In(_) | ExprKind::Done(_) => Self::STATES,
                ExprKind::Var(id) => Self::var(id),
                ExprKind::TimerReady(id) | ExprKind::TimerRemaining(id) => Self::timer(id),
                _ => Self::NOTHING,
            }
        });
        reads
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

fn keeps_answer(period: Option<&Expr>) -> bool {
    period.and_then(Expr::constant).is_some_and(|period| !period.time().is_zero())
}

impl BitOr for Touches {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Touches {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
