use alloc::vec::Vec;

use super::AgentId;
use crate::Drive;
use crate::prefetch::prefetch;

/// Lends a crowd the host of each agent that it runs.
///
/// A slice, array or `Vec` of hosts does so by [`AgentId::index`]. Implement it for a world whose
/// hosts are put together on the spot, from borrowed parts.
///
/// ```
#[doc = minefield!()]
/// /// Only the mines in the loaded part of the map have a host.
/// struct Map { loaded: std::ops::Range<usize> }
///
/// impl Hosts<Mine> for Map {
///     fn lend(&mut self, id: AgentId<Mine>, turn: impl Turn<Mine>) {
///         if self.loaded.contains(&id.index()) {
///             turn.run(&mut Spot);
///         }
///     }
/// }
///
/// let report = mines.send_all(&mut Map { loaded: 1..3 }, Event::Touched);
/// assert_eq!((report.ran, report.no_host), (2, 1));
/// ```
pub trait Hosts<M> {
    /// Whether a step may run the agents in any order, because none sees what another does.
    ///
    /// The crowd then steps agents in the same state one after another, which is faster for
    /// machines with `tick` blocks. That order is the same on every run and every platform, but
    /// a later release may pick another. True for slices, arrays and `Vec`s.
    const ANY_ORDER: bool = false;

    /// Calls [`turn.run`](Turn::run) with the host of `id`, or drops the turn if there is none.
    fn lend(&mut self, id: AgentId<M>, turn: impl Turn<M>);

    /// A hint that the agent at `index`, if there is one, will soon be run.
    #[doc(hidden)]
    #[inline(always)]
    fn fsm_prefetch(&self, _index: usize) {}
}

/// What a crowd is about to do with one agent, once it has the host. Only the crowd makes turns.
///
/// ```
#[doc = minefield!()]
/// /// Lends one host to all agents, and counts their turns.
/// struct Shared { spot: Spot, turns: u32 }
///
/// impl Hosts<Mine> for Shared {
///     fn lend(&mut self, _: AgentId<Mine>, turn: impl Turn<Mine>) {
///         self.turns += 1;
///         turn.run(&mut self.spot);
///     }
/// }
///
/// let mut shared = Shared { spot: Spot, turns: 0 };
/// mines.send_all(&mut shared, Event::Touched);
/// assert_eq!(shared.turns, 3);
/// ```
pub trait Turn<M>: Sealed {
    /// Runs the agent with this host.
    fn run<H: ?Sized>(self, host: &mut H)
    where
        M: Drive<H>;
}

pub trait Sealed {}

macro_rules! by_index {
    ($hosts:ty $(, $length:ident)?) => {
        impl<M: Drive<H>, H $(, const $length: usize)?> Hosts<M> for $hosts {
            const ANY_ORDER: bool = true;

            #[inline(always)]
            fn lend(&mut self, id: AgentId<M>, turn: impl Turn<M>) {
                if let Some(host) = self.get_mut(id.index()) {
                    turn.run(host);
                }
            }

            #[inline(always)]
            fn fsm_prefetch(&self, index: usize) {
                prefetch(self, index);
            }
        }
    };
}

by_index!([H]);
by_index!([H; N], N);
by_index!(Vec<H>);
