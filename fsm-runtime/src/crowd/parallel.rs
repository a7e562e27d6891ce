//! Stepping on several cores.

use alloc::vec::Vec;

use super::moment::Frame;
use super::squad::SEATS;
use super::sweep::Span;
use super::{AgentId, Crowd, Hosts, Mail, Report, Turn};
use crate::{Drive, Machine, Time};

/// A step is cut into about so many parts, whatever the number of cores, so that the forks and
/// joins of an outbox are the same on every computer.
const PARTS: usize = 64;

/// The part of a world that agents only read, and from which their hosts are put together on
/// several cores.
pub trait ParHosts<M>: Sync {
    /// What one agent may change.
    type Body: Send;
    /// Where agents leave what is meant for others.
    type Outbox: Outbox;

    /// As [`Hosts::ANY_ORDER`]. If true, the order within the outbox is not that of the indices.
    const ANY_ORDER: bool = false;

    /// Calls [`turn.run`](Turn::run) with the host of `id`, or drops the turn if there is none.
    fn lend(
        &self,
        id: AgentId<M>,
        body: &mut Self::Body,
        outbox: &mut Self::Outbox,
        turn: impl Turn<M>,
    );
}

/// Something that agents only add to, so that each core can fill one of its own.
///
/// [`Mail`], `Vec` and `()` are outboxes, and so are pairs and triples of outboxes.
pub trait Outbox: Send {
    /// An empty outbox of the same kind.
    #[must_use]
    fn fork(&self) -> Self;

    /// Adds what agents with higher indices have left in a fork.
    fn join(&mut self, later: Self);
}

impl<M: Machine + Clone + Send> Crowd<M> {
    /// [`step`](Self::step) on rayon's threads, for hosts that share nothing.
    pub fn par_step<H: Send>(&mut self, hosts: &mut [H], dt: impl Into<Time>) -> Report
    where
        M: Drive<H>,
    {
        self.par_step_with(&Apart(core::marker::PhantomData), hosts, &mut (), dt)
    }

    /// [`step`](Self::step) on rayon's threads, for hosts that read a shared world, change their
    /// own body and add to an outbox.
    ///
    /// The bodies go by [`AgentId::index`]. They and the outbox end up as after a step on one core.
    pub fn par_step_with<W: ParHosts<M> + ?Sized>(
        &mut self,
        world: &W,
        bodies: &mut [W::Body],
        outbox: &mut W::Outbox,
        dt: impl Into<Time>,
    ) -> Report {
        let frame = Frame::advance(&mut self.now, dt.into());
        let span = self.slots.span();
        let squads_per_part = span.len().div_ceil(PARTS);
        Part { world, bodies, outbox, first_index: 0 }.sweep(span, frame, squads_per_part)
    }
}

/// The hosts of one span.
struct Part<'a, W: ?Sized, B, O> {
    world: &'a W,
    bodies: &'a mut [B],
    outbox: &'a mut O,
    first_index: usize,
}

impl<W: ?Sized, B: Send, O: Outbox> Part<'_, W, B, O> {
    fn sweep<M>(mut self, span: Span<'_, M>, frame: Frame, squads_per_part: usize) -> Report
    where
        M: Machine + Send,
        W: ParHosts<M, Body = B, Outbox = O>,
    {
        if span.len() <= squads_per_part {
            return span.sweep(&mut self, frame);
        }
        let Self { world, bodies, outbox, first_index } = self;
        let half = span.len() / 2;
        let (early_span, late_span) = span.split_at(half);
        let (bodies, late_bodies) = bodies.split_at_mut(bodies.len().min(half * SEATS));
        let mut fork = outbox.fork();
        let early = Part { world, bodies, outbox: &mut *outbox, first_index };
        let first_index = late_span.first_index;
        let late = Part { world, bodies: late_bodies, outbox: &mut fork, first_index };
        let (mut report, late_report) = rayon_core::join(
            || early.sweep(early_span, frame, squads_per_part),
            || late.sweep(late_span, frame, squads_per_part),
        );
        outbox.join(fork);
        report += late_report;
        report
    }
}

impl<M, W: ParHosts<M> + ?Sized> Hosts<M> for Part<'_, W, W::Body, W::Outbox> {
    const ANY_ORDER: bool = W::ANY_ORDER;

    #[inline(always)]
    fn lend(&mut self, id: AgentId<M>, turn: impl Turn<M>) {
        if let Some(body) = self.bodies.get_mut(id.index() - self.first_index) {
            self.world.lend(id, body, self.outbox, turn);
        }
    }
}

/// The world of bodies that are their own hosts.
struct Apart<H>(core::marker::PhantomData<fn(H)>);

impl<M: Drive<H>, H: Send> ParHosts<M> for Apart<H> {
    type Body = H;
    type Outbox = ();
    const ANY_ORDER: bool = true;

    #[inline(always)]
    fn lend(&self, _: AgentId<M>, body: &mut H, (): &mut (), turn: impl Turn<M>) {
        turn.run(body);
    }
}

impl<M: Machine<Event: Send>> Outbox for Mail<M> {
    fn fork(&self) -> Self {
        self.blank()
    }

    fn join(&mut self, later: Self) {
        self.append(later);
    }
}

impl<T: Send> Outbox for Vec<T> {
    fn fork(&self) -> Self {
        Self::new()
    }

    fn join(&mut self, later: Self) {
        self.extend(later);
    }
}

impl Outbox for () {
    fn fork(&self) {}

    fn join(&mut self, (): Self) {}
}

macro_rules! tuple_outbox {
    ($($part:ident $place:tt),*) => {
        impl<$($part: Outbox),*> Outbox for ($($part,)*) {
            fn fork(&self) -> Self {
                ($(self.$place.fork(),)*)
            }

            fn join(&mut self, later: Self) {
                $(self.$place.join(later.$place);)*
            }
        }
    };
}

tuple_outbox!(A 0, B 1);
tuple_outbox!(A 0, B 1, C 2);
