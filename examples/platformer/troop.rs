//! A `Crowd` of one machine, tied to the bodies that it drives.

use std::borrow::Cow;

use fsm_lang::crowd::{AgentId, Crowd, Hosts, Mail, Turn};
use fsm_lang::{Drive, Machine, Time};
use serde::{Deserialize, Serialize};

use crate::hosts::View;
use crate::kinds::Kind;
use crate::world::{HZ, World};

/// A machine that can drive a body.
pub trait Brain: Machine + Clone + for<'a> Drive<View<'a>> {}
impl<M: Machine + Clone + for<'a> Drive<View<'a>>> Brain for M {}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Steps {
    pub taken: u64,
    /// One for each frame of each machine whose body is not dead.
    pub polling: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Troop<M: Machine> {
    pub crowd: Crowd<M>,
    /// The body of each agent, by its index.
    bodies: Vec<usize>,
    pub steps: Steps,
}

struct Lender<'a>(&'a mut World, &'a [usize]);

impl<M: Brain> Hosts<M> for Lender<'_> {
    fn lend(&mut self, id: AgentId<M>, turn: impl Turn<M>) {
        turn.run(&mut View { world: self.0, me: self.1[id.index()] });
    }
}

impl<M: Brain> Default for Troop<M> {
    fn default() -> Self {
        Self { crowd: Crowd::new(), bodies: Vec::new(), steps: Steps::default() }
    }
}

impl<M: Brain> Troop<M> {
    pub fn spawn(&mut self, world: &mut World, me: usize, seed: u64) {
        let index = self.crowd.next_id().index();
        self.bodies.resize(self.bodies.len().max(index + 1), me);
        self.bodies[index] = me;
        self.crowd.spawn(&mut View { world, me }, seed);
    }

    /// Whether each agent has a body of a kind that it can drive.
    pub fn fits(&self, world: &World, drives: fn(&Kind) -> bool) -> bool {
        let is_own = |&body: &usize| world.bodies.get(body).is_some_and(|it| drives(&it.untuned));
        self.crowd.ids().all(|id| id.index() < self.bodies.len()) && self.bodies.iter().all(is_own)
    }

    /// Each body's number, and its brain.
    pub fn brains(&self) -> impl Iterator<Item = (usize, Cow<'_, M>)> {
        self.crowd.iter().map(|(id, brain)| (self.bodies[id.index()], brain))
    }

    fn id_of(&self, body: usize) -> Option<AgentId<M>> {
        self.crowd.id_at(self.bodies.iter().position(|&own| own == body)?)
    }

    /// Does nothing if `body` is another troop's.
    pub fn send(&mut self, world: &mut World, body: usize, event: M::Event) {
        if let Some(id) = self.id_of(body) {
            let sent = self.crowd.send(&mut Lender(world, &self.bodies), id, event);
            sent.expect("the id is current, and every agent has a body");
        }
    }

    pub fn deliver(&mut self, world: &mut World, mail: Mail<M>) {
        self.crowd.deliver(&mut Lender(world, &self.bodies), mail);
    }

    pub fn step(&mut self, world: &mut World, stirred: &[usize]) {
        for &body in stirred {
            if let Some(id) = self.id_of(body) {
                self.crowd.wake(id);
            }
        }
        let living = self.bodies.iter().filter(|&&body| !world.bodies[body].is_dead());
        self.steps.polling += living.count() as u64;
        self.steps.taken += self.crowd.step(&mut Lender(world, &self.bodies), Time::frame(HZ)).ran;
    }
}
