//! The system that steps brains, and the observers that start, stop and send to them.
//!
//! Bevy applies the commands of a system's parameters in their order. Ours come before the game's
//! `P`, so observers hear of a change before an action's commands can despawn the entity.

use std::any::type_name;
use std::mem;

use bevy_ecs::prelude::*;
use bevy_ecs::query::IterQueryData;
use bevy_ecs::resource::IsResource;
use bevy_ecs::system::{StaticSystemParam, SystemParam};
use fsm_runtime::crowd::WakeCheck;
use fsm_runtime::{Drive, Machine, Time};

use crate::agent::{Agent, RunsOn};
use crate::brain::{Brain, stop_replaced};
use crate::events::{BrainEvent, announce, resume};
use crate::scheduler::{Frame, Runnable, Scheduler};

/// If more than one brain in so many is due, going through all is faster than looking each up.
const SWEEP_SHARE: usize = 6;
/// Bounds the memory of events for an entity that never comes back.
const MOST_WAITING_EVENTS: usize = 1024;

/// Without the filter, query data such as `EntityMutExcept` would conflict with all resources.
type BrainQuery<'w, 's, M, D> =
    Query<'w, 's, (Entity, &'static mut Brain<M>, D), Without<IsResource>>;

/// `p0` has the brains that can run. `p1` has all of them, also on disabled entities.
type Brains<'w, 's, M, D> = ParamSet<
    'w,
    's,
    (BrainQuery<'static, 'static, M, D>, BrainQuery<'static, 'static, M, Option<D>>),
>;

/// The other parameters of an observer. It must run even while `P` is missing a resource.
type Context<'w, 's, M, P> = (
    ResMut<'w, Scheduler<M>>,
    Commands<'w, 's>,
    Option<StaticSystemParam<'w, 's, P>>,
    Commands<'w, 's>,
);

pub(crate) fn step<M: RunsOn<D, P>, D: IterQueryData + 'static, P: SystemParam + 'static>(
    mut brains: Brains<M, D>,
    time: Res<bevy_time::Time>,
    scheduler: ResMut<Scheduler<M>>,
    mut due: Local<Vec<Entity>>,
    mut commands: Commands,
    shared: StaticSystemParam<P>,
) {
    let dt = Time::from(time.delta());
    if dt.is_zero() {
        return;
    }
    let (scheduler, mut shared) = (scheduler.into_inner(), shared.into_inner());
    // An observer that panicked may have left the announcements paused.
    scheduler.changes.pauses = 0;
    prepare(brains.p1(), scheduler);

    let mut brains = brains.p0();
    let mut waiting: Vec<Entity> = scheduler.inboxes.keys().copied().collect();
    waiting.sort_unstable();
    for entity in waiting {
        if let Ok((_, brain, data)) = brains.get_mut(entity) {
            deliver(brain, Agent::new(entity, data, &mut shared), None, scheduler);
        }
    }
    if const { WakeCheck::is_on::<M>() } {
        if scheduler.unchecked.is_empty() {
            scheduler.unchecked.extend(&scheduler.members);
        }
        let rest = scheduler.unchecked.len().saturating_sub(WakeCheck::AGENTS_PER_STEP);
        for entity in scheduler.unchecked.split_off(rest) {
            if let Ok((_, brain, data)) = brains.get_mut(entity) {
                brain.check_wake(entity, &Agent::new(entity, data, &mut shared), dt, scheduler);
            }
        }
    }

    let frame = scheduler.advance(dt, &mut due);
    let matched = brains.iter().size_hint().1.unwrap_or(usize::MAX);
    if !M::FSM_CAN_SLEEP || due.len() > matched / SWEEP_SHARE {
        // `for` and `for_each` both measured slower.
        brains.iter_mut().fold(
            (),
            #[inline(always)]
            |(), (entity, brain, data)| {
                visit(brain, Agent::new(entity, data, &mut shared), frame, scheduler);
            },
        );
        if D::IS_ARCHETYPAL && matched == scheduler.members.len() {
            due.clear();
        }
    }
    due.retain(|&entity| match brains.get_mut(entity) {
        Ok((_, brain, data)) => {
            visit(brain, Agent::new(entity, data, &mut shared), frame, scheduler);
            false
        }
        Err(_) => true,
    });
    scheduler.keep_due(&mut due);
    queue_announcement(scheduler, &mut commands);
}

/// The part of a step that concerns brains that cannot run too.
fn prepare<M: Runnable, D: IterQueryData>(
    mut brains: BrainQuery<M, D>,
    scheduler: &mut Scheduler<M>,
) {
    for entity in scheduler.shared.requests().read.drain(..) {
        if let Ok((_, mut brain, _)) = brains.get_mut(entity) {
            brain.bypass_change_detection().drop_copy();
        }
    }
    let version = M::fsm_version();
    if mem::replace(&mut scheduler.version, version) != version {
        brains.iter_mut().for_each(|(_, mut brain, _)| brain.bypass_change_detection().wake());
    }
    scheduler.drop_stale_alarms(|entity, at| brains.get(entity).is_ok_and(|it| it.1.is_due_at(at)));
}

// Without the attribute, the optimiser makes a call for each entity.
#[inline(always)]
fn visit<'a, M: Runnable + Drive<Agent<'a, D, P>>, D, P>(
    mut brain: Mut<Brain<M>>,
    agent: Agent<'a, D, P>,
    frame: Frame,
    scheduler: &mut Scheduler<M>,
) {
    if brain.bypass_change_detection().step(agent.entity, agent, frame, scheduler) {
        brain.set_changed();
    }
}

fn deliver<'a, M: Runnable + Drive<Agent<'a, D, P>>, D, P>(
    mut brain: Mut<Brain<M>>,
    mut agent: Agent<'a, D, P>,
    event: Option<M::Event>,
    scheduler: &mut Scheduler<M>,
) {
    if brain.bypass_change_detection().send(agent.entity, &mut agent, event, scheduler) {
        brain.set_changed();
    }
}

fn queue_announcement<M: Runnable>(scheduler: &Scheduler<M>, commands: &mut Commands) {
    if !scheduler.changes.is_empty() {
        commands.queue(announce::<M>);
    }
}

/// Reports the first states of new brains, if no step, event or stop has done so yet.
pub(crate) fn announce_starts<M: Runnable>(scheduler: Res<Scheduler<M>>, mut commands: Commands) {
    queue_announcement(&scheduler, &mut commands);
}

pub(crate) fn start<M: RunsOn<D, P>, D: IterQueryData + 'static, P: SystemParam + 'static>(
    inserted: On<Insert<Brain<M>>>,
    mut brains: Brains<M, D>,
    (mut scheduler, _, mut shared, mut last_commands): Context<M, P>,
) {
    let mut all = brains.p1();
    let Ok((entity, mut brain, data)) = all.get_mut(inserted.entity) else { return };
    if brain.is_linked_to(entity) {
        // `modify_component` reports an insertion, but the brain is the same.
        return;
    }
    // This unlinks one that was swapped out of another entity.
    *brain = brain.clone();
    scheduler.add(entity);
    scheduler.inboxes.remove(&entity);
    let Some(shared) = shared.as_deref_mut() else { return };
    // The entity's own observers are added after its brain, so nothing is announced here, not even
    // for an event that an `enter` block triggers.
    scheduler.changes.pauses += 1;
    last_commands.queue(resume::<M>);
    if let (None, Some(data)) = (brain.get(), data) {
        stop_replaced(entity, Some(&mut Agent::new(entity, data, shared)), &mut scheduler);
    }
    if let Ok((_, mut brain, data)) = brains.p0().get_mut(entity) {
        brain.sync(entity, &mut Agent::new(entity, data, shared), scheduler.now, &mut scheduler);
    }
}

pub(crate) fn send<M: RunsOn<D, P>, D: IterQueryData + 'static, P: SystemParam + 'static>(
    sent: On<BrainEvent<<M as Machine>::Event>>,
    mut brains: Brains<M, D>,
    (mut scheduler, mut commands, mut shared, _): Context<M, P>,
) {
    let BrainEvent { entity, event } = *sent.event();
    if let (Ok((_, brain, data)), Some(shared)) = (brains.p0().get_mut(entity), &mut shared) {
        deliver(brain, Agent::new(entity, data, &mut **shared), Some(event), &mut scheduler);
        queue_announcement(&scheduler, &mut commands);
    } else if scheduler.members.contains(&entity) {
        let inbox = scheduler.inboxes.entry(entity).or_default();
        if inbox.len() < MOST_WAITING_EVENTS {
            inbox.push(event);
        } else {
            log::warn!(
                "`{}` on entity {entity} cannot run, and {MOST_WAITING_EVENTS} events already wait \
                 for it, so another was dropped",
                type_name::<M>(),
            );
        }
    }
}

pub(crate) fn stop<M: RunsOn<D, P>, D: IterQueryData + 'static, P: SystemParam + 'static>(
    removed: On<Remove<Brain<M>>>,
    mut brains: Brains<M, D>,
    (mut scheduler, mut commands, mut shared, _): Context<M, P>,
) {
    let mut all = brains.p1();
    let Ok((entity, mut brain, data)) = all.get_mut(removed.entity) else { return };
    let parts = data.zip(shared.as_deref_mut());
    let mut agent = parts.map(|(data, shared)| Agent::new(entity, data, shared));
    brain.stop(entity, agent.as_mut(), &mut scheduler);
    scheduler.members.remove(&entity);
    scheduler.inboxes.remove(&entity);
    queue_announcement(&scheduler, &mut commands);
}
