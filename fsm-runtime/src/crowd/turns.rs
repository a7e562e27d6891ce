//! The things that a crowd does with a host. A function returns `None` if there was no host.

use super::hosts::Sealed;
use super::{AgentId, Hosts, Turn, WakeCheck};
use crate::{Drive, Machine, Time};

/// Stands for a state's id when the agent may be in any state.
pub(super) const ANY_STATE: usize = usize::MAX;

/// How long a machine may sleep: zero if it must stay awake.
#[inline(always)]
pub(super) fn sleep_of<M: Drive<H>, H: ?Sized>(brain: &M, host: &H) -> Time {
    if M::FSM_CAN_SLEEP {
        brain.fsm_sleep(host).unwrap_or(Time::MAX)
    } else if brain.is_done() {
        Time::MAX
    } else {
        Time::ZERO
    }
}

/// Steps an agent, and returns how long it may sleep.
#[inline(always)]
pub(super) fn step<const STATE: usize, M, S>(
    hosts: &mut S,
    id: AgentId<M>,
    brain: &mut M,
    dt: Time,
) -> Option<Time>
where
    S: Hosts<M> + ?Sized,
{
    let mut sleep = None;
    hosts.lend(id, Step::<M, STATE> { brain, dt, sleep: &mut sleep });
    sleep
}

/// Sends an event, and returns whether a rule fired and how long the agent may sleep.
#[inline]
pub(super) fn send<M: Machine, S>(
    hosts: &mut S,
    id: AgentId<M>,
    brain: &mut M,
    event: M::Event,
) -> Option<(bool, Time)>
where
    S: Hosts<M> + ?Sized,
{
    let mut outcome = None;
    hosts.lend(id, SendEvent { brain, event, outcome: &mut outcome });
    outcome
}

/// Asks an agent how long it may sleep. The inner `None` means that there is no limit.
#[inline]
pub(super) fn ask<M, S>(hosts: &mut S, id: AgentId<M>, brain: &M) -> Option<Option<Time>>
where
    S: Hosts<M> + ?Sized,
{
    let mut sleep = None;
    hosts.lend(id, AskSleep { brain, sleep: &mut sleep });
    sleep
}

pub(super) fn stop<M, S>(hosts: &mut S, id: AgentId<M>, brain: M) -> Option<()>
where
    S: Hosts<M> + ?Sized,
{
    let mut stopped = None;
    hosts.lend(id, Stop { brain, stopped: &mut stopped });
    stopped
}

/// Tells the wake check that an agent has just fallen asleep.
#[inline(always)]
pub(super) fn record<M: Machine, S>(hosts: &mut S, id: AgentId<M>, check: &WakeCheck)
where
    S: Hosts<M> + ?Sized,
{
    if const { WakeCheck::is_on::<M>() } {
        hosts.lend(id, Inspect { id, check, left_out: None });
    }
}

/// Shows the wake check a sleeper that is about to miss a step of `dt`.
pub(super) fn check<M, S>(hosts: &mut S, id: AgentId<M>, check: &WakeCheck, brain: &M, dt: Time)
where
    S: Hosts<M> + ?Sized,
{
    hosts.lend(id, Inspect { id, check, left_out: Some((brain, dt)) });
}

struct Inspect<'a, M> {
    id: AgentId<M>,
    check: &'a WakeCheck,
    left_out: Option<(&'a M, Time)>,
}

impl<M> Sealed for Inspect<'_, M> {}

impl<M> Turn<M> for Inspect<'_, M> {
    fn run<H: ?Sized>(self, host: &mut H)
    where
        M: Drive<H>,
    {
        match self.left_out {
            Some((brain, dt)) => self.check.check(self.id.index(), &self.id, brain, host, dt),
            None => self.check.record::<M, H>(self.id.index(), host),
        }
    }
}

/// Each state has a type of its own, so that each of their loops has its own copy of `lend`.
struct Step<'a, M, const STATE: usize> {
    brain: &'a mut M,
    dt: Time,
    sleep: &'a mut Option<Time>,
}

impl<M, const STATE: usize> Sealed for Step<'_, M, STATE> {}

impl<M, const STATE: usize> Turn<M> for Step<'_, M, STATE> {
    #[inline(always)]
    fn run<H: ?Sized>(self, host: &mut H)
    where
        M: Drive<H>,
    {
        self.brain.step(host, self.dt);
        *self.sleep = Some(sleep_of(self.brain, host));
    }
}

struct SendEvent<'a, M, E> {
    brain: &'a mut M,
    event: E,
    outcome: &'a mut Option<(bool, Time)>,
}

impl<M, E> Sealed for SendEvent<'_, M, E> {}

impl<M: Machine<Event = E>, E> Turn<M> for SendEvent<'_, M, E> {
    #[inline]
    fn run<H: ?Sized>(self, host: &mut H)
    where
        M: Drive<H>,
    {
        let fired = self.brain.send(host, self.event);
        *self.outcome = Some((fired, sleep_of(self.brain, host)));
    }
}

struct AskSleep<'a, M> {
    brain: &'a M,
    sleep: &'a mut Option<Option<Time>>,
}

impl<M> Sealed for AskSleep<'_, M> {}

impl<M> Turn<M> for AskSleep<'_, M> {
    #[inline]
    fn run<H: ?Sized>(self, host: &mut H)
    where
        M: Drive<H>,
    {
        *self.sleep = Some(match M::FSM_CAN_SLEEP {
            true => self.brain.fsm_sleep(host),
            // Such a machine must get no alarm.
            false => (!self.brain.is_done()).then_some(Time::ZERO),
        });
    }
}

struct Stop<'a, M> {
    brain: M,
    stopped: &'a mut Option<()>,
}

impl<M> Sealed for Stop<'_, M> {}

impl<M> Turn<M> for Stop<'_, M> {
    fn run<H: ?Sized>(self, host: &mut H)
    where
        M: Drive<H>,
    {
        self.brain.stop(host);
        *self.stopped = Some(());
    }
}
