//! A brain to and from an [`Image`], for saves and hot reload.

use std::sync::Arc;

use fsm_runtime::save::support::{Fit, Image, Signal};

use super::brain::Phase;
use super::prepared::{Prepared, State};
use super::quiet::QuietPlan;
use super::tracing::Tracing;
use super::{Brain, Host, Interpreter};
use fsm_dsl::ir::*;
use fsm_dsl::schema::OwnedSchema;
use fsm_dsl::source::Sources;

impl Interpreter {
    /// A traceable interpreter with quiet bounds, whose brains hold all that a save needs.
    pub fn restorable(program: &Program, machine: &Machine, sources: &Sources) -> Self {
        let layout = Layout::saved(machine);
        let mut prepared = Prepared::new(machine, &layout);
        prepared.tracing = Some(Tracing::new(program, machine, sources));
        // An edit may add a draw, and each agent must then still have dice of its own.
        prepared.sizes.draws = true;
        Self {
            quiet: QuietPlan::new(machine, &layout).map(Arc::new),
            ..Self::sharing(Arc::new(prepared))
        }
    }

    pub fn image(&self, brain: &Brain, schema: &OwnedSchema) -> Image<TextId> {
        let machine = &*self.machine;

        let memory = |slot: Option<usize>| slot.map_or(0, |slot| brain.memory(slot).0 as u16);
        let is_still =
            |(id, state): (_, &State)| !state.suspensions.is_empty() && brain.is_still(id);
        let mut image = Image {
            tracks: ids(schema.track_count).map(|id| brain.track(id).0 as u16).collect(),
            clocks: ids(schema.clock_count).map(|id| brain.clock(id)).collect(),
            memories: machine.states.values().map(|state| memory(state.memory)).collect(),
            vars: machine.vars.ids().map(|id| Some(brain.var(id).to_dynamic())).collect(),
            timers: ids(schema.timers.len()).map(|id| brain.timer(id)).collect(),
            sensors: (0..machine.periods.len())
                .map(|slot| brain.kept(slot).convert(|it| Some(it.to_dynamic())))
                .collect(),
            dice: brain.dice(),
            still: machine.states.iter().map(is_still).collect(),
            deferred: Vec::new(),
        };
        if machine.sizes.deferred > 0 {
            for (state, event, values) in brain.deferred().iter() {
                let values: Vec<_> = values.iter().map(|it| it.to_dynamic()).collect();
                image.defer(state.0 as u16, event.index(), &values);
            }
        }
        image
    }

    pub fn brain_of(
        &self,
        image: &Image<TextId>,
        machine: &Machine,
        schema: &OwnedSchema,
    ) -> Brain {
        let prepared = &*self.machine;
        let mut brain = Brain::new(
            prepared,
            &self.params(machine.param_values(None, |_| None)),
            image.dice.state(),
        );
        for (id, &state) in ids(image.tracks.len()).zip(&image.tracks) {
            brain.set_track(id, StateId(state.into()));
        }
        for (id, &clock) in ids(image.clocks.len()).zip(&image.clocks) {
            *brain.clock_mut(id) = clock;
        }
        for (state, &child) in prepared.states.values().zip(&image.memories) {
            state.memory.into_iter().for_each(|slot| brain.remember(slot, StateId(child.into())));
        }
        for ((id, var), value) in machine.vars.iter().zip(&image.vars) {
            value.iter().for_each(|&value| brain.set_var(id, Value::from_dynamic(value, var.ty)));
        }
        for (id, &timer) in ids(image.timers.len()).zip(&image.timers) {
            *brain.timer_mut(id) = timer;
        }
        for (slot, (&id, kept)) in schema.sensor_ids.iter().zip(&image.sensors).enumerate() {
            *brain.kept_mut(slot) =
                kept.convert(|answer| Some(Value::from_dynamic(answer, machine.sensors[id].ty)));
        }
        for (state, signal) in &image.deferred {
            let (event, values) = typed(signal, machine);
            brain.deferred_mut().push(StateId((*state).into()), event, &values);
        }
        if !prepared.suspendable.is_empty() {
            prepared
                .suspendable
                .iter()
                .for_each(|&it| brain.set_still(it, image.still[it.index()]));
            brain.stop_clocks(prepared);
        }
        if prepared.is_done(&brain, StateId::ROOT) {
            brain.set_phase(Phase::Done);
        }
        brain
    }

    /// `raised` are handled before the events that come of the fit.
    pub fn repair<H: Host + ?Sized>(
        &mut self,
        brain: &mut Brain,
        host: &mut H,
        machine: &Machine,
        raised: &[(EventId, Vec<Value>)],
        fit: &Fit<TextId>,
    ) {
        let released = fit.raised.iter().map(|signal| typed(signal, machine));
        let raised: Vec<_> = raised.iter().cloned().chain(released).collect();
        let mut run = self.run(brain, host);
        run.repair(&raised, &fit.repairs);
        if fit.runs_anything() || !raised.is_empty() {
            run.note_suspensions();
        }
    }

    /// Runs the `exit` blocks of active states, given in the order written, and gives the events
    /// that they raise. The states stay active, so that they can still be saved.
    pub fn run_exits<H: Host + ?Sized>(
        &mut self,
        brain: &mut Brain,
        host: &mut H,
        states: &[StateId],
    ) -> Vec<(EventId, Vec<Value>)> {
        self.run(brain, host).run_exits(states)
    }
}

fn typed(Signal { event, values }: &Signal<TextId>, machine: &Machine) -> (EventId, Vec<Value>) {
    let event = EventId::from_index(*event);
    let fields = values.iter().zip(&machine.events[event].fields);
    (event, fields.map(|(&value, field)| Value::from_dynamic(value, field.ty)).collect())
}

fn ids<I: Id>(count: usize) -> impl Iterator<Item = I> {
    (0..count).map(I::from_index)
}
