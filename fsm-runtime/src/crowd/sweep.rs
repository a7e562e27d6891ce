//! One step over the *ready* agents, which are those that are awake or whose alarm has rung.

use super::allocator::IdAllocator;
use super::bits::WORD;
use super::block::Block;
use super::moment::{Frame, Moment};
use super::queue::PrefetchQueue;
use super::slot::Slot;
use super::visit::{Sleeper, Visitor};
use super::wheel::Alarm;
use super::{Hosts, Report, turns};
use crate::{Machine, Time};

/// When this many agents of a block are ready, it is faster to step them state by state.
const BUSY: u32 = 20;

/// A range of whole blocks: all of a crowd, or one core's share. An *offset* counts from its start.
pub(super) struct Span<'a, M> {
    pub first_index: usize,
    pub slots: &'a mut [Slot<M>],
    pub ready: &'a mut [u64],
    pub allocator: &'a IdAllocator,
}

/// Receives the bookkeeping that a sweep leaves for later steps.
pub(super) trait Sink {
    fn set_alarm(&mut self, alarm: Alarm);
    /// Is told who in a block is still ready, whenever that may be nobody.
    fn note_block(&mut self, block: usize, ready: u64);
}

pub(super) struct Sweep<'a, M, S: ?Sized, A> {
    pub span: Span<'a, M>,
    pub hosts: &'a mut S,
    pub sink: &'a mut A,
    pub frame: Frame,
}

impl<M: Machine, S: Hosts<M> + ?Sized, A: Sink> Sweep<'_, M, S, A> {
    /// Steps the ready agents of `blocks`, which must be in ascending order.
    #[inline]
    pub fn run(mut self, blocks: impl Iterator<Item = usize>) -> Report {
        if self.frame.ends_epoch {
            self.end_epoch();
        }
        let mut blocks = blocks.peekable();
        if blocks.peek().is_none() {
            return Report::default();
        }
        let (mut queue, mut visitor) =
            (PrefetchQueue::new(), Visitor::new(self.span.allocator, self.frame));
        let mut visited = 0;
        for block in blocks {
            let ready = self.span.ready[block];
            if ready == 0 {
                self.sink.note_block(block, 0);
            }
            if const { S::ANY_ORDER && M::FSM_TICKS } && self.is_busy(block) {
                if !queue.is_empty() {
                    visited += self.step_queue(&mut queue, false, &mut visitor);
                }
                visited += self.step_block(block, &mut visitor);
                continue;
            }
            queue.push_block(block, ready);
            if queue.is_long() {
                visited += self.step_queue(&mut queue, true, &mut visitor);
            }
        }
        visited += self.step_queue(&mut queue, false, &mut visitor);
        let Visitor { not_due, no_host, .. } = visitor;
        Report { ran: visited as u64 - not_due - no_host, no_host, ..Report::default() }
    }

    #[inline]
    fn is_busy(&self, block: usize) -> bool {
        self.span.ready[block].count_ones() >= BUSY && block < self.span.slots.len() / WORD
    }

    #[inline]
    fn step_block(&mut self, block: usize, visitor: &mut Visitor<'_>) -> usize {
        let slots = &mut self.span.slots.as_chunks_mut().0[block];
        let (ready, first_index) = (self.span.ready[block], self.span.first_index + block * WORD);
        Block { slots, first_index, hosts: self.hosts, visitor }.step(ready);
        self.file_sleepers(visitor.take_sleepers());
        ready.count_ones() as usize
    }

    #[inline]
    fn step_queue(
        &mut self,
        queue: &mut PrefetchQueue,
        more_follow: bool,
        visitor: &mut Visitor<'_>,
    ) -> usize {
        let slots = (&mut *self.span.slots, self.span.first_index);
        let visited = queue.step_queue(more_follow, slots, self.hosts, visitor);
        self.file_sleepers(visitor.take_sleepers());
        visited
    }

    #[inline]
    fn file_sleepers(&mut self, sleepers: &[Sleeper]) {
        if !sleepers.is_empty() {
            file_sleepers(sleepers, self.span.first_index, self.span.ready, self.sink);
        }
    }

    /// Sets each sleeper's alarm anew for the next epoch, or makes it ready if it is due in this step.
    #[cold]
    fn end_epoch(&mut self) {
        let Self { span, hosts, sink, frame } = self;
        for (offset, slot) in span.slots.iter_mut().enumerate() {
            let index = span.first_index + offset;
            slot.alarm = Moment::NEVER;
            let Some(id) = span.allocator.current(index).filter(|_| !slot.is_awake()) else {
                continue;
            };
            slot.wake(frame.before);
            let sleep = match turns::ask(*hosts, id, &slot.brain) {
                Some(Some(sleep)) => sleep - frame.dt,
                Some(None) => Time::MAX,
                None => Time::ZERO,
            };
            if sleep.is_zero() {
                span.ready[offset / WORD] |= 1 << (offset % WORD);
                continue;
            }
            slot.brain.skip(frame.dt);
            if let Some(at) = slot.sleep(frame.now, sleep) {
                sink.set_alarm(Alarm { at, index: index as u32 });
            }
        }
    }
}

/// Takes sleepers out of the ready set and files their alarms. As a function of its own, it tells
/// the optimiser that its references do not overlap.
#[inline(never)]
fn file_sleepers(
    sleepers: &[Sleeper],
    first_index: usize,
    ready: &mut [u64],
    sink: &mut impl Sink,
) {
    for &Sleeper { index, alarm } in sleepers {
        let offset = index as usize - first_index;
        ready[offset / WORD] &= !(1 << (offset % WORD));
        sink.note_block(offset / WORD, ready[offset / WORD]);
        if alarm != Moment::NEVER {
            sink.set_alarm(Alarm { at: alarm, index });
        }
    }
}
