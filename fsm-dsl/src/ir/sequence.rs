//! What is left of a `do`, and how to see a machine without its hidden states.
//!
//! A state with a `do` is [`StateKind::Compound`]. It has a hidden child for each `wait`, in the
//! order written, and then a hidden [`StateKind::Final`]. A wait is the one rule of its state. The
//! block of that rule is what follows the wait, and each way through it ends in a jump.

use std::ops::Range;

use super::*;
use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Sequence {
    /// From `do` to its closing brace.
    pub span: Span,
    /// What comes before the first wait. It runs in place of an `initial`, and each way through it
    /// ends in a jump to a hidden child.
    pub start: Block,
}

/// The hidden states in which a hidden var is in scope, and so has been set.
pub type Waits = Range<StateId>;

impl State {
    /// Whether it is a leaf to the user, who sees no hidden state.
    pub fn is_written_leaf(&self) -> bool {
        !self.is_hidden && (self.is_leaf() || self.sequence.is_some())
    }

    /// The [start](Sequence::start) of its `do`, or else nothing.
    pub fn start(&self) -> &[Statement] {
        self.sequence.as_ref().map_or(&[], |sequence| &sequence.start)
    }

    /// The hidden children in which its `do` can begin.
    pub fn first_waits(&self) -> Vec<StateId> {
        let mut targets = Vec::new();
        walk_block(self.start(), &mut |statement| {
            if let StatementKind::Jump(Jump { target: Target::State(aim), .. }) = statement.kind {
                targets.push(aim.state);
            }
        });
        targets
    }
}

impl Var {
    /// Whether it is a hidden var of a host type. That type need not have a default, so the var is
    /// empty until it is set.
    pub fn is_optional(&self) -> bool {
        self.waits.is_some() && matches!(self.ty, Type::Host(_))
    }
}

impl Machine {
    /// The states that are not hidden, the machine itself first.
    pub fn written_states(&self) -> impl Iterator<Item = StateId> + Clone {
        self.states.ids().filter(|&id| !self.states[id].is_hidden)
    }

    /// `state`, or if that is hidden, the state whose `do` it belongs to.
    pub fn written_state(&self, state: StateId) -> StateId {
        self.states[state].parent.filter(|_| self.states[state].is_hidden).unwrap_or(state)
    }

    /// The states of which one must be active for the var to hold something that counts.
    pub fn owners_of(&self, var: &Var) -> Vec<StateId> {
        match &var.waits {
            Some(waits) => (waits.start.0..waits.end.0).map(StateId).collect(),
            None => vec![var.state],
        }
    }
}
