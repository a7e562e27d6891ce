//! The plugin and its system set.

use std::any::type_name;
use std::marker::PhantomData;

use bevy_app::{App, Plugin, PostUpdate, PreUpdate};
use bevy_ecs::entity::MapEntities;
use bevy_ecs::entity_disabling::DefaultQueryFilters;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{FilteredAccess, IterQueryData, QueryData, QueryFilter};
use bevy_ecs::schedule::{InternedScheduleLabel, InternedSystemSet, ScheduleLabel};
use bevy_ecs::system::{ParamBuilder, ParamSetBuilder, QueryParamBuilder, SystemParam};
use fsm_runtime::support::Leaves;
use fsm_runtime::{Drive, Machine};

use crate::scheduler::Scheduler;
use crate::{Agent, Brain, brain, systems};

/// The system set in which every [`FsmPlugin`] steps its brains.
///
/// While a run condition holds it back, no time passes for them.
///
/// ```
#[doc = turret_app!()]
/// #[derive(Resource)]
/// struct Menu;
///
/// app.configure_sets(Update, StepBrains.run_if(not(resource_exists::<Menu>)));
/// app.insert_resource(Menu);
/// app.world_mut().trigger(BrainEvent { entity: turret, event: Event::Intruder });
/// (0..10).for_each(|_| app.update());
/// assert_eq!(app.world().get::<Ammo>(turret).unwrap().0, 3);
/// ```
#[derive(SystemSet, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct StepBrains;

/// Runs each [`Brain<M>`]. An app has one of these for each machine.
///
/// The machine's host is an [`Agent`] of the query data `D`, which reads the brain's own entity,
/// and of the system parameter `P`. Neither may access `Brain<M>`.
///
/// ```
#[doc = turret_app!()]
/// // The host is `Agent<'_, Mut<'_, Ammo>>`.
/// type TurretPlugin = FsmPlugin<Turret, &'static mut Ammo>;
///
/// App::new().add_plugins((TimePlugin, TurretPlugin::new(Update)));
/// ```
pub struct FsmPlugin<M, D = (), P = ()> {
    schedule: InternedScheduleLabel,
    sets: Vec<InternedSystemSet>,
    types: PhantomData<fn(M, D, P)>,
}

impl<M, D, P> FsmPlugin<M, D, P> {
    /// Steps the brains in `schedule`, by the delta of Bevy's `Time` there. A delta of zero, as
    /// while time is paused, steps nobody.
    ///
    /// ```
    #[doc = turret_app!()]
    /// App::new().add_plugins((TimePlugin, FsmPlugin::<Turret, &mut Ammo>::new(FixedUpdate)));
    /// ```
    #[must_use]
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), sets: Vec::new(), types: PhantomData }
    }

    /// Puts the step in `set` as well as in [`StepBrains`], to order or pause this machine alone.
    ///
    /// ```
    #[doc = turret_app!()]
    /// #[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
    /// struct Defences;
    ///
    /// App::new()
    ///     .add_plugins((TimePlugin, FsmPlugin::<Turret, &mut Ammo>::new(Update).in_set(Defences)))
    ///     .configure_sets(Update, Defences.run_if(any_with_component::<Ammo>))
    ///     .update();
    /// ```
    #[must_use]
    pub fn in_set(mut self, set: impl SystemSet) -> Self {
        self.sets.push(set.intern());
        self
    }

    /// Makes brains map the entities inside the host types `T` and `Option<T>`, when a scene is
    /// spawned or an entity is cloned. `Entity` and `Option<Entity>` are always mapped.
    ///
    /// Bevy maps a component without its world, so this holds for all brains of the program.
    ///
    /// ```
    #[doc = turret_app!()]
    /// #[derive(Clone, Copy, Debug, PartialEq, bevy_ecs::entity::MapEntities)]
    /// struct Order {
    ///     #[entities]
    ///     target: Entity,
    /// }
    ///
    /// App::new().add_plugins(FsmPlugin::<Turret, &mut Ammo>::new(Update).with_entities_in::<Order>());
    /// ```
    #[must_use]
    pub fn with_entities_in<T: MapEntities + 'static>(self) -> Self {
        brain::map_entities_in::<T>();
        self
    }
}

impl<M, D, P> Plugin for FsmPlugin<M, D, P>
where
    M: for<'a, 'dw, 'ds, 'pw, 'ps> Drive<Agent<'a, D::Item<'dw, 'ds>, P::Item<'pw, 'ps>>>,
    M: Machine<Event: Send + Sync> + Leaves + Send + Sync + 'static,
    D: IterQueryData + 'static,
    P: SystemParam + 'static,
{
    fn build(&self, app: &mut App) {
        // Bevy only refuses a second plugin with the same `D` and `P`.
        assert!(
            !app.world().contains_resource::<Scheduler<M>>(),
            "an `FsmPlugin` for `{}` was already added, and a second would double its time",
            type_name::<M>(),
        );
        let mut scheduler = Scheduler::<M>::new();
        let mut earlier = QueryBuilder::<Entity, With<Brain<M>>>::new(app.world_mut());
        include_disabled(&mut earlier);
        earlier.build().iter(app.world()).for_each(|entity| scheduler.add(entity));

        let brains = || ParamSetBuilder((ParamBuilder, QueryParamBuilder::new(include_disabled)));
        let observer = || (brains(), ParamBuilder);
        let step = (brains(), ParamBuilder, ParamBuilder, ParamBuilder, ParamBuilder, ParamBuilder)
            .build_system(systems::step::<M, D, P>)
            .in_set(StepBrains);
        app.insert_resource(scheduler)
            .add_systems(self.schedule, self.sets.iter().fold(step, |step, &set| step.in_set(set)))
            .add_systems(PreUpdate, systems::announce_starts::<M>.before(StepBrains))
            .add_systems(PostUpdate, systems::announce_starts::<M>.before(StepBrains))
            .add_observer(observer().build_system(systems::start::<M, D, P>))
            .add_observer(observer().build_system(systems::send::<M, D, P>))
            .add_observer(observer().build_system(systems::stop::<M, D, P>));
    }
}

/// Like `Allow<Disabled>`, for the disabling components that a game has registered too.
fn include_disabled<D: QueryData, F: QueryFilter>(query: &mut QueryBuilder<D, F>) {
    let mut access = FilteredAccess::default();
    for id in query.world().resource::<DefaultQueryFilters>().disabling_ids() {
        access.access_mut().add_archetypal(id);
    }
    query.extend_access(access);
}
