//! The events that go to a brain and come from it.

use std::collections::VecDeque;

use bevy_ecs::prelude::*;

use crate::scheduler::{Runnable, Scheduler};

/// Trigger this to send a machine's `Event` to the [`Brain`](crate::Brain) of an entity.
///
/// The brain handles it at once, also while it sleeps or time is paused. If the brain cannot run,
/// as on a disabled entity, the event waits until it can. An entity with no such brain ignores it.
///
/// ```
#[doc = turret_app!()]
/// fn sound_alarm(turrets: Query<Entity, With<Ammo>>, mut commands: Commands) {
///     for entity in &turrets {
///         commands.trigger(BrainEvent { entity, event: Event::Intruder });
///     }
/// }
///
/// app.add_systems(Update, sound_alarm.after(StepBrains)).update();
/// let brain = app.world().get::<Brain<Turret>>(turret).unwrap();
/// assert_eq!(brain.get().map(Turret::state), Some(State::Firing));
/// ```
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
pub struct BrainEvent<E: Send + Sync + 'static> {
    /// The entity that has the brain.
    pub entity: Entity,
    /// The machine's event.
    pub event: E,
}

/// Triggered for each leaf state that a start, a step or an event has made active.
///
/// `S` is the machine's `State`. A state that was active both before and after is not reported, and
/// nor is one that was only passed through. A brain's first states are reported a little later than
/// its start, so that `spawn(brain).observe(…)` hears of them.
///
/// ```
#[doc = turret_app!()]
/// #[derive(Component)]
/// struct Glowing;
///
/// app.add_observer(|entered: On<Entered<State>>, mut commands: Commands| {
///     if entered.state == State::Firing {
///         commands.entity(entered.entity).insert(Glowing);
///     }
/// });
/// app.world_mut().trigger(BrainEvent { entity: turret, event: Event::Intruder });
/// app.update();
/// assert!(app.world().entity(turret).contains::<Glowing>());
/// ```
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entered<S: Send + Sync + 'static> {
    /// The entity that has the brain.
    pub entity: Entity,
    /// The state that is now active.
    pub state: S,
}

/// Triggered for each leaf state that is no longer active, before the [`Entered`] of that change.
///
/// After a despawn the entity is already gone, and so are its own observers.
///
/// ```
#[doc = turret_app!()]
/// #[derive(Resource, Default)]
/// struct Left(Vec<State>);
///
/// app.init_resource::<Left>();
/// app.add_observer(|exited: On<Exited<State>>, mut left: ResMut<Left>| left.0.push(exited.state));
/// app.world_mut().despawn(turret);
/// assert_eq!(app.world().resource::<Left>().0, [State::Idle]);
/// ```
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exited<S: Send + Sync + 'static> {
    /// The entity that has, or had, the brain.
    pub entity: Entity,
    /// The state that was active.
    pub state: S,
}

enum Change<S: Send + Sync + 'static> {
    Entered(Entered<S>),
    Exited(Exited<S>),
}

/// The changes of state that observers have yet to hear of, in the order in which they happened.
pub(crate) struct Changes<S: Send + Sync + 'static> {
    queue: VecDeque<Change<S>>,
    /// While this is above zero, `announce` leaves the queue for a later call.
    pub pauses: u32,
}

impl<S: Copy + PartialEq + Send + Sync + 'static> Changes<S> {
    pub fn new() -> Self {
        Self { queue: VecDeque::new(), pauses: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    /// Queues the differences between two sets of active leaves, and returns whether there are any.
    #[inline]
    pub fn compare(
        &mut self,
        entity: Entity,
        before: impl IntoIterator<Item = S, IntoIter: Clone>,
        after: impl IntoIterator<Item = S, IntoIter: Clone>,
    ) -> bool {
        let (before, after) = (before.into_iter(), after.into_iter());
        let differ = before.clone().ne(after.clone());
        if differ {
            self.push(entity, before, after);
        }
        differ
    }

    #[cold]
    #[inline(never)]
    fn push(
        &mut self,
        entity: Entity,
        before: impl Iterator<Item = S> + Clone,
        after: impl Iterator<Item = S> + Clone,
    ) {
        for state in before.clone().filter(|&state| after.clone().all(|other| other != state)) {
            self.queue.push_back(Change::Exited(Exited { entity, state }));
        }
        for state in after.filter(|&state| before.clone().all(|other| other != state)) {
            self.queue.push_back(Change::Entered(Entered { entity, state }));
        }
    }
}

/// A command that triggers the queued changes.
///
/// The observers of one change, and all their commands, finish before the next is triggered. A
/// change that they cause joins the end of the queue, so its effects cannot overtake theirs.
pub(crate) fn announce<M: Runnable>(world: &mut World) {
    // An event has no key until its first observer is added.
    let is_observed = world.event_key::<Entered<M::Leaf>>().is_some()
        || world.event_key::<Exited<M::Leaf>>().is_some();
    let changes = &mut world.resource_mut::<Scheduler<M>>().into_inner().changes;
    if changes.pauses > 0 {
        return;
    } else if !is_observed {
        return changes.queue.clear();
    }
    changes.pauses += 1;
    while let Some(change) = world.resource_mut::<Scheduler<M>>().changes.queue.pop_front() {
        match change {
            Change::Entered(event) => world.trigger(event),
            Change::Exited(event) => world.trigger(event),
        }
        world.flush();
    }
    resume::<M>(world);
}

/// A command that ends one pause of the announcements.
pub(crate) fn resume<M: Runnable>(world: &mut World) {
    let changes = &mut world.resource_mut::<Scheduler<M>>().into_inner().changes;
    changes.pauses = changes.pauses.saturating_sub(1);
}
