//! What waits: states that `suspend while`, and the events that states `defer`.

use std::cmp::Reverse;

use super::*;
use crate::source::Span;

/// `defer Order up to 4`.
#[derive(Clone, Copy, Debug)]
pub struct Deferral {
    pub state: StateId,
    pub event: EventId,
    pub capacity: usize,
    pub span: Span,
}

impl Machine {
    pub fn is_suspendable(&self, state: StateId) -> bool {
        !self.states[state].suspensions.is_empty()
    }

    /// The states that have a `suspend while`, outer ones first.
    pub fn suspendable_states(&self) -> impl Iterator<Item = StateId> + Clone {
        self.states.ids().filter(|&state| self.is_suspendable(state))
    }

    /// The innermost state with a `suspend while` that is `state` or lies around it.
    pub fn suspender(&self, state: StateId) -> Option<StateId> {
        self.path_up(state).find(|&it| self.is_suspendable(it))
    }

    /// In the order in which an event comes to their states: inside out, and regions in order.
    pub fn deferrals(&self) -> Vec<Deferral> {
        let mut deferrals: Vec<_> =
            self.states.values().flat_map(|state| state.deferrals.iter().copied()).collect();
        deferrals.sort_by_key(|it| (self.states[it.state].last, Reverse(it.state)));
        deferrals
    }

    /// The most events that `id` and the states inside it can keep at once.
    pub fn most_deferred(&self, id: StateId) -> usize {
        let state = &self.states[id];
        let inner = state.children.iter().map(|&child| self.most_deferred(child));
        let inner =
            if state.kind == StateKind::Parallel { inner.sum() } else { inner.max().unwrap_or(0) };
        inner + state.deferrals.iter().map(|it| it.capacity).sum::<usize>()
    }
}
