//! The component.

use std::{fmt, iter, mem};

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use fsm_runtime::support::Leaves;
use fsm_runtime::{Drive, Machine, Time};

use crate::agenda::{Agenda, Frame, Link};
use crate::events::Changes;

/// A machine `M` on an entity. An [`FsmPlugin`](crate::FsmPlugin) for `M` runs it.
///
/// It starts when it is inserted, or in the first step after the entity has come to match the
/// plugin's query data. Removing it, inserting another or despawning the entity runs its `exit`
/// blocks, and stops it for good.
///
/// The plugin marks it as `Changed` only when its active states change.
///
/// ```
#[doc = turret_app!()]
/// fn count_firing(brains: Query<&Brain<Turret>>) -> usize {
///     brains.iter().filter_map(Brain::get).filter(|it| it.is_in(State::Firing)).count()
/// }
///
/// app.world_mut().trigger(BrainEvent { entity: turret, event: Event::Intruder });
/// assert_eq!(app.world_mut().run_system_cached(count_firing).unwrap(), 1);
/// ```
#[derive(Component)]
#[component(on_insert = enrol::<M>, on_discard = leave::<M>)]
pub struct Brain<M: Machine + Send + Sync + 'static> {
    life: Life<M>,
    /// The agenda's time up to which the machine has been stepped or skipped.
    paid: Time,
    /// Zero while awake.
    due: Time,
    /// `None` until the plugin has first run it.
    link: Option<Link>,
}

#[derive(Debug)]
enum Life<M> {
    Unstarted { seed: u64 },
    Running(M),
    Stopped,
}

/// What running a brain needs besides its host.
pub(crate) struct Stage<'a, M: Leaves + Send + Sync + 'static> {
    pub agenda: &'a mut Agenda<M>,
    pub changes: Changes<M::Leaf>,
}

impl<M: Machine + Send + Sync + 'static> Brain<M> {
    /// A brain that has yet to start. The seed decides its draws, so give each entity its own.
    ///
    /// ```
    #[doc = turret_app!()]
    /// for seed in 0..10 {
    ///     app.world_mut().spawn((Ammo(3), Brain::<Turret>::new(seed)));
    /// }
    /// ```
    #[must_use]
    pub fn new(seed: u64) -> Self {
        Self::of(Life::Unstarted { seed })
    }

    /// A brain that goes on from a running machine, such as a loaded one. No `enter` block runs.
    ///
    /// ```
    #[doc = turret_app!()]
    /// app.world_mut().trigger(BrainEvent { entity: turret, event: Event::Intruder });
    /// let copy = app.world().get::<Brain<Turret>>(turret).unwrap().snapshot().unwrap();
    /// let twin = app.world_mut().spawn((Ammo(3), Brain::running(copy)));
    /// assert!(twin.get::<Brain<Turret>>().unwrap().get().unwrap().is_in(State::Firing));
    /// ```
    #[must_use]
    pub fn running(machine: M) -> Self {
        Self::of(Life::Running(machine))
    }

    /// The machine, for `state()`, `is_in()` or `vars()`; `None` unless it is running.
    ///
    /// A sleeper's clocks are behind, so save a [`snapshot`](Self::snapshot) and not this.
    ///
    /// ```
    #[doc = turret_app!()]
    /// let brain = app.world().get::<Brain<Turret>>(turret).unwrap();
    /// assert_eq!(brain.get().map(Turret::state), Some(State::Idle));
    /// ```
    #[must_use]
    pub fn get(&self) -> Option<&M> {
        match &self.life {
            Life::Running(machine) => Some(machine),
            Life::Unstarted { .. } | Life::Stopped => None,
        }
    }

    /// The machine with its clocks up to date, for `vars_mut()`. This wakes it.
    ///
    /// ```
    #[doc = turret_app!()]
    /// let mut brain = app.world_mut().get_mut::<Brain<Turret>>(turret).unwrap();
    /// brain.get_mut().unwrap().vars_mut().is_armed = false;
    /// app.world_mut().trigger(BrainEvent { entity: turret, event: Event::Intruder });
    /// # let brain = app.world().get::<Brain<Turret>>(turret).unwrap();
    /// # assert_eq!(brain.get().map(Turret::state), Some(State::Idle));
    /// ```
    pub fn get_mut(&mut self) -> Option<&mut M> {
        self.wake();
        let now = self.now();
        self.paid_until(now)
    }

    /// A copy of the machine with its clocks up to date, for a save. A sleeper sleeps on.
    ///
    /// ```
    #[doc = turret_app!()]
    /// app.world_mut().trigger(BrainEvent { entity: turret, event: Event::Intruder });
    /// app.update();
    /// let brain = app.world().get::<Brain<Turret>>(turret).unwrap();
    /// let saved: Turret = brain.snapshot().unwrap();
    /// assert_eq!(saved.state(), State::Firing);
    /// ```
    #[must_use]
    pub fn snapshot(&self) -> Option<M>
    where
        M: Clone,
    {
        let mut machine = self.get()?.clone();
        machine.skip(self.now() - self.paid);
        Some(machine)
    }

    /// Makes the next step run it. Call this when a pushed input or a param has changed.
    ///
    /// ```
    #[doc = turret_app!()]
    /// fn wake_turrets(mut brains: Query<&mut Brain<Turret>, Changed<Ammo>>) {
    ///     brains.iter_mut().for_each(|mut brain| brain.wake());
    /// }
    ///
    /// app.add_systems(Update, wake_turrets.before(StepBrains)).update();
    /// ```
    pub fn wake(&mut self) {
        let was_asleep = !mem::take(&mut self.due).is_zero();
        if was_asleep && let Some(link) = &self.link {
            link.wake();
        }
    }

    fn of(life: Life<M>) -> Self {
        Self { life, paid: Time::ZERO, due: Time::ZERO, link: None }
    }

    fn now(&self) -> Time {
        self.link.as_ref().map_or(self.paid, Link::now)
    }

    #[inline]
    fn paid_until(&mut self, time: Time) -> Option<&mut M> {
        let Life::Running(machine) = &mut self.life else { return None };
        if self.paid < time {
            machine.skip(time - self.paid);
            self.paid = time;
        }
        Some(machine)
    }
}

