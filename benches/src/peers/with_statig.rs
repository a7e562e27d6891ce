//! statig: a handler for each state, with state-local timers, entry actions and a context.
//! Its superstates hear an event last, and these guards go first, so the machine is flat.

use statig::prelude::*;

use crate::harness::{Contender, Flock, Frame};
use crate::patroller::by_hand::ROOKIE;
use crate::patroller::{Guard, Inputs};

struct Patroller;

#[state_machine(initial = "State::idle(0)")]
impl Patroller {
    #[state(entry_action = "enter_idle")]
    fn idle(frames: &mut u32, context: &mut Guard) -> Outcome<State> {
        *frames += 1;
        match context {
            guard if guard.hp <= 0 => Transition(State::dead(0)),
            guard if guard.dist < ROOKIE.sight => Transition(State::chase()),
            _ if *frames >= ROOKIE.rest => Transition(State::patrol(0)),
            _ => Handled,
        }
    }

    #[state(entry_action = "enter_patrol")]
    fn patrol(frames: &mut u32, context: &mut Guard) -> Outcome<State> {
        *frames += 1;
        match context {
            guard if guard.hp <= 0 => Transition(State::dead(0)),
            guard if guard.dist < ROOKIE.sight => Transition(State::chase()),
            _ if *frames >= ROOKIE.beat => Transition(State::idle(0)),
            _ => Handled,
        }
    }

    #[state(entry_action = "enter_chase")]
    fn chase(context: &mut Guard) -> Outcome<State> {
        match context {
            guard if guard.hp <= 0 => Transition(State::dead(0)),
            guard if guard.hp < ROOKIE.weak => Transition(State::flee(0)),
            guard if guard.dist < ROOKIE.reach => Transition(State::attack(0)),
            guard if guard.dist > ROOKIE.lose => Transition(State::patrol(0)),
            _ => Handled,
        }
    }

    #[state(entry_action = "enter_attack")]
    fn attack(frames: &mut u32, context: &mut Guard) -> Outcome<State> {
        *frames += 1;
        match context {
            guard if guard.hp <= 0 => Transition(State::dead(0)),
            guard if guard.hp < ROOKIE.weak => Transition(State::flee(0)),
            _ if *frames >= ROOKIE.swing => Transition(State::chase()),
            _ => Handled,
        }
    }

    #[state(entry_action = "enter_flee")]
    fn flee(frames: &mut u32, context: &mut Guard) -> Outcome<State> {
        *frames += 1;
        match context {
            guard if guard.hp <= 0 => Transition(State::dead(0)),
            guard if guard.hp >= ROOKIE.well => Transition(State::patrol(0)),
            guard if *frames >= ROOKIE.panic && guard.dist > ROOKIE.lose => {
                Transition(State::idle(0))
            }
            _ => Handled,
        }
    }

    #[state(entry_action = "enter_dead")]
    fn dead(frames: &mut u32, context: &mut Guard) -> Outcome<State> {
        *frames += 1;
        match context {
            guard if guard.hp > 0 && *frames >= ROOKIE.respawn => Transition(State::idle(0)),
            _ => Handled,
        }
    }

    #[action]
    fn enter_idle(context: &mut Guard) {
        context.pose(0.0, 0);
    }

    #[action]
    fn enter_patrol(context: &mut Guard) {
        context.pose(1.0, 1);
    }

    #[action]
    fn enter_chase(context: &mut Guard) {
        context.pose(2.0, 2);
    }

    #[action]
    fn enter_attack(context: &mut Guard) {
        context.pose(0.0, 3);
        context.shoot();
    }

    #[action]
    fn enter_flee(context: &mut Guard) {
        context.pose(-3.0, 4);
    }

    #[action]
    fn enter_dead(context: &mut Guard) {
        context.pose(0.0, 5);
    }
}

pub fn patrollers(agents: usize) -> impl Contender<Frame<Inputs>> {
    let start =
        |guard: &mut Guard, _| Patroller.uninitialized_state_machine().init_with_context(guard);
    Flock::new(agents, start, |machine, guard, _| machine.step_with_context(guard))
}
