//! The baseline: the patroller as a careful programmer writes it without a library. It counts
//! frames where a machine takes any `dt`, and with one set of params they are constants.

use super::Guard;
use crate::harness::{Contender, Flock, Frame};

/// The patroller's params. Times are in frames.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    pub sight: f32,
    pub reach: f32,
    pub lose: f32,
    pub weak: i32,
    pub well: i32,
    pub rest: u32,
    pub beat: u32,
    pub swing: u32,
    pub panic: u32,
    pub respawn: u32,
}

pub const ROOKIE: Tuning = Tuning {
    sight: 20.0,
    reach: 6.0,
    lose: 30.0,
    weak: 25,
    well: 50,
    rest: 30,
    beat: 90,
    swing: 12,
    panic: 60,
    respawn: 50,
};

pub const VETERAN: Tuning =
    Tuning { sight: 24.0, reach: 7.0, lose: 36.0, weak: 20, rest: 20, swing: 15, ..ROOKIE };

#[derive(Clone, Copy, Debug)]
pub enum Brain {
    Idle { frames: u32 },
    Patrol { frames: u32 },
    Chase,
    Attack { frames: u32 },
    Flee { frames: u32 },
    Dead { frames: u32 },
}

impl Brain {
    pub fn start(guard: &mut Guard, _seed: u64) -> Self {
        Self::idle(guard)
    }

    /// With `TICKS` it is the ticking patroller; without, those calls are compiled away.
    #[inline(always)]
    pub fn step<const TICKS: bool>(&mut self, guard: &mut Guard, tuning: &Tuning) {
        if guard.hp <= 0 && !matches!(self, Self::Dead { .. }) {
            *self = Self::dead(guard);
            return;
        }
        match self {
            Self::Idle { frames } => {
                *frames += 1;
                if guard.dist < tuning.sight {
                    *self = Self::chase(guard);
                } else if *frames >= tuning.rest {
                    *self = Self::patrol(guard);
                } else if TICKS {
                    guard.settle();
                }
            }
            Self::Patrol { frames } => {
                *frames += 1;
                if guard.dist < tuning.sight {
                    *self = Self::chase(guard);
                } else if *frames >= tuning.beat {
                    *self = Self::idle(guard);
                } else if TICKS {
                    guard.bounce();
                }
            }
            Self::Chase => {
                if guard.hp < tuning.weak {
                    *self = Self::flee(guard);
                } else if guard.dist < tuning.reach {
                    *self = Self::attack(guard);
                } else if guard.dist > tuning.lose {
                    *self = Self::patrol(guard);
                } else if TICKS {
                    guard.close_in();
                }
            }
            Self::Attack { frames } => {
                *frames += 1;
                if guard.hp < tuning.weak {
                    *self = Self::flee(guard);
                } else if *frames >= tuning.swing {
                    *self = Self::chase(guard);
                } else if TICKS {
                    guard.spray();
                }
            }
            Self::Flee { frames } => {
                *frames += 1;
                if guard.hp >= tuning.well {
                    *self = Self::patrol(guard);
                } else if *frames >= tuning.panic && guard.dist > tuning.lose {
                    *self = Self::idle(guard);
                } else if TICKS {
                    guard.back_off();
                }
            }
            Self::Dead { frames } => {
                *frames += 1;
                if guard.hp > 0 && *frames >= tuning.respawn {
                    *self = Self::idle(guard);
                }
            }
        }
    }

    fn idle(guard: &mut Guard) -> Self {
        guard.pose(0.0, 0);
        Self::Idle { frames: 0 }
    }

    fn patrol(guard: &mut Guard) -> Self {
        guard.pose(1.0, 1);
        Self::Patrol { frames: 0 }
    }

    fn chase(guard: &mut Guard) -> Self {
        guard.pose(2.0, 2);
        Self::Chase
    }

    fn attack(guard: &mut Guard) -> Self {
        guard.pose(0.0, 3);
        guard.shoot();
        Self::Attack { frames: 0 }
    }

    fn flee(guard: &mut Guard) -> Self {
        guard.pose(-3.0, 4);
        Self::Flee { frames: 0 }
    }

    fn dead(guard: &mut Guard) -> Self {
        guard.pose(0.0, 5);
        Self::Dead { frames: 0 }
    }
}

pub fn plain(agents: usize) -> impl Contender<Frame<super::Inputs>> {
    Flock::new(agents, Brain::start, |brain, guard, _| brain.step::<false>(guard, &ROOKIE))
}

pub fn ticking(agents: usize) -> impl Contender<Frame<super::Inputs>> {
    Flock::new(agents, Brain::start, |brain, guard, _| brain.step::<true>(guard, &ROOKIE))
}

pub fn two_kinds(agents: usize) -> impl Contender<Frame<super::Inputs>> {
    static KINDS: [Tuning; 2] = [ROOKIE, VETERAN];
    Flock::new(agents, Brain::start, |brain, guard, _| {
        brain.step::<false>(guard, &KINDS[usize::from(guard.veteran)]);
    })
}
