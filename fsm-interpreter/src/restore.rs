//! A brain to and from an [`Image`], for saves and hot reload.

use std::sync::Arc;

use fsm_runtime::save::support::Image;
use fsm_runtime::support::Repair;

use super::brain::Phase;
use super::prepared::Prepared;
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
        Image {
            tracks: ids(schema.track_count).map(|id| brain.track(id).0 as u16).collect(),
            clocks: ids(schema.clock_count).map(|id| brain.clock(id)).collect(),
            memories: machine.states.values().map(|state| memory(state.memory)).collect(),
            vars: machine.vars.ids().map(|id| Some(brain.var(id).to_dynamic())).collect(),
            timers: ids(schema.timers.len()).map(|id| brain.timer(id)).collect(),
            sensors: (0..machine.periods.len())
                .map(|slot| brain.kept(slot).convert(|it| Some(it.to_dynamic())))
                .collect(),
            dice: brain.dice(),
        }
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
        if prepared.is_done(&brain, StateId::ROOT) {
            brain.set_phase(Phase::Done);
        }
        brain
    }

    /// `raised` are handled before the events that the repairs raise.
    pub fn repair<H: Host + ?Sized>(
        &mut self,
        brain: &mut Brain,
        host: &mut H,
        raised: &[(EventId, Vec<Value>)],
        repairs: &[Repair],
    ) {
        self.run(brain, host).repair(raised, repairs);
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

fn ids<I: Id>(count: usize) -> impl Iterator<Item = I> {
    (0..count).map(I::from_index)
}
