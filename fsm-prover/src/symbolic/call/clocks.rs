//! Time. Each clock is a timestamp in the zone, so passing time moves only the present.

use super::*;
use crate::range::{LONGEST, time};

impl<'a> Call<'a> {
    /// Keeps the part of the zone in which `a - b <= most`.
    pub(super) fn bound(&mut self, a: Instant, b: Instant, most: Key) -> Path {
        self.model.problem.budget.charge(2 + self.zone.size().pow(2) / 16);
        self.log.constraints.push((a, b, most));
        self.zone.constrain(a, b, most)
    }

    fn bound_within(&mut self, a: Instant, b: Instant, range: Range) -> Path {
        if range.high < HUGE * 8 {
            self.bound(a, b, range.high)?;
        }
        if range.low > -HUGE * 8 { self.bound(b, a, -range.low) } else { Ok(()) }
    }

    /// Like [`Self::bound`], for what the machine or the claim has asked.
    fn require(&mut self, a: Instant, b: Instant, most: Key) -> Path {
        // All steps of a wait must go the same way, so what is late enough was so before the first.
        let is_late_enough =
            b.stamp == self.now.stamp && (1..=self.stamp_owners.len()).contains(&a.stamp);
        let is_waiting = self.kind == Move::Wait && is_late_enough;
        self.bound(a, if is_waiting { Instant { stamp: BEFORE.stamp, ..b } } else { b }, most)
    }

    /// Notes that extrapolation must keep what decides whether `a - b <= most`.
    fn learn(&self, a: Instant, b: Instant, most: Key) {
        let owner = |it: Instant| self.stamp_owners.get(it.stamp.wrapping_sub(1)).copied();
        let (most, precision) = (most - a.offset + b.offset, self.model.precision);
        match (owner(a), owner(b)) {
            (None, Some(b)) => precision.learn(b, Limits { upper: most, ..Limits::default() }),
            (Some(a), None) => precision.learn(a, Limits { lower: -most, ..Limits::default() }),
            (Some(first), Some(second)) if first != second => {
                let limits = Limits { lower: most.abs(), upper: most.abs(), is_diagonal: true };
                [first, second].into_iter().for_each(|it| precision.learn(it, limits));
            }
            (Some(_), Some(_)) => precision.learn_length(most.abs()),
            (None, None) => {}
        }
    }

    /// Whether `a - b <= most`. With `wanted`, only the brains that give that answer go on.
    pub(super) fn is_at_most(
        &mut self,
        a: Instant,
        b: Instant,
        most: Key,
        wanted: Option<bool>,
    ) -> Path<bool> {
        let ways = [(b, a, -most - 1), (a, b, most)];
        for (answer, (a, b, most)) in [false, true].into_iter().zip(ways) {
            if wanted.is_none_or(|it| it == answer) {
                self.learn(a, b, most);
            }
        }
        let Range { low, high, .. } = self.zone.difference(a, b);
        let answer = self.fork(high > most, low <= most, wanted)?;
        let (a, b, most) = ways[usize::from(answer)];
        self.require(a, b, most).map(|()| answer)
    }

    /// Lets each time that is also a term, and the zone, learn what the other knows.
    pub(super) fn follow_links(&mut self) -> Path {
        for index in 0..self.log.links.len() {
            let (term, a, b) = self.log.links[index];
            let (known, possible) = (self.terms.range(term), self.zone.difference(a, b));
            let ends = [(a, b, known.high, possible.high), (b, a, -known.low, -possible.low)];
            for (a, b, most, _) in ends.into_iter().filter(|it| it.2 < it.3.min(LONGEST)) {
                self.learn(a, b, most);
                self.require(a, b, most)?;
            }
            self.terms.narrow(term, self.zone.difference(a, b))?;
        }
        Ok(())
    }

    /// The time from `start` to `end`, which lie in one run.
    pub(super) fn span(&mut self, end: Instant, start: Instant) -> Path<Operand> {
        if self.zone.most(end, start) >= LONGEST {
            self.zone.constrain(end, start, LONGEST - 1)?;
        }
        Ok(Operand::Span(end, start))
    }

