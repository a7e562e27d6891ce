//! One agent's step, and what it leaves to be done afterwards.
//!
//! The loops that step agents leave the bookkeeping for later, to keep their CPU registers free.

use super::Hosts;
use super::allocator::IdAllocator;
use super::moment::{Frame, Moment};
use super::slot::Slot;
use super::turns::{self, ANY_STATE};
use crate::Machine;

/// The most agents that may be visited before the sleepers are taken.
pub(super) const BATCH: usize = 256;

/// An agent that has fallen asleep, or that turned out not to be due.
#[derive(Clone, Copy)]
pub(super) struct Sleeper {
    pub index: u32,
    /// The alarm to add to the wheel, or `NEVER` if it needs none.
    pub alarm: Moment,
}

/// Steps ready agents, and notes those that do not simply take their step and stay awake.
pub(super) struct Visitor<'a> {
    allocator: &'a IdAllocator,
    frame: Frame,
    sleepers: [Sleeper; BATCH],
    sleeper_count: usize,
    /// The number of agents for which an outdated alarm rang.
    pub not_due: u64,
    pub no_host: u64,
}

impl<'a> Visitor<'a> {
    #[inline]
    pub fn new(allocator: &'a IdAllocator, frame: Frame) -> Self {
        let sleepers = [Sleeper { index: 0, alarm: Moment(0) }; BATCH];
        Self { allocator, frame, sleepers, sleeper_count: 0, not_due: 0, no_host: 0 }
    }

    #[inline]
    pub fn take_sleepers(&mut self) -> &[Sleeper] {
        &self.sleepers[..core::mem::take(&mut self.sleeper_count)]
    }

    #[inline(always)]
    pub fn visit<M: Machine, S: Hosts<M> + ?Sized>(
        &mut self,
        hosts: &mut S,
        slot: &mut Slot<M>,
        index: usize,
    ) {
        self.visit_in::<ANY_STATE, M, S>(hosts, slot, index);
    }

    /// Like `visit`, but compiled for `STATE` alone. Returns false, and takes no step, if the agent
    /// is in another state.
    #[inline(always)]
    pub fn visit_in<const STATE: usize, M: Machine, S: Hosts<M> + ?Sized>(
        &mut self,
        hosts: &mut S,
        slot: &mut Slot<M>,
        index: usize,
    ) -> bool {
        let frame = self.frame;
        if M::FSM_CAN_SLEEP && !slot.is_awake() {
            cold_if(M::FSM_TICKS);
            if slot.alarm > frame.now {
                cold_if(true);
                self.not_due += 1;
                self.note_sleeper(index, Moment::NEVER);
                return true;
            }
            slot.wake(frame.before);
        }
        if STATE != ANY_STATE && slot.brain.fsm_main_tag() != STATE {
            return false;
        }
        match turns::step::<STATE, M, S>(hosts, self.allocator.id(index), &mut slot.brain, frame.dt)
        {
            Some(sleep) if sleep.is_zero() => {}
            Some(sleep) => {
                cold_if(M::FSM_TICKS);
                turns::record(hosts, self.allocator.id(index), &self.allocator.wake_check);
                self.note_sleeper(index, slot.sleep(frame.now, sleep).unwrap_or(Moment::NEVER));
            }
            None => {
                cold_if(true);
                slot.brain.fsm_skip_unobserved(frame.dt);
                self.no_host += 1;
            }
        }
        true
    }

    #[inline(always)]
    fn note_sleeper(&mut self, index: usize, alarm: Moment) {
        self.sleepers[self.sleeper_count % BATCH] = Sleeper { index: index as u32, alarm };
        self.sleeper_count += 1;
    }
}

/// Tells the optimiser that the calling path is unlikely.
#[inline(always)]
fn cold_if(is_rare: bool) {
    #[cold]
    #[inline]
    fn rare() {}

    if is_rare {
        rare();
    }
}
