//! Resolving choices, leaving states and entering them.

use super::*;

impl<'a> Call<'a> {
    /// Where `target` leads, if anywhere, and the branches that are taken on the way.
    pub(super) fn resolve_choice(
        &mut self,
        mut target: Target,
    ) -> Path<Option<(ResolvedTarget, Vec<&'a Jump>)>> {
        let mut branches = Vec::new();
        loop {
            let choice = match target {
                Target::State(aim) => return Ok(Some((aim, branches))),
                Target::Choice(id) => &self.machine.choices[id],
            };
            let Some(taken) = self.pick_branch(choice)? else { return Ok(None) };
            branches.push(&choice.branches[taken].jump);
            target = choice.branches[taken].jump.target;
        }
    }

    fn pick_branch(&mut self, choice: &'a Choice) -> Path<Option<usize>> {
        let zero = Operand::Known(Value::F64(0.0));
        let (mut weights, mut open) = (vec![zero; choice.branches.len()], Vec::new());
        let mut to_beat = zero;
        for (index, branch) in choice.branches.iter().enumerate() {
            if !self.passes(&branch.guard)? {
                continue;
            }
            let Some(weight) = &branch.weight else { return Ok(Some(index)) };
            weights[index] = self.value(weight)?;
            if self.is_below(Type::F64, to_beat, weights[index], true, None)? {
                open.push(index);
                if choice.kind == ChoiceKind::Best {
                    to_beat = weights[index];
                }
            }
        }
        if choice.kind != ChoiceKind::Random || open.is_empty() {
            return Ok(open.pop());
        }
        let taken = open[self.decisions.take(open.len())];
        self.log.draws.push((choice.span, Draw::Branch(weights, taken)));
        Ok(Some(taken))
    }

    pub(super) fn transition(
        &mut self,
        jump: &'a Jump,
        aim: ResolvedTarget,
        branches: &[&'a Jump],
        since: Instant,
    ) -> Path {
        self.change()?;
        let machine = self.machine;
        let parent = |state: StateId| machine.states[state].parent.unwrap_or(StateId::ROOT);
        let outermost = machine.path_up(aim.state).find(|&it| self.is_active(parent(it)));
        let outermost = outermost.unwrap_or(aim.state);
        let left = if machine.is_region(outermost) {
            Some(outermost)
        } else {
            self.active_child(parent(outermost))
        };
        left.map_or(Ok(()), |state| self.exit(state))?;
        self.run_block(&jump.block)?;
        branches.iter().try_for_each(|branch| self.run_block(&branch.block))?;
        self.enter(outermost, aim, since)
    }

    /// Exits a state and all inside it, innermost first.
    pub(super) fn exit(&mut self, id: StateId) -> Path {
        if !self.is_active(id) {
            return Ok(());
        }
        let state = &self.machine.states[id];
        if state.kind == StateKind::Parallel {
            state.children.iter().rev().try_for_each(|&region| self.exit(region))?;
        } else if let Some(child) = self.active_child(id) {
            self.exit(child)?;
            if self.model.remembers[id] && state.sequence.is_none() {
                self.memory.set(id, child);
            }
        }
        self.run_block(&state.exit)?;
        self.still.retain(|&it| it != id);
        let released = self.deferred.extract_if(.., |it| it.0 == id);
        self.queue.extend(released.map(|(_, event, fields)| Queued::Event {
            event,
            fields,
            was_deferred: true,
        }));
        self.active.retain(|&it| it != id);
        Ok(())
    }

    /// Enters a state, and those inside it on the way to `aim` and on to the leaves.
    pub(super) fn enter(&mut self, id: StateId, aim: ResolvedTarget, since: Instant) -> Path {
        if self.model.is_sliced[id] {
            return Ok(());
        }
        let (machine, state) = (self.machine, &self.machine.states[id]);
        self.activate(id, if state.ignores_head_start { self.now } else { since })?;
        match state.kind {
            StateKind::Leaf => {}
            StateKind::Final => self.queue_completions(id, since),
            StateKind::Compound if state.sequence.is_some() => {
                _ = self.run_jumping(state.start(), since)?
            }
            StateKind::Compound => {
                let aim = if aim.state == id { self.onward(id, aim.history)? } else { aim };
                self.enter(machine.child_towards(id, aim.state).ok_or(Impossible)?, aim, since)?;
            }
            StateKind::Parallel => {
                for &region in &state.children {
                    let aim = match aim {
                        _ if machine.is_within(aim.state, region) => aim,
                        ResolvedTarget { state, history: history @ History::Deep }
                            if state == id =>
                        {
                            ResolvedTarget { state: region, history }
                        }
                        _ => ResolvedTarget::at(region),
                    };
                    self.enter(region, aim, since)?;
                }
            }
        }
        Ok(())
    }

    fn activate(&mut self, id: StateId, since: Instant) -> Path {
        let (model, state) = (self.model, &self.machine.states[id]);
        model.problem.budget.charge(4);
        self.active.push(id);
        self.entered.push(id);
        self.all_entered.push(id);
        self.has_met_goal |= matches!(model.goal, Goal::Enter(states) if states.contains(&id));

        if model.tracks_clock(Timed::Elapsed(id)) {
            self.clocks.set(Timed::Elapsed(id), Clock::At(since, None));
        }
        for &var in &state.vars {
            self.assign(var, &self.machine.vars[var].initialiser)?;
        }
        self.run_block(&state.enter)?;
        for rule in self.machine.polled_rules(id).filter(|rule| model.matters[rule.id]) {
            let timed = Timed::Rule(rule.id);
            match &rule.timing {
                Timing::Once { delay } | Timing::Periodic { period: delay }
                    if model.tracks_clock(timed) =>
                {
                    let delay = self.value(delay)?;
                    self.start_deadline(timed, since, delay)?;
                }
                Timing::Once { .. } | Timing::Periodic { .. } => {
                    self.clocks.set(timed, Clock::Blind)
                }
                _ => self.clocks.remove(timed),
            }
        }
        Ok(())
    }

    /// Where entry goes on from the state that was aimed at: its memory, or else its `initial`.
    fn onward(&mut self, id: StateId, history: History) -> Path<ResolvedTarget> {
        match (self.memory.get(id), history) {
            (Some(child), History::Shallow) => Ok(ResolvedTarget::at(child)),
            (Some(child), History::Deep) => Ok(ResolvedTarget { state: child, history }),
            _ => {
                // Lowering has checked that there is one, and that it cannot fail.
                let initial = self.machine.states[id].initial.ok_or(Impossible)?;
                let (aim, branches) = self.resolve_choice(initial)?.ok_or(Impossible)?;
                branches.iter().try_for_each(|branch| self.run_block(&branch.block))?;
                Ok(aim)
            }
        }
    }

    fn queue_completions(&mut self, final_state: StateId, since: Instant) {
        for state in self.machine.path_up(final_state).skip(1) {
            if !self.is_done(state) {
                return;
            }
            self.is_over |= state == StateId::ROOT;
            if self.machine.has_on_done(state) {
                self.queue.push_back(Queued::Completion(state, since));
            }
        }
    }
}
