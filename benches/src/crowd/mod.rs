//! `Crowd`: awake agents beside a hand-written `match`, and sleepers beside polling.

mod awake;
mod lights;
mod signal;

use std::hint::black_box;

use fsm_lang::crowd::Crowd;
use fsm_lang::{Drive, Time};

use crate::harness::{Body, Contender, Frame, Result, Scale, checksum};
use crate::report::Table;
pub use lights::sleeping_lights;

pub fn tables(scale: Scale) -> Result<Vec<Table>> {
    Ok(vec![awake::table(scale)?, lights::speed_table(scale)?, lights::memory_table(scale)?])
}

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
