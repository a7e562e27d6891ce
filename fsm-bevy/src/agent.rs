//! The host that the plugin lends to a machine.

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::SystemParam;
use fsm_runtime::Drive;

use crate::scheduler::Runnable;

/// One entity, as its machine sees it. Implement the machine's `Host` for this.
///
/// `D` is the item of the plugin's query data, such as `Mut<'_, Health>` for `&mut Health`, and `P`
/// is its system parameter. Leave every lifetime as `'_`.
///
/// ```
#[doc = turret_app!()]
/// #[derive(Resource, Default)]
/// struct Shots(Vec<Entity>);
///
/// // For `FsmPlugin::<Turret, &Name, ResMut<Shots>>`.
/// impl turret::Host for Agent<'_, &Name, ResMut<'_, Shots>> {
///     fn fire(&mut self) {
///         println!("{} fires", self.data);
///         self.shared.0.push(self.entity);
///     }
/// }
/// # App::new().add_plugins(FsmPlugin::<Turret, &Name, ResMut<Shots>>::new(Update));
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct Agent<'a, D, P = ()> {
    /// The entity that has the brain.
    pub entity: Entity,
    /// Its components.
    pub data: D,
    /// What all agents use: resources, other entities, `Commands`.
    pub shared: &'a mut P,
}

impl<'a, D, P> Agent<'a, D, P> {
    /// A host for a system of your own, such as one that calls `restore`.
    ///
    /// ```
    #[doc = turret_app!()]
    /// let ammo = app.world_mut().get_mut::<Ammo>(turret).unwrap();
    /// let machine = Turret::start(&mut Agent::new(turret, ammo, &mut ()), 7);
    /// assert_eq!(machine.state(), State::Idle);
    /// ```
    pub fn new(entity: Entity, data: D, shared: &'a mut P) -> Self {
        Self { entity, data, shared }
    }
}

/// A machine whose `Host` is implemented for the agents of `D` and `P`.
pub trait RunsOn<D: QueryData, P: SystemParam>:
    for<'a, 'dw, 'ds, 'pw, 'ps> Drive<Agent<'a, D::Item<'dw, 'ds>, P::Item<'pw, 'ps>>> + Runnable
{
}

impl<M, D: QueryData, P: SystemParam> RunsOn<D, P> for M
where
    M: for<'a, 'dw, 'ds, 'pw, 'ps> Drive<Agent<'a, D::Item<'dw, 'ds>, P::Item<'pw, 'ps>>>,
    M: Runnable,
{
}
