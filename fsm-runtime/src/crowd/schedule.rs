//! Who sleeps until when, and who is called for the next step.

use alloc::vec::Vec;
use core::cell::Cell;

use super::bits::{Bits, IndexSet, WORD};
use super::memory::push_sparingly;
use super::moment::{Frame, Moment};
use super::register::Register;
use super::seat::Seat;
use super::sweep::Span;
use super::wheel::{Alarm, Wheel};
use super::{Hosts, Report};
use crate::{Machine, Time};

#[derive(Clone)]
pub(super) struct Schedule<M> {
    pub seats: Vec<Seat<M>>,
    /// Between steps, exactly the agents that are awake.
    pub called: IndexSet,
    pub wheel: Wheel,
}

impl<M> Schedule<M> {
    pub const fn new() -> Self {
        Self { seats: Vec::new(), called: IndexSet::new(), wheel: Wheel::new() }
    }

    /// Seats an agent that is awake, at an empty seat or just past the last.
    pub fn occupy(&mut self, index: usize, brain: M) {
        if let Some(seat) = self.seats.get_mut(index) {
            *seat = Seat::awake(brain);
        } else {
            // This leaves at most one byte an agent unused.
            push_sparingly(&mut self.seats, Seat::awake(brain), size_of::<Seat<M>>());
            self.called.grow(self.seats.len());
        }
        self.called.insert(index);
    }

    pub fn vacate(&mut self, index: usize) {
        self.seats[index].vacate();
        self.called.remove(index);
    }

    /// Puts an awake agent to sleep for `length`, unless that is zero.
    #[inline]
    pub fn rest(&mut self, index: usize, length: Time) {
        if length.is_zero() {
            return;
        }
        self.called.remove(index);
        if let Some(at) = self.seats[index].sleep(self.wheel.now(), length) {
            self.wheel.set(Alarm { at, index: index as u32 });
            self.drop_stale_alarms();
        }
    }

    /// Moves time on, and calls those whose alarms ring.
    pub fn begin_step(&mut self, dt: Time) -> Frame {
        let frame = Frame::new(self.wheel.now(), dt);
        if frame.ends_era {
            self.wheel.restart(frame.now);
            // Any squad may have a sleeper that comes due, and `Span` has no summary to mark.
            for squad in 0..self.called.words.len() {
                self.called.summary[squad / WORD] |= 1 << (squad % WORD);
            }
        } else {
            self.wheel.advance(frame.now, |index| self.called.insert(index));
        }
        frame
    }

    /// Builds the wheel anew once an eighth of it must be stale, which bounds its memory at a
    /// constant cost for each alarm that is set.
    #[inline]
    pub fn drop_stale_alarms(&mut self) {
        if self.wheel.holds_over(self.seats.len() + self.seats.len() / 8) {
            self.rebuild_wheel();
        }
    }

    #[cold]
    fn rebuild_wheel(&mut self) {
        let now = self.wheel.now();
        self.wheel.restart(now);
        for (seat, index) in self.seats.iter().zip(0..) {
            if now < seat.alarm && seat.alarm < Moment::NEVER {
                self.wheel.set(Alarm { at: seat.alarm, index });
            }
        }
    }
}

impl<M: Machine> Schedule<M> {
    /// Pays an agent's time and calls it for the next step.
    #[inline]
    pub fn wake(&mut self, index: usize) -> &mut M {
        self.called.insert(index);
        let seat = &mut self.seats[index];
        seat.wake(self.wheel.now());
        &mut seat.brain
    }

    pub fn step<S>(&mut self, register: &Register, hosts: &mut S, dt: Time) -> Report
    where
        S: Hosts<M> + ?Sized,
    {
        let frame = self.begin_step(dt);
        let Self { seats, called: IndexSet { words, summary }, wheel } = self;
        let mut span = Span { first_index: 0, seats, called: words, register };
        if frame.ends_era {
            span.end_era(hosts, frame, |alarm| wheel.set(alarm));
        }
        let summary = Cell::from_mut(summary.as_mut_slice()).as_slice_of_cells();
        let squads = summary
            .iter()
            .enumerate()
            .flat_map(|(number, word)| Bits(word.get()).map(move |place| number * WORD + place));
        let emptied = |squad: usize| summary[squad / WORD].update(|w| w & !(1 << (squad % WORD)));
        let report = span.sweep(hosts, frame, squads, |alarm| wheel.set(alarm), emptied);
        self.drop_stale_alarms();
        report
    }
}
