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

    pub fn image(&self, brain: &Brain, outline: &OwnedSchema) -> Image<TextId> {
        let machine = &*self.machine;

        let memory = |slot: Option<usize>| slot.map_or(0, |slot| brain.memory(slot).0 as u16);
        Image {
            tracks: ids(outline.track_count).map(|id| brain.track(id).0 as u16).collect(),
            clocks: ids(outline.clock_count).map(|id| brain.clock(id)).collect(),
            memories: machine.states.values().map(|state| memory(state.memory)).collect(),
            vars: machine.vars.ids().map(|id| Some(brain.var(id).to_dynamic())).collect(),
            timers: ids(outline.timers.len()).map(|id| brain.timer(id)).collect(),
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
        outline: &OwnedSchema,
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
        for (slot, (&id, kept)) in outline.sensor_ids.iter().zip(&image.sensors).enumerate() {
            *brain.kept_mut(slot) =
                kept.convert(|answer| Some(Value::from_dynamic(answer, machine.sensors[id].ty)));
        }
        if prepared.is_done(&brain, StateId::ROOT) {
            brain.set_phase(Phase::Done);
        }
        brain
    }

    pub fn repair<H: Host + ?Sized>(
        &mut self,
        brain: &mut Brain,
        host: &mut H,
        repairs: &[Repair],
    ) {
        self.run(brain, host).repair(repairs);
    }
}

fn ids<I: Id>(count: usize) -> impl Iterator<Item = I> {
    (0..count).map(I::from_index)
}
