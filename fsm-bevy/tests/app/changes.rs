//! `Entered`, `Exited` and change detection.

use std::fmt::Debug;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use fsm_bevy::{Agent, Brain, BrainEvent, Entered, Exited, FsmPlugin, StepBrains};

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

pub fn log_changes<S: Debug + Send + Sync + 'static>(rig: &mut Rig) {
    rig.0.add_observer(|entered: On<Entered<S>>, mut log: ResMut<Log>| {
        log.0.push(format!("+{:?}", entered.state));
    });
    rig.0.add_observer(|exited: On<Exited<S>>, mut log: ResMut<Log>| {
        log.0.push(format!("-{:?}", exited.state));
    });
}

#[test]
fn each_region_reports_its_own_changes_from_start_to_despawn() {
    let mut rig = Rig::with(FsmPlugin::<tank::Tank>::new(Update));
    log_changes::<tank::State>(&mut rig);
    let tank = rig.spawn(Brain::<tank::Tank>::new(0));
    assert_eq!(rig.run(1), ["+Parked", "+Loaded"]);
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

fsm_lang::fsm! {
    machine Guard {
        event Alarm;
        event Kill;
        action shout();
        action vanish();

        state Idle { after 100ms -> Wary; on Kill -> Dying; on Alarm -> Hunt; }
        state Wary { enter { shout(); } on Alarm -> Hunt; }
        state Hunt { on Alarm -> Idle; on Kill -> Dying; }
        state Dying { after 100ms -> Dead; }
        final Dead { enter { vanish(); } }
    }

    machine Echo {
        event Heard;
        action call();

        state Calling { enter { call(); } on Heard -> Answered; }
        final Answered;
    }
}

impl guard::Host for Agent<'_, (), Commands<'_, '_>> {
    fn shout(&mut self) {
        self.shared.trigger(BrainEvent { entity: self.entity, event: guard::Event::Alarm });
    }

    fn vanish(&mut self) {
        self.shared.entity(self.entity).despawn();
    }
}

impl echo::Host for Agent<'_, (), Commands<'_, '_>> {
    fn call(&mut self) {
        self.shared.trigger(BrainEvent { entity: self.entity, event: echo::Event::Heard });
    }
}

#[derive(Component, Debug, PartialEq)]
struct Animation(guard::State);

fn animated_guard() -> (Rig, Entity) {
    let mut rig = Rig::with(FsmPlugin::<guard::Guard, (), Commands>::new(Update));
    log_changes::<guard::State>(&mut rig);
    rig.0.add_observer(|it: On<Entered<guard::State>>, mut commands: Commands| {
        commands.entity(it.entity).insert(Animation(it.state));
    });
    let guard = rig.spawn(Brain::<guard::Guard>::new(0));
    (rig, guard)
}

#[test]
fn changes_come_in_order_when_an_action_triggers_an_event() {
    let (mut rig, guard) = animated_guard();
    assert_eq!(rig.run(1), ["+Idle", "-Idle", "+Wary", "-Wary", "+Hunt"]);
    assert_eq!(rig.entity(guard).get(), Some(&Animation(guard::State::Hunt)));
}

#[test]
fn a_change_is_reported_before_its_action_despawns_the_entity() {
    let (mut rig, guard) = animated_guard();
    rig.send(guard, guard::Event::Kill);
    assert_eq!(rig.run(1), ["+Idle", "-Idle", "+Dying", "-Dying", "+Dead", "-Dead"]);
    assert!(rig.0.world().get_entity(guard).is_err());
}

#[test]
fn the_commands_of_observers_are_applied_in_the_order_of_the_changes() {
    let mut rig = Rig::with(FsmPlugin::<guard::Guard, (), Commands>::new(Update));
    rig.0.add_observer(|it: On<Entered<guard::State>>, mut commands: Commands| {
        if it.state == guard::State::Hunt {
            commands.trigger(BrainEvent { entity: it.entity, event: guard::Event::Kill });
        }
        commands.entity(it.entity).insert(Animation(it.state));
    });
    let guard = rig.spawn(Brain::<guard::Guard>::new(0));
    rig.send(guard, guard::Event::Alarm);
    assert_eq!(rig.entity(guard).get(), Some(&Animation(guard::State::Dying)));
}

#[test]
fn an_observer_that_is_added_after_the_brain_hears_its_start_even_in_a_pause() {
    let mut rig = Rig::with(FsmPlugin::<echo::Echo, (), Commands>::new(Update));
    rig.0.configure_sets(Update, StepBrains.run_if(|| false));
    let note =
        |it: On<Entered<echo::State>>, mut log: ResMut<Log>| log.0.push(it.state.to_string());
    rig.0.world_mut().spawn(Brain::<echo::Echo>::new(0)).observe(note);
    assert_eq!(rig.run(1), ["Calling", "Answered"]);
    rig.0.add_systems(Update, move |mut commands: Commands| {
        commands.spawn(Brain::<echo::Echo>::new(0)).observe(note);
    });
    assert_eq!(rig.run(1), ["Calling", "Answered"]);
}
