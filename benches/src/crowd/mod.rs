//! `Crowd`: awake agents beside a hand-written `match`, and sleepers beside polling and timers.

pub mod awake;
pub mod lights;
mod schedulers;
mod signal;

use std::hint::black_box;

use fsm_lang::crowd::Crowd;
use fsm_lang::{Drive, Time};

use crate::harness::{Body, Contender, Frame, News, checksum};

/// A crowd beside an array of bodies.
struct Crowded<M, B> {
    crowd: Crowd<M>,
    bodies: Vec<B>,
}

impl<M: Drive<B> + Clone, B: Body> Crowded<M, B> {
    /// `start` gets each agent's index as its seed.
    fn new(agents: usize, start: impl Fn(&mut B, u64) -> M) -> Self {
        let mut bodies: Vec<B> = (0..agents).map(B::new).collect();
        let mut crowd = Crowd::new();
        for (body, seed) in bodies.iter_mut().zip(0..) {
            crowd.insert(start(body, seed));
        }
        Self { crowd, bodies }
    }
}

impl<M: Drive<B> + Clone, B: Body> Contender<Frame<B::Inputs>> for Crowded<M, B> {
    fn prepare(&mut self, frame: &Frame<B::Inputs>) {
        assert!(frame.swaps.is_empty(), "the agents of a crowd keep their places");
        for &(agent, inputs) in &frame.changes {
            self.bodies[agent].sense(inputs);
        }
    }

    #[inline(never)]
    fn step(&mut self) {
        self.crowd.step(&mut self.bodies, black_box(Time::frame(B::HZ)));
    }

    fn checksum(&self) -> u64 {
        checksum(self.bodies.iter().map(B::digest))
    }
}

/// A crowd whose agents get events. Like a `Horde`, it sends them from a list in the timed step.
struct Messaged<M: Drive<B>, B> {
    agents: Crowded<M, B>,
    events: Vec<(usize, M::Event)>,
}

impl<M: Drive<B>, B: Body> Contender<Frame<News<B, M::Event>>> for Messaged<M, B> {
    fn prepare(&mut self, frame: &Frame<News<B, M::Event>>) {
        for &(agent, (inputs, event)) in &frame.changes {
            self.agents.bodies[agent].sense(inputs);
            self.events.extend(event.map(|event| (agent, event)));
        }
    }

    fn step(&mut self) {
        let Crowded { crowd, bodies } = &mut self.agents;
        for (agent, event) in self.events.drain(..) {
            let id = crowd.id_at(agent).expect("no agent is removed");
            crowd.send(bodies, id, event).expect("each agent has a body");
        }
        self.agents.step();
    }

    fn checksum(&self) -> u64 {
        self.agents.checksum()
    }
}
