//! One plugin for all machines of an interface.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use fsm_bevy::{Agent, Brain, FsmPlugin};

use crate::changes::log_changes;
use crate::rig::*;

fsm_lang::fsm! {
    interface Pest {
        event Swat;
        action squeak();
    }
    machine Moth: Pest {
        state Fly { on Swat -> Gone; }
        final Gone;
    }
    machine Flea: Pest {
        state Hop { on Swat { squeak(); } }
    }
}

impl pest::Host for Agent<'_, (), ResMut<'_, Log>> {
    fn squeak(&mut self) {
        self.shared.0.push("squeak".into());
    }
}
impl moth::Host for Agent<'_, (), ResMut<'_, Log>> {}
impl flea::Host for Agent<'_, (), ResMut<'_, Log>> {}

#[test]
fn each_entity_runs_as_its_kind() {
    let mut rig = Rig::with(FsmPlugin::<pest::Brain, (), ResMut<Log>>::new(Update));
    log_changes::<pest::State>(&mut rig);
    let pests = pest::Kind::ALL.map(|kind| rig.spawn(Brain::<pest::Brain>::of_kind(kind, 0)));
    assert_eq!(rig.run(1), ["+Moth(Fly)", "+Flea(Hop)"]);
    rig.send(pests[0], pest::Event::Swat);
    assert_eq!(rig.run(1), ["-Moth(Fly)", "+Moth(Gone)"]);
    rig.send(pests[1], pest::Event::Swat);
    assert_eq!(rig.run(1), ["squeak"]);
}
