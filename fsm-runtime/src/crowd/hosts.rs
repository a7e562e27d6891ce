use alloc::vec::Vec;

use super::AgentId;
use crate::Drive;

/// Lends a crowd the host of each agent that it runs.
///
/// A slice, array or `Vec` of hosts does so by [`AgentId::index`]. Implement it for a world whose
/// hosts are put together on the spot, from borrowed parts.
pub trait Hosts<M> {
    /// Whether a step may run the agents in any order, because none sees what another does.
    ///
    /// The crowd then steps agents in the same state one after another, which is faster for
    /// machines with `tick` blocks. The order is still the same on every run. True for slices,
    /// arrays and `Vec`s.
    const ANY_ORDER: bool = false;

    /// Calls [`turn.run`](Turn::run) with the host of `id`, or drops the turn if there is none.
    fn lend(&mut self, id: AgentId<M>, turn: impl Turn<M>);
}

/// What a crowd is about to do with one agent, once it has the host. Only the crowd makes turns.
pub trait Turn<M>: Sealed {
    /// Does it.
    fn run<H: ?Sized>(self, host: &mut H)
    where
        M: Drive<H>;
}

pub trait Sealed {}

impl<M: Drive<H>, H> Hosts<M> for [H] {
    const ANY_ORDER: bool = true;

    #[inline(always)]
    fn lend(&mut self, id: AgentId<M>, turn: impl Turn<M>) {
        if let Some(host) = self.get_mut(id.index()) {
            turn.run(host);
        }
    }
}

impl<M: Drive<H>, H, const N: usize> Hosts<M> for [H; N] {
    const ANY_ORDER: bool = true;

    #[inline(always)]
    fn lend(&mut self, id: AgentId<M>, turn: impl Turn<M>) {
        self.as_mut_slice().lend(id, turn);
    }
}

impl<M: Drive<H>, H> Hosts<M> for Vec<H> {
    const ANY_ORDER: bool = true;

    #[inline(always)]
    fn lend(&mut self, id: AgentId<M>, turn: impl Turn<M>) {
        self.as_mut_slice().lend(id, turn);
    }
}
