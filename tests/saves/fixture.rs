//! A machine with one of everything that a save holds, and a host for it.

pub use self::sentry::{Event, Host, Params, Sentry};
use fsm_lang::Time;

fsm_lang::fsm!(
    #[serde]
    #[live]
    "machines/sentry.fsm"
);

pub const FRAME: Time = Time::from_millis(50);

#[derive(Default)]
pub struct Body {
    pub notes: Vec<u32>,
}

impl Host for Body {
    fn alarmed(&self) -> bool {
        true
    }

    fn nearest(&mut self) -> Option<(u32, [f32; 2])> {
        Some((7, [0.1, f32::INFINITY]))
    }

    fn note(&mut self, step: u32) {
        self.notes.push(step);
    }

    fn params(&self) -> &Params {
        &Params::DEFAULT
    }
}

/// What happens on a frame of a run that visits every state.
pub fn play<M: fsm_lang::Drive<Body, Event = Event>>(brain: &mut M, body: &mut Body, frame: u32) {
    match frame % 150 {
        20 => _ = brain.send(body, Event::Hit { damage: 9, by: None, from: f32::INFINITY }),
        70 => _ = brain.send(body, Event::Stun),
        _ => brain.step(body, FRAME),
    }
}

pub fn after_frames(frames: u32) -> Sentry {
    let body = &mut Body::default();
    let mut brain = Sentry::start(body, 42);
    (0..frames).for_each(|frame| play(&mut brain, body, frame));
    brain
}
