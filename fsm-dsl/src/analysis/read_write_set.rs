//! What a guard reads and what a block may change.

use std::ops::{BitOr, BitOrAssign};

use crate::ir::{Expr, ExprKind, Machine, TimerId, VarId};

/// In a large machine several vars or timers share a bit. That is sound, because two sets can then
/// only seem to overlap when they do not, and an overlap makes an analysis claim less.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct ReadWriteSet(u128);

impl ReadWriteSet {
    pub const NOTHING: Self = Self(0);
    /// Inputs and sensors, which any action may change.
    pub const HOST: Self = Self(1);
    /// Which states are active.
    pub const STATES: Self = Self(2);
    /// A raised event that may lead to a transition.
    pub const TRANSITION: Self = Self(4);

    pub fn var(id: VarId) -> Self {
        Self(1 << (3 + id.0 % 96))
    }

    pub fn timer(id: TimerId) -> Self {
        Self(1 << (99 + id.0 % 29))
    }

    pub fn read_by(expr: &Expr, machine: &Machine) -> Self {
        let mut reads = Self::NOTHING;
        expr.walk(&mut |part| {
            use ExprKind::*;
            reads |= match part.kind {
                Sensor(id, _) if keeps_answer(machine.sensors[id].period.as_ref()) => Self::NOTHING,
                Input(_) | Sensor(..) => Self::HOST,
                In(_) | Done(_) => Self::STATES,
                Var(id) => Self::var(id),
                TimerReady(id) | TimerRemaining(id) => Self::timer(id),
                // No statement changes these.
                Constant(_) | Param(_) | Local(_) | Bound(_) | Elapsed(_) | Dt | Beats
                | Count(_) | Observer(_) => Self::NOTHING,
                // The walk goes on into the operands.
                Not(_)
                | Negate(_)
                | All(_)
                | Any(_)
                | Compare(..)
                | Hundredfold(_)
                | Arithmetic(..)
                | Cast(_)
                | Function(..)
                | Abs(_)
                | Sign(_)
                | Ticks(..)
                | If(..)
                | Let(..)
                | Chance(_)
                | Pick { .. } => Self::NOTHING,
            }
        });
        reads
    }

    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

fn keeps_answer(period: Option<&Expr>) -> bool {
    period.and_then(Expr::constant).is_some_and(|period| !period.time().is_zero())
}

impl BitOr for ReadWriteSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for ReadWriteSet {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
