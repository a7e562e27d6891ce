//! A crowd's storage: who has which index, and the arrays behind the squads.

use alloc::borrow::Cow;
use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::num::NonZeroU32;

use super::AgentId;
use super::bits::Bits;
use super::moment::Moment;
use super::squad::{ROW, Roster, Row, SEATS, Squad};
use super::sweep::Span;
use crate::Machine;

/// What a squad takes beside its brains.
const SQUAD_BYTES: usize = size_of::<Moment>()
    + size_of::<Roster>()
    + size_of::<[Row; ROW]>()
    + size_of::<[NonZeroU32; SEATS]>();
/// The most that growth leaves unused, for each agent.
const SPARE_BYTES: usize = 8;

#[derive(Clone)]
pub(super) struct Slots<M> {
    alarms: Vec<Moment>,
    rosters: Vec<Roster>,
    rows: Vec<[Row; ROW]>,
    generations: Vec<[NonZeroU32; SEATS]>,
    /// An empty seat keeps its last brain, since an `Option` could double a small one's size.
    brains: Vec<M>,
    free: BinaryHeap<Reverse<u32>>,
    len: usize,
}

impl<M> Slots<M> {
    pub const fn new() -> Self {
        Self {
            alarms: Vec::new(),
            rosters: Vec::new(),
            rows: Vec::new(),
            generations: Vec::new(),
            brains: Vec::new(),
            free: BinaryHeap::new(),
            len: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn count_awake(&self) -> usize {
        self.rosters.iter().map(|roster| roster.awake.count_ones() as usize).sum()
    }

    #[inline]
    pub fn contains(&self, id: AgentId<M>) -> bool {
        let (squad, seat) = (id.index() / SEATS, id.index() % SEATS);
        self.rosters.get(squad).is_some_and(|roster| roster.occupied & 1 << seat != 0)
            && self.generations[squad][seat] == id.generation()
    }

    pub fn next_id(&self) -> AgentId<M> {
        match self.free.peek() {
            Some(&Reverse(index)) => self.id(index as usize),
            None => {
                let index = u32::try_from(self.brains.len()).expect("a crowd holds 2^32 agents");
                AgentId::new(index, NonZeroU32::MIN)
            }
        }
    }

    pub fn ids(&self) -> impl Iterator<Item = AgentId<M>> {
        self.rosters.iter().enumerate().flat_map(move |(squad, roster)| {
            Bits(roster.occupied).map(move |seat| self.id(squad * SEATS + seat))
        })
    }

    /// Adds an agent that is awake.
    pub fn insert(&mut self, brain: M) -> AgentId<M> {
        let id = self.next_id();
        if self.free.pop().is_some() {
            self.brains[id.index()] = brain;
        } else {
            self.push(brain);
        }
        let (mut squad, seat) = self.seat(id.index());
        squad.occupy(seat);
        self.len += 1;
        id
    }

    pub fn vacate(&mut self, index: usize) {
        let (mut squad, seat) = self.seat(index);
        squad.vacate(seat);
        self.len -= 1;
        let generation = &mut self.generations[index / SEATS][seat];
        // A seat that has run out of generations stays empty, so that no id comes back.
        if let Some(next) = generation.checked_add(1) {
            *generation = next;
            self.free.push(Reverse(index as u32));
        }
    }

    pub fn reserve(&mut self, agents: usize) {
        let squads = agents.div_ceil(SEATS);
        self.alarms.reserve_exact(squads);
        self.rosters.reserve_exact(squads);
        self.rows.reserve_exact(squads);
        self.generations.reserve_exact(squads);
        self.brains.reserve_exact(agents);
    }

    #[inline]
    pub fn span(&mut self) -> Span<'_, M> {
        Span {
            first_index: 0,
            alarms: &mut self.alarms,
            rosters: &mut self.rosters,
            rows: &mut self.rows,
            generations: &self.generations,
            brains: &mut self.brains,
        }
    }

    #[inline]
    pub fn seat(&mut self, index: usize) -> (Squad<'_, M>, usize) {
        (self.span().into_squad(index / SEATS), index % SEATS)
    }

    #[inline]
    fn id(&self, index: usize) -> AgentId<M> {
        AgentId::new(index as u32, self.generations[index / SEATS][index % SEATS])
    }

    fn push(&mut self, brain: M) {
        let seats = self.brains.len();
        if seats == self.brains.capacity() {
            // Still a constant factor, but doubling would take more than all the bookkeeping.
            let agent_bytes = size_of::<M>() + SQUAD_BYTES.div_ceil(SEATS);
            self.reserve((seats / agent_bytes * SPARE_BYTES).max(SEATS));
        }
        if seats.is_multiple_of(SEATS) {
            self.alarms.push(Moment::NEVER);
            self.rosters.push(Roster::EMPTY);
            self.rows.push([Row::EMPTY; ROW]);
            self.generations.push([NonZeroU32::MIN; SEATS]);
        }
        self.brains.push(brain);
    }
}

impl<M: Machine + Clone> Slots<M> {
    /// An agent's brain with its time paid up to `now`.
    #[inline]
    pub fn read(&self, index: usize, now: Moment) -> Cow<'_, M> {
        let (squad, seat) = (index / SEATS, index % SEATS);
        let mut brain = Cow::Borrowed(&self.brains[index]);
        if self.rosters[squad].awake & 1 << seat == 0 {
            brain.to_mut().skip(now.since(self.rows[squad][seat / ROW].paid[seat % ROW]));
        }
        brain
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seat_that_runs_out_of_generations_is_not_used_again() {
        let mut slots = Slots::new();
        let first = slots.insert(());
        slots.generations[0][0] = NonZeroU32::MAX;
        let last = slots.id(0);
        slots.vacate(0);
        assert_eq!(slots.insert(()).index(), 1);
        assert!(!slots.contains(first) && !slots.contains(last));
    }
}
