//! Events, from the inside out, and the queue.

use fsm_runtime::Time;

use super::{MAIN_TRACK, Outcome, Run};
use crate::prepared::PreparedRule;
use crate::scratch::{Queued, Scratch};
use crate::{Host, Observation};
use fsm_dsl::ir::{EventId, StateId, Timing, TrackId};

impl<H: Host + ?Sized> Run<'_, H> {
    pub(super) fn drain_queue(&mut self) {
        while self.brain.is_running() {
            match self.scratch.queue.pop_front() {
                Some(Queued::Event { event, field_count, was_deferred }) => {
                    let Scratch { fields, queued_fields, .. } = &mut *self.scratch;
                    fields.clear();
                    fields.extend(queued_fields.drain(..field_count));
                    if !was_deferred {
                        self.host.observe(self.brain, Observation::Event(event, fields));
                    }
                    self.handle(event);
                }
                Some(Queued::Completion { state, head_start }) => self.complete(state, head_start),
                None => return,
            }
        }
    }

    /// Offers the active states an event whose fields are in the scratch.
    pub(super) fn handle(&mut self, event: EventId) -> bool {
        self.scratch.round += 1;
        if let Some(tracing) = self.tracing() {
            tracing.tell_event(self.host, event, &self.scratch.fields);
        }
        self.offer_to_track(MAIN_TRACK, event)
            || self.machine.sizes.deferred > 0 && self.defer(event)
    }

    fn offer_to_track(&mut self, track: TrackId, event: EventId) -> bool {
        let states = &self.machine.states;
        let mut state = self.brain.track(track);
        let mut fired = false;
        match states[state].suspenders.iter().find(|&&it| self.passes_over(it)) {
            Some(&suspended) if states[states[suspended].parent].track != track => return false,
            Some(&suspended) => state = states[suspended].parent,
            None => {
                for &region in &states[state].regions {
                    fired |= self.is_undisturbed(region)
                        && self.offer_to_track(states[region].track, event);
                }
            }
        }
        while !fired && !self.offer_to_state(state, event) {
            let parent = states[state].parent;
            if parent == state || states[parent].track != track {
                return false;
            }
            state = parent;
        }
        true
    }

    fn offer_to_state(&mut self, state: StateId, event: EventId) -> bool {
        self.machine.states[state].on_events.iter().any(|prepared| {
            let Timing::Event { event: wanted, bindings } = &prepared.rule.timing else {
                return false;
            };
            if *wanted != event {
                return false;
            }
            for (binding, &field) in bindings.iter().zip(&self.scratch.fields) {
                if let Some(local) = *binding {
                    self.scratch.locals[local] = field;
                }
            }
            self.try_rule(prepared, Time::ZERO)
        })
    }

    fn complete(&mut self, state: StateId, head_start: Time) {
        if self.machine.is_done(self.brain, state) {
            let mut rules = self.machine.states[state].on_done.iter();
            rules.any(|rule| self.try_rule(rule, head_start));
        }
    }

    fn try_rule(
        &mut self,
        PreparedRule { rule, guard, .. }: &PreparedRule,
        head_start: Time,
    ) -> bool {
        !self.is_stopped(rule)
            && self.passes(guard, rule.site())
            && self.fire(rule, head_start) != Outcome::NoWay
    }
}
