//! The events that go to a brain and come from it.

use bevy_ecs::prelude::*;

/// Trigger this to send a machine's `Event` to the [`Brain`](crate::Brain) of an entity.
///
/// The brain handles it at once, also while it sleeps or time is paused. It is dropped if the entity
/// has no such brain, or does not match the plugin's query data.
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
/// nor is one that was only passed through.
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

/// The changes of state in one run of a system. They share a command, so they cost little when
/// nobody observes them.
pub(crate) struct Changes<S: Send + Sync + 'static>(Vec<Change<S>>);

impl<S: Copy + PartialEq + Send + Sync + 'static> Changes<S> {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    pub fn note(
        &mut self,
        entity: Entity,
        before: impl Iterator<Item = S> + Clone,
        after: impl Iterator<Item = S> + Clone,
    ) {
        for state in before.clone().filter(|&state| after.clone().all(|other| other != state)) {
            self.0.push(Change::Exited(Exited { entity, state }));
        }
        for state in after.filter(|&state| before.clone().all(|other| other != state)) {
            self.0.push(Change::Entered(Entered { entity, state }));
        }
    }

    pub fn announce(self, commands: &mut Commands) {
        if !self.0.is_empty() {
            commands.queue(move |world: &mut World| self.trigger(world));
        }
    }

    fn trigger(self, world: &mut World) {
        // An event has no key until its first observer is added.
        if world.event_key::<Entered<S>>().is_none() && world.event_key::<Exited<S>>().is_none() {
            return;
        }
        for change in self.0 {
            match change {
                Change::Entered(event) => world.trigger(event),
                Change::Exited(event) => world.trigger(event),
            }
        }
    }
}
