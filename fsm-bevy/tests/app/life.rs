//! Starting, sending, saving and stopping.

use bevy_app::prelude::*;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use fsm_bevy::{Agent, Brain, BrainEvent, FsmPlugin};
use fsm_lang::Time;

use crate::rig::*;

fsm_lang::fsm! {
    machine Die {
        event Echo;
        action show(face: u32);
        action echo();

        state Rolled {
            enter { show(pick(0..1000000)); }
            on Echo { show(0); }
            after 100ms { echo(); }
        }
    }
}

impl die::Host for Agent<'_, (), (ResMut<'_, Log>, Commands<'_, '_>)> {
    fn show(&mut self, face: u32) {
        self.shared.0.0.push(face.to_string());
    }

    fn echo(&mut self) {
        self.shared.1.trigger(BrainEvent { entity: self.entity, event: die::Event::Echo });
    }
}

fn dice() -> Rig {
    Rig::with(FsmPlugin::<die::Die, (), (ResMut<Log>, Commands)>::new(Update))
}

#[test]
fn a_brain_starts_when_it_is_added_and_draws_by_its_seed() {
    let mut rig = dice();
    for seed in [1, 2, 1] {
        rig.spawn(Brain::<die::Die>::new(seed));
    }
    let faces = rig.log();
    assert!(faces[0] == faces[2] && faces[0] != faces[1], "{faces:?}");
}

#[test]
fn an_action_sends_an_event_that_arrives_within_the_frame() {
    let mut rig = dice();
    rig.spawn(Brain::<die::Die>::new(0));
    rig.log();
    assert_eq!(rig.run(1), ["0"]);
}

#[test]
fn a_brain_and_its_events_wait_for_its_components() {
    let mut rig = Rig::new();
    let door = rig.spawn(Brain::<Door>::new(0));
    rig.send(door, door::Event::Knock);
    rig.run(3);
    assert_eq!(rig.state(door), None);
    rig.entity(door).insert(Doorway::default());
    rig.run(1);
    assert_eq!(rig.state(door), Some(State::Open));
}

#[test]
fn a_brain_may_be_older_than_the_plugin() {
    let mut rig = Rig::with(|app: &mut App| {
        app.world_mut().spawn(Brain::<Door>::new(0));
        app.add_plugins(DoorPlugin::new(Update));
    });
    let world = rig.0.world_mut();
    let door = world.query_filtered::<Entity, With<Brain<Door>>>().single(world).unwrap();
    add_sleepers(&mut rig);
    rig.entity(door).insert(Doorway::default());
    rig.run(1);
    assert_eq!(rig.state(door), Some(State::Shut));
}

/// With these, a step looks up the brains that are due and does not pass over the others.
fn add_sleepers(rig: &mut Rig) {
    for _ in 0..100 {
        rig.spawn((Doorway::default(), Brain::<Door>::new(0)));
    }
    rig.run(1);
}

#[test]
fn an_event_reaches_only_its_entity() {
    let mut rig = Rig::new();
    let (front, _, gone) = (rig.open_door("front"), rig.open_door("back"), rig.spawn(()));
    rig.entity(gone).despawn();
    rig.send(gone, door::Event::Rattle);
    rig.send(front, door::Event::Rattle);
    assert_eq!(rig.log(), ["front creaks"]);
}

#[derive(Component)]
struct Pooled;

#[test]
fn each_way_to_lose_a_brain_runs_its_exit_blocks_once() {
    let ways: [fn(EntityWorldMut); 7] = [
        |door| door.despawn(),
        |mut door| _ = door.remove::<Brain<Door>>(),
        |mut door| _ = door.remove::<(Doorway, Brain<Door>)>(),
        |mut door| _ = door.insert(Brain::<Door>::new(1)),
        |mut door| _ = door.insert(Disabled).insert(Brain::<Door>::new(1)),
        |mut door| {
            door.insert(Pooled);
            door.despawn();
        },
        |mut door| {
            door.insert(Disabled);
            door.despawn();
        },
    ];
    for lose in ways {
        let mut rig = Rig::with(|app: &mut App| {
            app.world_mut().register_disabling_component::<Pooled>();
            app.add_plugins(DoorPlugin::new(Update));
        });
        let door = rig.open_door("front");
        rig.run(2);
        lose(rig.entity(door));
        assert_eq!(rig.log(), ["front shuts"]);
        assert_eq!(rig.run(20), [""; 0]);
    }
}

#[test]
fn a_sleeper_is_saved_with_its_time_and_goes_on_in_another_app() {
    let mut rig = Rig::new();
    let door = rig.open_door("old");
    rig.run(7);
    let save = rig.brain(door).snapshot().unwrap().save().unwrap();
    rig.expect_after(3, "old shuts");

    let mut rig = Rig::new();
    rig.run(50);
    rig.spawn(Doorway { name: "new", is_blocked: false });
    let load = move |doors: Query<(Entity, &Doorway)>, mut log: ResMut<Log>, mut to: Commands| {
        let (entity, doorway) = doors.single().unwrap();
        let (door, _) = Door::restore(&mut Agent::new(entity, doorway, &mut log), &save).unwrap();
        to.entity(entity).insert(Brain::running(door));
    };
    rig.0.world_mut().run_system_once(load).unwrap();
    rig.expect_after(3, "new shuts");
}

#[test]
fn a_brain_that_is_assigned_over_a_sleeper_runs() {
    let mut rig = Rig::new();
    let door = rig.open_door("front");
    let mut opened = rig.brain(door).snapshot().unwrap();
    opened.skip(Time::from_millis(600));
    rig.expect_after(10, "front shuts");
    add_sleepers(&mut rig);
    *rig.brain(door) = Brain::running(opened);
    rig.expect_after(4, "front shuts");
}

#[test]
#[should_panic(expected = "already added")]
fn a_second_plugin_for_a_machine_is_refused() {
    let second = FsmPlugin::<die::Die, Entity>::new(PostUpdate);
    dice().0.add_plugins(second);
}

impl die::Host for Agent<'_, Entity> {
    fn show(&mut self, _: u32) {}
    fn echo(&mut self) {}
}

#[test]
fn bevy_knows_that_the_plugin_was_added() {
    assert!(Rig::new().0.is_plugin_added::<DoorPlugin>());
}
