//! Makes a restored brain whole.

use fsm_runtime::Time;
use fsm_runtime::support::{Repair, ResolvedTarget};

use super::Run;
use crate::Host;

use fsm_dsl::ir::{RuleId, StateId, Timing, VarId};

impl<H: Host + ?Sized> Run<'_, H> {
    pub fn repair(&mut self, repairs: &[Repair]) {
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
                    self.enter(StateId(state.into()), ResolvedTarget::at(state), Time::ZERO)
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
