//! The State pattern: one type for each state, behind a `Box<dyn State>`.

use crate::harness::{Contender, Flock, Frame};
use crate::patroller::by_hand::ROOKIE;
use crate::patroller::{Guard, Inputs};

trait State {
    fn enter(&self, guard: &mut Guard);
    fn update(&mut self, guard: &Guard) -> Option<Box<dyn State>>;
}

struct Idle(u32);
struct Patrol(u32);
struct Chase;
struct Attack(u32);
struct Flee(u32);
struct Dead(u32);

impl State for Idle {
    fn enter(&self, guard: &mut Guard) {
        guard.pose(0.0, 0);
    }

    fn update(&mut self, guard: &Guard) -> Option<Box<dyn State>> {
        self.0 += 1;
        match guard {
            _ if guard.hp <= 0 => Some(Box::new(Dead(0))),
            _ if guard.dist < ROOKIE.sight => Some(Box::new(Chase)),
            _ if self.0 >= ROOKIE.rest => Some(Box::new(Patrol(0))),
            _ => None,
        }
    }
}

impl State for Patrol {
    fn enter(&self, guard: &mut Guard) {
        guard.pose(1.0, 1);
    }

    fn update(&mut self, guard: &Guard) -> Option<Box<dyn State>> {
        self.0 += 1;
        match guard {
            _ if guard.hp <= 0 => Some(Box::new(Dead(0))),
            _ if guard.dist < ROOKIE.sight => Some(Box::new(Chase)),
            _ if self.0 >= ROOKIE.beat => Some(Box::new(Idle(0))),
            _ => None,
        }
    }
}

impl State for Chase {
    fn enter(&self, guard: &mut Guard) {
        guard.pose(2.0, 2);
    }

    fn update(&mut self, guard: &Guard) -> Option<Box<dyn State>> {
        match guard {
            _ if guard.hp <= 0 => Some(Box::new(Dead(0))),
            _ if guard.hp < ROOKIE.weak => Some(Box::new(Flee(0))),
            _ if guard.dist < ROOKIE.reach => Some(Box::new(Attack(0))),
            _ if guard.dist > ROOKIE.lose => Some(Box::new(Patrol(0))),
            _ => None,
        }
    }
}

impl State for Attack {
    fn enter(&self, guard: &mut Guard) {
        guard.pose(0.0, 3);
        guard.shoot();
    }

    fn update(&mut self, guard: &Guard) -> Option<Box<dyn State>> {
        self.0 += 1;
        match guard {
            _ if guard.hp <= 0 => Some(Box::new(Dead(0))),
            _ if guard.hp < ROOKIE.weak => Some(Box::new(Flee(0))),
            _ if self.0 >= ROOKIE.swing => Some(Box::new(Chase)),
            _ => None,
        }
    }
}

impl State for Flee {
    fn enter(&self, guard: &mut Guard) {
        guard.pose(-3.0, 4);
    }

    fn update(&mut self, guard: &Guard) -> Option<Box<dyn State>> {
        self.0 += 1;
        match guard {
            _ if guard.hp <= 0 => Some(Box::new(Dead(0))),
            _ if guard.hp >= ROOKIE.well => Some(Box::new(Patrol(0))),
            _ if self.0 >= ROOKIE.panic && guard.dist > ROOKIE.lose => Some(Box::new(Idle(0))),
            _ => None,
        }
    }
}

impl State for Dead {
    fn enter(&self, guard: &mut Guard) {
        guard.pose(0.0, 5);
    }

    fn update(&mut self, guard: &Guard) -> Option<Box<dyn State>> {
        self.0 += 1;
        (guard.hp > 0 && self.0 >= ROOKIE.respawn).then(|| Box::new(Idle(0)) as _)
    }
}

pub fn patrollers(agents: usize) -> impl Contender<Frame<Inputs>> {
    let start = |guard: &mut Guard, _| -> Box<dyn State> {
        let state = Idle(0);
        state.enter(guard);
        Box::new(state)
    };
    Flock::new(agents, start, |state, guard, _| {
        if let Some(next) = state.update(guard) {
            next.enter(guard);
            *state = next;
        }
    })
}
