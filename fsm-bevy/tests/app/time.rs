//! Schedules, sets and pausing.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time, Virtual};
use fsm_bevy::{Brain, StepBrains};

use crate::rig::*;

fn loose_door(rig: &mut Rig) {
    let door = rig.spawn((Doorway { name: "loose", is_blocked: false }, Brain::<Door>::new(0)));
    rig.send(door, door::Event::Shake);
}

fn clock(rig: &mut Rig) -> Mut<'_, Time<Virtual>> {
    rig.0.world_mut().resource_mut()
}

#[test]
fn a_pause_stops_timers_and_ticks_but_not_events() {
    let mut rig = Rig::new();
    let door = rig.open_door("front");
    rig.run(4);
    loose_door(&mut rig);
    clock(&mut rig).pause();
    assert_eq!(rig.run(30), [""; 0]);
    rig.send(door, door::Event::Rattle);
    assert_eq!(rig.log(), ["front creaks"]);
    clock(&mut rig).unpause();
    assert_eq!(rig.run(2), ["loose creaks"; 2]);
    rig.expect_after(4, "front shuts");
}

#[test]
fn brains_follow_the_speed_of_time() {
    let mut rig = Rig::new();
    clock(&mut rig).set_relative_speed(0.5);
    rig.open_door("front");
    rig.expect_after(20, "front shuts");
}

#[test]
fn a_fixed_schedule_steps_by_its_own_time() {
    let mut rig = Rig::with(DoorPlugin::new(FixedUpdate));
    rig.0.insert_resource(Time::<Fixed>::from_duration(Duration::from_millis(25)));
    loose_door(&mut rig);
    assert_eq!([1, 1, 1].map(|frames| rig.run(frames).len()), [4, 4, 3]);
}

#[test]
fn systems_are_ordered_around_the_set() {
    let mut rig = Rig::new();
    let say = |line: &'static str| move |mut log: ResMut<Log>| log.0.push(line.into());
    rig.0.add_systems(Update, (say("after").after(StepBrains), say("before").before(StepBrains)));
    loose_door(&mut rig);
    assert_eq!(rig.run(1), ["before", "loose creaks", "after"]);
}

#[test]
fn no_time_passes_while_a_run_condition_fails() {
    #[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
    struct Doors;
    #[derive(Resource)]
    struct Menu;

    let mut rig = Rig::with(DoorPlugin::new(Update).in_set(Doors));
    rig.0.configure_sets(Update, Doors.run_if(not(resource_exists::<Menu>)));
    rig.open_door("front");
    rig.run(4);
    rig.0.insert_resource(Menu);
    assert_eq!(rig.run(30), [""; 0]);
    rig.0.world_mut().remove_resource::<Menu>();
    rig.expect_after(6, "front shuts");
}

#[test]
fn what_comes_due_while_an_entity_is_disabled_waits_for_it() {
    let mut rig = Rig::new();
    let door = rig.open_door("front");
    rig.run(1);
    rig.entity(door).insert(Disabled);
    for _ in 0..100 {
        rig.spawn((Doorway::default(), Brain::<Door>::new(0)));
    }
    assert_eq!(rig.run(30), [""; 0]);
    rig.entity(door).remove::<Disabled>();
    rig.expect_after(1, "front shuts");
}

fsm_lang::fsm! {
    machine Sentry {
        input sees: bool;

        state Calm { when sees for 1s -> Alarm; }
        final Alarm;
    }
}

impl sentry::Host for fsm_bevy::Agent<'_, &Doorway> {
    fn sees(&self) -> bool {
        true
    }
}

#[test]
fn a_for_does_not_count_the_time_in_which_the_brain_could_not_run() {
    type Change = fn(&mut EntityWorldMut);
    let ways: [[Change; 2]; 2] = [
        [|it| _ = it.insert(Disabled), |it| _ = it.remove::<Disabled>()],
        [|it| _ = it.remove::<Doorway>(), |it| _ = it.insert(Doorway::default())],
    ];
    for [leave, come_back] in ways {
        let mut rig = Rig::with(fsm_bevy::FsmPlugin::<sentry::Sentry, &Doorway>::new(Update));
        let sentry = rig.spawn((Doorway::default(), Brain::<sentry::Sentry>::new(0)));
        crate::changes::log_changes::<sentry::State>(&mut rig);
        assert_eq!(rig.run(5), ["+Calm"]);
        leave(&mut rig.entity(sentry));
        rig.run(30);
        come_back(&mut rig.entity(sentry));
        assert_eq!(rig.run(5), [""; 0]);
        assert_eq!(rig.run(1), ["-Calm", "+Alarm"]);
    }
}

#[test]
fn events_wait_in_order_while_an_entity_is_disabled() {
    let mut rig = Rig::new();
    let door = rig.open_door("front");
    rig.entity(door).insert(Disabled);
    rig.send(door, door::Event::Rattle);
    assert_eq!(rig.run(2), [""; 0]);
    rig.entity(door).remove::<Disabled>();
    rig.send(door, door::Event::Knock);
    assert_eq!(rig.run(1), ["front creaks", "front shuts", "front opens"]);

    rig.entity(door).insert(Disabled);
    (0..2000).for_each(|_| rig.send(door, door::Event::Rattle));
    rig.entity(door).remove::<Disabled>();
    assert_eq!(rig.run(1).len(), 1024);
}
