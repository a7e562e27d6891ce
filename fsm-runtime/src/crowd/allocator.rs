use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::num::NonZeroU32;

use super::memory::grow_sparingly;
use super::{AgentId, WakeCheck};

pub(super) const MOST_AGENTS: usize = i32::MAX as usize;

/// Hands out ids, and knows which are current.
#[derive(Clone)]
pub(super) struct IdAllocator {
    /// For each index, how often it has been allocated or freed. That is odd while it is in use.
    generations: Vec<u32>,
    free: BinaryHeap<Reverse<u32>>,
    len: usize,
    pub wake_check: WakeCheck,
}

impl IdAllocator {
    pub const fn new() -> Self {
        Self {
            generations: Vec::new(),
            free: BinaryHeap::new(),
            len: 0,
            wake_check: WakeCheck::new(),
        }
    }

    /// The allocator whose [`generations`](Self::generations) these are.
    #[cfg(feature = "serde")]
    pub fn of(generations: Vec<u32>) -> Self {
        let is_free = |&(_, &count): &(u32, &u32)| count % 2 == 0 && count != 0;
        Self {
            free: (0..).zip(&generations).filter(is_free).map(|it| Reverse(it.0)).collect(),
            len: generations.iter().filter(|&count| count % 2 == 1).count(),
            generations,
            wake_check: WakeCheck::new(),
        }
    }

    #[cfg(feature = "serde")]
    pub fn generations(&self) -> &[u32] {
        &self.generations
    }

    pub fn reserve(&mut self, agents: usize) {
        self.generations.reserve_exact(agents);
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// One past the highest index so far.
    pub fn end(&self) -> usize {
        self.generations.len()
    }

    #[inline]
    pub fn contains<M>(&self, id: AgentId<M>) -> bool {
        self.generations.get(id.index()) == Some(&id.generation().get())
    }

    #[inline]
    pub fn current<M>(&self, index: usize) -> Option<AgentId<M>> {
        self.generations.get(index).is_some_and(|count| count % 2 == 1).then(|| self.id(index))
    }

    /// The id of the agent at `index`, or of the next one there. It cannot panic, so the look-up
    /// is compiled away for hosts that use only the index.
    #[inline(always)]
    pub fn id<M>(&self, index: usize) -> AgentId<M> {
        let count = self.generations.get(index).copied().unwrap_or(0);
        AgentId::new(index as u32, NonZeroU32::MIN | count)
    }

    pub fn next_id<M>(&self) -> AgentId<M> {
        self.id(self.free.peek().map_or(self.end(), |&Reverse(index)| index as usize))
    }

    pub fn allocate<M>(&mut self) -> AgentId<M> {
        let id = self.next_id();
        if self.free.pop().is_none() {
            assert!(self.end() < MOST_AGENTS, "a crowd holds fewer than 2^31 agents");
            grow_sparingly(&mut self.generations, 1);
            self.generations.push(0);
        }
        self.generations[id.index()] += 1;
        self.len += 1;
        id
    }

    pub fn free(&mut self, index: usize) {
        let count = &mut self.generations[index];
        *count = count.wrapping_add(1);
        // An index that has run out of generations is retired, so that no id comes back.
        if *count != 0 {
            self.free.push(Reverse(index as u32));
        }
        self.len -= 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_index_that_runs_out_of_generations_is_not_used_again() {
        let mut allocator = IdAllocator::new();
        let first = allocator.allocate::<()>();
        allocator.generations[0] = u32::MAX;
        let last = allocator.id::<()>(0);
        allocator.free(0);
        assert_eq!(allocator.allocate::<()>().index(), 1);
        assert!(!allocator.contains(first) && !allocator.contains(last));
    }
}
