//! The archer in statig. Each state counts its ticks, and a superstate takes the hits.

use statig::prelude::*;

use crate::games::archer::{self, Bowman, Host};
use crate::harness::{Contender, Frame, Horde, News, each};

enum Event {
    Tick,
    Hit,
}

struct Archer {
    arrows: u32,
    patience: u32,
}

#[state_machine(initial = "State::watch(0)")]
impl Archer {
    #[superstate]
    fn alive(context: &mut Bowman) -> Outcome<State> {
        context.cry();
        Transition(State::flinch(0))
    }

    #[state(superstate = "alive")]
    fn watch(&mut self, ticks: &mut u8, context: &mut Bowman, event: &Event) -> Outcome<State> {
        match count(ticks, event) {
            None => Super,
            Some(10) if context.target() <= 40.0 && context.sees_target() => self.think(context),
            Some(10) => Transition(State::watch(0)),
            _ => Handled,
        }
    }

    #[state(superstate = "alive")]
    fn hunt(&mut self, ticks: &mut u8, context: &mut Bowman, event: &Event) -> Outcome<State> {
        match count(ticks, event) {
            None => Super,
            Some(3) => self.think(context),
            _ => Handled,
        }
    }

    #[state(superstate = "alive")]
    fn shoot(&mut self, ticks: &mut u8, context: &mut Bowman, event: &Event) -> Outcome<State> {
        match count(ticks, event) {
            None => return Super,
            Some(4) => context.draw(),
            Some(10) => {
                self.arrows -= 1;
                context.loose();
            }
            Some(16) => {
                self.patience = 6;
                return self.think(context);
            }
            _ => {}
        }
        Handled
    }

    #[state(superstate = "alive")]
    fn reload(&mut self, ticks: &mut u8, context: &mut Bowman, event: &Event) -> Outcome<State> {
        match count(ticks, event) {
            None => return Super,
            Some(8) => context.fetch(),
            Some(14) => self.arrows = 4,
            Some(20) => return self.think(context),
            _ => {}
        }
        Handled
    }

    #[state(superstate = "alive")]
    fn flinch(&mut self, ticks: &mut u8, context: &mut Bowman, event: &Event) -> Outcome<State> {
        match count(ticks, event) {
            None => Super,
            Some(5) => self.think(context),
            _ => Handled,
        }
    }
}

impl Archer {
    #[inline]
    fn think(&mut self, body: &mut Bowman) -> Outcome<State> {
        self.patience = self.patience.saturating_sub(1);
        Transition(if body.target() > 50.0 {
            State::watch(0)
        } else if self.arrows == 0 {
            State::reload(0)
        } else if self.patience == 0 && body.target() <= 25.0 && body.sees_target() {
            State::shoot(0)
        } else {
            body.walk();
            State::hunt(0)
        })
    }
}

/// Counts a tick, and gives the ticks so far. A hit gives `None`.
#[inline(always)]
fn count(ticks: &mut u8, event: &Event) -> Option<u8> {
    let Event::Tick = event else { return None };
    *ticks += 1;
    Some(*ticks)
}

pub fn archers(agents: usize) -> impl Contender<Frame<News<Bowman, archer::Event>>> {
    type Machine = statig::blocking::InitializedStateMachine<Archer>;
    let start = |body: &mut Bowman, _| {
        Archer { arrows: 4, patience: 0 }.uninitialized_state_machine().init_with_context(body)
    };
    let send = |machine: &mut Machine, body: &mut Bowman, archer::Event::Hit| {
        machine.handle_with_context(&Event::Hit, body);
    };
    let step =
        each(|machine: &mut Machine, body, _| machine.handle_with_context(&Event::Tick, body));
    Horde::new(agents, start, send, step)
}
