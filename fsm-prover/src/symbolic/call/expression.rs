//! Expressions.

use super::*;
use crate::range::{LONGEST, Operation, is_float, key_of};

impl<'a> Call<'a> {
    pub(super) fn values(&mut self, exprs: &'a [Expr]) -> Path<Vec<Operand>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    pub(super) fn value(&mut self, expr: &'a Expr) -> Path<Operand> {
        use ExprKind::*;
        let (model, ty) = (self.model, expr.ty);
        model.problem.budget.charge(1);
        let known = |it| Operand::Known(Value::Bool(it));
        let value = match &expr.kind {
            Constant(value) => Operand::Known(*value),
            Param(param) => Operand::Known(model.problem.params[*param]),
            Input(input) => self.given(Given::Input(*input), ty, model.problem.inputs[*input]),
            Sensor(sensor, arguments) if arguments.is_empty() => self.sense(*sensor)?,
            Sensor(sensor, arguments) => self.ask(*sensor, arguments)?,
            Var(var) => match (self.slots.get(Slot::Var(*var)), self.reading(Timed::Var(*var))) {
                (Some(value), _) => value,
                (_, Some((start, end))) => {
                    // Extrapolation may have forgotten this.
                    self.zone.constrain(start, end, 0)?;
                    Operand::Span(end, start)
                }
                _ => self.suppose(Detail::Var(*var), ty),
            },
            Local(local) | Bound(local) => {
                self.locals.get(*local).unwrap_or_else(|| self.anything(ty))
            }
            Elapsed(state) => match self.reading(Timed::Elapsed(*state)) {
                Some((entered, now)) => self.span(now, entered)?,
                None => self.suppose(Detail::Clock(Timed::Elapsed(*state)), ty),
            },
            Dt if self.looking_at.is_some() => Operand::Span(self.now, self.assumed_frame),
            Dt => Operand::Span(self.now, self.frame),
            Beats => self.beats,
            In(state) => known(self.is_in(*state)),
            Done(state) => known(self.is_done(*state)),
            TimerRemaining(timer) => self.remaining(*timer)?,
            TimerReady(_) | Not(_) | All(_) | Any(_) | Compare(..) | Chance(_) => {
                known(self.is_true(expr)?)
            }
            Negate(operand) => self.unary(Operation::Negate, ty, operand)?,
            Abs(operand) => self.unary(Operation::Abs, ty, operand)?,
            Sign(operand) => self.unary(Operation::Sign, ty, operand)?,
            Hundredfold(operand) => self.unary(Operation::Hundredfold, ty, operand)?,
            Cast(operand) if operand.ty == ty => self.value(operand)?,
            Cast(operand) => self.unary(Operation::Cast(ty), ty, operand)?,
            Ticks(operand, tick) => self.unary(Operation::Ticks(*tick), ty, operand)?,
            Function(function, left, right) => self.function(*function, left, right)?,
            Arithmetic(first, rest) => self.arithmetic(first, rest)?,
            If(arms, otherwise) => {
                for (guard, value) in arms {
                    if self.is_true(guard)? {
                        return self.value(value);
                    }
                }
                self.value(otherwise)?
            }
            Let(bindings, body) => {
                self.bind(bindings)?;
                self.value(body)?
            }
            Pick { start, end, inclusive } => self.pick(expr, start, end, *inclusive)?,
            Observer(id) => self.observe(*id)?,
            Count(_) => self.anything(ty),
        };
        Ok(self.settled(value))
    }

    pub(super) fn bind(&mut self, bindings: &'a [(Option<LocalId>, Expr)]) -> Path {
        for (local, value) in bindings {
            let value = self.value(value)?;
            local.inspect(|&local| self.locals.set(local, value));
        }
        Ok(())
    }

    fn is_in(&mut self, state: StateId) -> bool {
        let model = self.model;
        let region = self.machine.path_up(state).take_while(|&it| model.is_sliced[it]).last();
        let Some(region) = region else { return self.is_active(state) };
        self.machine.states[region].parent.is_some_and(|it| self.is_active(it))
            && self.guess(Detail::Region(region))
    }

    fn unary(&mut self, operation: Operation, ty: Type, operand: &'a Expr) -> Path<Operand> {
        let operand = (operand.ty, self.value(operand)?);
        Ok(self.operate(operation, ty, [operand; 2]))
    }

    fn function(&mut self, function: Function, left: &'a Expr, right: &'a Expr) -> Path<Operand> {
        let (ty, first, second) = (left.ty, self.value(left)?, self.value(right)?);
        // A fork keeps which of the two the result is, which a range would lose.
        let are_open = matches!((first, second), (Operand::Term(_), Operand::Term(_)));
        if function == Function::Rem || !are_open && Self::difference(first, second).is_none() {
            return Ok(self.operate(
                Operation::Function(function),
                ty,
                [(ty, first), (ty, second)],
            ));
        }
        let (a, b) = if function == Function::Min { (second, first) } else { (first, second) };
        Ok(if self.is_below(ty, a, b, true, None)? { second } else { first })
    }

