//! The senses and the limbs of the two machines.

use std::f32::consts::FRAC_1_SQRT_2;

use fsm_examples::{Vec2, vec2};
use fsm_lang::trace::Tracer;

use crate::level::{ARENA, EAST, LANDING, Pose, ROUTE, TELEPORTER};
use crate::map::{Gap, Line};
use crate::world::{Body, Deed, Letter, MARINE, World};
use crate::{Cue, Harm, Shot, Spot, marine, monster};

/// The world as one monster has it, for the length of one call.
pub struct View<'a> {
    pub world: &'a mut World,
    pub me: usize,
    /// Who sent the event that is being handled.
    pub sender: Option<usize>,
}

impl View<'_> {
    fn body(&self) -> &Body {
        &self.world.bodies[self.me]
    }

    fn stride(&self, heading: Vec2) -> Vec2 {
        heading * self.body().params.speed() as f32
    }

    fn corpse(&self) -> Option<usize> {
        let (world, body) = (&*self.world, self.body());
        let next = body.at + self.stride(body.facing);
        world.bodies.iter().enumerate().position(|(id, corpse)| {
            let gap = corpse.at - next;
            corpse.is_raisable
                && gap.x.abs().max(gap.y.abs()) <= body.params.radius() + corpse.params.radius()
                && world.obstacle(id, corpse.at).is_none()
        })
    }
}

impl monster::Host for View<'_> {
    fn params(&self) -> &monster::Params {
        &self.body().params
    }

    fn ambush(&self) -> bool {
        self.body().pose == Pose::Ambush
    }

    fn launched(&self) -> bool {
        self.body().pose == Pose::Launched
    }

    fn heard_player(&self) -> bool {
        self.world.map.noisy[self.world.map.sector_at(self.body().at)]
    }

    fn player(&self) -> f32 {
        self.world.distance(self.me, MARINE)
    }

    fn player_in_front(&self) -> bool {
        self.body().facing.dot(self.world.bodies[MARINE].at - self.body().at) >= 0.0
    }

    fn target(&self) -> f32 {
        self.body().target.map_or(f32::INFINITY, |target| self.world.distance(self.me, target))
    }

    fn target_radius(&self) -> f32 {
        self.body().target.map_or(0.0, |target| self.world.bodies[target].params.radius())
    }

    fn target_alive(&self) -> bool {
        self.body().target.is_some_and(|target| self.world.bodies[target].is_alive)
    }

    fn sees_player(&mut self) -> bool {
        self.world.sees(self.me, MARINE)
    }

    fn sees_target(&mut self) -> bool {
        self.body().target.is_some_and(|target| self.world.sees(self.me, target))
    }

    fn blocked(&mut self) -> bool {
        !self.world.can_step(self.me, self.stride(self.body().facing))
    }

    fn corpse_ahead(&mut self) -> bool {
        self.corpse().is_some()
    }

    fn target_player(&mut self, cue: Cue) {
        if self.world.bodies[self.me].target.replace(MARINE).is_none() {
            self.world.note(self.me, Deed::Wakes(cue));
        }
    }

    fn target_attacker(&mut self) {
        let Some(attacker) = self.sender.filter(|&sender| sender != self.me) else { return };
        if self.world.bodies[self.me].target.replace(attacker) != Some(attacker) {
            self.world.note(self.me, Deed::TurnsOn(attacker));
        }
    }

    fn forget_target(&mut self) {
        self.world.bodies[self.me].target = None;
    }

    /// The free one of the eight headings that points most nearly at the target.
    fn new_heading(&mut self) {
        self.world.face_target(self.me);
        let wish = self.body().facing;
        let best = [EAST, vec2(FRAC_1_SQRT_2, FRAC_1_SQRT_2)]
            .into_iter()
            .flat_map(|way| [way, way.left(), -way, -way.left()])
            .filter(|&way| self.world.can_step(self.me, self.stride(way)))
            .max_by(|a, b| a.dot(wish).total_cmp(&b.dot(wish)));
        self.world.bodies[self.me].facing = best.unwrap_or(wish);
    }

    fn walk(&mut self, units: i32) {
        self.world.try_step(self.me, self.body().facing * units as f32);
    }

    fn claw(&mut self, damage: i32) {
        if let Some(target) = self.world.face_target(self.me) {
            self.world.strike(target, self.me, damage, Harm::Direct);
        }
    }

    fn fire(&mut self, shot: Shot, damage: i32) {
        let (world, me) = (&mut *self.world, self.me);
        let Some(target) = world.face_target(me) else { return };
        match shot {
            Shot::Bullets => world.shoot(me, 1, damage),
            Shot::Buckshot => world.shoot(me, 3, damage),
            Shot::Fireball => world.launch(me, damage, false),
            Shot::Rocket => world.launch(me, damage, true),
            Shot::Soul => world.spit_soul(me, world.bodies[me].facing),
            Shot::Flame => {
                world.hurt(target, Some(me), 20, Harm::Direct);
                world.blast(me, world.bodies[target].at, 70.0);
            }
        }
    }

    fn charge(&mut self, damage: i32) {
        self.world.face_target(self.me);
        self.world.bodies[self.me].charge = Some(damage);
    }

    fn raise_corpse(&mut self) {
        if let Some(to) = self.corpse() {
            let event = monster::Event::Resurrect;
            self.world.mail.push_back(Letter { to, from: Some(self.me), event });
            self.world.note(self.me, Deed::Raises(to));
        }
    }

    fn release_souls(&mut self) {
        let facing = self.body().facing;
        for way in [facing.left(), -facing, -facing.left()] {
            self.world.spit_soul(self.me, way);
        }
    }

    fn fsm_roll(&mut self) -> Option<f32> {
        self.world.loaded_roll
    }

    fn fsm_tracer(&mut self) -> Option<&mut dyn Tracer> {
        Some(self.world.bodies[self.me].agent.as_mut()?)
    }
}

