//! Steps agents that are scattered over memory.
//!
//! Waking one costs what its cache misses do, so they queue up, and the memory of each is asked for
//! while those before it are stepped.

use super::Hosts;
use super::bits::WORD;
use super::memory::prefetch;
use super::seat::Seat;
use super::visit::{BATCH, Visitor};
use crate::Machine;

/// How many agents lie between asking for one's memory and stepping it.
const LOOKAHEAD: usize = 24;

/// The places of the agents that wait for their turn.
pub(super) struct Line {
    places: [u32; BATCH + LOOKAHEAD],
    length: usize,
}

impl Line {
    #[inline]
    pub fn new() -> Self {
        Self { places: [0; BATCH + LOOKAHEAD], length: 0 }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// Whether another squad might not fit.
    #[inline]
    pub fn is_long(&self) -> bool {
        self.length > BATCH - WORD
    }

    #[inline(always)]
    pub fn join(&mut self, squad: usize, mut members: u64) {
        let mut length = self.length;
        // Writing first and counting afterwards saves a branch that could not be predicted.
        let mut add_one = |members: &mut u64| {
            self.places[length] = (squad * WORD) as u32 + members.trailing_zeros();
            length += usize::from(*members != 0);
            *members &= members.wrapping_sub(1);
        };
        (0..2).for_each(|_| add_one(&mut members));
        while members != 0 {
            (0..6).for_each(|_| add_one(&mut members));
        }
        self.length = length;
    }

    /// Steps the line and gives the number of agents visited. If `more_follow`, the last few stay
    /// in it, since their memory is still on its way.
    #[inline(never)]
    pub fn serve<M: Machine, S: Hosts<M> + ?Sized>(
        &mut self,
        more_follow: bool,
        (seats, first_index): (&mut [Seat<M>], usize),
        hosts: &mut S,
        visitor: &mut Visitor<'_>,
    ) -> usize {
        let count = self.length - if more_follow { LOOKAHEAD } else { 0 };
        // At the end of the line, `ahead` is of no agent in particular.
        for (&place, &ahead) in self.places[..count].iter().zip(&self.places[LOOKAHEAD..]) {
            prefetch(seats, ahead as usize);
            hosts.fsm_prefetch(first_index + ahead as usize);
            visitor.visit(hosts, &mut seats[place as usize], first_index + place as usize);
        }
        self.places.copy_within(count..self.length, 0);
        self.length -= count;
        count
    }
}
