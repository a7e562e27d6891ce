//! The claim's side of a call: its moments, its assumptions and its observers.

use super::*;
use crate::problem::{bindings_of, guard_of, reads_dt};
use crate::range::{LONGEST, time};
use crate::symbolic::precision::Counter;
use crate::symbolic::zone::UNBOUNDED;

impl<'a> Call<'a> {
    fn observers(&self) -> impl Iterator<Item = (ObserverId, &'a Observer)> + use<'a> {
        let model = self.model;
        model.observers.iter().map(|&id| (id, &model.problem.claim.observers[id]))
    }

    pub(super) fn start_observers(&mut self) {
        for (id, _) in self.observers().filter(|it| matches!(it.1, Observer::Elapsed)) {
            self.clocks.set(Timed::Observer(id), Clock::At(self.now, None));
        }
    }

    pub(super) fn observe(&mut self, id: ObserverId) -> Path<Operand> {
        let observer = &self.model.problem.claim.observers[id];
        let units = match (observer, self.reading(Timed::Observer(id))) {
            (Observer::Count(_), _) => return Ok(self.anything(Type::U32)),
            (Observer::Held(condition), Some(_))
                if matches!(self.looking_at, Some(Point::On(_))) && !self.is_true(condition)? =>
            {
                0
            }
            (_, Some((since, now))) => return self.span(now, since),
            (Observer::Since(_), None) => LONGEST,
            (Observer::Held(_) | Observer::Elapsed, None) => 0,
        };
        Ok(Operand::Known(Value::Time(time(units))))
    }

    pub(super) fn compare_counter(
        &mut self,
        counter: Counter,
        comparison: Comparison,
        constant: Key,
    ) -> Path<bool> {
        let index = self.model.counters.iter().position(|it| it.0 == counter).ok_or(Impossible)?;
        let parts = [(-UNBOUNDED, constant - 1), (constant, constant), (constant + 1, UNBOUNDED)];
        let is_true = |range: Range| comparison.is_true(range.low, constant);
        let mut ways: Vec<Range> = Vec::new();
        for part in parts.map(|(low, high)| Range::new(low, high).meet(self.counters[index])) {
            match ways.last_mut() {
                _ if part.is_empty() => {}
                Some(last) if is_true(*last) == is_true(part) => last.high = part.high,
                _ => ways.push(part),
            }
        }
        self.counters[index] = ways[self.decisions.take(ways.len())];
        Ok(is_true(self.counters[index]))
    }

    /// An action is about to be called, or an event to be offered for the first time.
    pub(super) fn occur(&mut self, subject: Subject, arguments: &[Operand]) -> Path {
        if !self.model.observed.contains(&subject) {
            return Ok(());
        }
        if self.kind != Move::Stop {
            self.look(Point::On(subject), arguments)?;
        }
        for (id, observer) in self.observers() {
            let (Observer::Since(pattern) | Observer::Count(pattern)) = observer else { continue };
            if pattern.subject != subject || !self.matches(pattern, arguments)? {
                continue;
            }
            self.change()?;
            if let Observer::Since(_) = observer {
                self.clocks.set(Timed::Observer(id), Clock::At(self.now, None));
            }
            for ((counter, _), range) in self.model.counters.iter().zip(&mut self.counters) {
                let change = Key::from(counter.plus == id) - Key::from(counter.minus == Some(id));
                for end in
                    [&mut range.low, &mut range.high].into_iter().filter(|it| it.abs() != UNBOUNDED)
                {
                    *end += change;
                }
            }
        }
        Ok(())
    }

    fn matches(&mut self, pattern: &'a Pattern, arguments: &[Operand]) -> Path<bool> {
        let mut pairs = Vec::new();
        for (wanted, &argument) in pattern.arguments.iter().flatten().zip(arguments) {
            let value = self.model.problem.constant(wanted).ok_or(Impossible)?;
            pairs.push((wanted.ty, Operand::Known(value), argument));
        }
        self.are_equal(pairs)
    }

    /// The call has returned.
    pub(super) fn returned(&mut self) -> Path {
        let point = if self.kind == Move::Stop { Point::AfterStop } else { Point::Return };
        self.looking_at = Some(point);
        for (id, observer) in self.observers() {
            let Observer::Held(condition) = observer else { continue };
            let timed = Timed::Observer(id);
            match self.is_true(condition)? {
                true if self.clocks.get(timed).is_some() => {}
                is_true => self.set_clock(timed, is_true.then_some(Clock::At(self.now, None)))?,
            }
        }
        self.look(point, &[])
    }

    /// What is assumed of `dt` and `elapsed` alone is applied first, which saves most forks of a step.
    pub(super) fn assume_of_frame(&mut self) -> Path {
        let problem = self.model.problem;
        let is_unknown_yet = |it: &Expr| match it.kind {
            ExprKind::Dt => false,
            ExprKind::Observer(id) => !matches!(problem.claim.observers[id], Observer::Elapsed),
            _ => !matches!(it.origin(), Origin::Tuning | Origin::Operator),
        };
        self.looking_at = Some(Point::Return);
        for (_, condition) in problem.assumptions().filter(|it| matches!(it.0, Moment::Return)) {
            let parts = if let ExprKind::All(parts) = &condition.kind {
                &parts[..]
            } else {
                std::slice::from_ref(condition)
            };
            for part in parts.iter().filter(|it| it.find(is_unknown_yet).is_none()) {
                self.truth(part, Some(true))?;
            }
        }
        self.looking_at = None;
        Ok(())
    }

    fn look(&mut self, point: Point, arguments: &[Operand]) -> Path {
        let (model, locals) = (self.model, std::mem::take(&mut self.locals));
        self.looking_at = Some(point);
        let is_step = matches!(self.kind, Move::Step | Move::Wait);
        for (moment, condition) in model.problem.assumptions() {
            if Point::of(moment) == point && (is_step || !reads_dt(condition)) {
                bindings_of(moment)
                    .for_each(|(index, local)| self.locals.set(local, arguments[index]));
                if guard_of(moment).map_or(Ok(true), |guard| self.is_true(guard))? {
                    self.truth(condition, Some(true))?;
                }
            }
        }
        if let Goal::Moment(moment, _) = model.goal
            && Point::of(moment) == point
            && !self.has_met_goal
            && self.kind != Move::Wait
        {
            bindings_of(moment).for_each(|(index, local)| self.locals.set(local, arguments[index]));
            // To meet the goal is a way of its own, so that its conditions split no other brains.
            if self.is_possible(Self::meet_goal) && self.decisions.take(2) == 0 {
                self.meet_goal()?;
                self.has_met_goal = true;
            }
        }
        (self.locals, self.looking_at) = (locals, None);
        Ok(())
    }

    fn meet_goal(&mut self) -> Path {
        let Goal::Moment(moment, condition) = self.model.goal else { return Ok(()) };
        let guard = guard_of(moment).map(|it| (it, true));
        let mut parts =
            guard.into_iter().chain(condition.as_ref().map(|(it, wanted)| (it, *wanted)));
        parts.try_for_each(|(part, wanted)| self.truth(part, Some(wanted)).map(drop))
    }
}
