//! Maps the entities in a brain's host values.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::sync::{LazyLock, PoisonError, RwLock};

use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use fsm_runtime::Machine;

use super::Brain;

type MapValue = fn(&mut dyn Any, &mut dyn EntityMapper);

/// The host types that hold entities. `Component::map_entities` gets no world to keep them in.
static HOLDERS: LazyLock<RwLock<BTreeMap<TypeId, MapValue>>> =
    LazyLock::new(|| RwLock::new(holders::<Entity>().into()));

fn holders<T: MapEntities + 'static>() -> [(TypeId, MapValue); 2] {
    fn map<T: MapEntities + 'static>(value: &mut dyn Any, mut mapper: &mut dyn EntityMapper) {
        if let Some(value) = value.downcast_mut::<T>() {
            value.map_entities(&mut mapper);
        }
    }
    [(TypeId::of::<T>(), map::<T>), (TypeId::of::<Option<T>>(), map::<Option<T>>)]
}

pub(crate) fn map_entities_in<T: MapEntities + 'static>() {
    HOLDERS.write().unwrap_or_else(PoisonError::into_inner).extend(holders::<T>());
}

/// See [`FsmPlugin::with_entities_in`](crate::FsmPlugin::with_entities_in). This wakes the brain.
impl<M: Machine + Send + Sync + 'static> MapEntities for Brain<M> {
    fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
        let Some(machine) = self.woken() else { return };
        let holders = HOLDERS.read().unwrap_or_else(PoisonError::into_inner);
        machine.fsm_visit_held(&mut |value| {
            if let Some(map) = holders.get(&Any::type_id(&*value)) {
                map(value, mapper);
            }
        });
    }
}
