//! A step: each active state's turn, from the outside in.

use fsm_runtime::Time;
use fsm_runtime::support::{Clock, Note};

use super::{Outcome, Run, state_of};
use crate::Host;
use crate::prepared::PreparedRule;
use fsm_dsl::ir::{Effect, Rule, StateId, Timing, TrackId};

impl<H: Host + ?Sized> Run<'_, H> {
    #[inline]
    pub(super) fn take_turns(&mut self, track: TrackId) {
        let innermost = &self.machine.states[self.brain.track(track)];
        for &state in &innermost.turns {
            if !self.is_undisturbed(state) || !self.admits_turn(state) {
                return;
            }
            self.take_turn(state);
        }
        if !innermost.regions.is_empty() {
            self.take_region_turns(&innermost.regions);
        }
    }

    /// Whether the state is not suspended. Where time stood still, the turns go on with no `dt`.
    #[inline]
    fn admits_turn(&mut self, state: StateId) -> bool {
        if self.machine.states[state].suspensions.is_empty() {
            return true;
        }
        if self.brain.is_still(state) {
            self.dt = Time::ZERO;
        }
        !self.passes_over(state)
    }

    #[inline(never)]
    fn take_region_turns(&mut self, regions: &[StateId]) {
        let dt = self.dt;
        for &region in regions {
            self.dt = dt;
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
            if is_held && yields_to_hold(&polled.rule) || self.is_stopped(&polled.rule) {
                self.end_count(polled);
                continue;
            }
            match self.poll(polled) {
                Some(Outcome::Held) => is_held = true,
                // The clocks of a state that was left may belong to another by now.
                Some(Outcome::Moved) if !self.is_undisturbed(id) => return,
                Some(Outcome::Moved) => untried.by_ref().for_each(|later| self.end_count(later)),
                Some(Outcome::NoWay | Outcome::Ran) | None => {}
            }
        }
        if !state.tick.is_empty() && self.brain.is_running() {
            self.run(&state.tick);
        }
    }

    /// A `for` count ends on a step on which its rule is not tried.
    fn end_count(&mut self, polled: &PreparedRule) {
        if let Timing::Sustained { .. } = polled.rule.timing {
            self.brain.clock_mut(polled.clock().id()).park();
        }
    }

    #[inline]
    fn poll(&mut self, polled: &PreparedRule) -> Option<Outcome> {
        let PreparedRule { rule, guard, .. } = polled;
        match &rule.timing {
            Timing::EachStep => self.passes(guard, rule.site()).then(|| self.fire_when(rule)),
            Timing::Sustained { length } => {
                let (is_met, length) = (self.passes(guard, rule.site()), self.value(length).time());
                let clock = self.brain.clock_mut(polled.clock().id());
                if !clock.sustain(is_met, length) {
                    let reading = *clock;
                    return if is_met { self.not_due(rule, reading, length) } else { None };
                }
                if matches!(rule.effect, Effect::Block(_)) {
                    clock.drop_periods(length);
                }
                Some(self.fire_when(rule))
            }
            Timing::Once { .. } => {
                let clock = polled.clock();
                let reading = self.brain.clock(clock.id());
                if !reading.has_reached(clock.mark()) {
                    return self.not_due(rule, reading, clock.mark());
                }
                if !self.passes(guard, rule.site()) {
                    return None;
                }
                let most = if polled.hands_on_overshoot { self.dt } else { Time::ZERO };
                Some(self.fire_with(rule, reading.overshoot(clock.mark(), most), |brain| {
                    if polled.parks_clock {
                        brain.clock_mut(clock.id()).park();
                    }
                }))
            }
            Timing::Periodic { period } => {
                let clock = polled.clock().id();
                if !self.brain.clock(clock).is_due() {
                    return self.not_due(rule, self.brain.clock(clock), Time::ZERO);
                }
                let period = self.value(period).time();
                if polled.reads_beats {
                    self.beats = self.brain.clock(clock).beats(period);
                }
                self.brain.clock_mut(clock).next_beat(period);
                self.passes(guard, rule.site()).then(|| self.fire(rule, Time::ZERO))
            }
            Timing::Event { .. } | Timing::Completion => None,
        }
    }

    #[inline]
    fn not_due(&mut self, rule: &Rule, clock: Clock, mark: Time) -> Option<Outcome> {
        self.tell(Note::NotDue(rule.id.0, clock, mark));
        None
    }

    fn fire_when(&mut self, rule: &Rule) -> Outcome {
        let Effect::Jump(jump) = &rule.effect else { return self.fire(rule, Time::ZERO) };
        let Some(aim) = self.resolve_choice(jump.target) else { return self.no_way(rule) };
        let (state, target) = (rule.state, state_of(aim));
        let is_inside = state < target && target <= self.machine.states[state].last;
        if is_inside && self.machine.is_active(self.brain, target) {
            self.tell(Note::Held(rule.id.0));
            return Outcome::Held;
        }
        self.note_fired(rule);
        self.transition(jump, aim, Time::ZERO);
        Outcome::Moved
    }
}

/// Whether the rule is passed over once an earlier one beside it holds. This does not ask
/// [`Rule::yields_to_hold`], which generated code follows, so that each checks the other.
#[inline]
fn yields_to_hold(rule: &Rule) -> bool {
    matches!(rule.timing, Timing::EachStep | Timing::Sustained { .. })
        && matches!(rule.effect, Effect::Jump(_))
}
