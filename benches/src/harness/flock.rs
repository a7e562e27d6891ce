//! The timed loop of every Rust row that is not a `Crowd`.

use std::hint::black_box;

use fsm_lang::Time;

use super::{Body, Contender, Frame, checksum};

/// The plain game loop: an array of brains beside an array of bodies, all stepped on each frame.
pub struct Flock<B, Brain, Step, Dt = Time> {
    brains: Vec<Brain>,
    bodies: Vec<B>,
    step: Step,
    dt: Dt,
}

impl<B: Body, Brain, Step: Fn(&mut Brain, &mut B, Time)> Flock<B, Brain, Step> {
    /// `start` gets each agent's index as its seed.
    pub fn new(agents: usize, start: impl FnMut(&mut B, u64) -> Brain, step: Step) -> Self {
        Self::timed_by(agents, start, step)
    }
}

impl<B: Body, Brain, Step: Fn(&mut Brain, &mut B, Dt), Dt: From<Time>> Flock<B, Brain, Step, Dt> {
    /// The same with another type for `dt`.
    pub fn timed_by(
        agents: usize,
        mut start: impl FnMut(&mut B, u64) -> Brain,
        step: Step,
    ) -> Self {
        let mut bodies: Vec<B> = (0..agents).map(B::new).collect();
        let brains = bodies.iter_mut().zip(0..).map(|(body, seed)| start(body, seed)).collect();
        Self { brains, bodies, step, dt: Time::frame(B::HZ).into() }
    }

    pub fn brains(&self) -> &[Brain] {
        &self.brains
    }
}

impl<B: Body, Brain, Step, Dt: Copy> Contender<Frame<B::Inputs>> for Flock<B, Brain, Step, Dt>
where
    Step: Fn(&mut Brain, &mut B, Dt),
{
    fn prepare(&mut self, frame: &Frame<B::Inputs>) {
        for &(first, second) in &frame.swaps {
            self.brains.swap(first, second);
            self.bodies.swap(first, second);
        }
        for &(agent, inputs) in &frame.changes {
            self.bodies[agent].sense(inputs);
        }
    }

    // Out of line, so that each row's loop is compiled alone and shows in a profile.
    #[inline(never)]
    fn step(&mut self) {
        let dt = black_box(self.dt);
        for (brain, body) in self.brains.iter_mut().zip(&mut self.bodies) {
            (self.step)(brain, body, dt);
        }
    }

    fn checksum(&self) -> u64 {
        checksum(self.bodies.iter().map(B::digest))
    }
}
