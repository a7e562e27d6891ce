//! Steps a block in which many agents are ready, state by state.
//!
//! A small machine gets a loop for each state. The compiler knows the state there, so it drops the
//! machine's `match` and all the other arms.

use super::Hosts;
use super::bits::WORD;
use super::grouping::States;
use super::slot::Slot;
use super::turns::ANY_STATE;
use super::visit::Visitor;
use crate::Machine;
use crate::support::MOST_STATE_LOOPS;

pub(super) struct Block<'a, 'v, M, S: ?Sized> {
    pub slots: &'a mut [Slot<M>; WORD],
    pub first_index: usize,
    pub hosts: &'a mut S,
    pub visitor: &'a mut Visitor<'v>,
}

/// Repeats `$body` with `$state` as each id that `M` has a loop for. The outermost state, 0, is
/// never the innermost.
macro_rules! for_each_loop {
    ($state:ident => $body:block) => {
        for_each_loop!($state => $body 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    ($state:ident => $body:block $($id:literal)+) => {$(
        if const { $id < M::FSM_STATES && M::FSM_STATES <= MOST_STATE_LOOPS } {
            const $state: usize = $id;
            $body
        }
    )+};
}

impl<M: Machine, S: Hosts<M> + ?Sized> Block<'_, '_, M, S> {
    #[inline]
    pub fn step(mut self, ready: u64) {
        match States::if_mixed(self.slots, ready) {
            Some(states) => self.step_by_state(ready, &states),
            // Neighbours share a state, so the branch on it is predicted.
            None => _ = self.step_while_in::<ANY_STATE>(ready),
        }
    }

    #[inline(always)]
    fn step_by_state(&mut self, mut waiting: u64, states: &States) {
        for_each_loop!(STATE => {
            let group = waiting & states.members_in(STATE);
            if group != 0 {
                waiting = waiting & !group | self.step_while_in::<STATE>(group);
            }
        });
        while waiting != 0 {
            let group = waiting & states.members_in(self.state_of_first(waiting));
            waiting &= !group;
            self.step_while_in::<ANY_STATE>(group);
        }
    }

    #[inline(always)]
    fn state_of_first(&self, members: u64) -> usize {
        self.slots[members.trailing_zeros() as usize % WORD].brain.fsm_main_tag()
    }

    #[inline(always)]
    fn step_while_in<const STATE: usize>(&mut self, members: u64) -> u64 {
        step_while_in::<STATE, M, S>(
            self.slots,
            self.first_index,
            members,
            self.hosts,
            self.visitor,
        )
    }
}

/// Steps `members` up to the first that is in another state, and returns those that are left.
///
/// Passing the references as separate arguments tells the optimiser that they do not overlap.
#[inline(never)]
fn step_while_in<const STATE: usize, M: Machine, S: Hosts<M> + ?Sized>(
    slots: &mut [Slot<M>; WORD],
    first_index: usize,
    mut members: u64,
    hosts: &mut S,
    visitor: &mut Visitor<'_>,
) -> u64 {
    while members != 0 {
        let member = members.trailing_zeros() as usize;
        if !visitor.visit_in::<STATE, M, S>(hosts, &mut slots[member], first_index + member) {
            break;
        }
        members &= members - 1;
    }
    members
}
