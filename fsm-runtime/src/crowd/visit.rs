//! One agent's step, and what it leaves to be done afterwards.
//!
//! The loops that step agents do no bookkeeping themselves: they are short of registers as it is.

use super::Hosts;
use super::moment::{Frame, Moment};
use super::register::Register;
use super::seat::Seat;
use super::turns::{self, ANY_STATE};
use crate::Machine;

/// The most agents that may be visited before the leavers are taken.
pub(super) const BATCH: usize = 256;

/// An agent that is no longer called.
#[derive(Clone, Copy)]
pub(super) struct Leaver {
    pub index: u32,
    /// The alarm that the wheel lacks for it, else `NEVER`.
    pub alarm: Moment,
}

/// Steps called agents, and notes those that do not simply take their step and stay awake.
pub(super) struct Visitor<'a> {
    register: &'a Register,
    frame: Frame,
    leavers: [Leaver; BATCH],
    left: usize,
    /// The agents whose alarm had been changed since the one that rang.
    pub not_due: u64,
    pub no_host: u64,
}

impl<'a> Visitor<'a> {
    #[inline]
    pub fn new(register: &'a Register, frame: Frame) -> Self {
        let leavers = [Leaver { index: 0, alarm: Moment(0) }; BATCH];
        Self { register, frame, leavers, left: 0, not_due: 0, no_host: 0 }
    }

    #[inline]
    pub fn take_leavers(&mut self) -> &[Leaver] {
        &self.leavers[..core::mem::take(&mut self.left)]
    }

    #[inline(always)]
    pub fn visit<M: Machine, S: Hosts<M> + ?Sized>(
        &mut self,
        hosts: &mut S,
        seat: &mut Seat<M>,
        index: usize,
    ) {
        self.visit_in::<ANY_STATE, M, S>(hosts, seat, index);
    }

    /// The same, with the code of `STATE` alone. Returns false, and takes no step, if the agent is
    /// in another.
    #[inline(always)]
    pub fn visit_in<const STATE: usize, M: Machine, S: Hosts<M> + ?Sized>(
        &mut self,
        hosts: &mut S,
        seat: &mut Seat<M>,
        index: usize,
    ) -> bool {
        let frame = self.frame;
        if M::FSM_CAN_SLEEP && !seat.is_awake() {
            rare_if(M::FSM_TICKS);
            if seat.alarm > frame.now {
                rare_if(true);
                self.not_due += 1;
                self.leave(index, Moment::NEVER);
                return true;
            }
            seat.wake(frame.before);
        }
        if STATE != ANY_STATE && seat.brain.fsm_main_tag() != STATE {
            return false;
        }
        match turns::step::<STATE, M, S>(hosts, self.register.id(index), &mut seat.brain, frame.dt)
        {
            Some(sleep) if sleep.is_zero() => {}
            Some(sleep) => {
                rare_if(M::FSM_TICKS);
                turns::record(hosts, self.register.id(index), &self.register.wake_check);
                self.leave(index, seat.sleep(frame.now, sleep).unwrap_or(Moment::NEVER));
            }
            None => {
                rare_if(true);
                seat.brain.fsm_skip_unobserved(frame.dt);
                self.no_host += 1;
            }
        }
        true
    }

    #[inline(always)]
    fn leave(&mut self, index: usize, alarm: Moment) {
        self.leavers[self.left % BATCH] = Leaver { index: index as u32, alarm };
        self.left += 1;
    }
}

/// Tells the compiler to keep this path out of the others' way.
#[inline(always)]
fn rare_if(is_rare: bool) {
    #[cold]
    #[inline]
    fn rare() {}

    if is_rare {
        rare();
    }
}
