//! A machine, and an app that runs it.

use std::mem;
use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use fsm_bevy::{Agent, Brain, BrainEvent, FsmPlugin};

pub use door::{Door, State};

fsm_lang::fsm! {
    #[serde]
    machine Door {
        pushed input blocked: bool;
        event Knock;
        event Shake;
        event Rattle;
        action swing(open: bool);
        action creak();

        var is_haunted: bool;

        state Shut {
            on Knock -> Open;
            on Shake -> Loose;
            when is_haunted -> Open { is_haunted = false; }
        }
        state Open {
            enter { swing(true); }
            exit { swing(false); }
            on Knock -> Open;
            on Rattle { creak(); }
            after 1s when !blocked -> Shut;
        }
        state Loose {
            tick { creak(); }
            after 300ms -> Ajar;
        }
        state Ajar {
            on Shake -> Loose;
            after 200ms..40s -> Open;
        }
    }
}

pub const FRAME: Duration = Duration::from_millis(100);

#[derive(Component, Default)]
pub struct Doorway {
    pub name: &'static str,
    pub is_blocked: bool,
}

#[derive(Resource, Default)]
pub struct Log(pub Vec<String>);

impl door::Host for Agent<'_, &Doorway, ResMut<'_, Log>> {
    fn blocked(&self) -> bool {
        self.data.is_blocked
    }

    fn swing(&mut self, open: bool) {
        self.shared.0.push(format!("{} {}", self.data.name, if open { "opens" } else { "shuts" }));
    }

    fn creak(&mut self) {
        self.shared.0.push(format!("{} creaks", self.data.name));
    }
}

pub type DoorPlugin = FsmPlugin<Door, &'static Doorway, ResMut<'static, Log>>;

pub struct Rig(pub App);

impl Rig {
    pub fn new() -> Self {
        Self::with(DoorPlugin::new(Update))
    }

    pub fn with(plugin: impl Plugin) -> Self {
        let mut app = App::new();
        app.add_plugins((TimePlugin, plugin))
            .init_resource::<Log>()
            .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
        // Bevy's first frame takes no time.
        app.update();
        Self(app)
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.0.world_mut().spawn(bundle).id()
    }

    /// Spawns a door, and opens it. It will shut after ten frames.
    pub fn open_door(&mut self, name: &'static str) -> Entity {
        let door = self.spawn((Doorway { name, is_blocked: false }, Brain::<Door>::new(0)));
        self.send(door, door::Event::Knock);
        assert_eq!(self.log(), [format!("{name} opens")]);
        door
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.0.world_mut().entity_mut(entity)
    }

    pub fn brain(&mut self, entity: Entity) -> Mut<'_, Brain<Door>> {
        self.0.world_mut().get_mut(entity).unwrap()
    }

    pub fn doorway(&mut self, entity: Entity) -> Mut<'_, Doorway> {
        self.0.world_mut().get_mut(entity).unwrap()
    }

    pub fn state(&mut self, entity: Entity) -> Option<State> {
        self.brain(entity).get().map(Door::state)
    }

    pub fn send(&mut self, entity: Entity, event: impl Send + Sync + 'static) {
        self.0.world_mut().commands().trigger(BrainEvent { entity, event });
        self.0.world_mut().flush();
    }

    /// Runs so many frames, and takes the log.
    pub fn run(&mut self, frames: u32) -> Vec<String> {
        (0..frames).for_each(|_| self.0.update());
        self.log()
    }

    pub fn log(&mut self) -> Vec<String> {
        mem::take(&mut self.0.world_mut().resource_mut::<Log>().0)
    }

    /// Checks that nothing happens until the last of these frames.
    #[track_caller]
    pub fn expect_after(&mut self, frames: u32, line: &str) {
        assert_eq!(self.run(frames - 1), [""; 0]);
        assert_eq!(self.run(1), [line]);
    }
}