impl World {
    fn nearest_foe(&self) -> Option<usize> {
        let seen = self.others(MARINE).map(|(id, _)| id).filter(|&id| self.sees(MARINE, id));
        seen.min_by(|&a, &b| self.distance(MARINE, a).total_cmp(&self.distance(MARINE, b)))
    }

    fn take_aim(&mut self) {
        self.bodies[MARINE].target = self.nearest_foe();
        self.face_target(MARINE);
        self.map.make_noise(self.bodies[MARINE].at);
    }

    pub fn marine_sector(&self) -> usize {
        self.map.sector_at(self.bodies[MARINE].at)
    }

    fn door_at_hand(&self) -> Option<usize> {
        let is_at_hand = |line: &Line| line.span.distance(self.bodies[MARINE].at) < 40.0;
        self.map.lines.iter().position(|line| line.gap == Gap::ShutDoor && is_at_hand(line))
    }
}

impl marine::Host for World {
    fn spot(&self) -> Spot {
        if self.door_at_hand().is_some() {
            Spot::Door
        } else if self.bodies[MARINE].at.distance(TELEPORTER) < 16.0 {
            Spot::Teleporter
        } else {
            Spot::Floor
        }
    }

    fn all_clear(&self) -> bool {
        self.marine_sector() == ARENA && self.nearest_foe().is_none()
    }

    fn foe(&mut self) -> f32 {
        self.nearest_foe().map_or(f32::INFINITY, |foe| self.distance(MARINE, foe))
    }

    fn foe_toughness(&mut self) -> i32 {
        self.nearest_foe().map_or(0, |foe| self.bodies[foe].params.spawn_health())
    }

    fn advance(&mut self, units: f32) {
        let foe = || Some(self.bodies[self.nearest_foe()?].at);
        let Some(goal) = ROUTE.get(self.marine_sector()).copied().or_else(foe) else { return };
        let way = self.bodies[MARINE].at.towards(goal);
        self.bodies[MARINE].facing = way;
        // He slides along a wall that he meets.
        for way in [way, vec2(way.x.signum(), 0.0), vec2(0.0, way.y.signum())] {
            if self.try_step(MARINE, way * units) {
                break;
            }
        }
    }

    fn sidestep(&mut self, units: f32) {
        self.try_step(MARINE, self.bodies[MARINE].facing.left() * units);
    }

    fn open_door(&mut self) {
        if let Some(door) = self.door_at_hand() {
            self.map.lines[door].gap = Gap::Open;
            self.note(MARINE, Deed::OpensDoor);
        }
    }

    fn teleport(&mut self) {
        self.teleport(MARINE, LANDING);
    }

    fn fire_shotgun(&mut self) {
        self.take_aim();
        self.shoot(MARINE, 7, 5);
    }

    fn fire_rocket(&mut self) {
        self.take_aim();
        self.launch(MARINE, 20, true);
    }

    fn fsm_tracer(&mut self) -> Option<&mut dyn Tracer> {
        Some(self.bodies[MARINE].agent.as_mut()?)
    }
}
