//! Hosts that see a whole entity, or that lack a resource for a while.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::world::EntityMutExcept;
use fsm_bevy::{Agent, Brain, FsmPlugin, StepBrains};

use crate::changes::log_changes;
use crate::rig::*;

fsm_lang::fsm! {
    machine Lamp {
        event Switch;
        action dim();

        state Lit { exit { dim(); } on Switch -> Out; }
        final Out;
    }
}
use lamp::Lamp;

#[derive(Resource)]
struct Level;

impl lamp::Host for Agent<'_, (), Res<'_, Level>> {
    fn dim(&mut self) {}
}

impl lamp::Host for Agent<'_, EntityMutExcept<'_, '_, Brain<Lamp>>, ResMut<'_, Log>> {
    fn dim(&mut self) {
        self.shared.0.push(self.data.get_mut::<Doorway>().unwrap().name.into());
    }
}

#[test]
fn a_host_may_have_the_whole_entity_and_resources() {
    let mut rig =
        Rig::with(FsmPlugin::<Lamp, EntityMutExcept<Brain<Lamp>>, ResMut<Log>>::new(Update));
    let lamp = rig.spawn((Doorway { name: "hall", is_blocked: false }, Brain::<Lamp>::new(0)));
    rig.send(lamp, lamp::Event::Switch);
    assert_eq!(rig.run(1), ["hall"]);
}

#[test]
fn without_its_resource_a_brain_waits_and_can_be_despawned() {
    let mut rig = Rig::with(|app: &mut App| {
        app.add_plugins(FsmPlugin::<Lamp, (), Res<Level>>::new(Update))
            .configure_sets(Update, StepBrains.run_if(resource_exists::<Level>));
    });
    log_changes::<lamp::State>(&mut rig);
    let lamp = rig.spawn(Brain::<Lamp>::new(0));
    rig.send(lamp, lamp::Event::Switch);
    assert_eq!(rig.run(3), [""; 0]);
    rig.0.insert_resource(Level);
    assert_eq!(rig.run(1), ["+Lit", "-Lit", "+Out"]);
    rig.0.world_mut().remove_resource::<Level>();
    rig.entity(lamp).despawn();
    assert_eq!(rig.log(), ["-Out"]);
}
