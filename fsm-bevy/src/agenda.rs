//! Who is due when, so that a step need not look at sleepers.
//!
//! A `Crowd` cannot serve here: it owns its brains and numbers them, and these live in components.

use std::marker::PhantomData;
use std::mem;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use fsm_runtime::Time;

/// A slot of the wheel spans about a frame, and a lap about 17 s.
const SLOT_UNITS: u64 = 1 << 14;
const SLOTS: u64 = 1024;

/// The time of all brains of the machine `M`.
///
/// Each brain is in `awake`, in `Shared::woken` or in the wheel, unless it sleeps without limit.
/// Entries may be stale or doubled: the brain itself says whether it is due.
#[derive(Resource)]
pub(crate) struct Agenda<M: Send + Sync + 'static> {
    pub now: Time,
    pub members: EntityHashSet,
    pub awake: Vec<Entity>,
    /// An alarm of a later lap stays in its slot when the hand passes.
    wheel: Vec<Vec<(Time, Entity)>>,
    alarm_count: usize,
    shared: Arc<Shared>,
    machine: PhantomData<M>,
}

/// The time that one step covers.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub start: Time,
    pub dt: Time,
    pub end: Time,
}

/// What a brain needs of its agenda in a system that has only the component.
#[derive(Default)]
struct Shared {
    now: AtomicU64,
    woken: Mutex<Vec<Entity>>,
}

/// A brain's line to its agenda.
pub(crate) struct Link {
    shared: Arc<Shared>,
    entity: Entity,
}

impl<M: Send + Sync + 'static> Agenda<M> {
    pub fn new() -> Self {
        Self {
            now: Time::ZERO,
            members: EntityHashSet::default(),
            awake: Vec::new(),
            wheel: vec![Vec::new(); SLOTS as usize],
            alarm_count: 0,
            shared: Arc::default(),
            machine: PhantomData,
        }
    }

    pub fn enrol(&mut self, entity: Entity) {
        self.members.insert(entity);
        self.awake.push(entity);
    }

    pub fn link(&self, entity: Entity) -> Link {
        Link { shared: Arc::clone(&self.shared), entity }
    }

    #[inline]
    pub fn set_alarm(&mut self, entity: Entity, at: Time) {
        if at < Time::MAX {
            self.wheel[(at.as_units() / SLOT_UNITS % SLOTS) as usize].push((at, entity));
            self.alarm_count += 1;
        }
    }

    /// Moves time on, and fills `due` with those who may need a step.
    pub fn advance(&mut self, dt: Time, due: &mut Vec<Entity>) -> Frame {
        let frame = Frame { start: self.now, dt, end: self.now + dt };
        let (first, now) = (frame.start.as_units() / SLOT_UNITS, frame.end);
        self.now = now;
        self.shared.now.store(now.as_units(), Ordering::Relaxed);
        due.clear();
        mem::swap(due, &mut self.awake);
        let mut woken = self.shared.woken();
        // Systems that run in parallel may have woken them in any order.
        woken.sort_unstable();
        due.append(&mut woken);
        for slot in (first..=now.as_units() / SLOT_UNITS).take(SLOTS as usize) {
            let rung = self.wheel[(slot % SLOTS) as usize].extract_if(.., |(at, _)| *at <= now);
            let count = due.len();
            due.extend(rung.map(|(_, entity)| entity));
            self.alarm_count -= due.len() - count;
        }
        frame
    }

    /// Those who are disabled or lack a component stay due until that changes.
    pub fn keep_due(&mut self, missed: &mut Vec<Entity>) {
        missed.sort_unstable();
        missed.dedup();
        self.awake.extend(missed.iter().filter(|&entity| self.members.contains(entity)));
    }

    /// Bounds the wheel's memory: a brain that is woken early leaves its alarm behind.
    pub fn drop_stale_alarms(&mut self, is_set: impl Fn(Entity, Time) -> bool) {
        if self.alarm_count <= 4 * self.members.len() + SLOTS as usize {
            return;
        }
        for slot in &mut self.wheel {
            slot.retain(|&(at, entity)| self.members.contains(&entity) && is_set(entity, at));
            slot.sort_unstable();
            slot.dedup();
        }
        self.alarm_count = self.wheel.iter().map(Vec::len).sum();
    }
}

impl Shared {
    fn woken(&self) -> MutexGuard<'_, Vec<Entity>> {
        self.woken.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Link {
    pub fn now(&self) -> Time {
        Time::from_units(self.shared.now.load(Ordering::Relaxed))
    }

    pub fn wake(&self) {
        self.shared.woken().push(self.entity);
    }
}

/// No hook runs for `*brain = Brain::new(seed)`, so the old brain calls attention to the new one.
impl Drop for Link {
    fn drop(&mut self) {
        self.wake();
    }
}
