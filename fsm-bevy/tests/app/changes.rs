//! `Entered`, `Exited` and change detection.

use std::fmt::Display;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use fsm_bevy::{Agent, Brain, Entered, Exited, FsmPlugin, StepBrains};

use crate::rig::*;

fsm_lang::fsm! {
    machine Tank {
        event Fire;

        parallel Alive {
            state Hull { final Parked; }
            state Gun {
                state Loaded { on Fire -> Empty; }
                state Empty { after 300ms -> Loaded; }
            }
        }
    }
}

impl tank::Host for Agent<'_, ()> {}

pub fn log_changes<S: Display + Send + Sync + 'static>(rig: &mut Rig) {
    rig.0.add_observer(|entered: On<Entered<S>>, mut log: ResMut<Log>| {
        log.0.push(format!("+{}", entered.state));
    });
    rig.0.add_observer(|exited: On<Exited<S>>, mut log: ResMut<Log>| {
        log.0.push(format!("-{}", exited.state));
    });
}

#[test]
fn each_region_reports_its_own_changes_from_start_to_despawn() {
    let mut rig = Rig::with(FsmPlugin::<tank::Tank>::new(Update));
    log_changes::<tank::State>(&mut rig);
    let tank = rig.spawn(Brain::<tank::Tank>::new(0));
    assert_eq!(rig.log(), ["+Parked", "+Loaded"]);
    rig.send(tank, tank::Event::Fire);
    assert_eq!(rig.log(), ["-Loaded", "+Empty"]);
    assert_eq!(rig.run(2), [""; 0]);
    assert_eq!(rig.run(1), ["-Empty", "+Loaded"]);
    rig.entity(tank).despawn();
    assert_eq!(rig.log(), ["-Parked", "-Loaded"]);
}

#[test]
fn only_a_real_change_is_reported_or_detected() {
    let mut rig = Rig::new();
    let door = rig.open_door("front");
    log_changes::<State>(&mut rig);
    let detect = |changed: Query<(), Changed<Brain<Door>>>, mut log: ResMut<Log>| {
        log.0.extend(changed.iter().map(|()| "changed".to_owned()));
    };
    rig.0.add_systems(Update, detect.after(StepBrains));
    assert_eq!(rig.run(1), ["changed"], "it is new");

    rig.send(door, door::Event::Rattle);
    rig.send(door, door::Event::Knock);
    assert_eq!(rig.run(9), ["front creaks", "front shuts", "front opens"]);
    assert_eq!(rig.run(1), ["front shuts", "-Open", "+Shut", "changed"]);
    rig.send(door, door::Event::Shake);
    assert_eq!(rig.run(2), ["-Shut", "+Loose", "front creaks", "changed", "front creaks"]);
}

#[test]
fn an_entity_can_have_an_observer_of_its_own() {
    let mut rig = Rig::new();
    let (front, _) = (rig.open_door("front"), rig.open_door("back"));
    rig.entity(front).observe(|entered: On<Entered<State>>, mut log: ResMut<Log>| {
        log.0.push(entered.state.to_string());
    });
    assert_eq!(rig.run(10)[2..], ["Shut"]);
}
