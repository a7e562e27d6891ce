//! Sleepers are left alone, and still act as if they were stepped on every frame.

use bevy_ecs::prelude::*;
use fsm_bevy::Brain;

use crate::rig::*;

#[test]
#[cfg(debug_assertions)]
fn a_debug_build_names_the_entity_and_the_input_that_was_not_woken_for() {
    let warnings = |test| {
        let mut child = std::process::Command::new(std::env::current_exe().unwrap());
        String::from_utf8(child.args(["--nocapture", test]).output().unwrap().stderr).unwrap()
    };
    let door = Rig::new().open_door("front");
    let said = warnings("a_sleeper_sees_a_pushed_input_only_once_it_is_woken");
    let expected = format!("warning: the pushed input `blocked` of entity {door} has changed");
    assert!(said.starts_with(&expected) && said.lines().count() == 1, "{said}");
    assert_eq!(warnings("a_disturbed_crowd_equals_machines_that_never_sleep"), "");
}

#[test]
fn a_sleeper_sees_a_pushed_input_only_once_it_is_woken() {
    let mut rig = Rig::new();
    let door = rig.open_door("front");
    rig.doorway(door).is_blocked = true;
    rig.run(15);
    rig.doorway(door).is_blocked = false;
    assert_eq!(rig.run(15), [""; 0]);
    rig.brain(door).wake();
    rig.expect_after(1, "front shuts");
}

#[test]
fn changing_a_var_wakes_the_brain() {
    let mut rig = Rig::new();
    let door = rig.spawn((Doorway { name: "attic", is_blocked: false }, Brain::<Door>::new(0)));
    rig.run(5);
    rig.brain(door).get_mut().unwrap().vars_mut().is_haunted = true;
    rig.expect_after(1, "attic opens");
}

#[test]
fn an_alarm_outlasts_the_clearing_of_stale_ones() {
    let mut rig = Rig::new();
    let doors: Vec<_> = (0..400).map(|_| rig.open_door("busy")).collect();
    rig.open_door("calm");
    for _ in 0..9 {
        doors.iter().for_each(|&door| rig.send(door, door::Event::Knock));
        rig.run(1);
    }
    rig.expect_after(1, "calm shuts");
    assert_eq!(rig.run(7), [""; 0]);
    assert_eq!(rig.run(1), ["busy shuts"; 400]);
}

/// The host of a door that is stepped on every frame, outside Bevy.
#[derive(Default)]
struct Twin {
    is_blocked: bool,
    deeds: usize,
}

impl door::Host for Twin {
    fn blocked(&self) -> bool {
        self.is_blocked
    }
    fn swing(&mut self, _: bool) {
        self.deeds += 1;
    }
    fn creak(&mut self) {
        self.deeds += 1;
    }
}

#[test]
fn a_disturbed_crowd_equals_machines_that_never_sleep() {
    let (mut rig, mut random) = (Rig::new(), fastrand::Rng::with_seed(1));
    let mut below = |bound: usize| random.usize(..bound);
    let spawn = |seed| {
        let (entity, mut twin) =
            (rig.spawn((Doorway::default(), Brain::<Door>::new(seed))), Twin::default());
        (entity, Door::start(&mut twin, seed), twin)
    };
    let mut doors: Vec<(Entity, Door, Twin)> = (0..120).map(spawn).collect();
    let mut deeds = 0;
    for frame in 0..1500 {
        // Bursts make a step go through all brains, and lulls make it look them up.
        for _ in 0..if frame % 500 < 20 { 30 } else { below(4) / 3 } {
            let (entity, door, twin) = &mut doors[below(120)];
            if let Some(&event) =
                [door::Event::Knock, door::Event::Shake, door::Event::Rattle].get(below(4))
            {
                rig.send(*entity, event);
                door.send(twin, event);
            } else {
                twin.is_blocked ^= true;
                rig.doorway(*entity).is_blocked = twin.is_blocked;
                rig.brain(*entity).wake();
            }
        }
        deeds += rig.run(1).len();
        for (entity, door, twin) in &mut doors {
            door.step(twin, FRAME);
            assert_eq!(rig.brain(*entity).snapshot().as_ref(), Some(&*door), "frame {frame}");
            if below(3) == 0 {
                assert_eq!(rig.brain(*entity).get(), Some(&*door), "frame {frame}");
            }
        }
        assert_eq!(deeds, doors.iter().map(|(_, _, twin)| twin.deeds).sum::<usize>());
    }
    assert!(deeds > 1000, "{deeds}");
}
