//! What a guard can sense and do.

use fsm_examples::{Segment, Vec2};
use fsm_lang::trace::Tracer;

use crate::guard;
use crate::map::{BODY_RADIUS, entry};
use crate::world::{Body, DT, Ray, Shot, World};

/// The cosine of half the field of view.
pub const CONE: f32 = 0.7;

// The host, `View { world, me }`, with its methods `body` and `body_mut`.
fsm_examples::view!(World, bodies: [Body]);

impl View<'_> {
    fn shift(&mut self, velocity: Vec2) {
        self.body_mut().at = self.world.map.slide(self.body().at, velocity * DT);
    }

    fn is_clear(&mut self, from: Vec2, is_barrel: bool) -> bool {
        let world = &mut *self.world;
        let obstacle = world.map.obstacle(Segment(from, world.thief.at));
        let line = Segment(from, obstacle.unwrap_or(world.thief.at));
        world.rays.push(Ray { line, is_barrel, is_clear: obstacle.is_none(), frame: world.frame });
        world.tally.raycasts += 1;
        obstacle.is_none()
    }
}

impl guard::Host for View<'_> {
    fn target(&self) -> f32 {
        self.body().at.distance(self.world.thief.at)
    }

    fn target_in_cone(&self) -> bool {
        self.body().facing.dot(self.body().at.towards(self.world.thief.at)) >= CONE
    }

    fn target_position(&self) -> Vec2 {
        self.world.thief.at
    }

    fn range_to(&mut self, point: Vec2) -> f32 {
        self.body().at.distance(point)
    }

    fn post(&mut self, leg: u32) -> Vec2 {
        self.world.map.corner(self.body().home, self.body().first_corner + leg as usize)
    }

    fn sees_target(&mut self) -> bool {
        self.eye_clear()
    }

    fn eye_clear(&mut self) -> bool {
        self.is_clear(self.body().at, false)
    }

    fn barrel_clear(&mut self) -> bool {
        self.is_clear(self.body().barrel(), true)
    }

    fn friend_in_line(&mut self) -> bool {
        self.world.tally.raycasts += 1;
        let line = Segment(self.body().barrel(), self.world.thief.at);
        let mut others = self.world.bodies.iter().enumerate().filter(|(who, _)| *who != self.me);
        others.any(|(_, friend)| entry(line, friend.at, BODY_RADIUS).is_some())
    }

    fn go(&mut self, to: Vec2, speed: f32) {
        let at = self.body().at;
        if at.distance(to) > speed * DT {
            let heading = at.towards(self.world.map.waypoint(at, to));
            self.body_mut().turn_to(heading, 6.0);
            self.shift(heading * speed);
        }
    }

    fn strafe(&mut self, speed: f32) {
        self.shift(self.body().facing.left() * -speed);
    }

    fn face(&mut self, point: Vec2) {
        let heading = self.body().at.towards(point);
        self.body_mut().turn_to(heading, 8.0);
    }

    fn look_around(&mut self) {
        let heading = self.body().facing.left();
        self.body_mut().turn_to(heading, 2.0);
    }

    fn shoot(&mut self) {
        let (at, frame) = (self.body().barrel(), self.world.frame);
        let (eye, target) = (self.body().at, self.world.thief.at);
        self.world.shots.push(Shot { at, frame, aim: Some(Segment(eye, target)) });
    }

    fn fsm_tracer(&mut self) -> Option<&mut dyn Tracer> {
        Some(self.body_mut().agent.as_mut()?)
    }
}
