//! The patrollers as `fsm!` compiles them, with hosts as a game would write them.

use std::time::Duration;

use fsm_lang::{Time, fsm};

use super::by_hand::VETERAN;
use super::{Guard, Inputs};
use crate::harness::{Contender, Flock, Frame, hash_with};
use patroller::Params;
pub use patroller::Patroller;
pub use patroller_ticking::PatrollerTicking;

fsm!("../tests/corpus/bench/patroller.fsm", "../tests/corpus/bench/patroller_ticking.fsm");

/// What all these hosts share; `$guard` is the way from `self` to the body.
macro_rules! inputs_and_poses {
    ($($guard:tt)*) => {
        fn hp(&self) -> i32 {
            self$($guard)*.hp
        }

        fn dist(&self) -> f32 {
            self$($guard)*.dist
        }

        fn pose(&mut self, speed: f32, anim: u32) {
            Guard::pose(&mut *self$($guard)*, speed, anim);
        }

        fn shoot(&mut self) {
            Guard::shoot(&mut *self$($guard)*);
        }
    };
}

impl patroller::Host for Guard {
    inputs_and_poses!();
}

impl patroller_ticking::Host for Guard {
    inputs_and_poses!();

    fn settle(&mut self) {
        Guard::settle(self);
    }

    fn bounce(&mut self) {
        Guard::bounce(self);
    }

    fn close_in(&mut self) {
        Guard::close_in(self);
    }

    fn spray(&mut self) {
        Guard::spray(self);
    }

    fn back_off(&mut self) {
        Guard::back_off(self);
    }
}

/// A host that is put together for each call, as in an ECS system.
struct Borrowed<'a> {
    guard: &'a mut Guard,
    params: &'a Params,
}

impl patroller::Host for Borrowed<'_> {
    inputs_and_poses!(.guard);

    fn params(&self) -> &Params {
        self.params
    }
}

/// A host of references to single fields, with the default params.
struct Parts<'a> {
    hp: &'a i32,
    dist: &'a f32,
    speed: &'a mut f32,
    poses: &'a mut u32,
    shots: &'a mut u16,
}

impl<'a> Parts<'a> {
    fn of(guard: &'a mut Guard) -> Self {
        let Guard { hp, dist, speed, poses, shots, .. } = guard;
        Self { hp, dist, speed, poses, shots }
    }
}

impl patroller::Host for Parts<'_> {
    fn hp(&self) -> i32 {
        *self.hp
    }

    fn dist(&self) -> f32 {
        *self.dist
    }

    fn pose(&mut self, speed: f32, anim: u32) {
        *self.speed = speed;
        *self.poses = hash_with(*self.poses, anim + 1);
    }

    fn shoot(&mut self) {
        *self.shots = self.shots.wrapping_add(1);
    }
}

pub const BRAIN_SIZE: usize = size_of::<Patroller>();

pub fn plain(agents: usize) -> impl Contender<Frame<Inputs>> {
    Flock::<Guard, _, _>::new(agents, Patroller::start, |brain, guard, dt| brain.step(guard, dt))
}

/// Converts a `Duration` for each agent, as a game does that does not think about it.
pub fn with_duration(agents: usize) -> impl Contender<Frame<Inputs>> {
    Flock::<Guard, _, _, Duration>::timed_by(agents, Patroller::start, |brain, guard, dt| {
        brain.step(guard, dt);
    })
}

pub fn ticking(agents: usize) -> impl Contender<Frame<Inputs>> {
    Flock::<Guard, _, _>::new(agents, PatrollerTicking::start, |brain, guard, dt| {
        brain.step(guard, dt);
    })
}

pub fn borrowing(agents: usize) -> impl Contender<Frame<Inputs>> {
    Flock::<Guard, _, _>::new(agents, Patroller::start, |brain, guard, dt| {
        brain.step(&mut Parts::of(guard), dt);
    })
}

pub fn two_kinds(agents: usize) -> impl Contender<Frame<Inputs>> {
    const fn frames(count: u32) -> Time {
        Time::frame(60).mul_f64(count as f64)
    }
    static KINDS: [Params; 2] = [
        Params::DEFAULT,
        Params::DEFAULT
            .with_sight(VETERAN.sight)
            .with_reach(VETERAN.reach)
            .with_lose(VETERAN.lose)
            .with_weak(VETERAN.weak)
            .with_rest(frames(VETERAN.rest))
            .with_swing(frames(VETERAN.swing)),
    ];
    fn host(guard: &mut Guard) -> Borrowed<'_> {
        Borrowed { params: &KINDS[usize::from(guard.veteran)], guard }
    }
    Flock::new(
        agents,
        |guard, seed| Patroller::start(&mut host(guard), seed),
        |brain, guard, dt| brain.step(&mut host(guard), dt),
    )
}
