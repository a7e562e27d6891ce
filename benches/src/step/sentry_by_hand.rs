//! The sentry as one enum and one `match`. It counts frames at 60 Hz.

use super::sentry::{Host, Inputs, Robot};
use crate::harness::{Census, Contender, Flock, Frame};

const HEARING: f32 = 0.5;
const SIGHT: f32 = 25.0;
const REACH: f32 = 3.0;
const PATIENCE: u16 = 30;
const LOW_BATTERY: f32 = 40.0;

/// `heard` and `lost` count the frames in a row on which a guard was true.
#[derive(Clone, Copy, Debug)]
enum Brain {
    Stand { frames: u16, heard: u16 },
    Walk { frames: u16, heard: u16 },
    Turn { frames: u16 },
    Listen { frames: u16 },
    Search { frames: u16 },
    Challenge { frames: u16 },
    Pursue { lost: u16 },
    Strike { frames: u16 },
    Recover { frames: u16 },
    Dock { frames: u16 },
    Charge,
    Boot { frames: u16 },
}

const STAND: (Brain, u32) = (Brain::Stand { frames: 0, heard: 0 }, 0);
const WALK: (Brain, u32) = (Brain::Walk { frames: 0, heard: 0 }, 1);
const TURN: (Brain, u32) = (Brain::Turn { frames: 0 }, 2);
const LISTEN: (Brain, u32) = (Brain::Listen { frames: 0 }, 3);
const SEARCH: (Brain, u32) = (Brain::Search { frames: 0 }, 4);
const CHALLENGE: (Brain, u32) = (Brain::Challenge { frames: 0 }, 5);
const PURSUE: (Brain, u32) = (Brain::Pursue { lost: 0 }, 6);
const STRIKE: (Brain, u32) = (Brain::Strike { frames: 0 }, 7);
const RECOVER: (Brain, u32) = (Brain::Recover { frames: 0 }, 8);
const DOCK: (Brain, u32) = (Brain::Dock { frames: 0 }, 9);
const CHARGE: (Brain, u32) = (Brain::Charge, 10);
const BOOT: (Brain, u32) = (Brain::Boot { frames: 0 }, 11);

impl Brain {
    fn start(robot: &mut Robot, _seed: u64) -> Self {
        robot.play(STAND.1);
        STAND.0
    }

    #[inline(always)]
    fn step(&mut self, robot: &mut Robot) {
        if let Some((next, clip)) = self.next(&robot.senses) {
            *self = next;
            robot.play(clip);
        }
    }

    /// The state to go to, and its clip.
    #[inline(always)]
    fn next(&mut self, senses: &Inputs) -> Option<(Self, u32)> {
        let sees = || senses.lit && senses.intruder <= SIGHT;
        let hears = |heard| lasts(heard, senses.noise > HEARING, 15).then_some(LISTEN);
        match self {
            Self::Dock { frames } => waits(frames, 45).then_some(CHARGE),
            Self::Charge => (senses.battery >= 100.0).then_some(BOOT),
            Self::Boot { frames } => waits(frames, PATIENCE).then_some(STAND),
            _ if senses.battery < LOW_BATTERY => Some(DOCK),
            Self::Challenge { frames } => waits(frames, PATIENCE).then_some(PURSUE),
            Self::Pursue { .. } if senses.intruder <= REACH => Some(STRIKE),
            Self::Pursue { lost } => {
                lasts(lost, senses.intruder > SIGHT, PATIENCE).then_some(SEARCH)
            }
            Self::Strike { frames } => waits(frames, 15).then_some(RECOVER),
            Self::Recover { frames } => waits(frames, 30).then_some(PURSUE),
            _ if sees() => Some(CHALLENGE),
            Self::Stand { frames, heard } => {
                hears(heard).or_else(|| waits(frames, 60).then_some(WALK))
            }
            Self::Walk { frames, heard } => {
                hears(heard).or_else(|| waits(frames, 90).then_some(TURN))
            }
            Self::Turn { frames } => waits(frames, PATIENCE).then_some(STAND),
            Self::Listen { .. } if senses.noise < -0.25 => Some(STAND),
            Self::Listen { frames } => waits(frames, PATIENCE).then_some(SEARCH),
            Self::Search { frames } => waits(frames, 60).then_some(WALK),
        }
    }
}

#[inline(always)]
fn waits(frames: &mut u16, length: u16) -> bool {
    *frames += 1;
    *frames >= length
}

#[inline(always)]
fn lasts(frames: &mut u16, guard: bool, length: u16) -> bool {
    *frames = if guard { *frames + 1 } else { 0 };
    *frames > length
}

pub fn flock(agents: usize) -> impl Contender<Frame<Inputs>> {
    Flock::new(agents, Brain::start, |brain, robot, _| brain.step(robot))
}

pub fn census() -> Census {
    Census::take(Inputs::draw, Brain::start, |brain, robot, _| brain.step(robot))
}
