//! The `tick` blocks that can run by themselves, once a step is known to fire no rule.

use crate::ir::*;

/// Their blocks are written out in one function, which must not grow without limit.
const MOST_STATES: usize = 64;

/// The states whose `tick` blocks cannot jump or raise, and cannot change whether a rule fires.
///
/// A block can change any input, so no rule that is tried after it may read one. Those are the
/// rules of the states inside its own, and of later regions.
pub(super) fn separable(machine: &Machine, layout: &Layout) -> Table<StateId, bool> {
    if layout.track_count > 1
        || machine.states.len() > MOST_STATES
        || machine.suspendable_states().next().is_some()
    {
        return machine.states.map(|_| false);
    }
    let has_guards =
        machine.any_within(|id| machine.polled_rules(id).any(|rule| rule.guard.is_some()));
    machine.states.map(|state| {
        let mut is_plain = !state.tick.is_empty();
        walk_block(&state.tick, &mut |statement| {
            is_plain &=
                !matches!(statement.kind, StatementKind::Tick(_) | StatementKind::Raise(..));
        });
        is_plain && !state.children.iter().any(|&child| has_guards[child])
    })
}
