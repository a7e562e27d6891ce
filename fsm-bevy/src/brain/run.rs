//! What the plugin does with a brain. A method that returns a `bool` tells whether the active states
//! have changed.

use std::any::type_name;
use std::sync::{Arc, OnceLock};

use bevy_ecs::prelude::*;
use fsm_runtime::{Drive, Time};

use super::{Brain, Life, Link};
use crate::scheduler::{Frame, Replaced, Runnable, Scheduler};

impl<M: Runnable> Brain<M> {
    pub(crate) fn is_due_at(&self, time: Time) -> bool {
        self.due == time
    }

    pub(crate) fn is_linked_to(&self, entity: Entity) -> bool {
        self.link.as_ref().is_some_and(|link| link.entity == entity)
    }

    /// Takes up what the game has done to the brain. A new one begins at the scheduler's time `at`.
    #[inline(never)]
    pub(crate) fn sync<H>(
        &mut self,
        entity: Entity,
        host: &mut H,
        at: Time,
        scheduler: &mut Scheduler<M>,
    ) -> bool
    where
        M: Drive<H>,
    {
        match self.life {
            Life::Running { is_synced: true, .. } => return false,
            Life::Running { ref mut is_synced, .. } => *is_synced = true,
            Life::Unstarted { seed, kind } => {
                stop_replaced(entity, Some(&mut *host), scheduler);
                let machine = M::fsm_start_kind(kind as usize, host, seed);
                self.life = Life::Running { machine, is_synced: true };
            }
        }
        let announced = match &mut self.link {
            Some(link) => link.announced.take(),
            None => {
                let (shared, copy) = (Arc::clone(&scheduler.shared), OnceLock::new());
                self.link = Some(Box::new(Link { entity, shared, copy, announced: None }));
                (self.clocks_at, self.due) = (at, Time::ZERO);
                scheduler.wake_check.reserve::<M>(entity.index_u32() as usize);
                scheduler.shared.requests().replaced.remove(&entity).map(|old| old.announced)
            }
        };
        scheduler.changes.compare(entity, leaves(announced.as_ref()), leaves(self.stored()))
    }

    /// Steps the brain if it is due.
    #[inline(always)]
    pub(crate) fn step<H>(
        &mut self,
        entity: Entity,
        mut host: H,
        frame: Frame,
        scheduler: &mut Scheduler<M>,
    ) -> bool
    where
        M: Drive<H>,
    {
        if M::FSM_CAN_SLEEP && self.due > frame.end {
            return false;
        }
        let is_synced = matches!(self.life, Life::Running { is_synced: true, .. });
        if M::FSM_CAN_SLEEP && is_synced {
            self.caught_up(frame.start);
        }
        if is_synced && self.clocks_at == frame.start {
            self.take_step(entity, &mut host, frame, scheduler)
        } else {
            self.sync_and_step(entity, host, frame.dt, scheduler)
        }
    }

    // It is out of line and owns its host, so that the usual path can keep its own in registers.
    #[cold]
    #[inline(never)]
    fn sync_and_step<H>(
        &mut self,
        entity: Entity,
        mut host: H,
        dt: Time,
        scheduler: &mut Scheduler<M>,
    ) -> bool
    where
        M: Drive<H>,
    {
        let frame = Frame { start: scheduler.now - dt, dt, end: scheduler.now };
        if self.clocks_at >= frame.end && self.link.is_some() {
            return false;
        }
        let has_changed = self.sync(entity, &mut host, frame.start, scheduler);
        self.caught_up(frame.start);
        self.take_step(entity, &mut host, frame, scheduler) | has_changed
    }

