//! The grazer as one enum and one `match`. It counts frames at 60 Hz.

use super::grazer::{Host, Inputs, Sheep};
use crate::harness::{Census, Contender, Flock, Frame};

const HURT: i32 = 72;
const HEALED: i32 = 144;

#[derive(Clone, Copy, Debug)]
enum Brain {
    Wander { frames: u32 },
    Graze { frames: u32 },
    Rest { frames: u32 },
    Bolt,
    Watch { frames: u32 },
    Limp,
    Down { frames: u32 },
}

impl Brain {
    fn start(sheep: &mut Sheep, _seed: u64) -> Self {
        Self::wander(sheep)
    }

    #[inline(always)]
    fn step(&mut self, sheep: &mut Sheep) {
        let Inputs { health, hunger, threat, at_grass } = sheep.senses;
        if health <= 0 && !matches!(self, Self::Down { .. }) {
            if matches!(self, Self::Limp) {
                sheep.bleat();
            }
            sheep.play(6);
            *self = Self::Down { frames: 0 };
            return;
        }
        match self {
            Self::Wander { frames } => {
                *frames += 1;
                if let Some(next) = Self::alarm(sheep) {
                    *self = next;
                } else if at_grass && hunger >= 0.6 {
                    sheep.play(1);
                    *self = Self::Graze { frames: 0 };
                } else if *frames >= 120 {
                    *self = Self::rest(sheep);
                }
            }
            Self::Graze { frames } => {
                *frames += 1;
                if let Some(next) = Self::alarm(sheep) {
                    *self = next;
                } else if !at_grass || hunger < 0.2 {
                    *self = Self::wander(sheep);
                } else if *frames >= 90 {
                    *self = Self::rest(sheep);
                }
            }
            Self::Rest { frames } => {
                *frames += 1;
                if let Some(next) = Self::alarm(sheep) {
                    *self = next;
                } else if *frames >= 30 {
                    *self = Self::wander(sheep);
                }
            }
            Self::Bolt => {
                if threat > 25.0 {
                    sheep.play(4);
                    *self = Self::Watch { frames: 0 };
                }
            }
            Self::Watch { frames } => {
                *frames += 1;
                if threat <= 18.0 {
                    *self = Self::bolt(sheep);
                } else if *frames >= 45 {
                    *self = Self::wander(sheep);
                }
            }
            Self::Limp => {
                if health >= HEALED {
                    sheep.bleat();
                    *self = Self::rest(sheep);
                }
            }
            Self::Down { frames } => {
                *frames += 1;
                if health > 0 && *frames >= 60 {
                    *self = Self::rest(sheep);
                }
            }
        }
    }

    /// What ends any calm state.
    #[inline(always)]
    fn alarm(sheep: &mut Sheep) -> Option<Self> {
        if sheep.senses.threat <= 12.0 {
            sheep.bleat();
            Some(Self::bolt(sheep))
        } else if sheep.senses.health < HURT {
            sheep.play(5);
            Some(Self::Limp)
        } else {
            None
        }
    }

    fn wander(sheep: &mut Sheep) -> Self {
        sheep.play(0);
        Self::Wander { frames: 0 }
    }

    fn rest(sheep: &mut Sheep) -> Self {
        sheep.play(2);
        Self::Rest { frames: 0 }
    }

    fn bolt(sheep: &mut Sheep) -> Self {
        sheep.play(3);
        Self::Bolt
    }
}

pub fn flock(agents: usize) -> impl Contender<Frame<Inputs>> {
    Flock::new(agents, Brain::start, |brain, sheep, _| brain.step(sheep))
}

pub fn census() -> Census {
    Census::take(Inputs::draw, Brain::start, |brain, sheep, _| brain.step(sheep))
}
