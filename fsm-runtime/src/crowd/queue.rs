//! Steps agents that are scattered over memory.
//!
//! Cache misses are the main cost of waking one. They therefore wait in a queue, and the memory of
//! each is prefetched while those before it are stepped.

use super::Hosts;
use super::bits::WORD;
use super::slot::Slot;
use super::visit::{BATCH, Visitor};
use crate::Machine;
use crate::prefetch::prefetch;

/// How many agents are stepped between the prefetch of one and its own step.
const LOOKAHEAD: usize = 24;

/// The offsets of the agents that wait for their turn.
pub(super) struct PrefetchQueue {
    offsets: [u32; BATCH + LOOKAHEAD],
    length: usize,
}

impl PrefetchQueue {
    #[inline]
    pub fn new() -> Self {
        Self { offsets: [0; BATCH + LOOKAHEAD], length: 0 }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// Whether another block might not fit.
    #[inline]
    pub fn is_long(&self) -> bool {
        self.length > BATCH - WORD
    }

    #[inline(always)]
    pub fn push_block(&mut self, block: usize, mut members: u64) {
        let mut length = self.length;
        // Writing first and counting afterwards saves a branch that could not be predicted.
        let mut add_one = |members: &mut u64| {
            self.offsets[length] = (block * WORD) as u32 + members.trailing_zeros();
            length += usize::from(*members != 0);
            *members &= members.wrapping_sub(1);
        };
        (0..2).for_each(|_| add_one(&mut members));
        while members != 0 {
            (0..6).for_each(|_| add_one(&mut members));
        }
        self.length = length;
    }

    /// Steps the queue and returns the number of agents visited. If `more_follow`, the last few stay
    /// in it, since their memory is still on its way.
    #[inline(never)]
    pub fn step_queue<M: Machine, S: Hosts<M> + ?Sized>(
        &mut self,
        more_follow: bool,
        (slots, first_index): (&mut [Slot<M>], usize),
        hosts: &mut S,
        visitor: &mut Visitor<'_>,
    ) -> usize {
        let count = self.length - if more_follow { LOOKAHEAD } else { 0 };
        // At the end of the queue, `ahead` is a leftover, which is harmless to prefetch.
        for (&offset, &ahead) in self.offsets[..count].iter().zip(&self.offsets[LOOKAHEAD..]) {
            prefetch(slots, ahead as usize);
            hosts.fsm_prefetch(first_index + ahead as usize);
            visitor.visit(hosts, &mut slots[offset as usize], first_index + offset as usize);
        }
        self.offsets.copy_within(count..self.length, 0);
        self.length -= count;
        count
    }
}
