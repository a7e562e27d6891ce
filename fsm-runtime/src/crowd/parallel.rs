//! Stepping on several cores.

use alloc::vec::Vec;
use core::marker::PhantomData;

use super::bits::WORD;
use super::moment::Frame;
use super::sweep::{Sink, Span, Sweep};
use super::wheel::Alarm;
use super::{AgentId, Crowd, Hosts, Mail, Report, Turn};
use crate::prefetch::prefetch;
use crate::{Drive, Machine, Time};

/// A step is cut into about so many parts, whatever the number of cores, so that the forks and
/// joins of an outbox are the same on every computer.
const PARTS: usize = 64;

/// The part of a world that agents only read, and from which their hosts are put together on
/// several cores.
///
/// ```
#[doc = minefield!()]
/// struct Ground;
///
/// impl ParHosts<Mine> for Ground {
///     type Body = Spot;
///     /// The mines that have run.
///     type Outbox = Vec<AgentId<Mine>>;
///
///     fn lend(&self, id: AgentId<Mine>, spot: &mut Spot, ran: &mut Self::Outbox, turn: impl Turn<Mine>) {
///         ran.push(id);
///         turn.run(spot);
///     }
/// }
///
/// let mut ran = Vec::new();
/// mines.send(&mut Ground.hosts(&mut spots, &mut ran), ids[2], Event::Touched).unwrap();
/// mines.par_step_with(&Ground, &mut spots, &mut ran, Time::from_secs(2));
/// assert_eq!(ran, [ids[2], ids[2]]);
/// ```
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

    /// The same hosts for the calls that run on one core, such as [`Crowd::deliver`].
    fn hosts<'a>(
        &'a self,
        bodies: &'a mut [Self::Body],
        outbox: &'a mut Self::Outbox,
    ) -> impl Hosts<M> {
        Part { world: self, bodies, outbox, first_index: 0 }
    }
}

/// Something that agents only add to, so that each core can fill one of its own.
///
/// [`Mail`], `Vec` and `()` are outboxes, and so are pairs and triples of outboxes.
///
/// ```
/// use fsm_lang::crowd::Outbox;
///
/// struct Damage(u32);
///
/// impl Outbox for Damage {
///     fn fork(&self) -> Self { Self(0) }
///     fn join(&mut self, later: Self) { self.0 += later.0 }
/// }
///
/// let mut total = Damage(5);
/// let mut other_core = total.fork();
/// other_core.0 += 2;
/// total.join(other_core);
/// assert_eq!(total.0, 7);
/// ```
pub trait Outbox: Send {
    /// An empty outbox of the same kind.
    #[must_use]
    fn fork(&self) -> Self;

    /// Adds what agents with higher indices have left in a fork.
    fn join(&mut self, later: Self);
}

impl<M: Machine + Send> Crowd<M> {
    /// [`step`](Self::step) on rayon's threads, for hosts that share nothing.
    ///
    /// ```
    #[doc = minefield!()]
    /// mines.send_all(&mut spots, Event::Touched);
    /// assert_eq!(mines.par_step(&mut spots, Time::from_secs(2)).ran, 3);
    /// ```
    pub fn par_step<H: Send>(&mut self, hosts: &mut [H], dt: impl Into<Time>) -> Report
    where
        M: Drive<H>,
    {
        self.par_step_with(&IndependentHosts(PhantomData), hosts, &mut (), dt)
    }

    /// [`step`](Self::step) on rayon's threads, for hosts that read a shared world, change their
    /// own body and add to an outbox.
    ///
    /// The bodies go by [`AgentId::index`]. They and the outbox end up as after a step on one core.
    ///
    /// ```
    #[doc = minefield!()]
    /// # struct Ground;
    /// # impl ParHosts<Mine> for Ground {
    /// #     type Body = Spot;
    /// #     type Outbox = Vec<AgentId<Mine>>;
    /// #     fn lend(&self, id: AgentId<Mine>, spot: &mut Spot, ran: &mut Self::Outbox, turn: impl Turn<Mine>) {
    /// #         ran.push(id);
    /// #         turn.run(spot);
    /// #     }
    /// # }
    /// // `Ground` is from the example of `ParHosts`.
    /// let mut ran = Vec::new();
    /// mines.wake_all();
    /// mines.par_step_with(&Ground, &mut spots, &mut ran, Time::frame(60));
    /// assert_eq!(ran, ids);
    /// ```
    pub fn par_step_with<W: ParHosts<M> + ?Sized>(
        &mut self,
        world: &W,
        bodies: &mut [W::Body],
        outbox: &mut W::Outbox,
        dt: impl Into<Time>,
    ) -> Report {
        let dt = dt.into();
        self.prepare_step(&mut world.hosts(bodies, outbox), dt);
        let schedule = &mut self.schedule;
        let frame = schedule.begin_step(dt);
        let (slots, ready) = (&mut schedule.slots, &mut schedule.ready.words);
        let blocks_per_part = ready.len().div_ceil(PARTS);
        let span = Span { first_index: 0, slots, ready, allocator: &self.allocator };
        let part = Part { world, bodies, outbox, first_index: 0 };
        let (report, alarms) = part.sweep(span, frame, blocks_per_part);
        alarms.into_iter().flatten().for_each(|alarm| schedule.wheel.set(alarm));
        schedule.end_step();
        report
    }
}

