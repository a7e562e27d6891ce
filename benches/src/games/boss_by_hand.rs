//! The boss as one enum for each region. It counts frames at 60 Hz.

use fsm_lang::Time;

use super::boss::{Host, Idol, Inputs, Side, Task};
use crate::harness::{Contender, Flock, Frame};

const WAKE_RANGE: f32 = 20.0;
const FRENZY_BELOW: i32 = 1500;
const ARM_SPELL: Time = Time::from_secs(5);
const ARM_FRAMES: u32 = 300;

enum Boss {
    Dormant,
    Fight(Fight),
    Dead,
}

struct Fight {
    movement: Movement,
    pattern: Pattern,
    /// Frames since the last volley.
    reloading: u32,
    arms: [Arm; 2],
}

enum Movement {
    Drift { frames: u32 },
    Climb,
    Perched { frames: u32 },
}

#[derive(Clone, Copy, PartialEq)]
enum Pattern {
    Aimed,
    Rings,
    Frenzy,
}

struct Arm {
    task: Task,
    frames: u32,
}

impl Boss {
    #[inline(always)]
    fn step(&mut self, idol: &mut Idol) {
        match self {
            Self::Dormant if idol.player() <= WAKE_RANGE => *self = Self::Fight(Fight::new(idol)),
            Self::Fight(_) if idol.health() <= 0 => {
                idol.drop_arms();
                *self = Self::Dead;
            }
            Self::Fight(fight) => {
                fight.movement.step(idol);
                fight.shoot(idol);
                fight.arms[0].step(Side::Left, idol);
                fight.arms[1].step(Side::Right, idol);
            }
            Self::Dormant | Self::Dead => {}
        }
    }
}

impl Fight {
    fn new(idol: &mut Idol) -> Self {
        Self {
            movement: Movement::Drift { frames: 0 },
            pattern: Pattern::Aimed,
            reloading: 0,
            arms: [
                Arm::new(Side::Left, Task::Attack, idol),
                Arm::new(Side::Right, Task::Anchor, idol),
            ],
        }
    }

    #[inline(always)]
    fn shoot(&mut self, idol: &mut Idol) {
        let wanted = match self.movement {
            _ if idol.health() < FRENZY_BELOW => Pattern::Frenzy,
            Movement::Perched { .. } => Pattern::Rings,
            _ => Pattern::Aimed,
        };
        if wanted != self.pattern {
            (self.pattern, self.reloading) = (wanted, 0);
            if wanted == Pattern::Rings {
                idol.fire_ring(12);
            }
            return;
        }
        self.reloading += 1;
        match self.pattern {
            Pattern::Aimed if self.reloading >= 120 => idol.fire_aimed(),
            Pattern::Rings if self.reloading >= 60 => idol.fire_ring(12),
            Pattern::Frenzy if self.reloading >= 30 => idol.fire_ring(24),
            _ => return,
        }
        self.reloading = 0;
    }
}

impl Movement {
    #[inline(always)]
    fn step(&mut self, idol: &mut Idol) {
        match self {
            Self::Drift { frames } => {
                *frames += 1;
                if *frames >= 480 {
                    *self = Self::Climb;
                } else {
                    idol.drift();
                }
            }
            Self::Climb if idol.at_perch() => *self = Self::Perched { frames: 0 },
            Self::Climb => idol.fly_to_perch(),
            Self::Perched { frames } => {
                *frames += 1;
                if *frames >= 240 {
                    *self = Self::Drift { frames: 0 };
                }
            }
        }
    }
}

impl Arm {
    fn new(side: Side, task: Task, idol: &mut Idol) -> Self {
        idol.order_claw(side, task, ARM_SPELL);
        Self { task, frames: 0 }
    }

    #[inline(always)]
    fn step(&mut self, side: Side, idol: &mut Idol) {
        self.frames += 1;
        if self.frames >= ARM_FRAMES {
            let task = if self.task == Task::Attack { Task::Anchor } else { Task::Attack };
            *self = Self::new(side, task, idol);
        }
    }
}

pub fn flock(agents: usize) -> impl Contender<Frame<Inputs>> {
    Flock::new(agents, |_, _| Boss::Dormant, |boss, idol, _| boss.step(idol))
}
