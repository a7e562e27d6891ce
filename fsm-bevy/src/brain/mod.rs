//! The component.

mod entities;
mod run;
#[cfg(feature = "reflect")]
mod scene;

use std::sync::{Arc, OnceLock};
use std::{fmt, mem};

use bevy_ecs::component::{
    ComponentCloneBehavior, Mutable, StorageType, component_clone_via_clone,
};
use bevy_ecs::entity::{ComponentCloneCtx, MapEntities, SourceComponent};
use bevy_ecs::prelude::*;
#[cfg(feature = "reflect")]
use bevy_reflect::{ReflectDeserialize, ReflectSerialize};
use fsm_runtime::support::KindOf;
use fsm_runtime::{Machine, Time};

use crate::scheduler::{Replaced, Shared};
pub(crate) use entities::map_entities_in;
pub(crate) use run::stop_replaced;

/// A machine `M` on an entity. An [`FsmPlugin`](crate::FsmPlugin) for `M` runs it.
///
/// It starts when it is inserted, or in the first step after the entity has come to match the
/// plugin's query data. Removing it, replacing it with a [`new`](Self::new) one or despawning the
/// entity runs its `exit` blocks. It can be cloned, and moved to another entity.
///
/// It maps the entities that its machine holds. If the machine is compiled with `#[serde]`, it also
/// reflects, so a scene saves it once it is registered: `app.register_type::<Brain<M>>()`.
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
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(opaque, type_path = false, where M: serde::Serialize + serde::de::DeserializeOwned),
    reflect(Component, Clone, Serialize, Deserialize)
)]
pub struct Brain<M: Machine + Send + Sync + 'static> {
    life: Life<M>,
    /// The scheduler's time up to which the machine's clocks have been moved.
    clocks_at: Time,
    /// When its sleep ends, or ended.
    due: Time,
    /// `None` until the plugin has first run it.
    link: Option<Box<Link<M>>>,
}

#[derive(Clone, Debug)]
enum Life<M> {
    /// `kind` is the index of a `Kind`, or 0 for a single machine.
    Unstarted { seed: u64, kind: u32 },
    Running {
        machine: M,
        /// False if the brain is new to the plugin, or if `get_mut` may have changed its states.
        is_synced: bool,
    },
}

/// What a step seldom needs. It is boxed, so that brains lie close together.
struct Link<M> {
    entity: Entity,
    shared: Arc<Shared<M>>,
    /// The copy that `get` lends while the stored machine's clocks are behind.
    copy: OnceLock<M>,
    /// The machine in the states that observers last heard of, if those may no longer be active.
    announced: Option<M>,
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
        const {
            assert!(
                !M::FSM_HAS_KINDS,
                "the `Brain` of an interface starts from a `Kind`: use `Brain::of_kind`"
            );
        }
        Self::of(Life::Unstarted { seed, kind: 0 })
    }

    /// Like [`new`](Self::new), where `M` is the `Brain` of an interface.
    ///
    /// ```
    /// use bevy_app::prelude::*;
    /// use fsm_bevy::{Agent, Brain, FsmPlugin};
    ///
    /// fsm_lang::fsm! {
    ///     interface Pest {}
    ///     machine Moth: Pest { state Fly { after 2s -> Gone; } final Gone; }
    ///     machine Flea: Pest { state Hop { after 1s -> Gone; } final Gone; }
    /// }
    /// impl pest::Host for Agent<'_, ()> {}
    /// impl moth::Host for Agent<'_, ()> {}
    /// impl flea::Host for Agent<'_, ()> {}
    ///
    /// let mut app = App::new();
    /// app.add_plugins(FsmPlugin::<pest::Brain, (), ()>::new(Update));
    /// let flea = app.world_mut().spawn(Brain::<pest::Brain>::of_kind(pest::Kind::Flea, 7));
    /// let brain = flea.get::<Brain<pest::Brain>>().unwrap();
    /// assert_eq!(brain.get().map(pest::Brain::kind), Some(pest::Kind::Flea));
    /// ```
    #[must_use]
    pub fn of_kind(kind: impl KindOf<M>, seed: u64) -> Self {
        Self::of(Life::Unstarted { seed, kind: kind.fsm_index() as u32 })
    }

    /// A brain that goes on from a running machine, such as a loaded one. No `enter` block runs, and
    /// no `exit` block of a brain that it replaces.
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
        Self::of(Life::Running { machine, is_synced: false })
    }

    /// The machine, for `state()`, `is_in()` or `vars()`; `None` until it has started.
    ///
    /// Its clocks are up to date, so it can be saved or cloned. A sleeper sleeps on.
    ///
    /// ```
    #[doc = turret_app!()]
    /// let brain = app.world().get::<Brain<Turret>>(turret).unwrap();
    /// assert_eq!(brain.get().map(Turret::state), Some(State::Idle));
    /// ```
    #[must_use]
    pub fn get(&self) -> Option<&M> {
        let machine = self.stored()?;
        match &self.link {
            Some(link) if self.clocks_at < link.shared.now() => Some(link.copy.get_or_init(|| {
                link.shared.requests().read.push(link.entity);
                let mut copy = machine.clone();
                catch_up(&mut copy, self.clocks_at, self.due, link.shared.now());
                copy
            })),
            _ => Some(machine),
        }
    }

    /// The machine, for `vars_mut()` or to assign an earlier copy to it. This wakes the brain.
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
        if let (Life::Running { machine, is_synced }, Some(link)) = (&mut self.life, &mut self.link)
        {
            link.announced.get_or_insert_with(|| machine.clone());
            *is_synced = false;
        }
        self.woken()
    }

    /// A copy of the machine, for a save or a rollback. A sleeper sleeps on.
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
    pub fn snapshot(&self) -> Option<M> {
        let mut machine = self.stored()?.clone();
        catch_up(&mut machine, self.clocks_at, self.due, self.now());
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
        let Some(link) = &self.link else { return };
        if self.due > link.shared.now() {
            self.due = link.shared.now();
            link.shared.requests().woken.push(link.entity);
        }
    }

    fn of(life: Life<M>) -> Self {
        Self { life, clocks_at: Time::ZERO, due: Time::ZERO, link: None }
    }

    fn now(&self) -> Time {
        self.link.as_ref().map_or(self.clocks_at, |link| link.shared.now())
    }

    /// The machine as it is stored. Its states are right, but its clocks may be behind.
    fn stored(&self) -> Option<&M> {
        match &self.life {
            Life::Running { machine, .. } => Some(machine),
            Life::Unstarted { .. } => None,
        }
    }

    /// The machine, with its clocks moved on to `time`.
    #[inline]
    fn caught_up(&mut self, time: Time) -> Option<&mut M> {
        let Life::Running { machine, .. } = &mut self.life else { return None };
        if self.clocks_at < time {
            catch_up(machine, mem::replace(&mut self.clocks_at, time), self.due, time);
        }
        Some(machine)
    }

    /// Wakes the brain, and lends its machine with the clocks up to date.
    fn woken(&mut self) -> Option<&mut M> {
        self.wake();
        self.drop_copy();
        self.caught_up(self.now())
    }

    /// Drops the copy that `get` made, before time moves on or the machine changes.
    pub(crate) fn drop_copy(&mut self) {
        if let Some(link) = &mut self.link {
            link.copy.take();
        }
    }
}

