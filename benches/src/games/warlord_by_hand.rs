//! The warlord as an enum of its waits, with counts of frames at 60 Hz.

use super::warlord::{Event, Giant, Host};
use crate::harness::{Contender, Frame, Horde, News, each};

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Dormant,
    Dead,
    Falling,
    Stalk,
    Barrage,
    Leap,
    Shake,
}

pub struct Warlord {
    phase: Phase,
    /// Until the phase's next deed.
    frames: u8,
    /// The strides, volleys or rings so far.
    count: u8,
    /// Frames until the stun ends.
    stun: u8,
}

impl Warlord {
    fn enter(&mut self, phase: Phase, frames: u8) {
        (self.phase, self.frames, self.count) = (phase, frames, 0);
    }

    #[inline(always)]
    fn step(&mut self, giant: &mut Giant) {
        // Time stands still on the frame on which the stun ends, too.
        let moves = self.stun == 0;
        self.stun = self.stun.saturating_sub(1);
        match self.phase {
            _ if giant.health() <= 0 => self.phase = Phase::Dead,
            Phase::Dormant if giant.player() <= 30.0 => self.enter(Phase::Stalk, 6),
            Phase::Dormant | Phase::Dead => {}
            _ if self.stun != 0 => {}
            _ if giant.player() > 55.0 => self.phase = Phase::Dormant,
            Phase::Falling if giant.grounded() => {
                self.enter(Phase::Shake, 0);
                self.act(giant);
            }
            Phase::Falling => {}
            _ => {
                self.frames -= u8::from(moves);
                if self.frames == 0 {
                    self.act(giant);
                }
            }
        }
    }

    #[inline(always)]
    fn act(&mut self, giant: &mut Giant) {
        let count = i32::from(self.count);
        self.count += 1;
        match self.phase {
            Phase::Stalk => {
                giant.advance();
                if count < 7 {
                    self.frames = 6;
                } else if giant.player() <= 15.0 {
                    giant.leap();
                    self.enter(Phase::Leap, 24);
                } else {
                    giant.warn();
                    self.enter(Phase::Barrage, 36);
                }
            }
            Phase::Barrage if count < 5 => {
                giant.fire(count);
                self.frames = 6;
            }
            Phase::Shake if count < 3 => {
                giant.shake(count);
                self.frames = 9;
            }
            Phase::Leap => self.phase = Phase::Falling,
            _ => self.enter(Phase::Stalk, 6),
        }
    }
}

pub fn horde(agents: usize) -> impl Contender<Frame<News<Giant, Event>>> {
    let start = |_: &mut Giant, _| Warlord { phase: Phase::Dormant, frames: 0, count: 0, stun: 0 };
    let send = |boss: &mut Warlord, _: &mut Giant, Event::Stun| boss.stun = 30;
    Horde::new(agents, start, send, each(|boss: &mut Warlord, giant, _| boss.step(giant)))
}
