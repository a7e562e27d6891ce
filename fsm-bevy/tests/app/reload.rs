//! Hot reload with a real file, in Bevy and in a `Crowd`.

use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, thread};

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use fsm_bevy::{Agent, Brain, FsmPlugin};
use fsm_runtime::crowd::Crowd;

use crate::changes::log_changes;
use crate::rig::{FRAME, Log, Rig};

include!(concat!(env!("OUT_DIR"), "/bell.rs"));

type Bell = fsm_lang::Live<bell::Bell>;

const BELL: &str = include_str!("bell.fsm");

impl bell::Host for Agent<'_, (), ResMut<'_, Log>> {
    fn ring(&mut self, note: u32) {
        self.shared.0.push(note.to_string());
    }
}

/// Renames, so that a run that is cut short leaves a file that the next build can read.
fn save(text: &str) {
    let folder = Path::new(env!("OUT_DIR"));
    fs::write(folder.join("draft.tmp"), text).unwrap();
    fs::rename(folder.join("draft.tmp"), folder.join("bell.fsm")).unwrap();
}

#[test]
fn sleepers_and_agents_that_are_done_take_up_an_edit() {
    save(BELL);
    let mut rig = Rig::with(FsmPlugin::<Bell, (), ResMut<Log>>::new(Update));
    log_changes::<bell::State>(&mut rig);
    let [muffled, hanging] = [0, 1].map(|seed| rig.spawn(Brain::<Bell>::new(seed)));
    assert_eq!(rig.run(1), ["+Hanging", "+Hanging"]);
    rig.send(muffled, bell::Event::Muffle);
    assert_eq!(rig.run(10), ["0", "-Hanging", "+Muffled"]);

    let mut crowd = Crowd::<Bell>::new();
    let id = crowd.spawn(&mut Tower::default(), 0);
    crowd.send(&mut [Tower::default()], id, bell::Event::Muffle).unwrap();
    crowd.step(&mut [Tower::default()], FRAME);
    assert!(crowd.get(id).unwrap().is_done() && crowd.count_awake() == 0);

    let edited = BELL.replace("final Muffled;", "state Muffled { after 3600s -> Hanging; }");
    save(&edited.replace("every 3600s", "every 1s").replace("ring(1)", "ring(2)"));
    let (start, mut heard) = (Instant::now(), Vec::new());
    while heard.is_empty() && start.elapsed() < Duration::from_secs(30) {
        thread::sleep(Duration::from_millis(10));
        heard = rig.run(1);
    }
    assert_eq!(heard, ["2"]);
    rig.expect_after(10, "2");
    assert!(!rig.entity(muffled).get::<Brain<Bell>>().unwrap().get().unwrap().is_done());
    crowd.step(&mut [Tower::default()], FRAME);
    assert!(!crowd.get(id).unwrap().is_done());
    rig.entity(hanging).despawn();
    assert_eq!(rig.log(), ["0", "-Hanging"]);
}

fsm_lang::fsm!(
    #[live]
    "watchman.fsm"
);

#[derive(Default)]
struct Tower {
    is_loud: bool,
}

impl bell::Host for Tower {
    fn ring(&mut self, _: u32) {}
}

impl watchman::Host for Tower {
    fn is_loud(&self) -> bool {
        self.is_loud
    }
    fn sees(&self) -> bool {
        true
    }
}

#[test]
fn a_live_agent_needs_a_wake_and_a_host_just_as_a_compiled_one_does() {
    use watchman::State::{Alarm, Dozing, Looking};

    let mut crowd = Crowd::<fsm_lang::Live<watchman::Watchman>>::new();
    let id = crowd.spawn(&mut Tower::default(), 0);
    let run = |crowd: &mut Crowd<fsm_lang::Live<_>>, towers: &mut [Tower], frames| {
        (0..frames).for_each(|_| _ = crowd.step(towers, FRAME));
        crowd.get(id).unwrap().state()
    };
    run(&mut crowd, &mut [Tower::default()], 1);
    let towers = &mut [Tower { is_loud: true }];
    assert_eq!(run(&mut crowd, towers, 30), Dozing);
    crowd.wake(id);
    assert_eq!(run(&mut crowd, towers, 6), Looking);
    run(&mut crowd, &mut [], 30);
    assert_eq!([run(&mut crowd, towers, 5), run(&mut crowd, towers, 1)], [Looking, Alarm]);
}

#[cfg(feature = "reflect")]
#[test]
fn a_scene_has_one_name_for_a_brain_with_and_without_hot_reload() {
    use bevy_reflect::TypePath;

    let paths =
        [Brain::<bell::Bell>::type_path(), Brain::<fsm_lang::Live<bell::Bell>>::type_path()];
    assert_eq!(paths, ["fsm_bevy::Brain<app::reload::bell::Bell>"; 2]);
}
