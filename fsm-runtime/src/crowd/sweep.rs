//! One step over a run of squads.

use core::num::NonZeroU32;

use super::bits::Bits;
use super::moment::{Frame, Moment};
use super::squad::{ROW, Roster, Row, SEATS, Squad};
use super::{Hosts, Report};
use crate::Machine;

/// A run of whole squads: all of a crowd, or one core's share.
pub(super) struct Span<'a, M> {
    pub first_index: usize,
    pub alarms: &'a mut [Moment],
    pub rosters: &'a mut [Roster],
    pub rows: &'a mut [[Row; ROW]],
    pub generations: &'a [[NonZeroU32; SEATS]],
    pub brains: &'a mut [M],
}

impl<'a, M> Span<'a, M> {
    /// The number of squads.
    pub fn len(&self) -> usize {
        self.alarms.len()
    }

    #[inline(always)]
    pub fn squad(&mut self, number: usize) -> Squad<'_, M> {
        let Self { first_index, alarms, rosters, rows, generations, brains } = self;
        Span { first_index: *first_index, alarms, rosters, rows, generations, brains }
            .into_squad(number)
    }

    #[inline(always)]
    pub fn into_squad(self, number: usize) -> Squad<'a, M> {
        let first = number * SEATS;
        Squad {
            first_index: self.first_index + first,
            alarm: &mut self.alarms[number],
            roster: &mut self.rosters[number],
            rows: &mut self.rows[number],
            generations: &self.generations[number],
            brains: &mut self.brains[first..],
        }
    }

    #[cfg(feature = "rayon")]
    pub fn split_at(self, squads: usize) -> (Self, Self) {
        let alarms = self.alarms.split_at_mut(squads);
        let rosters = self.rosters.split_at_mut(squads);
        let rows = self.rows.split_at_mut(squads);
        let generations = self.generations.split_at(squads);
        let brains = self.brains.split_at_mut(squads * SEATS);
        let span = |first_index, alarms, rosters, rows, generations, brains| Self {
            first_index,
            alarms,
            rosters,
            rows,
            generations,
            brains,
        };
        let middle = self.first_index + squads * SEATS;
        (
            span(self.first_index, alarms.0, rosters.0, rows.0, generations.0, brains.0),
            span(middle, alarms.1, rosters.1, rows.1, generations.1, brains.1),
        )
    }
}

impl<M: Machine> Span<'_, M> {
    pub fn sweep<S: Hosts<M> + ?Sized>(mut self, hosts: &mut S, frame: Frame) -> Report {
        if frame.ends_era {
            (0..self.len()).for_each(|number| self.squad(number).end_era(hosts, frame));
        }
        let mut report = Report::default();
        for first in (0..self.len()).step_by(32) {
            let alarms = &self.alarms[first..self.len().min(first + 32)];
            for place in Bits(frame.now.reached(alarms)) {
                let mut squad = self.squad(first + place);
                squad.wake_due(frame);
                squad.step(hosts, frame, &mut report);
            }
        }
        report
    }
}