/// A report, and the alarms that each part has set.
type Swept = (Report, Vec<Vec<Alarm>>);

/// The hosts of one span.
struct Part<'a, W: ?Sized, B, O> {
    world: &'a W,
    bodies: &'a mut [B],
    outbox: &'a mut O,
    first_index: usize,
}

impl<W: ?Sized, B: Send, O: Outbox> Part<'_, W, B, O> {
    fn sweep<M>(self, span: Span<'_, M>, frame: Frame, blocks_per_part: usize) -> Swept
    where
        M: Machine + Send,
        W: ParHosts<M, Body = B, Outbox = O>,
    {
        if span.ready.len() <= blocks_per_part {
            return self.sweep_here(span, frame);
        }
        let Self { world, bodies, outbox, first_index } = self;
        let (early_span, late_span) = halves(span);
        let (bodies, late_bodies) = bodies.split_at_mut(bodies.len().min(early_span.slots.len()));
        let mut fork = outbox.fork();
        let early = Part { world, bodies, outbox: &mut *outbox, first_index };
        let first_index = late_span.first_index;
        let late = Part { world, bodies: late_bodies, outbox: &mut fork, first_index };
        let ((mut report, mut alarms), (late_report, late_alarms)) = rayon_core::join(
            || early.sweep(early_span, frame, blocks_per_part),
            || late.sweep(late_span, frame, blocks_per_part),
        );
        outbox.join(fork);
        report += late_report;
        alarms.extend(late_alarms);
        (report, alarms)
    }

    fn sweep_here<M>(mut self, span: Span<'_, M>, frame: Frame) -> Swept
    where
        M: Machine,
        W: ParHosts<M, Body = B, Outbox = O>,
    {
        let wanted = |&block: &usize| frame.ends_epoch || span.ready[block] != 0;
        let blocks: Vec<usize> = (0..span.ready.len()).filter(wanted).collect();
        let mut alarms = Vec::new();
        let sweep = Sweep { span, hosts: &mut self, sink: &mut alarms, frame };
        (sweep.run(blocks.into_iter()), alloc::vec![alarms])
    }
}

/// A part's alarms are filed once all parts have ended. The summary is left as it was.
impl Sink for Vec<Alarm> {
    #[inline]
    fn set_alarm(&mut self, alarm: Alarm) {
        self.push(alarm);
    }

    #[inline]
    fn note_block(&mut self, _block: usize, _ready: u64) {}
}

fn halves<M>(span: Span<'_, M>) -> (Span<'_, M>, Span<'_, M>) {
    let Span { first_index, slots, ready, allocator } = span;
    let (ready, late_ready) = ready.split_at_mut(ready.len() / 2);
    let (slots, late_slots) = slots.split_at_mut(ready.len() * WORD);
    let middle = first_index + slots.len();
    (
        Span { first_index, slots, ready, allocator },
        Span { first_index: middle, slots: late_slots, ready: late_ready, allocator },
    )
}

impl<M, W: ParHosts<M> + ?Sized> Hosts<M> for Part<'_, W, W::Body, W::Outbox> {
    const ANY_ORDER: bool = W::ANY_ORDER;

    #[inline(always)]
    fn lend(&mut self, id: AgentId<M>, turn: impl Turn<M>) {
        if let Some(body) = self.bodies.get_mut(id.index() - self.first_index) {
            self.world.lend(id, body, self.outbox, turn);
        }
    }

    #[inline(always)]
    fn fsm_prefetch(&self, index: usize) {
        prefetch(self.bodies, index.wrapping_sub(self.first_index));
    }
}

/// The world of bodies that are their own hosts.
struct IndependentHosts<H>(PhantomData<fn(H)>);

impl<M: Drive<H>, H: Send> ParHosts<M> for IndependentHosts<H> {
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
