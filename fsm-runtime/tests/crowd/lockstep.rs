//! A crowd beside the same agents stepped on every frame, under random use.

use fastrand::Rng;
use fsm_runtime::crowd::{AgentId, Crowd, Report};
use fsm_runtime::{Drive, Machine, Time};

use crate::sentry::{Body, Event, Sentry, random_time, restless};

pub type Stepper<const SLEEPS: bool, const STATES: usize> =
    fn(&mut Crowd<Sentry<SLEEPS, STATES>>, &mut [Body], Time) -> Report;

/// The sizes of a run. Waits and frames are below two to the power of their bits.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub agents: usize,
    pub frames: usize,
    pub wait_bits: usize,
    pub frame_bits: usize,
}

/// From frames within one bucket of the wheel to frames that leap over epochs and saturate.
pub const RUNS: [Run; 7] = [
    Run { agents: 3, frames: 1500, wait_bits: 6, frame_bits: 3 },
    Run { agents: 150, frames: 300, wait_bits: 18, frame_bits: 15 },
    Run { agents: 70, frames: 600, wait_bits: 27, frame_bits: 22 },
    Run { agents: 70, frames: 600, wait_bits: 34, frame_bits: 29 },
    Run { agents: 130, frames: 300, wait_bits: 38, frame_bits: 34 },
    Run { agents: 20, frames: 300, wait_bits: 57, frame_bits: 57 },
    Run { agents: 4300, frames: 20, wait_bits: 36, frame_bits: 33 },
];

struct Twins<const SLEEPS: bool, const STATES: usize> {
    run: Run,
    rng: Rng,
    crowd: Crowd<Sentry<SLEEPS, STATES>>,
    bodies: Vec<Body>,
    /// By index, as the bodies are.
    polled: Vec<Option<(Sentry<SLEEPS, STATES>, Body)>>,
}

impl<const SLEEPS: bool, const STATES: usize> Twins<SLEEPS, STATES> {
    fn spawn(&mut self) {
        let index = self.crowd.next_id().index();
        let seed = restless(self.run.wait_bits - self.rng.usize(..3), self.rng.usize(..1 << 24));
        self.bodies.resize(self.bodies.len().max(index + 1), Body::default());
        self.polled.resize(self.bodies.len(), None);
        self.bodies[index] = Body::default();
        self.crowd.spawn(&mut self.bodies[index], seed);

        let mut body = Body::default();
        let earlier = self.polled[index].replace((Sentry::start(&mut body, seed), body));
        assert_eq!(earlier, None, "index {index} was in use");
    }

    fn despawn(&mut self, id: AgentId<Sentry<SLEEPS, STATES>>) {
        let (brain, mut body) = self.polled[id.index()].take().unwrap();
        brain.stop(&mut body);
        self.crowd.despawn(&mut self.bodies, id).unwrap();
        assert_eq!(self.bodies[id.index()], body);
    }

    fn event(&mut self) -> Event {
        match self.rng.usize(..20) {
            0..10 => Event::Wait(random_time(&mut self.rng, self.run.wait_bits)),
            10..16 => Event::Poke(0),
            _ => Event::Ignored,
        }
    }

    fn meddle(&mut self) {
        let index = self.rng.usize(..self.bodies.len() + 1);
        let Some(id) = self.crowd.id_at(index) else {
            return self.spawn();
        };
        let event = if self.rng.usize(..30) == 0 { Event::Die } else { self.event() };
        let (brain, body) = self.polled[index].as_mut().unwrap();
        match self.rng.usize(..12) {
            0..5 => {
                let fired = brain.send(body, event);
                assert_eq!(self.crowd.send(&mut self.bodies, id, event), Ok(fired));
            }
            5..8 => {
                body.bell = !body.bell;
                self.bodies[index].bell = body.bell;
                assert!(self.crowd.wake(id));
            }
            8 => {
                brain.left /= 3;
                self.crowd.get_mut(id).unwrap().left /= 3;
            }
            9 => self.despawn(id),
            10 => {
                assert_eq!(self.crowd.remove(id).as_ref(), Some(&*brain));
                self.polled[index] = None;
            }
            _ => assert!(self.crowd.wake(id)),
        }
    }

