//! rust-fsm: a table from states and inputs to states and outputs. It has no guards, so the game
//! looks at the state to decide which input to give.

use crate::harness::{Contender, Flock, Frame};
use crate::patroller::by_hand::ROOKIE;
use crate::patroller::{Guard, Inputs};
use patroller::{Input, Output, State, StateMachine};

rust_fsm::state_machine! {
    patroller(Idle)

    Idle => { Killed => Dead [Fall], Seen => Chase [Run], TimeUp => Patrol [Walk] },
    Patrol => { Killed => Dead [Fall], Seen => Chase [Run], TimeUp => Idle [Stand] },
    Chase => {
        Killed => Dead [Fall],
        Hurt => Flee [Retreat],
        Reached => Attack [Shoot],
        Lost => Patrol [Walk]
    },
    Attack => { Killed => Dead [Fall], Hurt => Flee [Retreat], TimeUp => Chase [Run] },
    Flee => { Killed => Dead [Fall], Healed => Patrol [Walk], Lost => Idle [Stand] },
    Dead(TimeUp) => Idle [Stand],
}

#[inline(always)]
fn input(state: &State, frames: u32, guard: &Guard) -> Option<Input> {
    Some(match state {
        State::Dead if guard.hp > 0 && frames >= ROOKIE.respawn => Input::TimeUp,
        State::Dead => return None,
        _ if guard.hp <= 0 => Input::Killed,
        State::Idle | State::Patrol if guard.dist < ROOKIE.sight => Input::Seen,
        State::Idle if frames >= ROOKIE.rest => Input::TimeUp,
        State::Patrol if frames >= ROOKIE.beat => Input::TimeUp,
        State::Chase | State::Attack if guard.hp < ROOKIE.weak => Input::Hurt,
        State::Chase if guard.dist < ROOKIE.reach => Input::Reached,
        State::Chase if guard.dist > ROOKIE.lose => Input::Lost,
        State::Attack if frames >= ROOKIE.swing => Input::TimeUp,
        State::Flee if guard.hp >= ROOKIE.well => Input::Healed,
        State::Flee if frames >= ROOKIE.panic && guard.dist > ROOKIE.lose => Input::Lost,
        _ => return None,
    })
}

fn act(output: Output, guard: &mut Guard) {
    match output {
        Output::Stand => guard.pose(0.0, 0),
        Output::Walk => guard.pose(1.0, 1),
        Output::Run => guard.pose(2.0, 2),
        Output::Shoot => {
            guard.pose(0.0, 3);
            guard.shoot();
        }
        Output::Retreat => guard.pose(-3.0, 4),
        Output::Fall => guard.pose(0.0, 5),
    }
}

pub fn patrollers(agents: usize) -> impl Contender<Frame<Inputs>> {
    let start = |guard: &mut Guard, _| {
        act(Output::Stand, guard);
        (StateMachine::new(), 0)
    };
    Flock::new(agents, start, |(machine, frames), guard, _| {
        *frames += 1;
        if let Some(input) = input(machine.state(), *frames, guard)
            && let Ok(Some(output)) = machine.consume(&input)
        {
            *frames = 0;
            act(output, guard);
        }
    })
}
