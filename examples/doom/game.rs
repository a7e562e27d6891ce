//! The loop: step each brain, move what flies, and deliver the hits.

use fsm_examples::Canvas;
use fsm_lang::Time;

use crate::hosts::View;
use crate::level::{MONSTERS, Pose};
use crate::marine::Marine;
use crate::monster::{Event, Group, Monster, State};
use crate::world::{Deed, Letter, MARINE, World};
use crate::{Harm, draw};

pub const TICS_A_SECOND: u32 = 35;
pub const TIC: Time = Time::frame(TICS_A_SECOND);
pub const TIME_LIMIT: Time = Time::from_secs(180);
const LAST_TIC: u32 = TIME_LIMIT.as_secs() as u32 * TICS_A_SECOND;

pub struct Game<'a> {
    pub world: World,
    /// The brain of each body after the marine's. They lie beside the world, to be lent it.
    brains: Vec<Monster>,
    canvas: Option<&'a mut Canvas>,
}

impl<'a> Game<'a> {
    /// The level with nobody in it but a marine who stands still.
    pub fn empty(seed: u64, is_original: bool) -> Self {
        Self { world: World::new(seed, is_original), brains: Vec::new(), canvas: None }
    }

    pub fn play(seed: u64, is_original: bool, canvas: Option<&'a mut Canvas>) -> Self {
        let mut game = Self { canvas, ..Self::empty(seed, is_original) };
        if let Some(canvas) = &mut game.canvas {
            draw::scenery(canvas, &game.world.map);
            game.world.bodies[MARINE].agent = Some(canvas.agent("marine"));
        }
        for (kind, at, facing, pose) in MONSTERS {
            let id = game.world.add(kind, at, facing, pose);
            if let Pose::Slain(damage) = pose {
                game.world.hurt(id, None, damage, Harm::Direct);
            }
        }
        let mut marine = Marine::start(&mut game.world, seed);
        let mut unvisited = 0;
        while !marine.is_done() && game.world.tic < LAST_TIC {
            marine.step(&mut game.world, TIC);
            if game.world.marine_sector() == unvisited {
                game.world.note(MARINE, Deed::Enters(unvisited));
                unvisited += 1;
            }
            game.step();
        }
        game
    }

    pub fn brain(&self, id: usize) -> &Monster {
        &self.brains[id - 1]
    }

    pub fn step(&mut self) {
        self.settle();
        for me in 1..=self.brains.len() {
            self.think(me, None, |brain, view| brain.step(view, TIC));
            self.settle();
        }
        self.world.move_projectiles();
        self.world.move_chargers();
        self.settle();

        let now = self.world.tic;
        self.world.tracers.retain(|(tic, _)| now - tic < 4);
        self.world.blasts.retain(|(tic, ..)| now - tic < 8);
        if let Some(canvas) = &mut self.canvas {
            draw::frame(canvas, &self.world, &self.brains);
        }
        self.world.tic += 1;
    }

    /// Gives new bodies their brains, and delivers the mail.
    pub fn settle(&mut self) {
        for me in self.brains.len() + 1..self.world.bodies.len() {
            let body = &mut self.world.bodies[me];
            body.agent = self.canvas.as_mut().map(|it| it.agent(format!("{} {me}", body.name)));
            let seed = self.world.dice.seed();
            let view = &mut View { world: &mut self.world, me, sender: None };
            self.brains.push(Monster::start(view, seed));
        }
        while let Some(letter) = self.world.mail.pop_front() {
            // The marine cannot be hurt, so that every seed shows the whole level.
            if letter.to != MARINE {
                self.deliver(letter);
            }
        }
    }

    fn deliver(&mut self, Letter { to, from, event }: Letter) {
        let (was_alive, health) = (self.world.bodies[to].is_alive, self.brain(to).vars().health);
        self.think(to, from, |brain, view| _ = brain.send(view, event));
        let Event::Damage { amount: damage, harm, .. } = event else { return };
        let is_unhurt = self.brain(to).vars().health == health;
        if was_alive && !self.world.bodies[to].is_alive {
            let is_gibbed = self.brain(to).is_in(State::XDie);
            self.world.note(to, Deed::Dies { killer: from, damage, is_gibbed });
        } else if let Some(from) = from.filter(|_| was_alive && is_unhurt)
            && harm == Harm::Projectile
        {
            self.world.note(to, Deed::ShrugsOff(from));
        }
    }

    /// Lends the world to one brain, and then makes the body match the brain's state.
    fn think(
        &mut self,
        me: usize,
        sender: Option<usize>,
        call: impl FnOnce(&mut Monster, &mut View<'_>),
    ) {
        let brain = &mut self.brains[me - 1];
        call(brain, &mut View { world: &mut self.world, me, sender });
        let body = &mut self.world.bodies[me];
        body.is_alive = brain.is_in(Group::Alive);
        body.is_raisable = brain.is_in(State::Corpse);
        body.charge = body.charge.filter(|_| brain.is_in(State::Charge));
    }
}
