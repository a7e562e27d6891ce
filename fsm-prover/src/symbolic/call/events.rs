//! Events, from the inside out, and the queue.

use super::turn::Outcome;
use super::*;
use crate::symbolic::model::events_of;

impl<'a> Call<'a> {
    pub(super) fn drain_queue(&mut self) -> Path {
        while let Some(queued) = self.queue.pop_front().filter(|_| !self.is_over) {
            match queued {
                Queued::Event { event, fields, was_deferred } => {
                    if !was_deferred {
                        self.occur(Subject::Event(event), &fields)?;
                    } else if !fields.is_empty() {
                        self.log.guesses.push((Detail::Fields(event), None));
                    }
                    self.entered.clear();
                    if !self.offer(StateId::ROOT, event, &fields)?
                        && let Some(state) = self.find_keeper(StateId::ROOT, event)
                    {
                        self.change()?;
                        let fields = self.kept_fields(event, fields);
                        self.deferred.push((state, event, fields));
                    }
                }
                Queued::Completion(state, since) if self.is_done(state) => {
                    for rule in self.machine.completion_rules(state) {
                        if self.try_rule(rule, since)? {
                            break;
                        }
                    }
                }
                Queued::Completion(..) => {}
            }
        }
        Ok(())
    }

    /// Returns whether a rule fired, in the state or inside it.
    fn offer(&mut self, id: StateId, event: EventId, fields: &[Operand]) -> Path<bool> {
        if !self.is_undisturbed(id) || self.is_suspended(id)? {
            return Ok(false);
        }
        let state = &self.machine.states[id];
        let mut has_fired = false;
        if state.kind == StateKind::Parallel {
            for &region in &state.children {
                has_fired |= self.offer(region, event, fields)?;
            }
            has_fired = has_fired || self.sliced_region_takes(id, event);
        } else if let Some(child) = self.active_child(id) {
            has_fired = self.offer(child, event, fields)?;
        }
        for rule in self.machine.event_rules(id) {
            if let Timing::Event { event: wanted, bindings } = &rule.timing
                && *wanted == event
                && !has_fired
            {
                for (local, &field) in bindings.iter().zip(fields) {
                    local.inspect(|&local| self.locals.set(local, field));
                }
                has_fired = self.try_rule(rule, self.now)?;
            }
        }
        Ok(has_fired)
    }

    /// A region that is left out can still use up an event that something else would get.
    fn sliced_region_takes(&mut self, parallel: StateId, event: EventId) -> bool {
        let (model, machine) = (self.model, self.machine);
        let wants = |state| events_of(machine, state).any(|it| it == event);
        let defers =
            |&state: &StateId| machine.states[state].deferrals.iter().any(|it| it.event == event);
        let mut regions = machine.states[parallel].children.iter().copied();
        let taker = regions.find(|&it| model.is_sliced[it] && machine.subtree(it).any(wants));
        let is_wanted = machine.path_up(parallel).any(wants) || self.active.iter().any(defers);
        taker.is_some_and(|region| is_wanted && self.guess(Detail::Region(region)))
    }

    fn try_rule(&mut self, rule: &'a Rule, since: Instant) -> Path<bool> {
        Ok(!self.is_stopped(rule)
            && self.passes(&rule.guard)?
            && self.fire(rule, since)? != Outcome::NoWay)
    }

    fn kept_fields(&mut self, event: EventId, fields: Vec<Operand>) -> Vec<Operand> {
        if self.model.precision.tracks(Detail::Fields(event)) {
            return fields;
        }
        self.machine.events[event].fields.iter().map(|it| self.anything(it.ty)).collect()
    }

    fn find_keeper(&self, id: StateId, event: EventId) -> Option<StateId> {
        let state = &self.machine.states[id];
        let mut children = state.children.iter().filter(|&&it| self.is_active(it));
        children.find_map(|&child| self.find_keeper(child, event)).or_else(|| {
            let room = state.deferrals.iter().find(|it| it.event == event)?.capacity;
            (self.deferred.iter().filter(|it| (it.0, it.1) == (id, event)).count() < room)
                .then_some(id)
        })
    }
}