    #[inline(always)]
    fn take_step<H>(
        &mut self,
        entity: Entity,
        host: &mut H,
        Frame { dt, end: now, .. }: Frame,
        scheduler: &mut Scheduler<M>,
    ) -> bool
    where
        M: Drive<H>,
    {
        let Life::Running { machine, .. } = &mut self.life else { return false };
        self.clocks_at = now;
        let before = machine.fsm_active();
        machine.step(host, dt);
        let has_changed = scheduler.changes.compare(entity, before, machine.fsm_active());
        if M::FSM_CAN_SLEEP {
            let sleep = machine.fsm_sleep(host).unwrap_or(Time::MAX);
            if sleep <= dt {
                self.due = Time::ZERO;
                scheduler.awake.push(entity);
            } else {
                self.due = now + sleep;
                scheduler.set_alarm(entity, self.due);
                scheduler.wake_check.record::<M, H>(entity.index_u32() as usize, host);
            }
        }
        has_changed
    }

    /// Hands over the events that have waited for the brain, and then `event`.
    pub(crate) fn send<H>(
        &mut self,
        entity: Entity,
        host: &mut H,
        event: Option<M::Event>,
        scheduler: &mut Scheduler<M>,
    ) -> bool
    where
        M: Drive<H>,
    {
        let mut has_changed = self.sync(entity, host, scheduler.now, scheduler);
        let Some(machine) = self.woken() else { return false };
        for event in scheduler.inboxes.remove(&entity).into_iter().flatten().chain(event) {
            let before = machine.fsm_active();
            machine.send(host, event);
            has_changed |= scheduler.changes.compare(entity, before, machine.fsm_active());
        }
        has_changed
    }

    /// Runs the `exit` blocks on a copy, so that a brain that the game takes can be inserted again.
    pub(crate) fn stop<H>(
        &mut self,
        entity: Entity,
        mut host: Option<&mut H>,
        scheduler: &mut Scheduler<M>,
    ) where
        M: Drive<H>,
    {
        if self.stored().is_none() {
            stop_replaced(entity, host.as_deref_mut(), scheduler);
        } else if let Some(old) = scheduler.shared.requests().replaced.remove(&entity) {
            scheduler.changes.compare(entity, old.announced.fsm_active(), []);
        }
        let unlinked = self.clone();
        if let Some(link) = self.link.take() {
            scheduler.changes.compare(
                entity,
                leaves(link.announced.as_ref().or(self.stored())),
                [],
            );
        }
        *self = unlinked;
        if let Some(machine) = self.snapshot() {
            run_exits(machine, entity, host);
        }
    }

    /// Warns if the brain will miss a step that it needs, because the game forgot to wake it.
    pub(crate) fn check_wake<H>(&self, entity: Entity, host: &H, dt: Time, scheduler: &Scheduler<M>)
    where
        M: Drive<H>,
    {
        if let Some(machine) = self.snapshot().filter(|_| self.due > scheduler.now + dt) {
            let name = format_args!("entity {entity}");
            scheduler.wake_check.check(entity.index_u32() as usize, &name, &machine, host, dt);
        }
    }
}

/// Stops the brain that another has overwritten on `entity`, if there is one.
pub(crate) fn stop_replaced<M: Runnable + Drive<H>, H>(
    entity: Entity,
    host: Option<&mut H>,
    scheduler: &mut Scheduler<M>,
) {
    let replaced = scheduler.shared.requests().replaced.remove(&entity);
    if let Some(Replaced { machine, announced }) = replaced {
        scheduler.changes.compare(entity, announced.fsm_active(), []);
        run_exits(machine, entity, host);
    }
}

fn run_exits<M: Drive<H>, H>(machine: M, entity: Entity, host: Option<&mut H>) {
    match host {
        Some(host) => machine.stop(host),
        None if M::FSM_HAS_EXITS => log::warn!(
            "`{}` on entity {entity} cannot run its `exit` blocks, because a component or a \
             system parameter of its host is missing",
            type_name::<M>(),
        ),
        None => {}
    }
}

fn leaves<M: Runnable>(machine: Option<&M>) -> impl Iterator<Item = M::Leaf> + Clone {
    machine.into_iter().flat_map(M::fsm_active)
}