/// Those of these that return a `bool` tell whether the active states have changed.
impl<M: Machine + Leaves + Send + Sync + 'static> Brain<M> {
    #[inline]
    pub(crate) fn needs_step(&self, now: Time) -> bool {
        self.due <= now && (self.paid < now || self.is_new())
    }

    #[inline]
    pub(crate) fn is_new(&self) -> bool {
        self.link.is_none()
    }

    pub(crate) fn is_due_at(&self, time: Time) -> bool {
        self.due == time
    }

    /// Takes up a new brain, whose life begins at the agenda's time `at`.
    #[inline(never)]
    pub(crate) fn begin<H>(
        &mut self,
        entity: Entity,
        host: &mut H,
        at: Time,
        stage: &mut Stage<M>,
    ) -> bool
    where
        M: Drive<H>,
    {
        if !self.is_new() {
            return false;
        }
        if let Life::Unstarted { seed } = self.life {
            self.life = Life::Running(M::start(host, seed));
        }
        (self.paid, self.due) = (at, Time::ZERO);
        self.link = Some(stage.agenda.link(entity));
        let Some(machine) = self.get() else { return false };
        stage.changes.note(entity, iter::empty(), machine.fsm_active());
        true
    }

    #[inline(always)]
    pub(crate) fn step<H>(
        &mut self,
        entity: Entity,
        host: &mut H,
        frame: Frame,
        stage: &mut Stage<M>,
    ) -> bool
    where
        M: Drive<H>,
    {
        let Frame { start, dt, end: now } = frame;
        let Some(machine) = self.paid_until(start) else { return false };
        let before = machine.fsm_active();
        machine.step(host, dt);
        let has_changed = stage.compare(entity, before, machine);
        if M::FSM_CAN_SLEEP {
            let wake = machine.next_wake(host).unwrap_or(Time::MAX);
            if wake <= dt {
                self.due = Time::ZERO;
                stage.agenda.awake.push(entity);
            } else {
                self.due = now + wake;
                stage.agenda.set_alarm(entity, self.due);
            }
        }
        self.paid = now;
        has_changed
    }

    pub(crate) fn send<H>(
        &mut self,
        entity: Entity,
        host: &mut H,
        event: M::Event,
        stage: &mut Stage<M>,
    ) -> bool
    where
        M: Drive<H>,
    {
        let has_begun = self.begin(entity, host, stage.agenda.now, stage);
        let Some(machine) = self.get_mut() else { return false };
        let before = machine.fsm_active();
        machine.send(host, event);
        stage.compare(entity, before, machine) || has_begun
    }

    pub(crate) fn stop<H>(&mut self, entity: Entity, host: &mut H, stage: &mut Stage<M>)
    where
        M: Drive<H>,
    {
        self.paid_until(self.now());
        if let Life::Running(machine) = mem::replace(&mut self.life, Life::Stopped) {
            stage.changes.note(entity, machine.fsm_active(), iter::empty());
            machine.stop(host);
        }
    }
}

impl<M: Leaves + Send + Sync + 'static> Stage<'_, M> {
    #[inline]
    fn compare(
        &mut self,
        entity: Entity,
        before: impl Iterator<Item = M::Leaf> + Clone,
        machine: &M,
    ) -> bool {
        let after = machine.fsm_active();
        let has_changed = before.clone().ne(after.clone());
        if has_changed {
            self.changes.note(entity, before, after);
        }
        has_changed
    }
}

impl<M: Machine + fmt::Debug + Send + Sync + 'static> fmt::Debug for Brain<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Brain").field(&self.life).finish()
    }
}

fn enrol<M: Send + Sync + 'static>(mut world: DeferredWorld, context: HookContext) {
    if let Some(mut agenda) = world.get_resource_mut::<Agenda<M>>() {
        agenda.enrol(context.entity);
    }
}

/// Runs after the observer that stops the brain, which an entity may have been unfit for.
fn leave<M: Machine + Send + Sync + 'static>(mut world: DeferredWorld, context: HookContext) {
    if let Some(mut agenda) = world.get_resource_mut::<Agenda<M>>() {
        agenda.members.remove(&context.entity);
    }
    if let Some(mut brain) = world.get_mut::<Brain<M>>(context.entity) {
        *brain = Brain::of(Life::Stopped);
    }
}