    pub(super) fn set_clock(&mut self, timed: Timed, clock: Option<Clock>) -> Path {
        match clock {
            Some(clock) => self.clocks.set(timed, clock),
            None if self.clocks.get(timed).is_some() => self.clocks.remove(timed),
            None => return Ok(()),
        }
        self.change()
    }

    /// The clock's timestamp, and the present as far as the clock has followed it.
    pub(super) fn reading(&self, timed: Timed) -> Option<(Instant, Instant)> {
        let Clock::At(instant, frozen) = self.clocks.get(timed)? else { return None };
        Some((instant, frozen.unwrap_or(self.now)))
    }

    fn later(&mut self, from: Instant, length: Operand) -> Path<Instant> {
        let range = self.range(length);
        self.model.precision.learn_length(range.high);
        match length {
            Operand::Span(end, start) if start.stamp == from.stamp => {
                Ok(end.plus(from.offset - start.offset))
            }
            _ if range.low == range.high => Ok(from.plus(range.low)),
            _ => {
                let (term, instant) = (self.term(Type::Time, length), self.zone.add_stamp());
                self.log.links.push((term, instant, from));
                self.bound_within(instant, from, range).map(|()| instant)
            }
        }
    }

    pub(super) fn start_deadline(&mut self, timed: Timed, from: Instant, length: Operand) -> Path {
        let is_tracked = self.model.tracks_clock(timed);
        let clock =
            if is_tracked { Clock::At(self.later(from, length)?, None) } else { Clock::Blind };
        self.set_clock(timed, Some(clock))
    }

    pub(super) fn is_due(&mut self, timed: Timed) -> Path<bool> {
        match self.reading(timed) {
            Some((deadline, now)) => self.is_at_most(deadline, now, 0, None),
            None => Ok(self.clocks.get(timed).is_some() && self.guess(Detail::Clock(timed))),
        }
    }

    /// From when the states count their time that a due `after` enters.
    pub(super) fn overshoot_from(&mut self, timed: Timed) -> Path<Instant> {
        if self.frame == self.now {
            return Ok(self.now);
        }
        self.change()?;
        if let Some((deadline, _)) = self.reading(timed) {
            return Ok(if self.is_at_most(BEFORE, deadline, 0, None)? { deadline } else { BEFORE });
        }
        let instant = self.zone.add_stamp();
        self.bound(BEFORE, instant, 0)?;
        self.bound(instant, self.now, 0).map(|()| instant)
    }

    /// Moves a due deadline to the first beat that lies past the present, and returns how many
    /// beats have passed. After the first few the phase is no longer kept.
    pub(super) fn next_beat(&mut self, timed: Timed, period: Operand) -> Path<Operand> {
        let many = |call: &mut Self, least| {
            Operand::Term(call.terms.free(Type::U32, Range::new(least, u32::MAX.into())))
        };
        let Some(Clock::At(from, frozen)) = self.clocks.get(timed) else {
            return Ok(many(self, 1));
        };
        let (now, Range { low, high, .. }) = (frozen.unwrap_or(self.now), self.range(period));
        let level = self.model.precision.level(Detail::Clock(timed));
        let exact = if low < high {
            1
        } else {
            (1 << (2 * level.saturating_sub(1))).min(HUGE / high.max(1)).max(1)
        };
        let mut beat = from;
        for beats in 1..=exact {
            beat = if high == 0 { now } else { self.later(beat, period)? };
            if high == 0 || !self.is_at_most(beat, now, 0, None)? {
                self.set_clock(timed, Some(Clock::At(beat, frozen)))?;
                return Ok(Operand::Known(Value::U32(beats as u32)));
            }
        }
        let at = self.zone.add_stamp();
        self.bound_within(at, now, Range::new(low.min(1), high))?;
        if low == high {
            self.log.ties.push(Tie::Beat { at, from, period: low });
            self.log.guesses.push((Detail::Clock(timed), None));
        }
        self.set_clock(timed, Some(Clock::At(at, frozen)))?;
        Ok(many(self, if low == 0 { 1 } else { exact + 1 }))
    }

