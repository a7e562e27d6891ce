//! Spawns for a game that keeps its hosts in a `Vec`, by index.

use alloc::vec::Vec;
use core::cmp::Ordering;

use super::{AgentError, AgentId, Crowd};
use crate::support::KindOf;
use crate::{Drive, Machine};

impl<M: Machine> Crowd<M> {
    /// Puts `host` at the new agent's index in `hosts`, and starts a machine with it.
    ///
    /// The host is pushed, or replaces that of an agent which is gone.
    ///
    /// ```
    #[doc = minefield!()]
    /// let mut spots = Vec::from(spots);
    /// mines.despawn(&mut spots, ids[1])?;
    /// let id = mines.spawn_into(&mut spots, Spot, 0)?;
    /// assert_eq!((id.index(), spots.len()), (1, 3));
    /// # Ok::<(), AgentError>(())
    /// ```
    ///
    /// # Errors
    /// If `hosts` lacks the host of an earlier agent, so that this one cannot get its place.
    ///
    /// # Panics
    /// If the crowd would hold 2^31 agents.
    pub fn spawn_into<H>(
        &mut self,
        hosts: &mut Vec<H>,
        host: H,
        seed: u64,
    ) -> Result<AgentId<M>, AgentError>
    where
        M: Drive<H>,
    {
        Ok(self.spawn(self.place(hosts, host)?, seed))
    }

    /// Like [`spawn_into`](Self::spawn_into), in a crowd of the `Brain` of an interface.
    ///
    /// ```
    /// use fsm_lang::crowd::Crowd;
    ///
    /// fsm_lang::fsm! {
    ///     interface Pest {}
    ///     machine Moth: Pest { state Fly { after 2s -> Gone; } final Gone; }
    /// }
    /// struct Body;
    /// impl pest::Host for Body {}
    /// impl moth::Host for Body {}
    ///
    /// let (mut pests, mut bodies) = (Crowd::<pest::Brain>::new(), Vec::new());
    /// let id = pests.spawn_kind_into(pest::Kind::Moth, &mut bodies, Body, 7).unwrap();
    /// assert_eq!((id.index(), bodies.len()), (0, 1));
    /// ```
    ///
    /// # Errors
    /// If `hosts` lacks the host of an earlier agent, so that this one cannot get its place.
    ///
    /// # Panics
    /// If the crowd would hold 2^31 agents.
    pub fn spawn_kind_into<H>(
        &mut self,
        kind: impl KindOf<M>,
        hosts: &mut Vec<H>,
        host: H,
        seed: u64,
    ) -> Result<AgentId<M>, AgentError>
    where
        M: Drive<H>,
    {
        Ok(self.spawn_kind(kind, self.place(hosts, host)?, seed))
    }

    fn place<'a, H>(&self, hosts: &'a mut Vec<H>, host: H) -> Result<&'a mut H, AgentError> {
        let index = self.next_id().index();
        match index.cmp(&hosts.len()) {
            Ordering::Less => hosts[index] = host,
            Ordering::Equal => hosts.push(host),
            Ordering::Greater => return Err(AgentError::NoHost),
        }
        Ok(&mut hosts[index])
    }
}
