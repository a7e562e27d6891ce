//! Hot reload, with a real file.

use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, thread};

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use fsm_bevy::{Agent, Brain, FsmPlugin};

use crate::changes::log_changes;
use crate::rig::{Log, Rig};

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
fn a_sleeper_takes_up_an_edit() {
    save(BELL);
    let mut rig = Rig::with(FsmPlugin::<Bell, (), ResMut<Log>>::new(Update));
    log_changes::<bell::State>(&mut rig);
    let [muffled, hanging] = [0, 1].map(|seed| rig.spawn(Brain::<Bell>::new(seed)));
    assert_eq!(rig.run(1), ["+Hanging", "+Hanging"]);
    rig.send(muffled, bell::Event::Muffle);
    assert_eq!(rig.run(10), ["0", "-Hanging", "+Muffled"]);

    save(&BELL.replace("3600s", "1s").replace("ring(1)", "ring(2)"));
    let (start, mut heard) = (Instant::now(), Vec::new());
    while heard.is_empty() && start.elapsed() < Duration::from_secs(30) {
        thread::sleep(Duration::from_millis(10));
        heard = rig.run(1);
    }
    assert_eq!(heard, ["2"]);
    rig.expect_after(10, "2");
    rig.entity(hanging).despawn();
    assert_eq!(rig.log(), ["0", "-Hanging"]);
}
