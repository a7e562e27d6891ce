//! The system that steps brains, and the observers that start, stop and send to them.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::IterQueryData;
use bevy_ecs::system::{StaticSystemParam, SystemParam};
use fsm_runtime::support::Leaves;
use fsm_runtime::{Drive, Machine, Time};

use crate::agenda::{Agenda, Frame};
use crate::agent::{Agent, RunsOn};
use crate::brain::{Brain, Stage};
use crate::events::{BrainEvent, Changes};

/// If more than one brain in so many is due, going through all is faster than looking each up.
const SWEEP_SHARE: usize = 6;

type Brains<'w, 's, M, D, F = ()> = Query<'w, 's, (Entity, &'static mut Brain<M>, D), F>;

pub(crate) fn step<M: RunsOn<D, P>, D: IterQueryData + 'static, P: SystemParam + 'static>(
    time: Res<bevy_time::Time>,
    mut brains: Brains<M, D>,
    shared: StaticSystemParam<P>,
    mut agenda: ResMut<Agenda<M>>,
    mut due: Local<Vec<Entity>>,
    mut commands: Commands,
) {
    let dt = Time::from(time.delta());
    if dt.is_zero() {
        return;
    }
    let (frame, mut shared) = (agenda.advance(dt, &mut due), shared.into_inner());
    let mut stage = Stage { agenda: &mut agenda, changes: Changes::new() };

    let matched = brains.iter().size_hint().1.unwrap_or(usize::MAX);
    if !M::FSM_CAN_SLEEP || due.len() > matched / SWEEP_SHARE {
        // `for` and `for_each` both measured slower.
        brains.iter_mut().fold(
            (),
            #[inline(always)]
            |(), (entity, brain, data)| {
                visit(brain, Agent::new(entity, data, &mut shared), frame, &mut stage);
            },
        );
        if D::IS_ARCHETYPAL && matched == stage.agenda.members.len() {
            due.clear();
        }
    }
    due.retain(|&entity| match brains.get_mut(entity) {
        Ok((_, brain, data)) => {
            visit(brain, Agent::new(entity, data, &mut shared), frame, &mut stage);
            false
        }
        Err(_) => true,
    });
    stage.agenda.keep_due(&mut due);
    stage.changes.announce(&mut commands);
    agenda.drop_stale_alarms(|entity, at| {
        brains.get(entity).map_or(true, |(_, brain, _)| brain.is_due_at(at))
    });
}

// Left to itself the optimiser makes a call for each entity.
#[inline(always)]
fn visit<'a, M, D, P>(
    mut brain: Mut<Brain<M>>,
    mut agent: Agent<'a, D, P>,
    frame: Frame,
    stage: &mut Stage<M>,
) where
    M: Drive<Agent<'a, D, P>> + Leaves + Send + Sync + 'static,
{
    if !brain.needs_step(frame.end) {
        return;
    }
    let entity = agent.entity;
    if brain.is_new() {
        // A host that is lent to a call must live in memory, so only a moved one is.
        let mut moved = agent;
        brain.begin(entity, &mut moved, frame.start, stage);
        agent = moved;
    }
    if brain.bypass_change_detection().step(entity, &mut agent, frame, stage) {
        brain.set_changed();
    }
}

pub(crate) fn start<M: RunsOn<D, P>, D: IterQueryData + 'static, P: SystemParam + 'static>(
    inserted: On<Insert<Brain<M>>>,
    mut brains: Brains<M, D>,
    mut shared: StaticSystemParam<P>,
    mut agenda: ResMut<Agenda<M>>,
    mut commands: Commands,
) {
    let Ok((entity, mut brain, data)) = brains.get_mut(inserted.entity) else { return };
    let mut stage = Stage { agenda: &mut agenda, changes: Changes::new() };
    brain.begin(entity, &mut Agent::new(entity, data, &mut *shared), stage.agenda.now, &mut stage);
    stage.changes.announce(&mut commands);
}

pub(crate) fn send<M, D: IterQueryData + 'static, P: SystemParam + 'static>(
    sent: On<BrainEvent<<M as Machine>::Event>>,
    mut brains: Brains<M, D>,
    mut shared: StaticSystemParam<P>,
    mut agenda: ResMut<Agenda<M>>,
    mut commands: Commands,
) where
    M: RunsOn<D, P> + Machine<Event: Send + Sync>,
{
    let Ok((entity, mut brain, data)) = brains.get_mut(sent.entity) else { return };
    let mut stage = Stage { agenda: &mut agenda, changes: Changes::new() };
    let mut agent = Agent::new(entity, data, &mut *shared);
    if brain.bypass_change_detection().send(entity, &mut agent, sent.event().event, &mut stage) {
        brain.set_changed();
    }
    stage.changes.announce(&mut commands);
}

pub(crate) fn stop<M: RunsOn<D, P>, D: IterQueryData + 'static, P: SystemParam + 'static>(
    discarded: On<Discard<Brain<M>>>,
    mut brains: Brains<M, D, Allow<Disabled>>,
    mut shared: StaticSystemParam<P>,
    mut agenda: ResMut<Agenda<M>>,
    mut commands: Commands,
) {
    let Ok((entity, mut brain, data)) = brains.get_mut(discarded.entity) else { return };
    let mut stage = Stage { agenda: &mut agenda, changes: Changes::new() };
    brain.stop(entity, &mut Agent::new(entity, data, &mut *shared), &mut stage);
    stage.changes.announce(&mut commands);
}
