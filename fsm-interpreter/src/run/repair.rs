//! Makes a restored brain whole.

use fsm_runtime::Time;
use fsm_runtime::support::{Repair, ResolvedTarget};

use super::Run;
use crate::Host;
use crate::scratch::{Queued, Scratch};
use fsm_dsl::ir::{EventId, RuleId, StateId, Timing, TrackId, Value, VarId};

impl<H: Host + ?Sized> Run<'_, H> {
    pub fn run_exits(&mut self, states: &[StateId]) -> Vec<(EventId, Vec<Value>)> {
        states.iter().rev().for_each(|&state| self.run(&self.machine.states[state].exit));
        let Scratch { queue, queued_fields, .. } = &mut *self.scratch;
        let with_fields = |queued| match queued {
            Queued::Event { event, field_count, .. } => {
                Some((event, queued_fields.drain(..field_count).collect()))
            }
            Queued::Completion { .. } => None,
        };
        queue.drain(..).filter_map(with_fields).collect()
    }

    pub fn repair(&mut self, raised: &[(EventId, Vec<Value>)], repairs: &[Repair]) {
        for (event, fields) in raised {
            self.scratch.queued_fields.extend(fields);
            self.scratch.queue.push_back(Queued::Event {
                event: *event,
                field_count: fields.len(),
                was_deferred: false,
            });
        }
        for &repair in repairs {
            match repair {
                Repair::Var(var) => {
                    let value = self.value(&self.machine.vars[VarId(var)]);
                    self.brain.set_var(VarId(var), value);
                }
                Repair::Rule(rule) => self.time_again(RuleId(rule)),
                Repair::Begin(state) => {
                    self.enter_inside(StateId(state.into()), ResolvedTarget::at(state), Time::ZERO)
                }
                Repair::Enter(state) => {
                    let state = StateId(state.into());
                    self.activate(state, &self.machine.states[state], Time::ZERO);
                }
                Repair::Resume { state, track } => {
                    self.brain.set_track(TrackId(track.into()), StateId(state.into()))
                }
                Repair::Complete(state) => {
                    let state = StateId(state.into());
                    self.scratch
                        .queue
                        .push_back(Queued::Completion { state, head_start: Time::ZERO });
                }
            }
        }
        self.drain_queue();
    }

    fn time_again(&mut self, rule: RuleId) {
        let machine = self.machine;
        let mut polled = machine.states.values().flat_map(|state| &state.polled);
        let Some(polled) = polled.find(|polled| polled.rule.id == rule) else { return };
        let elapsed = machine.elapsed(self.brain, polled.rule.state);
        let Timing::Periodic { period } = &polled.rule.timing else {
            return self.start_clock(polled, elapsed);
        };
        let period = self.value(period).time();
        let clock = self.brain.clock_mut(polled.clock().id());
        clock.start(elapsed, period);
        if clock.is_due() {
            clock.next_beat(period);
        }
    }
}
