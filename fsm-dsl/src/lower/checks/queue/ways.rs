//! The load of the heaviest way through a `do`, from one wait to the next.

use std::slice;

use super::loads::{Combine, Load, Loads};
use crate::ir::*;

impl Loads<'_> {
    /// Unlike [`Loads::block`], this does not add what follows a jump to what came before it. `after`
    /// is the load of what follows the block, and `after_loop` that of what follows a `Break`.
    pub fn ways(&mut self, block: &[Statement], mut after: Load, after_loop: Load) -> Load {
        for statement in block.iter().rev() {
            after = match &statement.kind {
                StatementKind::If { arms, otherwise } => {
                    let arms = arms.iter().map(|arm| &arm.block).chain([otherwise]);
                    let arms: Vec<Load> =
                        arms.map(|arm| self.ways(arm, after, after_loop)).collect();
                    self.combine(Combine::Max, arms)
                }
                StatementKind::Breakable(round) => self.ways(round, after, after),
                StatementKind::Break => after_loop,
                StatementKind::Jump(jump) if !self.machine.can_fail(jump.target) => None,
                _ => {
                    let own = self.block(slice::from_ref(statement));
                    self.combine(Combine::Sum, [after, own])
                }
            };
        }
        after
    }
}
