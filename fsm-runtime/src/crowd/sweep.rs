//! One step over the agents that are called: those awake, and those whose alarm has rung.

use super::bits::{Bits, WORD};
use super::grouping::States;
use super::memory::prefetch;
use super::moment::{Frame, Moment};
use super::register::Register;
use super::seat::Seat;
use super::wheel::Alarm;
use super::{Hosts, Report, turns};
use crate::{Machine, Time};

/// How many squads lie between asking for an agent's memory and stepping it.
const LOOKAHEAD: usize = 16;

/// A run of whole squads: all of a crowd, or one core's share.
pub(super) struct Span<'a, M> {
    pub first_index: usize,
    pub seats: &'a mut [Seat<M>],
    pub called: &'a mut [u64],
    pub register: &'a Register,
}

impl<M: Machine> Span<'_, M> {
    /// Steps the called agents of `squads`. Those that fall asleep are no longer called, and their
    /// alarms go to `set_alarm`; `emptied` hears of each squad in which nobody stays awake.
    #[inline]
    pub fn sweep<S: Hosts<M> + ?Sized>(
        &mut self,
        hosts: &mut S,
        frame: Frame,
        mut squads: impl Iterator<Item = usize>,
        mut set_alarm: impl FnMut(Alarm),
        mut emptied: impl FnMut(usize),
    ) -> Report {
        let mut report = Report::default();
        let mut queue = [0; LOOKAHEAD];
        let (mut queued, mut done) = (0, 0);
        loop {
            while queued - done < LOOKAHEAD
                && let Some(squad) = squads.next()
            {
                self.prefetch(hosts, squad);
                queue[queued % LOOKAHEAD] = squad;
                queued += 1;
            }
            if done == queued {
                return report;
            }
            let squad = queue[done % LOOKAHEAD];
            done += 1;
            self.step_squad(hosts, frame, squad, &mut set_alarm, &mut report);
            if self.called[squad] == 0 {
                emptied(squad);
            }
        }
    }

    /// Carries the sleepers over into a new era, and calls those that come due on the way.
    #[cold]
    pub fn end_era<S: Hosts<M> + ?Sized>(
        &mut self,
        hosts: &mut S,
        frame: Frame,
        mut set_alarm: impl FnMut(Alarm),
    ) {
        for (place, seat) in self.seats.iter_mut().enumerate() {
            let index = self.first_index + place;
            seat.alarm = Moment::NEVER;
            let Some(id) = self.register.current(index).filter(|_| !seat.is_awake()) else {
                continue;
            };
            seat.wake(frame.before);
            let sleep = match turns::ask(hosts, id, &seat.brain) {
                Some(Some(wake)) => wake - frame.dt,
                Some(None) => Time::MAX,
                None => Time::ZERO,
            };
            if sleep.is_zero() {
                self.called[place / WORD] |= 1 << (place % WORD);
                continue;
            }
            seat.brain.skip(frame.dt);
            if let Some(at) = seat.sleep(frame.now, sleep) {
                set_alarm(Alarm { at, index: index as u32 });
            }
        }
    }

    /// Only the first and the last of a squad, which takes no branch. Where many more are called,
    /// the processor sees the pattern by itself.
    #[inline(always)]
    fn prefetch<S: Hosts<M> + ?Sized>(&self, hosts: &S, squad: usize) {
        let called = self.called[squad];
        for member in [called.trailing_zeros(), (called | 1).ilog2()] {
            let place = squad * WORD + member as usize;
            prefetch(self.seats, place);
            hosts.fsm_prefetch(self.first_index + place);
        }
    }

    #[inline(always)]
    fn step_squad<S: Hosts<M> + ?Sized>(
        &mut self,
        hosts: &mut S,
        frame: Frame,
        squad: usize,
        set_alarm: &mut impl FnMut(Alarm),
        report: &mut Report,
    ) {
        let first_index = self.first_index + squad * WORD;
        let seats = &mut self.seats[squad * WORD..];
        let called = &mut self.called[squad];
        let mut waiting = *called;
        let states = if S::ANY_ORDER { States::if_mixed(seats, waiting) } else { None };
        while waiting != 0 {
            let group = states.as_ref().map_or(waiting, |states| states.first_group(waiting));
            waiting &= !group;
            for member in Bits(group) {
                let (seat, index) = (&mut seats[member], first_index + member);
                if !seat.is_awake() {
                    if seat.alarm > frame.now {
                        // The alarm that rang has since been changed.
                        *called &= !(1 << member);
                        continue;
                    }
                    seat.wake(frame.before);
                }
                let id = self.register.id(index);
                let Some(sleep) = turns::step(hosts, id, &mut seat.brain, frame.dt) else {
                    seat.brain.skip(frame.dt);
                    report.no_host += 1;
                    continue;
                };
                report.ran += 1;
                if !sleep.is_zero() {
                    *called &= !(1 << member);
                    if let Some(at) = seat.sleep(frame.now, sleep) {
                        set_alarm(Alarm { at, index: index as u32 });
                    }
                }
            }
        }
    }
}
