//! Steps a squad of which many are called, state by state.
//!
//! A small machine gets a loop for each state. The compiler knows the state there, so it drops the
//! machine's `match` and all the other arms.

use super::Hosts;
use super::bits::WORD;
use super::grouping::States;
use super::seat::Seat;
use super::turns::ANY_STATE;
use super::visit::Visitor;
use crate::Machine;
use crate::support::MOST_STATE_LOOPS;

pub(super) struct Squad<'a, 'v, M, S: ?Sized> {
    pub seats: &'a mut [Seat<M>; WORD],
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

impl<M: Machine, S: Hosts<M> + ?Sized> Squad<'_, '_, M, S> {
    #[inline]
    pub fn step(mut self, called: u64) {
        match States::if_mixed(self.seats) {
            Some(states) => self.step_by_state(called, &states),
            None => self.step_by_index(called),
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
    fn step_by_index(&mut self, mut waiting: u64) {
        while waiting != 0 {
            let state = self.state_of_first(waiting);
            for_each_loop!(STATE => {
                if state == STATE {
                    waiting = self.step_while_in::<STATE>(waiting);
                    continue;
                }
            });
            waiting = self.step_while_in::<ANY_STATE>(waiting);
        }
    }

    #[inline(always)]
    fn state_of_first(&self, members: u64) -> usize {
        self.seats[members.trailing_zeros() as usize % WORD].brain.fsm_main_tag()
    }

    #[inline(always)]
    fn step_while_in<const STATE: usize>(&mut self, members: u64) -> u64 {
        step_while_in::<STATE, M, S>(
            self.seats,
            self.first_index,
            members,
            self.hosts,
            self.visitor,
        )
    }
}

/// Steps `members` up to the first that is in another state, and gives those left.
///
/// As arguments of their own, the references are known not to overlap.
#[inline(never)]
fn step_while_in<const STATE: usize, M: Machine, S: Hosts<M> + ?Sized>(
    seats: &mut [Seat<M>; WORD],
    first_index: usize,
    mut members: u64,
    hosts: &mut S,
    visitor: &mut Visitor<'_>,
) -> u64 {
    while members != 0 {
        let member = members.trailing_zeros() as usize;
        if !visitor.visit_in::<STATE, M, S>(hosts, &mut seats[member], first_index + member) {
            break;
        }
        members &= members - 1;
    }
    members
}
