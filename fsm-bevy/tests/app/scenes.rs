//! Brains in a scene, as `bevy_world_serialization` writes and reads it.

use std::any::TypeId;

use bevy_app::prelude::*;
use bevy_asset::{AssetPath, LoadFromPath, UntypedHandle};
use bevy_ecs::entity::{EntityHashMap, MapEntities};
use bevy_ecs::prelude::*;
use bevy_world_serialization::serde::WorldDeserializer;
use bevy_world_serialization::{DynamicWorld, DynamicWorldBuilder};
use fsm_bevy::{Agent, Brain, FsmPlugin};
use serde::de::DeserializeSeed;
use serde::{Deserialize, Serialize};

use self::hunter::{Event, Kind};
use crate::rig::{Log, Rig};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, MapEntities)]
pub struct Order {
    #[entities]
    target: Entity,
    priority: u8,
}

fsm_lang::fsm! {
    #[serde]
    type Who = bevy_ecs::entity::Entity;
    type Maybe = Option<bevy_ecs::entity::Entity>;
    type Order = crate::scenes::Order;

    interface Hunter {
        event Hunt(prey: Who, ally: Maybe, order: Order);
        action strike(prey: Who, ally: Maybe, order: Order);
    }

    machine Owl: Hunter {
        state Perch { on Hunt(prey, ally, order) { strike(prey, ally, order); } }
    }

    machine Wolf: Hunter {
        var friend: Maybe;
        state Prowl {
            do {
                wait on Hunt(prey, ally, order);
                friend = ally;
                wait 1s;
                strike(prey, friend, order);
            }
        }
    }
}

type Mind = Brain<hunter::Brain>;
type Hunting<'a, 'w> = Agent<'a, (), ResMut<'w, Log>>;

fn strike(prey: Entity, ally: Option<Entity>, order: Order) -> String {
    format!("{prey} {ally:?} {order:?}")
}

impl hunter::Host for Hunting<'_, '_> {
    fn strike(&mut self, prey: Entity, ally: Option<Entity>, order: Order) {
        self.shared.0.push(strike(prey, ally, order));
    }
}
impl owl::Host for Hunting<'_, '_> {}
impl wolf::Host for Hunting<'_, '_> {}

fn rig() -> Rig {
    let plugin = FsmPlugin::<hunter::Brain, (), ResMut<Log>>::new(Update);
    let mut rig = Rig::with(plugin.with_entities_in::<Order>());
    rig.0.register_type::<Mind>();
    rig
}

/// A wolf that will strike in three frames, and the three entities that it knows.
fn hunt() -> (Rig, [Entity; 4]) {
    let mut rig = rig();
    let [prey, ally, target] = [(); 3].map(|()| rig.spawn(()));
    let wolf = rig.spawn(Mind::of_kind(Kind::Wolf, 0));
    rig.send(wolf, Event::Hunt { prey, ally: Some(ally), order: Order { target, priority: 5 } });
    assert_eq!(rig.run(7), [""; 0]);
    (rig, [wolf, prey, ally, target])
}

fn expect_strike(rig: &mut Rig, [_, prey, ally, target]: [Entity; 4]) {
    rig.expect_after(3, &strike(prey, Some(ally), Order { target, priority: 5 }));
}

fn save(world: &World, registry: &AppTypeRegistry, entities: &[Entity]) -> String {
    let registry = registry.read();
    let scene = DynamicWorldBuilder::from_world(world, &registry);
    scene.extract_entities(entities.iter().copied()).build().serialize(&registry).unwrap()
}

fn registry(rig: &Rig) -> &AppTypeRegistry {
    rig.0.world().resource()
}

fn read(rig: &Rig, text: &str) -> Result<DynamicWorld, ron::Error> {
    struct NoAssets;
    impl LoadFromPath for NoAssets {
        fn load_from_path_erased(&mut self, _: TypeId, path: AssetPath<'static>) -> UntypedHandle {
            panic!("the scene names the asset {path}")
        }
    }
    WorldDeserializer { type_registry: &registry(rig).read(), load_from_path: &mut NoAssets }
        .deserialize(&mut ron::Deserializer::from_str(text).unwrap())
}

#[test]
fn a_scene_loads_a_sleeper_with_its_targets_and_its_time() {
    let (original, entities) = hunt();
    let text = save(original.0.world(), registry(&original), &entities);

    let (mut loaded, mut map) = (rig(), EntityHashMap::default());
    (0..20).for_each(|_| _ = loaded.spawn(()));
    loaded.run(4);
    read(&loaded, &text).unwrap().write_to_world(loaded.0.world_mut(), &mut map).unwrap();
    assert!(entities.iter().all(|entity| !entities.contains(&map[entity])));
    expect_strike(&mut loaded, entities.map(|entity| map[&entity]));
}

#[test]
fn a_scene_loads_over_a_brain_that_has_run_on() {
    let (mut rig, entities) = hunt();
    let text = save(rig.0.world(), registry(&rig), &entities);
    expect_strike(&mut rig, entities);

    let others = [entities[0], rig.spawn(()), rig.spawn(()), rig.spawn(())];
    let mut map = entities.into_iter().zip(others).collect();
    read(&rig, &text).unwrap().write_to_world(rig.0.world_mut(), &mut map).unwrap();
    expect_strike(&mut rig, others);
}

#[test]
fn a_clone_follows_the_entities_that_are_cloned_with_it() {
    let (mut rig, [wolf, prey, ally, target]) = hunt();
    let (twin, other_prey) = (rig.spawn(()), rig.spawn(()));
    let mut map = EntityHashMap::from_iter([(wolf, twin), (prey, other_prey)]);
    let mut cloner = bevy_ecs::entity::EntityCloner::default();
    cloner.clone_entity_mapped(rig.0.world_mut(), wolf, &mut map);
    rig.entity(wolf).despawn();
    expect_strike(&mut rig, [twin, other_prey, ally, target]);
}

#[test]
fn a_brain_that_has_not_started_is_saved_with_the_name_of_its_kind() {
    let (mut rig, mut prefab, mut map) = (rig(), World::new(), EntityHashMap::default());
    let wolf = prefab.spawn(Mind::of_kind(Kind::Wolf, 7)).id();
    let text = save(&prefab, registry(&rig), &[wolf]);
    let dense: String = text.split_whitespace().collect();
    let saved =
        r#""fsm_bevy::Brain<app::scenes::hunter::Brain>":Unstarted(seed:7,kind:Some("Wolf"),)"#;
    assert!(dense.contains(saved), "{text}");

    read(&rig, &text).unwrap().write_to_world(rig.0.world_mut(), &mut map).unwrap();
    let brain = rig.0.world().get::<Mind>(map[&wolf]).unwrap();
    assert_eq!(brain.get().map(hunter::Brain::kind), Some(Kind::Wolf));

    for (kind, cause) in [(r#"Some("Cat")"#, r#"has no kind "Cat""#), ("None", "kind")] {
        let error = read(&rig, &text.replace(r#"Some("Wolf")"#, kind)).err().unwrap();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
