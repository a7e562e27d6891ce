//! The senses and the limbs of the two machines.

use fsm_examples::Vec2;
use fsm_lang::Time;
use fsm_lang::trace::Tracer;

use crate::arena::{self, LAP, RADIUS, crossing};
use crate::world::{Fighter, Loot, World};
use crate::{Weapon, bot, fighter, player};

const ITEM_RETURN: Time = Time::from_secs(30);

// The host, `View { world, me }`, with its methods `body` and `body_mut`.
fsm_examples::view!(World, fighters: [Fighter]);

impl View<'_> {
    fn foe(&self) -> Option<&Fighter> {
        Some(&self.world.fighters[self.body().enemy?])
    }

    /// Goes on to the goal. Once there, or cut off from it, it takes the way of highest `merit`.
    fn travel(&mut self, speed: f32, mut merit: impl FnMut(&mut World, Vec2) -> f32) {
        let Fighter { at, goal, .. } = *self.body();
        if at.distance(goal) < RADIUS || !arena::is_clear(at, goal) {
            let ways = arena::ways_from(at).map(|way| (merit(self.world, way), way));
            let best = ways.max_by(|a, b| a.0.total_cmp(&b.0));
            self.body_mut().goal = best.map_or(at, |(_, way)| way);
        }
        self.world.go(self.me, self.body().goal, speed);
    }
}

impl fighter::Host for View<'_> {
    fn health(&self) -> i32 {
        self.body().health
    }

    fn sees_anyone(&mut self) -> bool {
        self.world.nearest_in_sight(self.me).is_some()
    }

    fn fire(&mut self) {
        self.world.fire(self.me);
    }

    fn fsm_tracer(&mut self) -> Option<&mut dyn Tracer> {
        Some(self.body_mut().agent.as_mut()?)
    }
}

impl bot::Host for View<'_> {
    fn weapon(&self) -> Weapon {
        self.body().weapon
    }

    fn on_item(&self) -> bool {
        self.world.item_underfoot(self.me).is_some()
    }

    fn enemy(&self) -> f32 {
        self.foe().map_or(f32::INFINITY, |foe| foe.at.distance(self.body().at))
    }

    fn enemy_alive(&self) -> bool {
        self.foe().is_some_and(|foe| foe.health > 0)
    }

    fn sees_enemy(&mut self) -> bool {
        let seen = self.foe().map(|foe| foe.at).filter(|&at| self.world.sees(self.me, at));
        self.body_mut().last_seen = seen.unwrap_or(self.body().last_seen);
        seen.is_some()
    }

    fn look_for_items(&mut self) {
        let world = &*self.world;
        let mut items = world.items.iter().filter(|item| item.back_at <= world.now);
        if let Some(item) = items.find(|item| world.sees(self.me, item.at)) {
            self.body_mut().goal = item.at;
        }
    }

    fn pick_up(&mut self) {
        let Some(item) = self.world.item_underfoot(self.me) else { return };
        self.world.items[item].back_at = self.world.now + ITEM_RETURN;
        match self.world.items[item].loot {
            Loot::Armor => self.body_mut().armor = 100,
            Loot::Gun(weapon) => self.body_mut().weapon = weapon,
        }
        self.body_mut().score.items += 1;
    }

    fn roam(&mut self, speed: f32) {
        self.travel(speed, |world, _| world.dice.between(0.0, 1.0));
    }

    fn chase(&mut self, speed: f32) {
        self.world.go(self.me, self.body().last_seen, speed);
        self.body_mut().goal = self.body().at;
    }

    fn flee(&mut self, speed: f32) {
        let threat = self.body().last_seen;
        self.travel(speed, |_, way| way.distance(threat));
    }

    fn take_enemy(&mut self) {
        self.body_mut().enemy = self.world.nearest_in_sight(self.me);
        self.body_mut().goal = self.body().at;
    }

    fn drop_enemy(&mut self) {
        self.body_mut().enemy = None;
    }

    fn heal(&mut self, points: i32) {
        self.body_mut().health += points;
        self.body_mut().score.healed += points;
    }

    fn respawn(&mut self) {
        self.world.respawn(self.me);
    }
}

impl player::Host for View<'_> {
    fn run_lap(&mut self, speed: f32) {
        let at = self.body().at;
        if let Some(corner) = LAP.iter().position(|&it| crossing(it).distance(at) < 1.0) {
            self.body_mut().goal = crossing(LAP[(corner + 1) % LAP.len()]);
        }
        self.world.go(self.me, self.body().goal, speed);
    }

    fn take_enemy(&mut self) {
        self.body_mut().enemy = self.world.nearest_in_sight(self.me);
    }

    fn respawn(&mut self) {
        self.world.respawn(self.me);
        self.body_mut().at = crossing(LAP[self.world.dice.below(LAP.len())]);
    }
}
