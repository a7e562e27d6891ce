//! smlang: a table of guarded transitions on one event, with the body as the temporary context.

use crate::harness::{Contender, Flock, Frame};
use crate::patroller::by_hand::ROOKIE;
use crate::patroller::{Guard, Inputs};

smlang::statemachine! {
    temporary_context: &mut Guard,
    transitions: {
        *Idle | Patrol | Chase | Attack | Flee + Step [is_dead] / die = Dead,
        Chase | Attack + Step [is_weak] / flee = Flee,
        Idle | Patrol + Step [sees] / chase = Chase,
        Idle + Step [has_rested] / patrol = Patrol,
        Patrol + Step [has_patrolled] / idle = Idle,
        Chase + Step [reaches] / attack = Attack,
        Chase + Step [has_lost] / patrol = Patrol,
        Attack + Step [has_swung] / chase = Chase,
        Flee + Step [is_well] / patrol = Patrol,
        Flee + Step [has_calmed && has_lost] / idle = Idle,
        Dead + Step [!is_dead && may_respawn] / idle = Idle,
    }
}

struct Context {
    frames: u32,
}

macro_rules! guards {
    ($($name:ident: |$context:pat_param, $guard:pat_param| $test:expr;)*) => {$(
        fn $name(&self, $guard: &mut Guard) -> Result<bool, ()> {
            let $context = self;
            Ok($test)
        }
    )*};
}

macro_rules! actions {
    ($($name:ident: |$guard:ident| $body:expr;)*) => {$(
        fn $name(&mut self, $guard: &mut Guard) -> Result<(), ()> {
            self.frames = 0;
            $body;
            Ok(())
        }
    )*};
}

impl StateMachineContext for Context {
    guards! {
        is_dead: |_, guard| guard.hp <= 0;
        is_weak: |_, guard| guard.hp < ROOKIE.weak;
        is_well: |_, guard| guard.hp >= ROOKIE.well;
        sees: |_, guard| guard.dist < ROOKIE.sight;
        reaches: |_, guard| guard.dist < ROOKIE.reach;
        has_lost: |_, guard| guard.dist > ROOKIE.lose;
        has_rested: |context, _| context.frames >= ROOKIE.rest;
        has_patrolled: |context, _| context.frames >= ROOKIE.beat;
        has_swung: |context, _| context.frames >= ROOKIE.swing;
        has_calmed: |context, _| context.frames >= ROOKIE.panic;
        may_respawn: |context, _| context.frames >= ROOKIE.respawn;
    }

    actions! {
        idle: |guard| guard.pose(0.0, 0);
        patrol: |guard| guard.pose(1.0, 1);
        chase: |guard| guard.pose(2.0, 2);
        attack: |guard| {
            guard.pose(0.0, 3);
            guard.shoot();
        };
        flee: |guard| guard.pose(-3.0, 4);
        die: |guard| guard.pose(0.0, 5);
    }
}

pub fn patrollers(agents: usize) -> impl Contender<Frame<Inputs>> {
    let start = |guard: &mut Guard, _| {
        guard.pose(0.0, 0);
        StateMachine::new(Context { frames: 0 })
    };
    Flock::new(agents, start, |machine, guard, _| {
        machine.context_mut().frames += 1;
        // An error only says that no guard held.
        let _ = machine.process_event(guard, Events::Step);
    })
}
