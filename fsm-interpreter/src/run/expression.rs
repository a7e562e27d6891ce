//! Guards, expressions and sensors.

use fsm_runtime::Time;
use fsm_runtime::support::{Pick, chance};

use super::Run;
use crate::host::compare;
use crate::prepared::Guard;
use crate::{Host, Observation};
use fsm_dsl::ir::{Comparison, Expr, ExprKind, SensorId, Value};
use fsm_dsl::source::Span;

impl<H: Host + ?Sized> Run<'_, H> {
    #[inline]
    pub(super) fn is_true(&mut self, guard: &Guard) -> bool {
        match guard {
            Guard::Always => true,
            Guard::Input(test) => {
                test.is_true(self.host.input(test.input), self.host.params().limit(test.limit))
            }
            Guard::All(guards) => !self.any_is(false, guards),
            Guard::Any(guards) => self.any_is(true, guards),
            Guard::Other(expr) => self.work_out(expr).is_true(),
        }
    }

    #[inline(never)]
    fn any_is(&mut self, wanted: bool, guards: &[Guard]) -> bool {
        guards.iter().any(|guard| self.is_true(guard) == wanted)
    }

    /// Most operands are constants or params, which are not worth a call.
    #[inline]
    #[expect(clippy::wildcard_enum_match_arm, reason = "`work_out` names every kind")]
    pub(super) fn value(&mut self, expr: &Expr) -> Value {
        let value = match expr.kind {
            ExprKind::Constant(value) => value,
            ExprKind::Param(param) => self.host.params().values()[param],
            _ => self.work_out(expr),
        };
        if let Some(tracing) = self.tracing()
            && let Some(site) = self.traced_site
        {
            tracing.tell_read(self.host, site, expr, value);
        }
        value
    }

    /// Returns where the values begin on the stack of arguments.
    #[inline]
    pub(super) fn push_arguments(&mut self, arguments: &[Expr]) -> usize {
        let first = self.scratch.arguments.len();
        for argument in arguments {
            let value = self.value(argument);
            self.scratch.arguments.push(value);
        }
        first
    }

    fn work_out(&mut self, expr: &Expr) -> Value {
        use ExprKind::*;
        use Value::Bool;
        match &expr.kind {
            Constant(value) => *value,
            Param(param) => self.host.params().values()[*param],
            Input(input) => self.host.input(*input),
            Sensor(sensor, arguments) if arguments.is_empty() => self.sense(*sensor),
            Sensor(sensor, arguments) => self.ask(*sensor, arguments),
            Var(var) => self.brain.var(*var),
            Local(local) | Bound(local) => self.scratch.locals[*local],
            Elapsed(state) => Value::Time(self.machine.elapsed(self.brain, *state)),
            Dt => Value::Time(self.dt),
            In(state) => Bool(self.machine.is_active(self.brain, *state)),
            Done(state) => Bool(self.machine.is_done(self.brain, *state)),
            TimerReady(timer) => Bool(self.brain.timer(*timer).is_ready()),
            TimerRemaining(timer) => Value::Time(self.brain.timer(*timer).remaining()),
            Not(operand) => Bool(!self.value(operand).is_true()),
            Negate(operand) => self.value(operand).negate(),
            Abs(operand) => self.value(operand).abs(),
            Sign(operand) => self.value(operand).sign(),
            Ticks(operand, tick) => self.value(operand).ticks(*tick),
            Beats => Value::U32(self.beats),
            If(arms, otherwise) => {
                let taken = arms.iter().find(|(guard, _)| self.value(guard).is_true());
                self.value(taken.map_or(otherwise, |(_, value)| value))
            }
            Let(bindings, body) => {
                for (local, value) in bindings {
                    let value = self.value(value);
                    if let Some(local) = *local {
                        self.scratch.locals[local] = value;
                    }
                }
                self.value(body)
            }
            Hundredfold(operand) => self.value(operand).hundredfold(),
            Cast(operand) => self.value(operand).cast(expr.ty),
            All(operands) => Bool(operands.iter().all(|it| self.value(it).is_true())),
            Any(operands) => Bool(operands.iter().any(|it| self.value(it).is_true())),
            Compare(comparison, left, right) => Bool(self.compare(*comparison, left, right)),
            Function(function, left, right) => self.value(left).apply(*function, self.value(right)),
            Arithmetic(first, steps) => {
                let first = self.value(first);
                steps
                    .iter()
                    .fold(first, |it, (operator, by)| it.arithmetic(*operator, self.value(by)))
            }
            Chance(odds) => Bool(chance(self.value(odds).as_f64() as f32, self.draw(expr.span))),
            Pick { start, end, inclusive } => self.pick(expr.span, start, end, *inclusive),
            // Only tests count, and the test runner works their expressions out.
            Count(_) | Observer(_) => Value::U32(0),
        }
    }

    #[inline]
    fn compare(&mut self, comparison: Comparison, left: &Expr, right: &Expr) -> bool {
        let (ty, left, right) = (left.ty, self.side(left), self.side(right));
        compare(self.host, ty, left, comparison, right)
    }

    fn pick(&mut self, span: Span, start: &Expr, end: &Expr, inclusive: bool) -> Value {
        use Value::{F32, I32, U32};
        let ends = (self.value(start), self.value(end));
        let draw = || self.draw(span);
        match ends {
            (I32(start), I32(end)) => I32(i32::pick(start, end, inclusive, draw)),
            (U32(start), U32(end)) => U32(u32::pick(start, end, inclusive, draw)),
            (F32(start), F32(end)) => F32(f32::pick(start, end, inclusive, draw)),
            (start, end) => Value::Time(Time::pick(start.time(), end.time(), inclusive, draw)),
        }
    }

    fn draw(&mut self, span: Span) -> f32 {
        self.host.observe(self.brain, Observation::Draw(span));
        self.brain.dice_mut().draw(self.host.roll())
    }

    fn ask(&mut self, sensor: SensorId, arguments: &[Expr]) -> Value {
        let first = self.push_arguments(arguments);
        let answer = self.host.sensor(sensor, &self.scratch.arguments[first..]);
        self.scratch.arguments.truncate(first);
        answer
    }

    /// The answer of a sensor without arguments, which is reused while it is good.
    fn sense(&mut self, sensor: SensorId) -> Value {
        if let Some(slot) = self.machine.kept_slots[sensor] {
            let period = self.value(&self.machine.periods[slot]).time();
            if !period.is_zero() {
                let kept = self.brain.kept_mut(slot);
                let answer = kept.answer();
                return answer.unwrap_or_else(|| kept.keep(period, self.host.sensor(sensor, &[])));
            }
        }
        let (given_at, answer) = &mut self.scratch.answers[sensor];
        if *given_at != self.scratch.moment {
            (*given_at, *answer) = (self.scratch.moment, self.host.sensor(sensor, &[]));
        }
        *answer
    }
}
