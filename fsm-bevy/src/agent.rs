//! The host that the plugin lends to a machine.

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::SystemParam;
use fsm_runtime::Drive;
use fsm_runtime::support::Leaves;

/// One entity, as its machine sees it. Implement the machine's `Host` for this.
///
/// `D` is the item of the plugin's query data, such as `Mut<'_, Health>` for `&mut Health`, and `P`
/// is its system parameter. Leave every lifetime as `'_`.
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
    pub fn new(entity: Entity, data: D, shared: &'a mut P) -> Self {
        Self { entity, data, shared }
    }
}

/// A machine whose `Host` is implemented for the agents of `D` and `P`.
pub trait RunsOn<D: QueryData, P: SystemParam>:
    for<'a, 'dw, 'ds, 'pw, 'ps> Drive<Agent<'a, D::Item<'dw, 'ds>, P::Item<'pw, 'ps>>>
    + Leaves
    + Send
    + Sync
    + 'static
{
}

impl<M, D: QueryData, P: SystemParam> RunsOn<D, P> for M
where
    M: for<'a, 'dw, 'ds, 'pw, 'ps> Drive<Agent<'a, D::Item<'dw, 'ds>, P::Item<'pw, 'ps>>>,
    M: Leaves + Send + Sync + 'static,
{
}
