//! What each machine can sense and do.

macro_rules! params {
    ($machine:ident, $kind:ident) => {
        fn params(&self) -> &$machine::Params {
            let crate::kinds::Kind::$kind(params) = &self.body().kind else {
                unreachable!("a body joins the troop of its kind")
            };
            params
        }
    };
}

mod boss;
mod enemies;

use fsm_examples::{Vec2, vec2};
use fsm_lang::trace::Tracer;

use crate::world::{Body, Bullet, World};
use crate::{Lamp, Weapon, npc, traffic_light};

// The host, `View { world, me }`, with its methods `body` and `body_mut`.
fsm_examples::view!(World, bodies: [Body]);

impl View<'_> {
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

    fn side_of_player(&self) -> f32 {
        (self.world.player.at.x - self.body().at.x).signum()
    }
}

impl npc::Host for View<'_> {
    fn health(&self) -> i32 {
        self.body().health.unwrap_or_default()
    }

    fn on_screen(&self) -> bool {
        self.body().is_on_screen
    }

    fn player(&self) -> f32 {
        self.body().at.distance(self.world.player.at)
    }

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

    fn face_player(&mut self) {
        self.body_mut().facing = self.side_of_player();
    }

    fn turn(&mut self) {
        self.body_mut().facing *= -1.0;
        self.body_mut().turns += 1;
    }

    fn walk(&mut self, speed: f32) {
        let body = &mut self.world.bodies[self.me];
        self.world.level.walk(&mut body.at, speed * body.facing);
    }

    fn strike(&mut self, weapon: Weapon) {
        self.body_mut().strikes += 1;
        match weapon {
            Weapon::Blade => self.swing(1.8),
            Weapon::Club => self.swing(2.8),
            Weapon::Grenade => self.fire_at_player(6.0),
            Weapon::Pistol => self.fire_at_player(12.0),
            Weapon::Rifle => self.fire_at_player(22.0),
        }
    }

    fn fsm_tracer(&mut self) -> Option<&mut dyn Tracer> {
        Some(self.body_mut().agent.as_mut()?)
    }
}

impl traffic_light::Host for View<'_> {
    params!(traffic_light, Light);

    fn show(&mut self, lamp: Lamp) {
        self.body_mut().lamp = Some(lamp);
    }
}
