//! Which transitions are known in full at compile time, and what the others need.

use crate::ir::*;

/// How a jump leaves states. The *scope* is the innermost state that stays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TransitionKind {
    /// This state is left, and it or a sibling is entered.
    Leaves(StateId),
    /// The rule's own state is the scope, and gets another child.
    Inward,
    /// The scope is found at run time.
    Open,
}

pub struct Routes {
    /// Whether entry can pass through the state towards a target that is known only at run time.
    pub is_aimed: Table<StateId, bool>,
    /// Whether a turn further out can have entered the state in the same step.
    pub may_be_fresh: Table<StateId, bool>,
    pub has_open_transition: bool,
    pub has_fresh: bool,
}

impl TransitionKind {
    pub fn of(machine: &Machine, source: StateId, target: &Target) -> Self {
        let ends = machine.ends(target);
        let mut kinds = ends.iter().map(|end| match machine.static_scope(source, end.state) {
            StaticScope::Outward { leave, .. } if ends.len() == 1 || !machine.is_region(leave) => {
                Self::Leaves(leave)
            }
            StaticScope::Inward
                if machine.states[end.state].parent == Some(source)
                    && !machine.is_region(end.state) =>
            {
                Self::Inward
            }
            StaticScope::Outward { .. } | StaticScope::Inward => Self::Open,
        });
        let first = kinds.next().unwrap_or(Self::Open);
        if kinds.all(|kind| kind == first) { first } else { Self::Open }
    }
}

/// The ends of `target`, if they are few enough for a jump to spell out the way to each.
pub fn few_ends<'a>(machine: &'a Machine, target: &'a Target) -> Option<&'a [ResolvedTarget]> {
    const MOST_ENDS: usize = 4;
    let ends = machine.ends(target);
    // Only their states tell them apart at run time.
    let is_distinct = || ends.windows(2).all(|pair| pair[0].state != pair[1].state);
    (ends.len() <= MOST_ENDS && is_distinct()).then_some(ends)
}

impl Routes {
    pub fn of(machine: &Machine, layout: &Layout) -> Self {
        let mut routes = Self {
            is_aimed: machine.states.map(|_| false),
            may_be_fresh: machine.states.map(|_| false),
            has_open_transition: false,
            has_fresh: false,
        };
        for rule in machine.rules.values() {
            rule.effect.jumps().iter().for_each(|jump| routes.add_jump(machine, rule, jump));
        }
        let initials = machine.states.values().filter_map(|state| state.initial.as_ref());
        initials.for_each(|initial| routes.add_target(machine, initial));
        for (id, state) in machine.states.iter() {
            routes.is_aimed[id] |= state.parent.is_some_and(|parent| {
                layout.states[parent].remembers || routes.is_aimed[parent] && machine.is_region(id)
            });
        }
        routes
    }

    fn add_jump(&mut self, machine: &Machine, rule: &Rule, jump: &Jump) {
        self.add_target(machine, &jump.target);
        if TransitionKind::of(machine, rule.state, &jump.target) != TransitionKind::Open {
            return;
        }
        self.has_open_transition = true;
        for end in machine.ends(&jump.target) {
            self.aim_at(machine, end.state);
            let inside =
                machine.path_up(end.state).take_while(|&it| machine.is_inside(it, rule.state));
            for state in inside.filter(|_| rule.timing.is_polled()) {
                self.may_be_fresh[state] = true;
                self.has_fresh = true;
            }
        }
    }

    fn add_target(&mut self, machine: &Machine, target: &Target) {
        let are_few = few_ends(machine, target).is_some();
        for &ResolvedTarget { state, history } in machine.ends(target) {
            let is_known = are_few
                && history == History::Ignored
                && !machine.path_up(state).any(|it| machine.is_region(it));
            if !is_known && !machine.states[state].is_hidden {
                self.aim_at(machine, state);
            }
        }
    }

    fn aim_at(&mut self, machine: &Machine, state: StateId) {
        machine.path_up(state).for_each(|it| self.is_aimed[it] = true);
    }
}
