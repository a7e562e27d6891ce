//! A step: each active state's turn, from the outside in.

use super::*;

/// What came of a rule whose trigger and guard were met.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    NoWay,
    Held,
    Ran,
    Moved,
}

impl<'a> Call<'a> {
    pub(super) fn take_turns(&mut self, id: StateId, mut frame: Instant) -> Path {
        if self.still.contains(&id) {
            frame = self.now;
        }
        self.frame = frame;
        if !self.is_undisturbed(id) || self.is_suspended(id)? {
            return Ok(());
        }
        self.take_turn(id)?;
        match &self.machine.states[id] {
            State { kind: StateKind::Parallel, children, .. } => {
                children.iter().try_for_each(|&region| self.take_turns(region, frame))
            }
            _ => self.active_child(id).map_or(Ok(()), |child| self.take_turns(child, frame)),
        }
    }

    fn take_turn(&mut self, id: StateId) -> Path {
        let (mut is_held, mut has_moved) = (false, false);
        for rule in self.machine.polled_rules(id).filter(|rule| self.model.matters[rule.id]) {
            if has_moved || is_held && rule.yields_to_hold() || self.is_stopped(rule) {
                if let Timing::Sustained { .. } = rule.timing {
                    self.set_clock(Timed::Rule(rule.id), None)?;
                }
                continue;
            }
            match self.poll(rule)? {
                Some(Outcome::Held) => is_held = true,
                Some(Outcome::Moved) if !self.is_undisturbed(id) => return Ok(()),
                Some(Outcome::Moved) => has_moved = true,
                Some(Outcome::NoWay | Outcome::Ran) | None => {}
            }
        }
        if self.is_over { Ok(()) } else { self.run_block(&self.machine.states[id].tick) }
    }

    fn poll(&mut self, rule: &'a Rule) -> Path<Option<Outcome>> {
        let timed = Timed::Rule(rule.id);
        let mut since = self.now;
        match &rule.timing {
            Timing::EachStep if self.passes(&rule.guard)? => {}
            Timing::Sustained { length } => {
                if !self.passes(&rule.guard)? {
                    return self.set_clock(timed, None).map(|()| None);
                }
                let length = self.value(length)?;
                let is_new = self.clocks.get(timed).is_none();
                if is_new {
                    self.start_deadline(timed, self.now, length)?;
                }
                if is_new && self.range(length).low > 0 || !self.is_due(timed)? {
                    return Ok(None);
                }
                if let Effect::Block(_) = rule.effect {
                    self.next_beat(timed, length)?;
                }
            }
            Timing::Once { .. } if self.is_due(timed)? && self.passes(&rule.guard)? => {
                if self.machine.hands_on_overshoot(rule) {
                    since = self.overshoot_from(timed)?;
                }
            }
            Timing::Periodic { period } if self.is_due(timed)? => {
                let period = self.value(period)?;
                self.beats = self.next_beat(timed, period)?;
                if !self.passes(&rule.guard)? {
                    return Ok(None);
                }
            }
            _ => return Ok(None),
        }
        self.fire(rule, since).map(Some)
    }

    /// The states that it enters count their time from `since`.
    pub(super) fn fire(&mut self, rule: &'a Rule, since: Instant) -> Path<Outcome> {
        let mut route = None;
        if let Effect::Jump(jump) = &rule.effect {
            let Some((aim, branches)) = self.resolve_choice(jump.target)? else {
                return Ok(Outcome::NoWay);
            };
            let is_inside = self.machine.is_inside(aim.state, rule.state);
            if rule.timing.is_when() && is_inside && self.is_active(aim.state) {
                return Ok(Outcome::Held);
            }
            route = Some((jump, aim, branches));
        }
        if let Timing::Once { .. } = rule.timing {
            self.set_clock(Timed::Rule(rule.id), None)?;
        }
        let has_moved = match route {
            Some((jump, aim, branches)) => {
                self.transition(jump, aim, &branches, since).map(|()| true)?
            }
            None => self.run_jumping(rule.effect.block(), since)?,
        };
        Ok(if has_moved { Outcome::Moved } else { Outcome::Ran })
    }

    /// Whether the rule belongs to a used machine that is done.
    pub(super) fn is_stopped(&self, rule: &Rule) -> bool {
        rule.stops_when_done && self.is_done(rule.state)
    }

    pub(super) fn is_suspended(&mut self, state: StateId) -> Path<bool> {
        for condition in &self.machine.states[state].suspensions {
            if self.is_true(condition)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Notes, at the end of a call, where time stands still until the next.
    pub(super) fn note_suspensions(&mut self) -> Path {
        let machine = self.machine;
        let mut still = Vec::new();
        let mut suspendable: Vec<_> =
            self.active.iter().copied().filter(|&it| machine.is_suspendable(it)).collect();
        suspendable.sort();
        for state in suspendable {
            if still.iter().any(|&outer| machine.is_within(state, outer))
                || self.is_suspended(state)?
            {
                still.push(state);
            }
        }
        if still != self.still {
            self.change()?;
        }
        self.still = still;
        self.stop_and_resume_states()
    }
}
