//! The loads of entering and leaving states, and so of transitions.

use super::loads::{Combine, Load, Loads};
use crate::ir::*;

#[derive(Clone, Copy, Default)]
pub struct StateLoads {
    own_exit: Load,
    /// Of the state and all inside it.
    pub exit: Load,
    exit_when_done: Load,
    exit_child: Load,
    exit_siblings: Load,
    own_entry: Load,
    /// Of the state and on inward, for each kind of [`History`].
    pub entry: [Load; 3],
    enter_siblings: Load,
}

impl Loads<'_> {
    /// The states inside have been measured.
    pub fn measure_state(&mut self, id: StateId) {
        let machine = self.machine;
        let state = &machine.states[id];
        let exits = self.siblings(id, |it| it.exit);
        let entries = self.siblings(id, |it| it.entry[History::Ignored as usize]);
        for ((&child, exit), entry) in state.children.iter().zip(exits).zip(entries) {
            (self.states[child].exit_siblings, self.states[child].enter_siblings) = (exit, entry);
        }

        let own_exit = self.block(&state.exit);
        let exit_child = self.children(id, |_, it| it.exit);
        let is_done = |child| {
            state.kind == StateKind::Parallel || machine.states[child].kind == StateKind::Final
        };
        let exit_done_child =
            self.children(id, |child, it| it.exit_when_done.filter(|_| is_done(child)));

        let mut entering = vec![self.block(&state.enter)];
        if state.kind == StateKind::Final {
            let completed = machine
                .completed_by(id)
                .filter(|&it| machine.has_on_done(it) && machine.can_be_done(it));
            entering.extend(completed.map(|it| Some(self.completion(it))));
        }
        let own_entry = self.combine(Combine::Sum, entering);
        let [any_child, any_descendant] = match state.sequence {
            Some(_) => [self.start(state); 2],
            None => [History::Ignored, History::Deep]
                .map(|history| self.children(id, |_, it| it.entry[history as usize])),
        };
        let initial = state.initial.map_or(any_child, |target| self.initial(id, target));
        let entry = [None, any_child, any_descendant].map(|recalled| {
            let inner = self.combine(Combine::Max, [initial, recalled]);
            self.combine(Combine::Sum, [own_entry, inner])
        });
        let [exit, exit_when_done] =
            [exit_child, exit_done_child].map(|it| self.combine(Combine::Sum, [own_exit, it]));
        self.states[id] = StateLoads {
            own_exit,
            exit,
            exit_when_done,
            exit_child,
            own_entry,
            entry,
            ..self.states[id]
        };
    }

    /// Beginning the state's `do`, which `history` does too.
    fn start(&mut self, state: &State) -> Load {
        let entry = |wait: StateId| self.states[wait].entry[History::Ignored as usize];
        let entries: Vec<Load> = state.first_waits().into_iter().map(entry).collect();
        let parts = [self.ways(state.start(), None, None), self.combine(Combine::Max, entries)];
        self.combine(Combine::Sum, parts)
    }

    fn initial(&mut self, state: StateId, target: Target) -> Load {
        let machine = self.machine;
        let entry =
            |aim: &ResolvedTarget| self.entry(machine.child_towards(state, aim.state)?, *aim);
        let entries: Vec<Load> = machine.ends(&target).iter().map(entry).collect();
        let entry = self.combine(Combine::Max, entries);
        self.combine(Combine::Sum, [self.way(target), entry])
    }

    /// Adds to the load of `inner` that of each state around it up to `top`, with their other
    /// regions. `parts` gives a state's own load, and that of its siblings.
    fn outward(
        &mut self,
        inner: StateId,
        top: StateId,
        load: Load,
        parts: fn(&StateLoads) -> [Load; 2],
    ) -> Load {
        let machine = self.machine;
        let mut loads = vec![load];
        for state in machine.path_up(inner).take_while(|&state| state != top) {
            let parent = machine.states[state].parent.unwrap_or(top);
            loads.push(parts(&self.states[parent])[0]);
            loads.push(parts(&self.states[state])[1].filter(|_| machine.is_region(state)));
        }
        self.combine(Combine::Sum, loads)
    }

    fn entry(&mut self, top: StateId, aim: ResolvedTarget) -> Load {
        let load = self.states[aim.state].entry[aim.history as usize];
        self.outward(aim.state, top, load, |it| [it.own_entry, it.enter_siblings])
    }

    pub fn transition(&mut self, source: StateId, is_done: bool, aim: ResolvedTarget) -> Load {
        if let Some(&load) = self.transitions.get(&(source, is_done, aim)) {
            return load;
        }
        let machine = self.machine;
        let mut ways = Vec::new();
        if let StaticScope::Outward { leave, enter } = machine.static_scope(source, aim.state) {
            let inner =
                if is_done { self.states[source].exit_when_done } else { self.states[source].exit };
            ways.push((
                self.outward(source, leave, inner, |it| [it.own_exit, it.exit_siblings]),
                enter,
            ));
        } else if is_done && machine.states[source].kind == StateKind::Compound {
            let exit = self.children(source, |child, it| {
                it.exit.filter(|_| machine.states[child].kind == StateKind::Final)
            });
            ways.extend(machine.child_towards(source, aim.state).map(|top| (exit, top)));
        } else {
            for top in machine.path_up(aim.state).take_while(|&state| state != source) {
                let parent = machine.states[top].parent.unwrap_or(source);
                match (top == aim.state, machine.is_region(top)) {
                    (true, true) => ways.push((self.states[top].exit, top)),
                    (true, false) => ways.push((self.states[parent].exit_child, top)),
                    (false, false) if machine.states[parent].children.len() > 1 => {
                        ways.push((self.states[top].exit_siblings, top))
                    }
                    // It is active whenever its parent is, so it stays.
                    (false, _) => {}
                }
            }
        }
        let mut loads = Vec::new();
        for (exit, top) in ways {
            let entry = self.entry(top, aim);
            loads.push(self.combine(Combine::Sum, [exit, entry]));
        }
        let load = self.combine(Combine::Max, loads);
        self.transitions.insert((source, is_done, aim), load);
        load
    }

    fn children(&mut self, state: StateId, part: impl Fn(StateId, &StateLoads) -> Load) -> Load {
        let parts: Vec<Load> = self.machine.states[state]
            .children
            .iter()
            .map(|&it| part(it, &self.states[it]))
            .collect();
        self.combine(self.across(state), parts)
    }

    /// For each child, the load of all the others, in linear space.
    fn siblings(&mut self, state: StateId, part: impl Fn(&StateLoads) -> Load) -> Vec<Load> {
        let (children, across) = (&self.machine.states[state].children, self.across(state));
        let mut loads = Vec::new();
        let (mut before, mut after) = (None, None);
        for &child in children {
            loads.push(before);
            before = self.combine(across, [before, part(&self.states[child])]);
        }
        for (load, &child) in loads.iter_mut().zip(children).rev() {
            *load = self.combine(across, [*load, after]);
            after = self.combine(across, [after, part(&self.states[child])]);
        }
        loads
    }
}
