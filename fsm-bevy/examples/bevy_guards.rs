//! A thief walks past three guards, without a window. The first to see him alerts the others.
//!
//! `cargo run -p fsm-bevy --example bevy_guards`

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::SystemParam;
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy};
use fsm_bevy::{Agent, Brain, BrainEvent, Entered, FsmPlugin, StepBrains};

fsm_lang::fsm! {
    machine Guard {
        input thief: distance;
        sensor sees_thief: bool every 250ms;
        event Alarm;
        action shout();
        action run(metres: f32);
        action arrest();

        state Watching {
            when sees_thief -> Chasing { shout(); }
            on Alarm -> Chasing;
        }
        state Chasing {
            when thief within 0.5 -> Resting { arrest(); }
            after 3s -> Resting;
            tick { run(0.06); }
        }
        state Resting { after 10s -> Watching; }
    }
}

#[derive(Component)]
struct Position(f32);

#[derive(Resource)]
struct Thief {
    position: f32,
    is_caught: bool,
}

#[derive(QueryData)]
#[query_data(mutable)]
struct Body {
    name: &'static Name,
    position: &'static mut Position,
}

#[derive(SystemParam)]
struct Town<'w, 's> {
    thief: ResMut<'w, Thief>,
    guards: Query<'w, 's, Entity, With<Position>>,
    commands: Commands<'w, 's>,
}

impl guard::Host for Agent<'_, BodyItem<'_, '_>, Town<'_, '_>> {
    fn thief(&self) -> f32 {
        (self.shared.thief.position - self.data.position.0).abs()
    }

    fn sees_thief(&mut self) -> bool {
        self.thief() < 4.0
    }

    fn shout(&mut self) {
        for entity in &self.shared.guards {
            self.shared.commands.trigger(BrainEvent { entity, event: guard::Event::Alarm });
        }
    }

    fn run(&mut self, metres: f32) {
        let way = self.shared.thief.position - self.data.position.0;
        self.data.position.0 += metres.copysign(way);
    }

    fn arrest(&mut self) {
        println!("{} has caught the thief", self.data.name);
        self.shared.thief.is_caught = true;
    }
}

fn spawn_guards(mut commands: Commands) {
    for (seed, name, position) in [(1, "North", 10.0), (2, "Gate", 25.0), (3, "Keep", 40.0)] {
        commands.spawn((Name::new(name), Position(position), Brain::<guard::Guard>::new(seed)));
    }
}

fn sneak(mut thief: ResMut<Thief>, time: Res<Time>) {
    if !thief.is_caught {
        thief.position += 2.0 * time.delta_secs();
    }
}

fn report(entered: On<Entered<guard::State>>, names: Query<&Name>, time: Res<Time>) -> Result {
    let name = names.get(entered.entity)?;
    println!("{:4.1} s  {name}: {}", time.elapsed_secs(), entered.state);
    Ok(())
}

fn main() {
    let mut app = App::new();
    app.add_plugins((TimePlugin, FsmPlugin::<guard::Guard, Body, Town>::new(FixedUpdate)))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)))
        .insert_resource(Thief { position: 0.0, is_caught: false })
        .add_systems(Startup, spawn_guards)
        .add_systems(FixedUpdate, sneak.before(StepBrains))
        .add_observer(report);
    for _ in 0..80 {
        app.update();
    }
}
