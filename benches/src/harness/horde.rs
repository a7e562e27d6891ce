//! The timed loop of enemies that get events.

use std::hint::black_box;

use fsm_lang::{Drive, Time, step_all};

use super::{Body, Contender, Frame, checksum};

/// Fresh inputs for a body, and perhaps an event for its brain.
pub type News<B, Event> = (<B as Body>::Inputs, Option<Event>);

/// Brains beside bodies. On each frame the events are sent from a list, and then all are stepped.
pub struct Horde<B, Brain, Event, Send, StepAll> {
    brains: Vec<Brain>,
    bodies: Vec<B>,
    events: Vec<(usize, Event)>,
    send: Send,
    step_all: StepAll,
}

impl<B: Body, Brain, Event, Send, StepAll> Horde<B, Brain, Event, Send, StepAll>
where
    Send: Fn(&mut Brain, &mut B, Event),
    StepAll: Fn(&mut [Brain], &mut [B], Time),
{
    /// `start` gets each agent's index as its seed.
    pub fn new(
        agents: usize,
        start: impl Fn(&mut B, u64) -> Brain,
        send: Send,
        step_all: StepAll,
    ) -> Self {
        let mut bodies: Vec<B> = (0..agents).map(B::new).collect();
        let brains = bodies.iter_mut().zip(0..).map(|(body, seed)| start(body, seed)).collect();
        Self { brains, bodies, events: Vec::new(), send, step_all }
    }
}

/// The plain loop over brains and bodies.
pub fn each<B, Brain>(
    step: impl Fn(&mut Brain, &mut B, Time),
) -> impl Fn(&mut [Brain], &mut [B], Time) {
    move |brains, bodies, dt| {
        for (brain, body) in brains.iter_mut().zip(bodies) {
            step(brain, body, dt);
        }
    }
}

/// Generated brains in a plain loop.
pub fn looped<M: Drive<B>, B: Body>(agents: usize) -> impl Contender<Frame<News<B, M::Event>>> {
    Horde::new(agents, M::start, send, each(|brain: &mut M, body, dt| brain.step(body, dt)))
}

/// Generated brains in one `step_all`.
pub fn batched<M: Drive<B>, B: Body>(agents: usize) -> impl Contender<Frame<News<B, M::Event>>> {
    Horde::new(agents, M::start, send, |brains: &mut [M], bodies: &mut [B], dt| {
        step_all(brains, bodies, dt).expect("each brain has a body");
    })
}

fn send<M: Drive<B>, B>(brain: &mut M, body: &mut B, event: M::Event) {
    brain.send(body, event);
}

impl<B: Body, Brain, Event: Copy, Send, StepAll> Contender<Frame<News<B, Event>>>
    for Horde<B, Brain, Event, Send, StepAll>
where
    Send: Fn(&mut Brain, &mut B, Event),
    StepAll: Fn(&mut [Brain], &mut [B], Time),
{
    fn prepare(&mut self, frame: &Frame<News<B, Event>>) {
        assert!(frame.swaps.is_empty(), "the agents of a horde keep their places");
        for &(agent, (inputs, event)) in &frame.changes {
            self.bodies[agent].sense(inputs);
            self.events.extend(event.map(|event| (agent, event)));
        }
    }

    // Out of line, so that each row's loop is compiled alone and shows in a profile.
    #[inline(never)]
    fn step(&mut self) {
        for (agent, event) in self.events.drain(..) {
            (self.send)(&mut self.brains[agent], &mut self.bodies[agent], event);
        }
        (self.step_all)(&mut self.brains, &mut self.bodies, black_box(Time::frame(B::HZ)));
    }

    fn checksum(&self) -> u64 {
        checksum(self.bodies.iter().map(B::digest))
    }
}