/// Moves a machine's clocks on. It slept until `due`, and has missed steps since.
#[inline]
fn catch_up<M: Machine>(machine: &mut M, from: Time, due: Time, to: Time) {
    let woke = due.clamp(from, to);
    machine.skip(woke - from);
    if woke < to {
        machine.fsm_skip_unobserved(to - woke);
    }
}

// Bevy's derive has a type parameter `M` of its own.
impl<M: Machine + Send + Sync + 'static> Component for Brain<M> {
    const STORAGE_TYPE: StorageType = StorageType::Table;
    type Mutability = Mutable;

    fn clone_behavior() -> ComponentCloneBehavior {
        ComponentCloneBehavior::Custom(clone_or_move::<M>)
    }

    fn map_entities<E: EntityMapper>(this: &mut Self, mapper: &mut E) {
        MapEntities::map_entities(this, mapper);
    }
}

/// The clone goes on from a [`snapshot`](Brain::snapshot), as with [`Brain::running`].
impl<M: Machine + Send + Sync + 'static> Clone for Brain<M> {
    fn clone(&self) -> Self {
        self.snapshot().map_or_else(|| Self::of(self.life.clone()), Self::running)
    }
}

impl<M: Machine + fmt::Debug + Send + Sync + 'static> fmt::Debug for Brain<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Brain").field(&self.clone().life).finish()
    }
}

/// A brain that is still linked has been overwritten, by an `insert` or by an assignment. Bevy does
/// not report an assignment, so the old brain tells the plugin itself.
impl<M: Machine + Send + Sync + 'static> Drop for Brain<M> {
    fn drop(&mut self) {
        let Some(machine) = self.link.as_ref().and_then(|_| self.snapshot()) else { return };
        let Some(link) = self.link.take() else { return };
        let announced = link.announced.unwrap_or_else(|| machine.clone());
        let mut requests = link.shared.requests();
        requests.woken.push(link.entity);
        requests.replaced.insert(link.entity, Replaced { machine, announced });
    }
}

/// Bevy moves a component by cloning it and removing the original, which must then not stop.
fn clone_or_move<M: Machine + Send + Sync + 'static>(
    source: &SourceComponent,
    context: &mut ComponentCloneCtx,
) {
    component_clone_via_clone::<Brain<M>>(source, context);
    if context.moving() {
        let source = context.source();
        context.queue_deferred(move |world, _| {
            if let Some(mut brain) = world.get_mut::<Brain<M>>(source) {
                // With no machine, it has no `exit` blocks to run. Its `Exited` is still to come.
                let old = mem::replace(&mut brain.life, Life::Unstarted { seed: 0, kind: 0 });
                if let (Life::Running { machine, .. }, Some(link)) = (old, &mut brain.link) {
                    link.announced.get_or_insert(machine);
                }
            }
        });
    }
}
