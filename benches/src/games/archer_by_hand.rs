//! The archer as an enum of what it does next, and a count of ticks down to that.

use super::archer::{Bowman, Event, Host};
use crate::harness::{Contender, Frame, Horde, News, each};

#[derive(Clone, Copy)]
enum Next {
    Look,
    Think,
    Draw,
    Loose,
    Recover,
    Fetch,
    Refill,
}

/// Its vars are as wide as the machine's.
pub struct Archer {
    arrows: u32,
    patience: u32,
    next: Next,
    ticks: u8,
}

impl Archer {
    fn plan(&mut self, next: Next, ticks: u8) {
        (self.next, self.ticks) = (next, ticks);
    }

    #[inline(always)]
    fn step(&mut self, body: &mut Bowman) {
        self.ticks -= 1;
        if self.ticks != 0 {
            return;
        }
        match self.next {
            Next::Look if body.target() <= 40.0 && body.sees_target() => self.think(body),
            Next::Look => self.ticks = 10,
            Next::Think => self.think(body),
            Next::Draw => {
                body.draw();
                self.plan(Next::Loose, 6);
            }
            Next::Loose => {
                self.arrows -= 1;
                body.loose();
                self.plan(Next::Recover, 6);
            }
            Next::Recover => {
                self.patience = 6;
                self.think(body);
            }
            Next::Fetch => {
                body.fetch();
                self.plan(Next::Refill, 6);
            }
            Next::Refill => {
                self.arrows = 4;
                self.plan(Next::Think, 6);
            }
        }
    }

    #[inline(always)]
    fn think(&mut self, body: &mut Bowman) {
        self.patience = self.patience.saturating_sub(1);
        if body.target() > 50.0 {
            self.plan(Next::Look, 10);
        } else if self.arrows == 0 {
            self.plan(Next::Fetch, 8);
        } else if self.patience == 0 && body.target() <= 25.0 && body.sees_target() {
            self.plan(Next::Draw, 4);
        } else {
            body.walk();
            self.plan(Next::Think, 3);
        }
    }
}

pub fn horde(agents: usize) -> impl Contender<Frame<News<Bowman, Event>>> {
    let start = |_: &mut Bowman, _| Archer { arrows: 4, patience: 0, next: Next::Look, ticks: 10 };
    let send = |archer: &mut Archer, body: &mut Bowman, Event::Hit| {
        body.cry();
        archer.plan(Next::Think, 5);
    };
    Horde::new(agents, start, send, each(|archer: &mut Archer, body, _| archer.step(body)))
}
