//! Reading, cloning, moving and replacing brains.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use fsm_bevy::Brain;

use crate::changes::log_changes;
use crate::rig::*;

/// A door that has slept for a while, and will shut after three more frames.
fn sleeper() -> (Rig, Entity) {
    let mut rig = Rig::new();
    let door = rig.open_door("front");
    rig.run(7);
    log_changes::<State>(&mut rig);
    (rig, door)
}

fn back_door() -> Doorway {
    Doorway { name: "back", is_blocked: false }
}

#[test]
fn each_way_to_read_a_sleeper_gives_the_present_time() {
    let mut rig = Rig::new();
    let door = rig.open_door("front");
    let mut twin = rig.brain(door).snapshot().unwrap();
    for frame in 0..9 {
        if frame == 4 {
            rig.entity(door).insert(Disabled);
        }
        rig.run(1);
        twin.skip(FRAME);
        let brain = rig.brain(door);
        assert_eq!(brain.get(), Some(&twin), "frame {frame}");
        assert_eq!(Brain::clone(&brain).get(), Some(&twin));
        assert_eq!(format!("{:?}", *brain), format!("{:?}", Brain::running(twin.clone())));
    }
    rig.brain(door).get_mut().unwrap().vars_mut().is_haunted = true;
    assert!(rig.brain(door).get().unwrap().vars().is_haunted);
}

#[test]
fn a_cloned_entity_runs_on_beside_the_original() {
    let (mut rig, door) = sleeper();
    let clone = rig.entity(door).clone_and_spawn();
    rig.entity(clone).insert(back_door());
    assert_eq!(rig.run(2), ["+Open"]);
    let mut log = rig.run(1);
    log.sort();
    assert_eq!(log, ["+Shut", "+Shut", "-Open", "-Open", "back shuts", "front shuts"]);
}

#[test]
fn a_moved_brain_runs_on_with_no_exit_or_enter() {
    let (mut rig, door) = sleeper();
    let target = rig.spawn(back_door());
    rig.entity(door).move_components::<Brain<Door>>(target);
    assert_eq!(rig.run(2), ["-Open", "+Open"]);
    assert_eq!(rig.run(1), ["back shuts", "-Open", "+Shut"]);
}

#[test]
fn a_taken_brain_has_run_its_exit_and_goes_on_where_it_is_inserted() {
    let (mut rig, door) = sleeper();
    let brain = rig.entity(door).take::<Brain<Door>>().unwrap();
    assert_eq!(rig.run(5), ["front shuts", "-Open"]);
    rig.spawn((back_door(), brain));
    assert_eq!(rig.run(2), ["+Open"]);
    assert_eq!(rig.run(1), ["back shuts", "-Open", "+Shut"]);
}

#[test]
fn modify_component_leaves_a_brain_running() {
    let (mut rig, door) = sleeper();
    rig.entity(door).modify_component(Brain::<Door>::wake);
    assert_eq!(rig.run(2), [""; 0]);
    assert_eq!(rig.run(1), ["front shuts", "-Open", "+Shut"]);
}

#[test]
fn each_way_to_load_in_place_runs_no_block_and_reports_the_change() {
    let ways: [fn(&mut Rig, Entity, Door); 3] = [
        |rig, door, saved| _ = rig.entity(door).insert(Brain::running(saved)),
        |rig, door, saved| *rig.brain(door) = Brain::running(saved),
        |rig, door, saved| *rig.brain(door).get_mut().unwrap() = saved,
    ];
    for load in ways {
        let (mut rig, door) = sleeper();
        let open = rig.brain(door).snapshot().unwrap();
        load(&mut rig, door, open.clone());
        assert_eq!(rig.run(2), [""; 0]);
        assert_eq!(rig.run(1), ["front shuts", "-Open", "+Shut"]);
        load(&mut rig, door, open.clone());
        assert_eq!(rig.run(2), ["-Shut", "+Open"]);
        load(&mut rig, door, open);
        rig.entity(door).despawn();
        assert_eq!(rig.log(), ["front shuts", "-Open"]);
    }
}

#[test]
fn assigning_a_new_brain_stops_the_old_one() {
    let (mut rig, door) = sleeper();
    *rig.brain(door) = Brain::new(0);
    assert_eq!(rig.run(1), ["front shuts", "-Open", "+Shut"]);
}
