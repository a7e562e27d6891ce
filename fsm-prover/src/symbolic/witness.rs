//! Solves a symbolic path for numbers: the times, inputs, payloads and draws of a real run.
//!
//! Ranges do not hold all that a path needs, so this does what it can and goes on. Only a replay
//! says whether the run is there.

use std::rc::Rc;

use fsm_dsl::ir::*;
use fsm_runtime::Time;
use fsm_runtime::support::first_period;

use super::call::{BEFORE, Draw, Given, Log, Move, Operand, Tie};
use super::precision::Detail;
use super::schedule::Schedule;
use super::search::{Edge, Search};
use super::state::{Control, Data};
use super::terms::Terms;
use super::zone::Instant;
use crate::concrete::{Call, CallKind, FRAME, MOST_CALLS, Run, World, frames_of};
use crate::problem::Problem;
use crate::range::{Key, LONGEST, Range, key_of, time};

/// One call of a path, or one wait.
pub struct Leg<'a> {
    pub kind: Move,
    pub after: (Control, Data),
    /// Each with the range that a var was supposed to lie in.
    pub guesses: Vec<(Detail, Option<Range>)>,
    /// What the path needs of the values of the state before it.
    pub needs: Vec<Range>,
    /// How many calls the run has once this leg is over.
    pub end: usize,
    log: Log,
    terms: Terms<'a>,
    /// What each timestamp of its zone is in the schedule, and the first that is its own.
    stamps: Vec<Instant>,
    first_new: usize,
    now: Instant,
}

/// `None` only if the budget is spent.
pub fn legs_of<'a>(search: &Search<'a>, path: &[Edge]) -> Option<Vec<Leg<'a>>> {
    let legs = path.iter().map(|edge| {
        let mut call = search.rerun(edge);
        let first_new = call.zone.size();
        let after = call.run().ok()?;
        let guesses = call
            .log
            .guesses
            .iter()
            .map(|&(detail, value)| (detail, value.map(|it| call.range(it))));
        Some(Leg {
            kind: edge.kind,
            after,
            guesses: guesses.collect(),
            needs: call.log.values_before.iter().map(|&it| call.range(it)).collect(),
            end: 0,
            stamps: vec![BEFORE; call.zone.size()],
            first_new,
            now: call.now,
            terms: call.terms,
            log: call.log,
        })
    });
    legs.collect()
}

/// `None` if no times fit the path, or the run would be too long.
pub fn solve(problem: &Problem<'_>, legs: &mut [Leg<'_>]) -> Option<Run> {
    let mut schedule = Schedule::new(problem.budget);
    let mut stored = vec![BEFORE];
    for leg in &mut *legs {
        stored.resize_with(leg.stamps.len(), || schedule.add_stamp());
        leg.stamps = stored;
        leg.log
            .constraints
            .iter()
            .for_each(|&(a, b, most)| schedule.note(leg.at(a), leg.at(b), most));
        schedule.note(leg.at(leg.now), BEFORE, LONGEST - 1);
        stored = leg.log.stamps_after.iter().map(|&it| leg.at(it)).collect();
    }
    schedule.solve().then_some(())?;
    for index in (1..legs.len()).rev() {
        let needs: Vec<_> =
            legs[index].log.values_before.iter().map(|&it| legs[index].range(it)).collect();
        let leg = &mut legs[index - 1];
        narrow_each(&mut leg.terms, &leg.log.values_after, &needs);
    }
    let mut run = Run { seed: choose_seed(&mut schedule, legs.first()?), calls: Vec::new() };
    let (mut world, mut values) = (World::at_rest(problem), Vec::new());
    for leg in legs {
        narrow_each(&mut leg.terms, &leg.log.values_before, &values);
        let length = leg.choose_times(&mut schedule);
        let fields = leg.choose_values(problem, &mut world);
        values = leg.log.values_after.iter().map(|&it| leg.range(it)).collect();
        let kinds = match leg.kind {
            Move::Start => vec![CallKind::Start],
            Move::Step => vec![CallKind::Step(time(length))],
            Move::Wait => frames_of(length, leg.log.frames?)?.map(CallKind::Step).collect(),
            Move::Send(event) => vec![CallKind::Send(event, fields)],
            Move::Stop => vec![CallKind::Stop],
        };
        let world = Rc::new(world.clone());
        run.calls.extend(kinds.into_iter().map(|kind| Call { kind, world: Rc::clone(&world) }));
        leg.end = run.calls.len();
        (leg.end <= MOST_CALLS && !problem.budget.is_spent()).then_some(())?;
    }
    Some(run)
}

fn narrow_each(terms: &mut Terms<'_>, operands: &[Operand], ranges: &[Range]) {
    for (operand, &range) in operands.iter().zip(ranges) {
        if let Operand::Term(term) = *operand {
            terms.try_narrow(term, range);
        }
    }
}

/// A seed that gives the periodic sensors first periods that fit the path.
fn choose_seed(schedule: &mut Schedule<'_>, start: &Leg<'_>) -> u64 {
    let periods = &start.log.first_periods;
    let Some(&(period, end)) = periods.first() else { return 0 };
    let Range { low, high, .. } = schedule.range(start.at(end));
    let exact = [low.midpoint(high), low, high].map(|it| seed_for_first_period(period, time(it)));
    let fits = |&seed: &u64| {
        let mut tried = schedule.clone();
        let mut ends =
            periods.iter().map(|&(period, end)| (start.at(end), first_period(period, seed)));
        let fits = ends.all(|(end, first)| tried.try_fix(end, first.as_units() as Key));
        if fits {
            *schedule = tried;
        }
        fits
    };
    (0..64).chain(exact).find(fits).unwrap_or(0)
}

