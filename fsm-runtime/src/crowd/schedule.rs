//! Who sleeps until when, and who is called for the next step.

use alloc::vec::Vec;
use core::cell::Cell;
use core::mem;

use super::bits::{Bits, IndexSet, WORD};
use super::memory::grow_sparingly;
use super::moment::{Frame, Moment};
use super::register::Register;
use super::seat::Seat;
use super::sweep::{Agenda, Span, Sweep};
use super::wheel::{Alarm, Wheel};
use super::{Hosts, Report};
use crate::{Machine, Time};

#[derive(Clone)]
pub(super) struct Schedule<M> {
    pub seats: Vec<Seat<M>>,
    /// Between steps, exactly the agents that are awake.
    pub called: IndexSet,
    pub wheel: Wheel,
    /// Set during a step, so also after a host has panicked in one.
    stepping: bool,
}

impl<M> Schedule<M> {
    pub const fn new() -> Self {
        Self { seats: Vec::new(), called: IndexSet::new(), wheel: Wheel::new(), stepping: false }
    }

    /// Seats an agent that is awake, at an empty seat or just past the last.
    pub fn occupy(&mut self, index: usize, brain: M) {
        if let Some(seat) = self.seats.get_mut(index) {
            *seat = Seat::awake(brain);
        } else {
            grow_sparingly(&mut self.seats, 1);
            self.seats.push(Seat::awake(brain));
            self.called.grow(self.seats.len());
            self.tidy_wheel();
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
            self.tidy_wheel();
        }
    }

    /// Moves time on, and calls those whose alarms ring.
    pub fn begin_step(&mut self, dt: Time) -> Frame {
        if mem::replace(&mut self.stepping, true) {
            // Those that fell asleep just before the panic have no alarms yet.
            self.rebuild_wheel();
        }
        let frame = Frame::new(self.wheel.now(), dt);
        if frame.ends_era {
            self.wheel.restart(frame.now, self.seats.len());
            self.called.suspect_all();
        } else {
            self.wheel.advance(frame.now, |index| self.called.insert(index));
        }
        frame
    }

    #[inline]
    pub fn end_step(&mut self) {
        self.stepping = false;
        self.tidy_wheel();
    }

    #[inline]
    fn tidy_wheel(&mut self) {
        if self.wheel.is_unfit_for(self.seats.len()) {
            self.rebuild_wheel();
        }
    }

    #[cold]
    fn rebuild_wheel(&mut self) {
        let now = self.wheel.now();
        self.wheel.restart(now, self.seats.len());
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
        let Self { seats, called: IndexSet { words, summary }, wheel, .. } = self;
        let summary = Cell::from_mut(summary.as_mut_slice()).as_slice_of_cells();
        let squads = summary
            .iter()
            .enumerate()
            .flat_map(|(number, word)| Bits(word.get()).map(move |place| number * WORD + place));
        let span = Span { first_index: 0, seats, called: words, register };
        let agenda = &mut Direct { wheel, summary };
        let report = Sweep { span, hosts, agenda, frame }.run(squads);
        self.end_step();
        report
    }
}

/// The agenda of a step on one core.
struct Direct<'a> {
    wheel: &'a mut Wheel,
    summary: &'a [Cell<u64>],
}

impl Agenda for Direct<'_> {
    #[inline(always)]
    fn set_alarm(&mut self, alarm: Alarm) {
        self.wheel.set(alarm);
    }

    #[inline(always)]
    fn note_squad(&mut self, squad: usize, called: u64) {
        self.summary[squad / WORD]
            .update(|word| word & !(u64::from(called == 0) << (squad % WORD)));
    }
}
