//! The boss, its claws, and the segments of its arms.

use fsm_examples::{Vec2, vec2};
use fsm_lang::Time;

use super::View;
use crate::world::{Arm, DT};
use crate::{Side, Task, boss, claw, segment};

impl View<'_> {
    fn fly(&mut self, goal: Vec2, speed: f32) {
        let at = self.body().at;
        let next = at + at.towards(goal) * (speed * DT).min(at.distance(goal));
        if !self.world.level.is_rock(next) {
            self.body_mut().at = next;
        }
    }

    fn arm(&self) -> &Arm {
        let is_mine = |arm: &&Arm| arm.claw == self.me || arm.segments.contains(&self.me);
        self.world.arms.iter().find(is_mine).expect("claws and segments are made with their arm")
    }

    fn rock_is_at(&self, offset: Vec2) -> bool {
        self.world.level.is_rock(self.body().at + offset)
    }
}

impl boss::Host for View<'_> {
    params!(boss, Boss);

    fn at_perch(&self) -> bool {
        self.body().at.distance(self.body().home) < 0.1
    }

    fn drift(&mut self) {
        self.fly(vec2(self.world.player.at.x, self.body().home.y - 2.0), 1.5);
    }

    fn fly_to_perch(&mut self) {
        self.fly(self.body().home, 5.0);
    }

    fn fire_aimed(&mut self) {
        self.body_mut().strikes += 1;
        self.fire_at_player(10.0);
    }

    fn fire_ring(&mut self, shots: u32) {
        self.body_mut().strikes += 1;
        // `sin` and `cos` can differ between platforms, so each shot is turned from the last by the
        // tangent of half the angle, which its series gives closely enough.
        let half = std::f32::consts::PI / shots as f32;
        let tan = half + half * half * half / 3.0;
        let mut way = vec2(1.0, 0.0);
        for _ in 0..shots {
            self.fire(way * 7.0);
            way = Vec2::default().towards(way * (1.0 - tan * tan) + way.left() * (2.0 * tan));
        }
    }

    fn order_claw(&mut self, side: Side, task: Task, length: Time) {
        let arm = &self.world.arms[usize::from(side == Side::Right)];
        self.world.orders.post(arm.claw_id, claw::Event::Order { task, length });
        self.world.tally.orders += 1;
    }

    fn drop_arms(&mut self) {
        self.world.orders.post_all(claw::Event::Drop);
    }
}

impl claw::Host for View<'_> {
    params!(claw, Claw);

    fn touching_wall(&self) -> bool {
        self.rock_is_at(vec2(self.arm().side * 0.5, 0.0))
    }

    fn seek_player(&mut self) {
        self.fly(self.world.player.at, 7.0);
    }

    fn seek_wall(&mut self) {
        self.fly(vec2(self.body().at.x + self.arm().side * 4.0, self.body().home.y), 14.0);
    }

    fn snap(&mut self) {
        self.body_mut().strikes += 1;
        self.swing(1.8);
    }

    fn grip(&mut self, closed: bool) {
        for arm in self.world.arms.iter_mut().filter(|arm| arm.claw == self.me) {
            arm.clings = closed;
            self.world.stirred.extend(&arm.segments);
        }
        self.world.tally.clings += u32::from(closed);
    }
}

impl segment::Host for View<'_> {
    params!(segment, Segment);

    fn claw_clings(&self) -> bool {
        self.arm().clings
    }

    fn hatchlings(&mut self) -> u32 {
        self.world.named("hatchling").filter(|body| body.is_live_enemy()).count() as u32
    }

    fn hatch(&mut self) {
        self.world.eggs.push(self.body().at);
    }
}