    pub(super) fn command_timer(&mut self, timer: TimerId, command: &'a TimerCommand) -> Path {
        let timed = Timed::Timer(timer);

        match (command, self.clocks.get(timed)) {
            (TimerCommand::Start(length), _) => {
                let length = self.value(length)?;
                if !self.model.tracks_clock(timed) {
                    return Ok(());
                }
                self.start_deadline(timed, self.now, length)
            }
            (TimerCommand::Stop, _) => self.set_clock(timed, None),
            (TimerCommand::Pause, Some(Clock::At(deadline, None))) => {
                let is_ready = self.is_due(timed)?;
                self.set_clock(timed, (!is_ready).then_some(Clock::At(deadline, Some(self.now))))
            }
            (TimerCommand::Resume, Some(Clock::At(_, Some(_)))) => self.resume(&[timed]),
            _ => Ok(()),
        }
    }

    pub(super) fn remaining(&mut self, timer: TimerId) -> Path<Operand> {
        let timed = Timed::Timer(timer);
        Ok(match self.reading(timed) {
            _ if !self.model.tracks_clock(timed) => self.suppose(Detail::Clock(timed), Type::Time),
            Some((deadline, now)) if !self.is_due(timed)? => Operand::Span(deadline, now),
            _ => Operand::Known(Value::Time(Time::ZERO)),
        })
    }

    /// Stops the clocks in the states that stand still, and lets the others run.
    pub(super) fn stop_and_resume_states(&mut self) -> Path {
        let mut resumed = Vec::new();
        for (timed, clock) in &mut self.clocks.0 {
            let (Clock::At(_, frozen), Some(owner)) = (clock, self.model.owner(*timed)) else {
                continue;
            };
            if self.still.iter().any(|&it| self.machine.is_within(owner, it)) {
                frozen.get_or_insert(self.now);
            } else if frozen.is_some() && self.active.contains(&owner) {
                resumed.push(*timed);
            }
        }
        self.resume(&resumed)
    }

    /// Moves `from` on by the length of a pause. A zone cannot hold that exactly, so it is given
    /// the differences that follow from it.
    fn shifted(&mut self, from: Instant, paused: Instant, resumed: Instant) -> Path<Instant> {
        let (pause, ahead) =
            (self.zone.difference(resumed, paused), self.zone.difference(from, paused));
        if pause.low == pause.high {
            return Ok(from.plus(pause.low));
        }
        if ahead.low == ahead.high {
            return Ok(resumed.plus(ahead.low));
        }
        let at = self.zone.add_stamp();
        self.log.ties.push(Tie::Shift { at, from, paused, resumed });
        self.bound_within(at, from, pause)?;
        self.bound_within(at, resumed, ahead).map(|()| at)
    }

    /// Clocks that stopped together stay as far apart as they were.
    fn resume(&mut self, clocks: &[Timed]) -> Path {
        let mut moved: Vec<(Instant, Instant, Instant)> = Vec::new();
        for &timed in clocks {
            let Some((from, paused)) = self.reading(timed) else { continue };
            let at = self.shifted(from, paused, self.now)?;
            for &(other_at, other_from, other_paused) in &moved {
                if self.zone.difference(paused, other_paused) == Range::new(0, 0) {
                    self.bound_within(at, other_at, self.zone.difference(from, other_from))?;
                }
            }
            moved.push((at, from, paused));
            self.set_clock(timed, Some(Clock::At(at, None)))?;
        }
        Ok(())
    }

