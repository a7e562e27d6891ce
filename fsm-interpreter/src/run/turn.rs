//! A step: each active state's turn, from the outside in.

use fsm_runtime::Time;
use fsm_runtime::support::{Clock, Note};

use super::{Outcome, Run, aimed_at};
use crate::Host;
use crate::prepared::{Effect, Polled, Rule, Timing};
use fsm_dsl::ir::{StateId, TrackId};

impl<H: Host + ?Sized> Run<'_, H> {
    #[inline]
    pub(super) fn take_turns(&mut self, track: TrackId) {
        let innermost = &self.machine.states[self.brain.track(track)];
        for &state in &innermost.turns {
            if !self.is_undisturbed(state) {
                return;
            }
            self.take_turn(state);
        }
        if !innermost.regions.is_empty() {
            self.take_region_turns(&innermost.regions);
        }
    }

    #[inline(never)]
    fn take_region_turns(&mut self, regions: &[StateId]) {
        for &region in regions {
            if self.is_undisturbed(region) {
                self.take_turns(self.machine.states[region].track);
            }
        }
    }

    #[inline]
    fn take_turn(&mut self, id: StateId) {
        let state = &self.machine.states[id];
        let mut is_held = false;
        let mut untried = state.polled.iter();
        while let Some(polled) = untried.next() {
            if is_held && polled.yields_to_hold() || self.is_stopped(&polled.rule, id) {
                self.end_count(polled);
                continue;
            }
            match self.poll(polled, id) {
                Some(Outcome::Held) => is_held = true,
                // The clocks of a state that was left may belong to another by now.
                Some(Outcome::Moved) if !self.is_undisturbed(id) => return,
                Some(Outcome::Moved) => untried.by_ref().for_each(|later| self.end_count(later)),
                _ => {}
            }
        }
        if !state.tick.is_empty() && self.brain.is_running() {
            self.run(&state.tick);
        }
    }

    /// A `for` count ends on a step on which its rule is not tried.
    fn end_count(&mut self, polled: &Polled) {
        if let Timing::Sustained { clock, .. } = polled.timing {
            self.brain.clock_mut(clock).park();
        }
    }

    #[inline]
    fn poll(&mut self, Polled { timing, rule }: &Polled, state: StateId) -> Option<Outcome> {
        match *timing {
            Timing::When => {
                self.passes(&rule.guard, rule.id.0).then(|| self.fire_when(rule, state))
            }
            Timing::Sustained { clock, ref length } => {
                let (holds, length) =
                    (self.passes(&rule.guard, rule.id.0), self.value(length).time());
                let clock = self.brain.clock_mut(clock);
                if !clock.sustain(holds, length) {
                    let reading = *clock;
                    return if holds { self.not_due(rule, reading, length) } else { None };
                }
                if matches!(rule.effect, Effect::Block(_)) {
                    clock.drop_periods(length);
                }
                Some(self.fire_when(rule, state))
            }
            Timing::After { clock, parks, hands_on_overshoot, .. } => {
                let reading = self.brain.clock(clock.id());
                if !reading.has_reached(clock.mark()) {
                    return self.not_due(rule, reading, clock.mark());
                }
                if !self.passes(&rule.guard, rule.id.0) {
                    return None;
                }
                let most = if hands_on_overshoot { self.dt } else { Time::ZERO };
                Some(self.fire_with(rule, reading.overshoot(clock.mark(), most), |brain| {
                    if parks {
                        brain.clock_mut(clock.id()).park();
                    }
                }))
            }
            Timing::Every { clock, ref period } => {
                if !self.brain.clock(clock).is_due() {
                    return self.not_due(rule, self.brain.clock(clock), Time::ZERO);
                }
                let period = self.value(period).time();
                self.brain.clock_mut(clock).next_beat(period);
                self.passes(&rule.guard, rule.id.0).then(|| self.fire(rule, Time::ZERO))
            }
        }
    }

    #[inline]
    fn not_due(&mut self, rule: &Rule, clock: Clock, mark: Time) -> Option<Outcome> {
        self.tell(Note::NotDue(rule.id.0, clock, mark));
        None
    }

    fn fire_when(&mut self, rule: &Rule, state: StateId) -> Outcome {
        let Effect::Jump(jump) = &rule.effect else { return self.fire(rule, Time::ZERO) };
        let Some(aim) = self.resolve_choice(jump.target) else { return self.no_way(rule) };
        let target = aimed_at(aim);
        let is_inside = state < target && target <= self.machine.states[state].last;
        if is_inside && self.machine.is_active(self.brain, target) {
            self.tell(Note::Held(rule.id.0));
            return Outcome::Held;
        }
        self.tell(Note::Fired(rule.id.0));
        self.transition(jump, aim, Time::ZERO);
        Outcome::Moved
    }
}
