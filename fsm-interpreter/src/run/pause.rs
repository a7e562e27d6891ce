//! `suspend while` and `defer`.

use fsm_runtime::support::Note;

use super::Run;
use crate::scratch::{Queued, Scratch};
use crate::{Host, Point};
use fsm_dsl::ir::{EventId, StateId, TrackId};

impl<H: Host + ?Sized> Run<'_, H> {
    fn is_suspended(&mut self, state: StateId) -> bool {
        let mut conditions = self.machine.states[state].suspensions.iter();
        let cause = conditions.find(|it| self.value(it).is_true());
        cause.inspect(|it| self.host.reached(Point::Part(it.span))).is_some()
    }

    /// Whether a turn or an event that has come to `state` must pass over it.
    pub(super) fn passes_over(&mut self, state: StateId) -> bool {
        let is_suspended = self.is_suspended(state);
        if is_suspended {
            self.tell(Note::PassedOver(state.0 as u16));
        }
        is_suspended
    }

    /// Notes, at the end of a call, where time stands still until the next.
    #[inline]
    pub fn note_suspensions(&mut self) {
        let machine = self.machine;
        if machine.suspendable.is_empty() {
            return;
        }
        // The states up to here lie inside one that stands still.
        let mut last_inside = StateId::ROOT;
        for &state in &machine.suspendable {
            let is_active = machine.is_active(self.brain, state);
            let is_still = is_active && (state <= last_inside || self.is_suspended(state));
            if is_still {
                last_inside = last_inside.max(machine.states[state].last);
            }
            if is_still != self.brain.is_still(state) {
                self.brain.set_still(state, is_still);
                self.tell(Note::Still(state.0 as u16, is_still));
            }
        }
        self.brain.stop_clocks(machine);
    }

    /// Gives an event for which no rule has fired to the first state that has room for it.
    pub(super) fn defer(&mut self, event: EventId) -> bool {
        let mut is_refused = false;
        let keeper = self.find_keeper(TrackId(0), event, &mut is_refused);
        if let Some(state) = keeper {
            self.brain.deferred_mut().push(state, event, &self.scratch.fields);
        }
        if let Some(name) = self.tracing().map(|it| it.event_name(event)) {
            match keeper {
                Some(state) => self.tell(Note::Deferred(name, state.0 as u16)),
                None if is_refused => self.tell(Note::Dropped(name)),
                None => {}
            }
        }
        keeper.is_some()
    }

    fn find_keeper(
        &mut self,
        track: TrackId,
        event: EventId,
        refused: &mut bool,
    ) -> Option<StateId> {
        let states = &self.machine.states;
        let mut id = self.brain.track(track);
        let mut regions = states[id].regions.iter();
        if let found @ Some(_) =
            regions.find_map(|&it| self.find_keeper(states[it].track, event, refused))
        {
            return found;
        }
        while id != StateId::ROOT {
            if let Some(deferral) = states[id].deferrals.iter().find(|it| it.event == event) {
                let alike = self.brain.deferred().iter().filter(|it| (it.0, it.1) == (id, event));
                if alike.count() < deferral.capacity {
                    self.host.reached(Point::Part(deferral.span));
                    return Some(id);
                }
                *refused = true;
            }
            id = states[id].outer;
        }
        None
    }

    /// Ends what a state that is being left has put off.
    #[inline]
    pub(super) fn end_pauses(&mut self, id: StateId) {
        let state = &self.machine.states[id];
        if !state.suspensions.is_empty() {
            self.brain.set_still(id, false);
        }
        if !state.deferrals.is_empty() {
            let Scratch { queue, queued_fields, .. } = &mut *self.scratch;
            self.brain.deferred_mut().release(id, |event, fields| {
                queued_fields.extend(fields);
                queue.push_back(Queued::Event {
                    event,
                    field_count: fields.len(),
                    was_deferred: true,
                });
            });
        }
    }
}
