//! Tracks when each brain is due, so that a step need not look at sleepers.
//!
//! A `Crowd` cannot do this job: it owns its brains and numbers them, and these live in components.

use std::mem;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;
use fsm_runtime::crowd::WakeCheck;
use fsm_runtime::support::Leaves;
use fsm_runtime::{Machine, Time};

use crate::events::Changes;

/// A slot of the timing wheel spans about a frame, and a lap about 17 s.
const SLOT_UNITS: u64 = 1 << 14;
const SLOTS: u64 = 1024;

/// A machine that the plugin can run.
pub trait Runnable: Machine<Event: Send + Sync> + Leaves + Send + Sync + 'static {}

impl<M: Machine<Event: Send + Sync> + Leaves + Send + Sync + 'static> Runnable for M {}

/// What the plugin knows of all brains of the machine `M`.
///
/// Each brain is in `awake`, in `Requests::woken` or in the wheel, unless it sleeps without limit.
/// Entries may be stale or doubled, because the brain itself says whether it is due.
#[derive(Resource)]
pub(crate) struct Scheduler<M: Runnable> {
    pub now: Time,
    pub members: EntityHashSet,
    pub awake: Vec<Entity>,
    /// An alarm of a later lap stays in its slot until then.
    wheel: Vec<Vec<(Time, Entity)>>,
    alarm_count: usize,
    pub shared: Arc<Shared<M>>,
    /// The events that arrived while their brain could not run.
    pub inboxes: EntityHashMap<Vec<M::Event>>,
    pub changes: Changes<M::Leaf>,
    /// The version of the machine at the last step. Only hot reload changes it.
    pub version: u64,
    pub wake_check: WakeCheck,
    /// The members that the wake check has yet to visit in this round.
    pub unchecked: Vec<Entity>,
}

/// The time that one step covers.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub start: Time,
    pub dt: Time,
    pub end: Time,
}

/// The part of the scheduler that a brain can reach from any system.
pub(crate) struct Shared<M> {
    now: AtomicU64,
    requests: Mutex<Requests<M>>,
}

/// What brains have left for the plugin to do.
pub(crate) struct Requests<M> {
    pub woken: Vec<Entity>,
    /// The brains that hold a copy for readers, which expires when time moves on.
    pub read: Vec<Entity>,
    pub replaced: EntityHashMap<Replaced<M>>,
}

/// What is left of a brain that another has overwritten.
pub(crate) struct Replaced<M> {
    pub machine: M,
    /// The machine in the states that observers last heard of.
    pub announced: M,
}

impl<M: Runnable> Scheduler<M> {
    pub fn new() -> Self {
        let requests = Requests { woken: Vec::new(), read: Vec::new(), replaced: <_>::default() };
        Self {
            now: Time::ZERO,
            members: EntityHashSet::default(),
            awake: Vec::new(),
            wheel: vec![Vec::new(); SLOTS as usize],
            alarm_count: 0,
            shared: Arc::new(Shared { now: AtomicU64::new(0), requests: Mutex::new(requests) }),
            inboxes: EntityHashMap::default(),
            changes: Changes::new(),
            version: 0,
            wake_check: WakeCheck::new(),
            unchecked: Vec::new(),
        }
    }

    pub fn add(&mut self, entity: Entity) {
        self.members.insert(entity);
        self.awake.push(entity);
    }

    #[inline]
    pub fn set_alarm(&mut self, entity: Entity, at: Time) {
        if at < Time::MAX {
            self.wheel[(at.as_units() / SLOT_UNITS % SLOTS) as usize].push((at, entity));
            self.alarm_count += 1;
        }
    }

    /// Moves time on, and fills `due` with the entities that may need a step.
    pub fn advance(&mut self, dt: Time, due: &mut Vec<Entity>) -> Frame {
        let frame = Frame { start: self.now, dt, end: self.now + dt };
        let (first, now) = (frame.start.as_units() / SLOT_UNITS, frame.end);
        self.now = now;
        self.shared.now.store(now.as_units(), Ordering::Relaxed);
        due.clear();
        mem::swap(due, &mut self.awake);
        let woken = &mut self.shared.requests().woken;
        // Systems that run in parallel may have woken them in any order.
        woken.sort_unstable();
        due.append(woken);
        for slot in (first..=now.as_units() / SLOT_UNITS).take(SLOTS as usize) {
            let rung = self.wheel[(slot % SLOTS) as usize].extract_if(.., |(at, _)| *at <= now);
            let count = due.len();
            due.extend(rung.map(|(_, entity)| entity));
            self.alarm_count -= due.len() - count;
        }
        frame
    }

    /// Entities that are disabled or lack a component stay due until that changes.
    pub fn keep_due(&mut self, missed: &mut Vec<Entity>) {
        missed.sort_unstable();
        missed.dedup();
        self.awake.extend(missed.iter().filter(|&entity| self.members.contains(entity)));
    }

    /// Bounds the wheel's memory, since a brain that is woken early leaves its alarm behind.
    pub fn drop_stale_alarms(&mut self, is_set: impl Fn(Entity, Time) -> bool) {
        if self.alarm_count <= 4 * self.members.len() + SLOTS as usize {
            return;
        }
        for slot in &mut self.wheel {
            slot.retain(|&(at, entity)| is_set(entity, at));
            slot.sort_unstable();
            slot.dedup();
        }
        self.alarm_count = self.wheel.iter().map(Vec::len).sum();
    }
}

impl<M> Shared<M> {
    pub fn now(&self) -> Time {
        Time::from_units(self.now.load(Ordering::Relaxed))
    }

    pub fn requests(&self) -> MutexGuard<'_, Requests<M>> {
        self.requests.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