    /// The seed can make the first period of a sensor as short as one unit.
    pub(super) fn start_periods(&mut self) -> Path {
        for sensor in self.machine.sensors.ids() {
            let Some(period) = self.model.problem.period(sensor) else { continue };
            let timed = self.model.period_clock(sensor);
            if self.model.precision.tracks(Detail::Kept(sensor)) && self.clocks.get(timed).is_none()
            {
                let end = self.zone.add_stamp();
                self.bound_within(end, self.now, Range::new(1, period.as_units() as Key))?;
                self.log.first_periods.push((period, end));
                self.clocks.set(timed, Clock::At(end, None));
            }
        }
        Ok(())
    }

    /// The answer of a sensor without arguments. A claim's reading is not kept.
    pub(super) fn sense(&mut self, sensor: SensorId) -> Path<Operand> {
        let (model, ty) = (self.model, self.machine.sensors[sensor].ty);
        let ask =
            |call: &mut Self| call.given(Given::Sensor(sensor), ty, model.problem.sensors[sensor]);
        let Some(period) = model.problem.period(sensor) else { return Ok(ask(self)) };
        if !model.precision.tracks(Detail::Kept(sensor)) {
            self.log.guesses.push((Detail::Kept(sensor), None));
            return Ok(ask(self));
        }
        let timed = model.period_clock(sensor);
        let has_ended = self.is_due(timed)?;
        if let Some(kept) = self.slots.get(Slot::Kept(sensor)).filter(|_| !has_ended) {
            return Ok(kept);
        }
        let answer = ask(self);
        if self.looking_at.is_none() {
            self.change()?;
            if has_ended {
                self.slots.0.retain(
                    |it| !matches!(it.0, Slot::Kept(id) if model.period_clock(id) == timed),
                );
                self.next_beat(timed, Operand::Known(Value::Time(period)))?;
            }
            self.slots.set(Slot::Kept(sensor), answer);
        }
        Ok(answer)
    }

    /// The instants whose difference is `a - b`, if there are such.
    pub(super) fn difference(a: Operand, b: Operand) -> Option<(Instant, Instant)> {
        let units = |value: Value| value.time().as_units() as Key;
        match (a, b) {
            (Operand::Span(end, start), Operand::Known(less)) => {
                Some((end, start.plus(units(less))))
            }
            (Operand::Known(from), Operand::Span(end, start)) => {
                Some((start.plus(units(from)), end))
            }
            (Operand::Span(a, b), Operand::Span(c, d)) if a.stamp == c.stamp => {
                Some((d.plus(a.offset - c.offset), b))
            }
            (Operand::Span(a, b), Operand::Span(c, d)) if b.stamp == d.stamp => {
                Some((a, c.plus(b.offset - d.offset)))
            }
            _ => None,
        }
    }

    /// The sum or the difference of two times, if the zone can hold it. Both saturate.
    pub(super) fn add_times(
        &mut self,
        a: Operand,
        operator: Arithmetic,
        b: Operand,
    ) -> Path<Option<Operand>> {
        let ends = match (a, operator, b) {
            (Operand::Span(end, start), Arithmetic::Add, Operand::Span(to, from)) => {
                Some((to, self.shifted(start, end, from)?))
            }
            (Operand::Span(end, start), Arithmetic::Subtract, Operand::Span(to, from))
                if Self::difference(a, b).is_none() =>
            {
                Some((end, self.shifted(start, from, to)?))
            }
            (_, Arithmetic::Subtract, _) => Self::difference(a, b),
            (Operand::Span(end, start), Arithmetic::Add, Operand::Known(more))
            | (Operand::Known(more), Arithmetic::Add, Operand::Span(end, start)) => {
                Some((end.plus(more.time().as_units() as Key), start))
            }
            _ => None,
        };
        let Some((end, start)) = ends else { return Ok(None) };
        Ok(Some(if operator == Arithmetic::Subtract && self.is_at_most(end, start, -1, None)? {
            Operand::Known(Value::Time(Time::ZERO))
        } else if operator == Arithmetic::Add && self.is_at_most(start, end, -LONGEST, None)? {
            Operand::Known(Value::Time(time(LONGEST)))
        } else {
            Operand::Span(end, start)
        }))
    }
}