    fn arithmetic(&mut self, first: &'a Expr, rest: &'a [(Arithmetic, Expr)]) -> Path<Operand> {
        let mut left = (first.ty, self.value(first)?);
        for (operator, operand) in rest {
            let right = (operand.ty, self.value(operand)?);
            let ty = if right.0 == Type::Time { Type::Time } else { left.0 };
            let exact =
                if left.0 == right.0 { self.add_times(left.1, *operator, right.1)? } else { None };
            left = (
                ty,
                exact.unwrap_or_else(|| {
                    self.operate(Operation::Arithmetic(*operator), ty, [left, right])
                }),
            );
        }
        Ok(left.1)
    }

    pub(super) fn operate(
        &mut self,
        operation: Operation,
        ty: Type,
        operands: [(Type, Operand); 2],
    ) -> Operand {
        if let [(_, Operand::Known(left)), (_, Operand::Known(right))] = operands {
            let is_by_zero =
                operation == Operation::Arithmetic(Arithmetic::Divide) && right.as_f64() == 0.0;
            // A range does not keep the sign of a zero.
            if !(is_by_zero && is_float(ty)) {
                return Operand::Known(operation.apply(left, right));
            }
        }
        let [left, right] = operands.map(|(ty, operand)| self.term(ty, operand));
        let term = self.terms.operation(operation, ty, left, right);
        self.settled(Operand::Term(term))
    }

    /// A number in [0, 1).
    pub(super) fn draw(&mut self, at: Span) -> Operand {
        let draw =
            Operand::Term(self.terms.free(Type::F32, Range::new(0, key_of(Value::F32(1.0)) - 1)));
        self.log.draws.push((at, Draw::Plain(draw)));
        draw
    }

    fn pick(
        &mut self,
        expr: &Expr,
        start: &'a Expr,
        end: &'a Expr,
        inclusive: bool,
    ) -> Path<Operand> {
        let (ty, start, end) = (expr.ty, self.value(start)?, self.value(end)?);
        let draw = (Type::F32, self.draw(expr.span));
        let (start, end) = (self.range(start), self.range(end));
        if [start, end].iter().all(|it| it.low == it.high && !it.nan) {
            let pick = Operation::Pick { ty, start: start.low, end: end.low, inclusive };
            return Ok(self.operate(pick, ty, [draw; 2]));
        }
        if is_float(ty) {
            return Ok(self.anything(ty));
        }
        let range = Range::new(start.low, start.high.max(end.high - Key::from(!inclusive)));
        Ok(Operand::Term(self.terms.free(ty, range)))
    }

    /// Each asking of a sensor with arguments may get another answer.
    fn ask(&mut self, sensor: SensorId, exprs: &'a [Expr]) -> Path<Operand> {
        let arguments = self.values(exprs)?;
        let arguments: Vec<_> = arguments.into_iter().map(|it| self.unlinked(it)).collect();
        for index in 0..self.log.answers.len() {
            let (asked, earlier, answer) = self.log.answers[index].clone();
            if asked != sensor {
                continue;
            }
            self.log.guesses.push((Detail::Answers(sensor), None));
            let pairs =
                exprs.iter().zip(&arguments).zip(earlier).map(|((expr, &a), b)| (expr.ty, a, b));
            if self.model.precision.tracks(Detail::Answers(sensor))
                && self.are_equal(pairs.collect())?
            {
                return Ok(answer);
            }
        }
        let ty = self.machine.sensors[sensor].ty;
        let answer = Operand::Term(self.terms.free(ty, self.model.problem.sensors[sensor]));
        self.log.answers.push((sensor, arguments, answer));
        Ok(answer)
    }

    pub(super) fn given(&mut self, given: Given, ty: Type, range: Range) -> Operand {
        self.log.given.get(given).unwrap_or_else(|| {
            let value = Operand::Term(self.terms.free(ty, range));
            self.log.given.set(given, value);
            value
        })
    }

    /// The value of something that is not tracked. Code that is left out may write it at any time.
    pub(super) fn suppose(&mut self, detail: Detail, ty: Type) -> Operand {
        let value = self.anything(ty);
        self.log.guesses.push((detail, Some(value)));
        value
    }

    pub(super) fn anything(&mut self, ty: Type) -> Operand {
        Operand::Term(self.terms.free(ty, Range::of_type(self.model.problem.program, ty)))
    }

    pub fn range(&self, operand: Operand) -> Range {
        match operand {
            Operand::Known(value) => Range::only(value),
            Operand::Term(term) => self.terms.range(term),
            Operand::Span(end, start) => {
                self.zone.difference(end, start).meet(Range::new(0, LONGEST))
            }
        }
    }

    /// The operand as a known value, if it can have only one.
    fn settled(&self, operand: Operand) -> Operand {
        let Operand::Term(term) = operand else { return operand };
        self.terms.value(term).map_or(operand, Operand::Known)
    }

    /// The operand as something that needs no zone.
    pub(super) fn unlinked(&mut self, operand: Operand) -> Operand {
        let Operand::Span(..) = operand else { return operand };
        let term = self.term(Type::Time, operand);
        self.settled(Operand::Term(term))
    }

    pub(super) fn term(&mut self, ty: Type, operand: Operand) -> Term {
        match operand {
            Operand::Known(value) => self.terms.constant(ty, value),
            Operand::Term(term) => term,
            Operand::Span(end, start) => {
                let linked = self.log.links.iter().find(|it| (it.1, it.2) == (end, start));
                linked.map(|it| it.0).unwrap_or_else(|| {
                    let term = self.terms.free(Type::Time, self.range(operand));
                    self.log.links.push((term, end, start));
                    term
                })
            }
        }
    }
}
