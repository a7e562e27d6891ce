//! Questions about the tree of states.

use super::{Machine, State, StateId, StateKind, Table};

impl StateId {
    /// The machine itself.
    pub const ROOT: Self = Self(0);
}

/// Which states a transition leaves and enters. The *scope* is the innermost state that stays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StaticScope {
    /// The target is not inside the rule's state. `leave` is exited and `enter` entered; they
    /// are siblings, or one state that restarts.
    Outward { leave: StateId, enter: StateId },
    /// The target is inside the rule's state, so the scope is the innermost state around the
    /// target that is active at the time.
    Inward,
}

impl State {
    pub fn is_leaf(&self) -> bool {
        matches!(self.kind, StateKind::Leaf | StateKind::Final)
    }
}

impl Machine {
    /// Whether `inner` is `outer` or lies inside it.
    #[inline]
    pub fn is_within(&self, inner: StateId, outer: StateId) -> bool {
        outer <= inner && inner <= self.states[outer].last
    }

    /// Whether `inner` lies strictly inside `outer`.
    #[inline]
    pub fn is_inside(&self, inner: StateId, outer: StateId) -> bool {
        inner != outer && self.is_within(inner, outer)
    }

    /// `state`, then each state around it, outward.
    pub fn path_up(&self, state: StateId) -> impl Iterator<Item = StateId> + Clone {
        std::iter::successors(Some(state), |&state| self.states[state].parent)
    }

    /// `state` and all the states inside it, in the order written.
    pub fn subtree(&self, state: StateId) -> impl DoubleEndedIterator<Item = StateId> + use<> {
        (state.0..=self.states[state].last.0).map(StateId)
    }

    /// For each state, whether `test` accepts it or a state inside it.
    pub fn any_within(&self, test: impl Fn(StateId) -> bool) -> Table<StateId, bool> {
        let mut found: Table<StateId, bool> = self.states.ids().map(test).collect();
        for (id, state) in self.states.iter().rev() {
            if let Some(parent) = state.parent {
                found[parent] |= found[id];
            }
        }
        found
    }

    /// The child of `outer` that is or contains `inner`.
    pub fn child_towards(&self, outer: StateId, inner: StateId) -> Option<StateId> {
        self.path_up(inner).find(|&state| self.states[state].parent == Some(outer))
    }

    /// The innermost state that is or contains both.
    pub fn common_ancestor(&self, first: StateId, second: StateId) -> StateId {
        self.path_up(first).find(|&outer| self.is_within(second, outer)).unwrap_or(StateId::ROOT)
    }

    /// Whether the two can be active at once.
    pub fn can_coexist(&self, first: StateId, second: StateId) -> bool {
        let common = self.common_ancestor(first, second);
        common == first || common == second || self.states[common].kind == StateKind::Parallel
    }

    pub fn static_scope(&self, source: StateId, target: StateId) -> StaticScope {
        let common = self.common_ancestor(source, target);
        if common == target {
            return StaticScope::Outward { leave: target, enter: target };
        }
        match (self.child_towards(common, source), self.child_towards(common, target)) {
            (Some(leave), Some(enter)) => StaticScope::Outward { leave, enter },
            _ => StaticScope::Inward,
        }
    }

    pub fn is_region(&self, state: StateId) -> bool {
        let parent = self.states[state].parent;
        parent.is_some_and(|parent| self.states[parent].kind == StateKind::Parallel)
    }

    pub fn has_parallel(&self) -> bool {
        self.states.values().any(|state| state.kind == StateKind::Parallel)
    }

    pub fn finals_of(&self, state: StateId) -> impl Iterator<Item = StateId> {
        let children = self.states[state].children.iter().copied();
        children.filter(|&child| self.states[child].kind == StateKind::Final)
    }

    pub fn can_be_done(&self, state: StateId) -> bool {
        match self.states[state].kind {
            StateKind::Parallel => {
                self.states[state].children.iter().all(|&it| self.can_be_done(it))
            }
            StateKind::Leaf | StateKind::Final | StateKind::Compound => {
                self.finals_of(state).next().is_some()
            }
        }
    }

    /// The states that entering the `final` may make done, innermost first: its parent for
    /// certain, then each `parallel` of which the last is a region.
    pub fn completed_by(&self, final_state: StateId) -> impl Iterator<Item = StateId> {
        std::iter::successors(self.states[final_state].parent, |&state| {
            self.states[state].parent.filter(|_| self.is_region(state))
        })
    }

    /// `Alive.Patrol`.
    pub fn path_name(&self, state: StateId) -> String {
        let mut names: Vec<&str> =
            self.path_up(state).map(|id| &*self.states[id].name.text).collect();
        if state != StateId::ROOT {
            names.pop();
        }
        names.reverse();
        names.join(".")
    }
}
