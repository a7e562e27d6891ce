//! Sixty-four neighbouring agents, and the alarms of those that sleep.
//!
//! The alarms form a tree of minima: each sleeper's own, the earliest of each row of eight, and the
//! earliest of the squad. An inner entry may be too early, which costs only a look. So setting and
//! cancelling take constant time, allocate nothing and leave nothing behind.

use core::num::NonZeroU32;

use super::bits::Bits;
use super::grouping::Grouping;
use super::moment::{Frame, Moment};
use super::{AgentId, Hosts, Report, turns};
use crate::{Machine, Time};

pub(super) const SEATS: usize = 64;
pub(super) const ROW: usize = 8;

/// Who is in a squad, one bit a seat, and when each row next needs a look.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Roster {
    pub row_alarms: [Moment; ROW],
    pub occupied: u64,
    /// The agents that are owed no time. Their alarms are `NEVER`, as are those of empty seats.
    pub awake: u64,
    grouping: Grouping,
}

impl Roster {
    pub const EMPTY: Self =
        Self { row_alarms: [Moment::NEVER; ROW], occupied: 0, awake: 0, grouping: Grouping::NEW };
}

/// The sleep of eight agents, in one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Row {
    pub alarms: [Moment; ROW],
    /// The moment up to which each sleeper's time is paid.
    pub paid: [Moment; ROW],
}

impl Row {
    pub const EMPTY: Self = Self { alarms: [Moment::NEVER; ROW], paid: [Moment::FIRST; ROW] };
}

/// One squad's share of each of a crowd's arrays.
pub(super) struct Squad<'a, M> {
    pub first_index: usize,
    /// When a step must next look at this squad: `FIRST` while anyone is awake.
    pub alarm: &'a mut Moment,
    pub roster: &'a mut Roster,
    pub rows: &'a mut [Row; ROW],
    pub generations: &'a [NonZeroU32; SEATS],
    /// The last squad's may be fewer than its seats.
    pub brains: &'a mut [M],
}

impl<M> Squad<'_, M> {
    pub fn occupied(&self) -> Bits {
        Bits(self.roster.occupied)
    }

    pub fn asleep(&self) -> Bits {
        Bits(self.roster.occupied & !self.roster.awake)
    }

    pub fn occupy(&mut self, seat: usize) {
        self.roster.occupied |= 1 << seat;
        self.mark_awake(seat);
    }

    pub fn vacate(&mut self, seat: usize) {
        self.roster.occupied &= !(1 << seat);
        self.roster.awake &= !(1 << seat);
        self.rows[seat / ROW].alarms[seat % ROW] = Moment::NEVER;
    }

    /// Puts an awake agent to sleep for `sleep`, unless that is zero.
    #[inline(always)]
    pub fn rest(&mut self, seat: usize, now: Moment, sleep: Time) {
        if sleep.is_zero() {
            return;
        }
        let (row, alarm) = (seat / ROW, now.after(sleep));
        self.rows[row].alarms[seat % ROW] = alarm;
        self.rows[row].paid[seat % ROW] = now;
        self.roster.row_alarms[row] = self.roster.row_alarms[row].min(alarm);
        self.roster.awake &= !(1 << seat);
    }

    #[inline]
    fn mark_awake(&mut self, seat: usize) {
        self.roster.awake |= 1 << seat;
        *self.alarm = Moment::FIRST;
    }

    #[inline(always)]
    fn reset_alarm(&mut self) {
        let earliest = Moment::earliest(&self.roster.row_alarms);
        *self.alarm = if self.roster.awake == 0 { earliest } else { Moment::FIRST };
    }

    #[inline(always)]
    fn id(&self, seat: usize) -> AgentId<M> {
        AgentId::new((self.first_index + seat) as u32, self.generations[seat])
    }
}

impl<M: Machine> Squad<'_, M> {
    /// Pays an agent's time up to `now` and cancels its alarm, if it sleeps.
    #[inline]
    pub fn wake(&mut self, seat: usize, now: Moment) {
        if self.roster.awake & 1 << seat == 0 {
            let row = &mut self.rows[seat / ROW];
            row.alarms[seat % ROW] = Moment::NEVER;
            self.brains[seat].skip(now.since(row.paid[seat % ROW]));
            self.mark_awake(seat);
        }
    }

    /// Wakes the sleepers that come due in this frame.
    #[inline(always)]
    pub fn wake_due(&mut self, frame: Frame) {
        for number in Bits(frame.now.reached(&self.roster.row_alarms)) {
            let row = &mut self.rows[number];
            let due = frame.now.reached(&row.alarms);
            for place in Bits(due) {
                self.brains[number * ROW + place].skip(frame.before.since(row.paid[place]));
            }
            row.alarms = row.alarms.map(|at| if at <= frame.now { Moment::NEVER } else { at });
            self.roster.row_alarms[number] = Moment::earliest(&row.alarms);
            self.roster.awake |= due << (number * ROW);
        }
    }

    /// Carries the sleepers over into a new era, and wakes those that come due on the way.
    #[cold]
    pub fn end_era<S: Hosts<M> + ?Sized>(&mut self, hosts: &mut S, frame: Frame) {
        self.roster.row_alarms = [Moment::NEVER; ROW];
        for seat in self.asleep() {
            self.wake(seat, frame.before);
            let sleep = match turns::ask(hosts, self.id(seat), &self.brains[seat]) {
                Some(Some(wake)) => wake - frame.dt,
                Some(None) => Time::MAX,
                None => Time::ZERO,
            };
            if !sleep.is_zero() {
                self.brains[seat].skip(frame.dt);
                self.rest(seat, frame.now, sleep);
            }
        }
        self.reset_alarm();
    }

    pub fn send<S>(
        &mut self,
        hosts: &mut S,
        seat: usize,
        now: Moment,
        event: M::Event,
    ) -> Option<bool>
    where
        S: Hosts<M> + ?Sized,
    {
        self.wake(seat, now);
        let (fired, sleep) = turns::send(hosts, self.id(seat), &mut self.brains[seat], event)?;
        self.rest(seat, now, sleep);
        Some(fired)
    }

    /// Steps all that are awake.
    #[inline(always)]
    pub fn step<S: Hosts<M> + ?Sized>(&mut self, hosts: &mut S, frame: Frame, report: &mut Report) {
        let mut waiting = self.roster.awake;
        let mut no_host = 0;
        report.ran += u64::from(waiting.count_ones());
        let states = (S::ANY_ORDER && M::FSM_TICKS)
            .then(|| self.roster.grouping.states(self.brains, waiting))
            .flatten();
        while waiting != 0 {
            let group = states.as_ref().map_or(waiting, |states| states.first_group(waiting));
            waiting &= !group;
            for seat in Bits(group) {
                match turns::step(hosts, self.id(seat), &mut self.brains[seat], frame.dt) {
                    Some(sleep) => self.rest(seat, frame.now, sleep),
                    None => {
                        self.brains[seat].skip(frame.dt);
                        no_host += 1;
                    }
                }
            }
        }
        report.ran -= no_host;
        report.no_host += no_host;
        self.reset_alarm();
    }
}
