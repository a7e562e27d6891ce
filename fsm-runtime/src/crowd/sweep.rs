//! One step over the agents that are called: those awake, and those whose alarm has rung.

use super::bits::WORD;
use super::line::Line;
use super::moment::{Frame, Moment};
use super::register::Register;
use super::seat::Seat;
use super::squad::Squad;
use super::visit::{Leaver, Visitor};
use super::wheel::Alarm;
use super::{Hosts, Report, turns};
use crate::{Machine, Time};

/// With so many of a squad called, it pays to step them state by state.
const BUSY: u32 = 20;

/// A run of whole squads: all of a crowd, or one core's share. A *place* counts from its start.
pub(super) struct Span<'a, M> {
    pub first_index: usize,
    pub seats: &'a mut [Seat<M>],
    pub called: &'a mut [u64],
    pub register: &'a Register,
}

/// Hears what a sweep leaves for later steps.
pub(super) trait Agenda {
    fn set_alarm(&mut self, alarm: Alarm);
    /// Hears who in a squad is still called, when that may be nobody.
    fn note_squad(&mut self, squad: usize, called: u64);
}

pub(super) struct Sweep<'a, M, S: ?Sized, A> {
    pub span: Span<'a, M>,
    pub hosts: &'a mut S,
    pub agenda: &'a mut A,
    pub frame: Frame,
}

impl<M: Machine, S: Hosts<M> + ?Sized, A: Agenda> Sweep<'_, M, S, A> {
    /// Steps the called agents of `squads`, which rise. Those that fall asleep are no longer called.
    #[inline]
    pub fn run(mut self, squads: impl Iterator<Item = usize>) -> Report {
        if self.frame.ends_era {
            self.end_era();
        }
        let mut squads = squads.peekable();
        if squads.peek().is_none() {
            return Report::default();
        }
        let (mut line, mut visitor) = (Line::new(), Visitor::new(self.span.register, self.frame));
        let mut visited = 0;
        for squad in squads {
            let called = self.span.called[squad];
            if called == 0 {
                self.agenda.note_squad(squad, 0);
            }
            if const { S::ANY_ORDER && M::FSM_TICKS } && self.is_busy(squad) {
                if !line.is_empty() {
                    visited += self.serve(&mut line, false, &mut visitor);
                }
                visited += self.step_squad(squad, &mut visitor);
                continue;
            }
            line.join(squad, called);
            if line.is_long() {
                visited += self.serve(&mut line, true, &mut visitor);
            }
        }
        visited += self.serve(&mut line, false, &mut visitor);
        let Visitor { not_due, no_host, .. } = visitor;
        Report { ran: visited as u64 - not_due - no_host, no_host, ..Report::default() }
    }

    #[inline]
    fn is_busy(&self, squad: usize) -> bool {
        self.span.called[squad].count_ones() >= BUSY && squad < self.span.seats.len() / WORD
    }

    #[inline]
    fn step_squad(&mut self, squad: usize, visitor: &mut Visitor<'_>) -> usize {
        let seats = &mut self.span.seats.as_chunks_mut().0[squad];
        let (called, first_index) = (self.span.called[squad], self.span.first_index + squad * WORD);
        Squad { seats, first_index, hosts: self.hosts, visitor }.step(called);
        self.dismiss(visitor.take_leavers());
        called.count_ones() as usize
    }

    #[inline]
    fn serve(&mut self, line: &mut Line, more_follow: bool, visitor: &mut Visitor<'_>) -> usize {
        let seats = (&mut *self.span.seats, self.span.first_index);
        let visited = line.serve(more_follow, seats, self.hosts, visitor);
        self.dismiss(visitor.take_leavers());
        visited
    }

    #[inline]
    fn dismiss(&mut self, leavers: &[Leaver]) {
        if !leavers.is_empty() {
            dismiss(leavers, self.span.first_index, self.span.called, self.agenda);
        }
    }

    /// Carries the sleepers over into a new era, and calls those that come due on the way.
    #[cold]
    fn end_era(&mut self) {
        let Self { span, hosts, agenda, frame } = self;
        for (place, seat) in span.seats.iter_mut().enumerate() {
            let index = span.first_index + place;
            seat.alarm = Moment::NEVER;
            let Some(id) = span.register.current(index).filter(|_| !seat.is_awake()) else {
                continue;
            };
            seat.wake(frame.before);
            let sleep = match turns::ask(*hosts, id, &seat.brain) {
                Some(Some(wake)) => wake - frame.dt,
                Some(None) => Time::MAX,
                None => Time::ZERO,
            };
            if sleep.is_zero() {
                span.called[place / WORD] |= 1 << (place % WORD);
                continue;
            }
            seat.brain.skip(frame.dt);
            if let Some(at) = seat.sleep(frame.now, sleep) {
                agenda.set_alarm(Alarm { at, index: index as u32 });
            }
        }
    }
}

/// Out of line, so that its references are known not to overlap.
#[inline(never)]
fn dismiss(leavers: &[Leaver], first_index: usize, called: &mut [u64], agenda: &mut impl Agenda) {
    for &Leaver { index, alarm } in leavers {
        let place = index as usize - first_index;
        called[place / WORD] &= !(1 << (place % WORD));
        agenda.note_squad(place / WORD, called[place / WORD]);
        if alarm != Moment::NEVER {
            agenda.set_alarm(Alarm { at: alarm, index });
        }
    }
}