    fn meddle_with_all(&mut self) {
        match self.rng.usize(..60) {
            0 => self.crowd.wake_all(),
            1 => self.crowd = self.crowd.clone(),
            2 => {
                let event = self.event();
                self.crowd.send_all(&mut self.bodies, event);
                for (brain, body) in self.polled.iter_mut().flatten() {
                    brain.send(body, event);
                }
            }
            _ => {}
        }
    }

    /// Often just as long as some agent waits, or a unit less.
    fn frame_length(&mut self) -> Time {
        let someone =
            self.polled.get(self.rng.usize(..self.polled.len().max(1))).and_then(Option::as_ref);
        match (self.rng.usize(..8), someone) {
            (short @ 0..2, Some((brain, _)))
                if brain.left.as_units() >> self.run.frame_bits == 0 =>
            {
                brain.left - Time::from_units(short as u64)
            }
            _ => random_time(&mut self.rng, self.run.frame_bits),
        }
    }

    fn step(&mut self, stepper: Stepper<SLEEPS, STATES>, context: &str) {
        let dt = self.frame_length();
        let mut needed = 0;
        for (brain, body) in self.polled.iter_mut().flatten() {
            let before = body.notes.len();
            brain.step(body, dt);
            needed += (body.notes.len() - before) as u64;
        }
        let report = stepper(&mut self.crowd, &mut self.bodies, dt);
        assert!((needed..=self.crowd.len() as u64).contains(&report.ran), "{context}");

        assert_eq!(self.crowd.len(), self.polled.iter().flatten().count(), "{context}");
        let mut must_be_awake = 0;
        for (id, brain) in self.crowd.iter() {
            let (polled_brain, polled_body) = self.polled[id.index()].as_mut().unwrap();
            let body = &mut self.bodies[id.index()];
            assert_eq!((&*brain, &*body), (&*polled_brain, &*polled_body), "{id:?}, {context}");
            let busy =
                if SLEEPS { brain.next_wake(body) == Some(Time::ZERO) } else { !brain.is_done() };
            must_be_awake += usize::from(busy);
            body.notes.clear();
            polled_body.notes.clear();
        }
        assert_eq!(self.crowd.count_awake(), must_be_awake, "{context}");
    }
}

pub fn compare<const SLEEPS: bool, const STATES: usize>(
    run: Run,
    seed: u64,
    stepper: Stepper<SLEEPS, STATES>,
) {
    let (rng, crowd) = (Rng::with_seed(seed), Crowd::new());
    let mut twins = Twins { run, rng, crowd, bodies: Vec::new(), polled: Vec::new() };
    (0..run.agents).for_each(|_| twins.spawn());
    for frame in 0..run.frames {
        (0..twins.rng.usize(..run.agents / 4 + 3)).for_each(|_| twins.meddle());
        twins.meddle_with_all();
        twins.step(stepper, &format!("frame {frame} of {run:?}, seed {seed}"));
    }
}

#[test]
fn sleepers_do_what_polled_agents_do() {
    for run in RUNS {
        for seed in [0, 3] {
            compare::<true, 0>(run, seed, Crowd::step);
            compare::<true, 16>(run, seed + 1, Crowd::step);
            // More ids than fit in the byte by which a crowd sorts.
            compare::<true, 640>(run, seed + 2, Crowd::step);
        }
    }
}

#[test]
fn so_do_machines_that_cannot_sleep() {
    for run in RUNS {
        compare::<false, 0>(run, 1, Crowd::step);
        compare::<false, 16>(run, 2, Crowd::step);
    }
}
