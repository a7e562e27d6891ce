//! What each machine can sense and do.

use fsm_examples::Vec2;

use crate::world::{Body, Bullet, World};

/// Each machine has a `Host` trait of its own, so the methods that they share are written here
/// once, and each impl names those that it needs.
macro_rules! shared {
    ($($method:ident),*) => {
        $(shared!(@$method);)*

        fn fsm_tracer(&mut self) -> Option<&mut dyn fsm_lang::trace::Tracer> {
            Some(self.body_mut().agent.as_mut()?)
        }
    };
    (@health) => {
        fn health(&self) -> i32 {
            self.body().health.unwrap_or_default()
        }
    };
    (@on_screen) => {
        fn on_screen(&self) -> bool {
            self.body().is_on_screen
        }
    };
    (@player) => {
        fn player(&self) -> f32 {
            self.body().at.distance(self.world.player.at)
        }
    };
    (@face_player) => {
        fn face_player(&mut self) {
            self.body_mut().facing = self.side_of_player();
        }
    };
    (@walk) => {
        fn walk(&mut self, speed: f32) {
            let body = &mut self.world.bodies[self.me];
            self.world.level.walk(&mut body.at, speed * body.facing);
        }
    };
    (@strike) => {
        fn strike(&mut self, weapon: Weapon) {
            self.attack(weapon);
        }
    };
    (@patrolling) => {
        fn facing_player(&self) -> bool {
            self.body().facing == self.side_of_player()
        }

        fn wall(&self) -> f32 {
            let level = &self.world.level;
            level.ahead(self.body().at, self.body().facing, |at| level.is_solid(at))
        }

        fn edge(&self) -> f32 {
            let level = &self.world.level;
            level.ahead(self.body().at, self.body().facing, |at| !level.is_solid(at - vec2(0.0, 1.0)))
        }

        fn turn(&mut self) {
            self.body_mut().facing *= -1.0;
            self.body_mut().turns += 1;
        }
    };
}

mod boss;
mod enemies;

/// The world as one body sees it.
pub struct View<'a> {
    pub world: &'a mut World,
    pub me: usize,
}

impl View<'_> {
    fn body(&self) -> &Body {
        &self.world.bodies[self.me]
    }

    fn body_mut(&mut self) -> &mut Body {
        &mut self.world.bodies[self.me]
    }

    fn fire(&mut self, velocity: Vec2) {
        self.world.bullets.push(Bullet { at: self.body().at, velocity, is_from_player: false });
    }

    fn fire_at_player(&mut self, speed: f32) {
        self.fire(self.body().at.towards(self.world.player.at) * speed);
    }

    fn swing(&mut self, reach: f32) {
        let is_hit = self.body().at.distance(self.world.player.at) <= reach;
        self.world.tally.hits_on_player += u32::from(is_hit);
    }
}

impl crate::traffic_light::Host for View<'_> {
    shared!();

    fn show(&mut self, lamp: crate::Lamp) {
        self.body_mut().lamp = Some(lamp);
    }
}
