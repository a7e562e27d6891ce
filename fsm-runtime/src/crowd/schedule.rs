//! Tracks when each sleeper is due, and which agents are ready for the next step.

use alloc::vec::Vec;
use core::cell::Cell;
use core::mem;

use super::allocator::IdAllocator;
use super::bits::{Bits, IndexSet, WORD};
use super::memory::grow_sparingly;
use super::moment::{Frame, Moment};
use super::slot::Slot;
use super::sweep::{Sink, Span, Sweep};
use super::wheel::{Alarm, Wheel};
use super::{Hosts, Report};
use crate::{Machine, Time};

#[derive(Clone)]
pub(super) struct Schedule<M> {
    /// One for each index so far, or none at all in a loaded crowd that has had no agent since.
    pub slots: Vec<Slot<M>>,
    /// Between steps, these are exactly the agents that are awake.
    pub ready: IndexSet,
    pub wheel: Wheel,
    /// True during a step. It stays true if a host panics in one.
    stepping: bool,
}

impl<M> Schedule<M> {
    pub const fn new() -> Self {
        Self { slots: Vec::new(), ready: IndexSet::new(), wheel: Wheel::new(), stepping: false }
    }

    #[cfg(feature = "serde")]
    pub fn at(now: Moment) -> Self {
        let mut schedule = Self::new();
        schedule.wheel.restart(now, 0);
        schedule
    }

    pub fn vacate(&mut self, index: usize) {
        self.slots[index].vacate();
        self.ready.remove(index);
    }

    /// Puts an awake agent to sleep for `length`, unless that is zero.
    #[inline]
    pub fn put_to_sleep(&mut self, index: usize, length: Time) {
        if length.is_zero() {
            return;
        }
        self.ready.remove(index);
        if let Some(at) = self.slots[index].sleep(self.wheel.now(), length) {
            self.wheel.set(Alarm { at, index: index as u32 });
            self.rebuild_wheel_if_needed();
        }
    }

    #[inline]
    pub fn end_step(&mut self) {
        self.stepping = false;
        self.rebuild_wheel_if_needed();
    }

    #[inline]
    fn rebuild_wheel_if_needed(&mut self) {
        if self.wheel.needs_rebuild(self.slots.len()) {
            self.rebuild_wheel();
        }
    }

    #[cold]
    fn rebuild_wheel(&mut self) {
        let now = self.wheel.now();
        self.wheel.restart(now, self.slots.len());
        for (slot, index) in self.slots.iter().zip(0..) {
            if now < slot.alarm && slot.alarm < Moment::NEVER {
                self.wheel.set(Alarm { at: slot.alarm, index });
            }
        }
    }
}

impl<M: Machine> Schedule<M> {
    /// Stores an agent, awake, in an empty slot. It first adds slots for all indices below `end`.
    pub fn occupy(&mut self, index: usize, brain: M, end: usize) {
        if self.slots.len() < end {
            let (more, mut empty) = (end - self.slots.len(), Slot::awake(brain.clone()));
            empty.vacate();
            grow_sparingly(&mut self.slots, more);
            self.slots.resize(end, empty);
            self.ready.grow(end);
            self.rebuild_wheel_if_needed();
        }
        self.slots[index] = Slot::awake(brain);
        self.ready.insert(index);
    }

    /// Moves time on, and makes the agents whose alarms ring ready.
    pub fn begin_step(&mut self, dt: Time) -> Frame {
        if mem::replace(&mut self.stepping, true) {
            // Those that fell asleep just before the panic have no alarms yet.
            self.rebuild_wheel();
        }
        let frame = Frame::new(self.wheel.now(), dt);
        if frame.ends_epoch {
            self.wheel.restart(frame.now, self.slots.len());
            self.ready.mark_all_words();
        } else {
            // Where the order of a step depends on who is ready, an outdated alarm must not count,
            // because a loaded crowd has none.
            self.wheel.advance(frame.now, |index| {
                if !M::FSM_TICKS || self.slots[index].alarm <= frame.now {
                    self.ready.insert(index);
                }
            });
        }
        frame
    }

    /// Brings an agent's clocks up to date, and makes it ready for the next step.
    #[inline]
    pub fn wake(&mut self, index: usize) -> &mut M {
        self.ready.insert(index);
        let slot = &mut self.slots[index];
        slot.wake(self.wheel.now());
        &mut slot.brain
    }

    pub fn step<S>(&mut self, allocator: &IdAllocator, hosts: &mut S, dt: Time) -> Report
    where
        S: Hosts<M> + ?Sized,
    {
        let frame = self.begin_step(dt);
        let Self { slots, ready: IndexSet { words, summary }, wheel, .. } = self;
        let summary = Cell::from_mut(summary.as_mut_slice()).as_slice_of_cells();
        let blocks = summary
            .iter()
            .enumerate()
            .flat_map(|(number, word)| Bits(word.get()).map(move |place| number * WORD + place));
        let span = Span { first_index: 0, slots, ready: words, allocator };
        let sink = &mut DirectSink { wheel, summary };
        let report = Sweep { span, hosts, sink, frame }.run(blocks);
        self.end_step();
        report
    }
}

/// A step on one core writes straight to the schedule.
struct DirectSink<'a> {
    wheel: &'a mut Wheel,
    summary: &'a [Cell<u64>],
}

impl Sink for DirectSink<'_> {
    #[inline(always)]
    fn set_alarm(&mut self, alarm: Alarm) {
        self.wheel.set(alarm);
    }

    #[inline(always)]
    fn note_block(&mut self, block: usize, ready: u64) {
        self.summary[block / WORD].update(|word| word & !(u64::from(ready == 0) << (block % WORD)));
    }
}
