//! Resolving choices, leaving states and entering them.

use fsm_runtime::Time;
use fsm_runtime::support::{Note, ResolvedTarget, best_branch, weighted_branch};

use super::{Run, state_of};
use crate::brain::Phase;
use crate::prepared::{PreparedRule, State};
use crate::scratch::Queued;
use crate::{Host, Observation, Point};
use fsm_dsl::ir::{
    Branch, ChoiceKind, Jump, RuleClock, StateId, StateKind, Target, Timing, TrackId,
};

impl<H: Host + ?Sized> Run<'_, H> {
    /// Where `target` leads, if anywhere. The branches taken stay in the scratch.
    #[inline]
    pub(super) fn resolve_choice(&mut self, mut target: Target) -> Option<ResolvedTarget> {
        self.scratch.branches_taken.clear();
        loop {
            let id = match target {
                Target::State(it) => {
                    return Some(ResolvedTarget { state: it.state.0 as u16, history: it.history });
                }
                Target::Choice(id) => id,
            };
            let choice = &self.machine.choices[id];
            let taken = match choice.kind {
                ChoiceKind::First => {
                    choice.branches.iter().position(|branch| self.passes_at(branch.site))
                }
                ChoiceKind::Random => {
                    self.weigh(&choice.branches);
                    weighted_branch(&self.scratch.weights, || {
                        self.host.observe(self.brain, Observation::Draw(choice.span));
                        self.brain.dice_mut().draw(self.host.roll())
                    })
                }
                ChoiceKind::Best => {
                    self.weigh(&choice.branches);
                    best_branch(&self.scratch.weights)
                }
            }?;
            self.host.reached(Point::Part(choice.branches[taken].heading()));
            self.tell(Note::Fired(choice.branches[taken].site.0));
            self.scratch.branches_taken.push((id, taken));
            target = choice.branches[taken].jump.target;
        }
    }

    fn weigh(&mut self, branches: &[Branch]) {
        self.scratch.weights.clear();
        for branch in branches {
            let weight = branch.weight.as_ref().filter(|_| self.passes_at(branch.site));
            let weight = weight.map_or(0.0, |weight| self.weight(weight, branch.site));
            self.scratch.weights.push(weight);
        }
    }

    /// Takes a jump whose target has just been resolved.
    pub(super) fn transition(&mut self, jump: &Jump, aim: ResolvedTarget, head_start: Time) {
        let states = &self.machine.states;
        let mut outermost = state_of(aim);
        while !self.machine.is_active(self.brain, states[outermost].parent) {
            outermost = states[outermost].parent;
        }
        self.exit_until(states[outermost].track, states[outermost].outer);
        self.run(&jump.block);
        self.run_branches_taken();
        self.enter(outermost, aim, head_start);
    }

    fn run_branches_taken(&mut self) {
        for index in 0..self.scratch.branches_taken.len() {
            let (choice, branch) = self.scratch.branches_taken[index];
            self.run(&self.machine.choices[choice].branches[branch].jump.block);
        }
    }

    /// Exits states, innermost first, until `track` holds `outer`.
    pub(super) fn exit_until(&mut self, track: TrackId, outer: StateId) {
        let states = &self.machine.states;
        let mut child = StateId::ROOT;
        while self.brain.track(track) != outer {
            let id = self.brain.track(track);
            for &region in states[id].regions.iter().rev() {
                self.exit_until(states[region].track, StateId::ROOT);
            }
            if let Some(slot) = states[id].memory {
                self.brain.remember(slot, child);
            }
            self.exit(id);
            child = id;
        }
    }

    pub(super) fn exit(&mut self, id: StateId) {
        let state = &self.machine.states[id];
        self.run(&state.exit);
        self.end_pauses(id);
        self.brain.set_track(state.track, state.outer);
        if id != StateId::ROOT {
            self.tell(Note::Exited(id.0 as u16));
        }
    }

    /// Enters a state, and those inside it on the way to `aim` and on to the leaves.
    pub(super) fn enter(&mut self, id: StateId, aim: ResolvedTarget, head_start: Time) {
        self.activate(id, &self.machine.states[id], head_start);
        self.enter_inside(id, aim, head_start);
    }

    /// Goes on from a state that is active, with nothing active inside it.
    #[inline]
    pub(super) fn enter_inside(&mut self, id: StateId, aim: ResolvedTarget, head_start: Time) {
        let states = &self.machine.states;
        let state = &states[id];
        match state.kind {
            StateKind::Leaf => {}
            StateKind::Final => self.queue_completions(state.parent, head_start),
            StateKind::Compound if !state.start.is_empty() => {
                self.origin = state.name.start;
                self.run_jumping(&state.start, head_start);
            }
            StateKind::Compound => {
                let aim = if state_of(aim) == id { self.onward(state, aim) } else { Some(aim) };
                if let Some(aim) = aim {
                    self.enter(self.child_towards(id, aim), aim, head_start);
                }
            }
            StateKind::Parallel => {
                for &region in &state.regions {
                    let last = states[region].last;
                    let aim = aim.for_region(id.0 as u16, region.0 as u16, last.0 as u16);
                    self.enter(region, aim, head_start);
                }
            }
        }
    }

    pub(super) fn activate(&mut self, id: StateId, state: &State, head_start: Time) {
        let head_start = if state.ignores_head_start { Time::ZERO } else { head_start };
        self.brain.set_track(state.track, id);
        self.scratch.entered_in[id] = self.scratch.round;
        self.has_moved = true;
        self.host.observe(self.brain, Observation::Entered(id));
        self.host.reached(Point::Part(state.name));
        if id != StateId::ROOT {
            self.tell(Note::Entered(id.0 as u16));
        }
        if let Some(clock) = state.clock {
            self.brain.clock_mut(clock.id).start(head_start, clock.delay);
        }
        for &var in &state.vars {
            let value = self.value(&self.machine.vars[var]);
            self.brain.set_var(var, value);
        }
        self.run(&state.enter);
        for polled in &state.polled {
            self.start_clock(polled, head_start);
        }
    }

    pub(super) fn start_clock(&mut self, prepared: &PreparedRule, head_start: Time) {
        match &prepared.rule.timing {
            Timing::Sustained { .. } => self.brain.clock_mut(prepared.clock().id()).park(),
            Timing::Once { delay } | Timing::Periodic { period: delay } => {
                if let RuleClock::Own(clock) = prepared.clock() {
                    let delay = self.value(delay).time();
                    self.brain.clock_mut(clock).start(head_start, delay);
                }
            }
            Timing::EachStep | Timing::Event { .. } | Timing::Completion => {}
        }
    }

    /// Where entry goes on from the state that was aimed at: its memory, or else its `initial`.
    fn onward(&mut self, state: &State, aim: ResolvedTarget) -> Option<ResolvedTarget> {
        let remembered = state.memory.map(|slot| self.brain.memory(slot));
        remembered.and_then(|child| aim.recall(child.0 as u16)).or_else(|| {
            let aim = self.resolve_choice(state.initial?)?;
            self.run_branches_taken();
            Some(aim)
        })
    }

    fn child_towards(&self, outer: StateId, aim: ResolvedTarget) -> StateId {
        let mut child = state_of(aim);
        while self.machine.states[child].parent > outer {
            child = self.machine.states[child].parent;
        }
        child
    }

    /// A final of `state` has been entered.
    fn queue_completions(&mut self, mut state: StateId, head_start: Time) {
        if state == StateId::ROOT {
            return self.brain.set_phase(Phase::Done);
        }
        let states = &self.machine.states;
        while self.machine.is_done(self.brain, state) {
            if !states[state].on_done.is_empty() {
                self.scratch.queue.push_back(Queued::Completion { state, head_start });
            }
            state = states[state].parent;
        }
    }
}
