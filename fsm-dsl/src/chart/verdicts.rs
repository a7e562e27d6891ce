//! How to tell from a trace which jump of a block was taken.
//!
//! A trace says nothing of jumps, but it gives a verdict on each arm of an `if` that is tried.

use crate::ir::{Machine, Statement, StatementKind, walk_block};

/// With more ways to one place than this, only the target tells jumps apart.
const MOST_VERDICTS: usize = 16;

/// The verdicts of which one is the last before some place in a block: the site of an arm, and
/// whether it is taken. It is empty if nothing leads there, and `None` if no verdict need come first.
type Last = Option<Vec<(u32, bool)>>;

struct Walk<'a> {
    machine: &'a Machine,
    jumps: Vec<Last>,
    /// Of the `break`s of the innermost loop.
    breaks: Last,
}

/// One for each jump, in the order written.
pub fn before_jumps(machine: &Machine, block: &[Statement]) -> Vec<Last> {
    let mut walk = Walk { machine, jumps: Vec::new(), breaks: Some(Vec::new()) };
    walk.block(block, None);
    walk.jumps
}

impl Walk<'_> {
    fn block(&mut self, block: &[Statement], last: Last) -> Last {
        block.iter().fold(last, |last, statement| self.statement(statement, last))
    }

    fn statement(&mut self, statement: &Statement, mut last: Last) -> Last {
        let mut ends = Some(Vec::new());
        match &statement.kind {
            StatementKind::Jump(jump) => {
                self.jumps.push(last.clone());
                if self.machine.can_fail(jump.target) { last } else { ends }
            }
            StatementKind::If { arms, otherwise } if can_leave(statement) => {
                for arm in arms {
                    let verdict = |is_taken| arm.site.map(|site| vec![(site.0, is_taken)]);
                    ends = either(ends, self.block(&arm.block, verdict(true).or(last.clone())));
                    last = verdict(false).or(last);
                }
                either(ends, self.block(otherwise, last))
            }
            StatementKind::Breakable(block) => {
                let outer = std::mem::replace(&mut self.breaks, ends);
                let last = self.block(block, last);
                either(last, std::mem::replace(&mut self.breaks, outer))
            }
            StatementKind::Break => {
                self.breaks = either(self.breaks.take(), last);
                ends
            }
            StatementKind::If { .. }
            | StatementKind::Call(..)
            | StatementKind::Assign(..)
            | StatementKind::Let(..)
            | StatementKind::Raise(..)
            | StatementKind::For(_)
            | StatementKind::Tick(_)
            | StatementKind::Timer(..) => last,
        }
    }
}

fn can_leave(statement: &Statement) -> bool {
    let mut can = false;
    walk_block(std::slice::from_ref(statement), &mut |it| {
        can |= matches!(it.kind, StatementKind::Jump(_) | StatementKind::Break);
    });
    can
}

fn either(one: Last, other: Last) -> Last {
    let mut all = [one?, other?].concat();
    all.sort_unstable();
    all.dedup();
    (all.len() <= MOST_VERDICTS).then_some(all)
}
