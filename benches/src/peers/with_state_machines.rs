//! state-machines, in the dynamic mode that it advises for collections. A failed guard is an
//! error there, not a way on to the next transition, so the game decides which event to send.

use crate::harness::{Contender, Flock, Frame};
use crate::patroller::by_hand::ROOKIE;
use crate::patroller::{Guard, Inputs};
use {PatrollerEvent as Event, PatrollerState as State};

state_machines::state_machine! {
    name: Patroller,
    dynamic: true,
    initial: Idle,
    states: [Idle, Patrol, Chase, Attack, Flee, Dead],
    events {
        killed { transition: { from: [Idle, Patrol, Chase, Attack, Flee], to: Dead } }
        hurt { transition: { from: [Chase, Attack], to: Flee } }
        healed { transition: { from: Flee, to: Patrol } }
        seen { transition: { from: [Idle, Patrol], to: Chase } }
        reached { transition: { from: Chase, to: Attack } }
        lost {
            transition: { from: Chase, to: Patrol }
            transition: { from: Flee, to: Idle }
        }
        time_up {
            transition: { from: Idle, to: Patrol }
            transition: { from: [Patrol, Dead], to: Idle }
            transition: { from: Attack, to: Chase }
        }
    }
}

#[inline(always)]
fn event(state: State, frames: u32, guard: &Guard) -> Option<Event> {
    Some(match state {
        State::Dead if guard.hp > 0 && frames >= ROOKIE.respawn => Event::TimeUp,
        State::Dead => return None,
        _ if guard.hp <= 0 => Event::Killed,
        State::Idle | State::Patrol if guard.dist < ROOKIE.sight => Event::Seen,
        State::Idle if frames >= ROOKIE.rest => Event::TimeUp,
        State::Patrol if frames >= ROOKIE.beat => Event::TimeUp,
        State::Chase | State::Attack if guard.hp < ROOKIE.weak => Event::Hurt,
        State::Chase if guard.dist < ROOKIE.reach => Event::Reached,
        State::Chase if guard.dist > ROOKIE.lose => Event::Lost,
        State::Attack if frames >= ROOKIE.swing => Event::TimeUp,
        State::Flee if guard.hp >= ROOKIE.well => Event::Healed,
        State::Flee if frames >= ROOKIE.panic && guard.dist > ROOKIE.lose => Event::Lost,
        _ => return None,
    })
}

fn enter(state: State, guard: &mut Guard) {
    match state {
        State::Idle => guard.pose(0.0, 0),
        State::Patrol => guard.pose(1.0, 1),
        State::Chase => guard.pose(2.0, 2),
        State::Attack => {
            guard.pose(0.0, 3);
            guard.shoot();
        }
        State::Flee => guard.pose(-3.0, 4),
        State::Dead => guard.pose(0.0, 5),
    }
}

pub fn patrollers(agents: usize) -> impl Contender<Frame<Inputs>> {
    let start = |guard: &mut Guard, _| {
        enter(State::Idle, guard);
        (DynamicPatroller::new(()), 0)
    };
    Flock::new(agents, start, |(machine, frames), guard, _| {
        *frames += 1;
        if let Some(event) = event(machine.current_state(), *frames, guard)
            && machine.handle(event).is_ok()
        {
            *frames = 0;
            enter(machine.current_state(), guard);
        }
    })
}