/// The inverse of [`first_period`], which is exact for periods of up to 16 s.
fn seed_for_first_period(period: Time, first: Time) -> u64 {
    /// That of the generator's increment, modulo 2^64.
    const INVERSE: u64 = 0xF1DE_83E1_9937_733D;
    let share = (u128::from((period - first).as_units()) << 24).div_ceil(period.as_units().into());
    ((share as u64) << 40).wrapping_mul(INVERSE)
}

impl Leg<'_> {
    fn at(&self, instant: Instant) -> Instant {
        self.stamps[instant.stamp].plus(instant.offset)
    }

    fn range(&self, operand: Operand) -> Range {
        match operand {
            Operand::Known(value) => Range::only(value),
            Operand::Term(term) => self.terms.range(term),
            Operand::Span(..) => Range::new(0, LONGEST),
        }
    }

    /// Fixes the leg's timestamps, and returns its length.
    fn choose_times(&mut self, schedule: &mut Schedule<'_>) -> Key {
        for &(term, a, b) in &self.log.links {
            schedule.try_bound(self.at(a), self.at(b), self.terms.range(term));
        }
        let (before, now) = (schedule.range(self.at(BEFORE)).low, self.at(self.now));
        let fixed = |schedule: &Schedule<'_>, instant| schedule.range(self.at(instant)).low;
        for &tie in &self.log.ties {
            match tie {
                Tie::Beat { at, from, period } => {
                    let (from, earliest) = (fixed(schedule, from), fixed(schedule, at));
                    schedule.try_fix(self.at(at), earliest + (from - earliest).rem_euclid(period));
                }
                Tie::Same(a, b) => _ = schedule.try_bound(self.at(a), self.at(b), Range::new(0, 0)),
                Tie::Shift { at, from, paused, resumed } => {
                    let ahead = fixed(schedule, from) - fixed(schedule, paused);
                    schedule.try_bound(self.at(at), self.at(resumed), Range::new(ahead, ahead));
                }
            }
        }
        let Range { low, high, .. } = schedule.range(now);
        let lengths = Range::new(low - before, high - before);
        let frame = FRAME.as_units() as Key;
        let whole_frames = (lengths.low.max(1) + frame - 1) / frame * frame;
        let round = Range { low: lengths.low.max(1), ..lengths }.example(Type::Time);
        let preferred = match self.kind {
            Move::Wait => {
                [if lengths.low == 0 { 0 } else { whole_frames }, key_of(round), lengths.low]
            }
            _ => [frame, key_of(round), lengths.low],
        };
        let length = preferred
            .into_iter()
            .find(|it| schedule.try_fix(now, before + it))
            .unwrap_or(lengths.low);
        for &stamp in &self.stamps[self.first_new..] {
            schedule.try_fix(stamp, schedule.range(stamp).low);
        }
        for index in 0..self.log.links.len() {
            let (term, a, b) = self.log.links[index];
            let span = schedule.range(self.at(a)).low - schedule.range(self.at(b)).low;
            self.terms.try_narrow(term, Range::new(span, span));
        }
        length
    }

    /// Changes no more of `world` than the leg needs, and returns the fields of its event.
    fn choose_values(&mut self, problem: &Problem<'_>, world: &mut World) -> Vec<Value> {
        let terms = &mut self.terms;
        let mut choose = |operand, preferred| match operand {
            Operand::Known(value) => value,
            Operand::Term(term) => terms.choose(term, preferred),
            Operand::Span(..) => Value::Time(Time::ZERO),
        };
        let mut fields = Vec::new();
        for &(given, operand) in &self.log.given.0 {
            match given {
                Given::Input(id) => world.inputs[id] = choose(operand, Some(world.inputs[id])),
                Given::Sensor(id) => world.sensors[id] = choose(operand, Some(world.sensors[id])),
                Given::Field(_) => fields.push(choose(operand, None)),
            }
        }
        world.answers.clear();
        for (sensor, arguments, answer) in &self.log.answers {
            let answer = choose(*answer, Some(world.sensors[*sensor]));
            if world.answers.iter().all(|it| it.0 != *sensor) {
                world.sensors[*sensor] = answer;
            }
            world.answers.push((
                *sensor,
                arguments.iter().map(|&it| choose(it, None)).collect(),
                answer,
            ));
        }
        let rolls = self.log.draws.iter().map(|(span, draw)| match draw {
            Draw::Plain(draw) => (*span, choose(*draw, None).as_f64() as f32),
            Draw::Branch(weights, taken) => {
                let weights: Vec<_> =
                    weights.iter().map(|&it| choose(it, None).as_f64().max(0.0)).collect();
                let middle = weights[..*taken].iter().sum::<f64>() + weights[*taken] / 2.0;
                (*span, (middle / weights.iter().sum::<f64>()) as f32)
            }
        });
        world.rolls = rolls.collect();
        problem.budget.charge(world.inputs.len());
        fields
    }
}

#[test]
fn a_seed_gives_the_first_period_that_it_was_made_for() {
    let period = Time::from_millis(200);
    for first in [Time::from_units(1), Time::from_millis(77), period] {
        assert_eq!(first_period(period, seed_for_first_period(period, first)), first);
    }
}
