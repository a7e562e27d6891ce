//! Conditions, at which a call forks.
//!
//! Where a function takes `wanted`, only the brains that give that answer go on.

use super::*;
use crate::range::Operation;
use crate::symbolic::model::count_comparison;

impl<'a> Call<'a> {
    pub(super) fn fork(
        &mut self,
        can_be_false: bool,
        can_be_true: bool,
        wanted: Option<bool>,
    ) -> Path<bool> {
        match (can_be_false && wanted != Some(true), can_be_true && wanted != Some(false)) {
            (true, true) => Ok(self.decisions.take(2) == 1),
            (false, false) => Err(Impossible),
            (_, answer) => Ok(answer),
        }
    }

    /// Tries each way through a condition and takes it back, which is far cheaper than to run the
    /// call again for each.
    pub(super) fn is_possible(&mut self, condition: impl Fn(&mut Self) -> Path) -> bool {
        let decisions = std::mem::take(&mut self.decisions);
        let is_possible = loop {
            self.model.problem.budget.charge(8);
            let (log, postponed) = (self.log.clone(), self.postponed.len());
            let narrowed = (self.terms.clone(), self.zone.clone(), self.counters.clone());
            let is_met = condition(self).is_ok();
            self.postponed.truncate(postponed);
            (self.log, (self.terms, self.zone, self.counters)) = (log, narrowed);
            if is_met || !self.decisions.advance() || self.model.problem.budget.is_spent() {
                break is_met;
            }
        };
        self.decisions = decisions;
        is_possible
    }

    pub(super) fn passes(&mut self, guard: &'a Option<Expr>) -> Path<bool> {
        guard.as_ref().map_or(Ok(true), |guard| self.is_true(guard))
    }

    pub(super) fn is_true(&mut self, expr: &'a Expr) -> Path<bool> {
        self.truth(expr, None)
    }

    pub(super) fn truth(&mut self, expr: &'a Expr, wanted: Option<bool>) -> Path<bool> {
        self.model.problem.budget.charge(1);
        let answer = match &expr.kind {
            ExprKind::Not(operand) => !self.truth(operand, wanted.map(|it| !it))?,
            ExprKind::All(operands) => self.junction(operands, false, wanted)?,
            ExprKind::Any(operands) => self.junction(operands, true, wanted)?,
            ExprKind::Let(bindings, body) => {
                self.bind(bindings)?;
                self.truth(body, wanted)?
            }
            ExprKind::Compare(comparison, left, right) => {
                match self.looking_at.and_then(|_| count_comparison(self.model.problem, expr)) {
                    Some((counter, comparison, constant)) => {
                        self.compare_counter(counter, comparison, constant)?
                    }
                    None => {
                        let operands = (self.value(left)?, self.value(right)?);
                        self.compare(left.ty, operands, *comparison, wanted)?
                    }
                }
            }
            ExprKind::TimerReady(timer) => match self.remaining(*timer)? {
                Operand::Span(..) => false,
                left => self.is_below(
                    Type::Time,
                    left,
                    Operand::Known(Value::Time(Time::ZERO)),
                    false,
                    wanted,
                )?,
            },
            ExprKind::Chance(odds) => {
                let (odds, draw) = (self.value(odds)?, self.draw(expr.span));
                self.is_below(Type::F32, draw, odds, true, wanted)?
            }
            _ => {
                let value = self.value(expr)?;
                self.split(value, wanted)?
            }
        };
        self.fork(!answer, answer, wanted)
    }

    /// An `||` if `decisive`, else an `&&`.
    ///
    /// There are many ways for `a && b && c` to be false, and the ways of a state's rules would
    /// multiply. So if the operands read only the host, they count as one way, and which of them
    /// is false is settled at the end of the call.
    fn junction(
        &mut self,
        operands: &'a [Expr],
        decisive: bool,
        wanted: Option<bool>,
    ) -> Path<bool> {
        if wanted == Some(!decisive) {
            return operands
                .iter()
                .try_for_each(|it| self.truth(it, wanted).map(drop))
                .map(|()| !decisive);
        }
        let model = self.model;
        let mut rest: Vec<&Expr> = operands.iter().collect();
        let can_postpone = operands.iter().filter(|it| reads_only_host(it)).count() > 1
            && !model.precision.tracks(Detail::Guards)
            && !operands.iter().any(|it| model.keeps_answer(it));
        if can_postpone {
            if operands.iter().any(|it| model.problem.constant(it) == Some(Value::Bool(decisive))) {
                return Ok(decisive);
            }
            let of_host: Vec<_> = rest.extract_if(.., |it| reads_only_host(it)).collect();
            if wanted.is_some() && rest.is_empty() || self.decisions.take(2) == 0 {
                self.log.guesses.push((Detail::Guards, None));
                self.postponed.push((operands, decisive));
                return Ok(decisive);
            }
            of_host.into_iter().try_for_each(|it| self.truth(it, Some(!decisive)).map(drop))?;
        }
        // Only a claim or a postponed guard wants an answer, and neither has side effects.
        if wanted.is_some() {
            rest.retain(|it| self.is_possible(|call| call.truth(it, wanted).map(drop)));
            let taken = self.decisions.take(rest.len());
            return self.truth(rest.get(taken).ok_or(Impossible)?, wanted);
        }
        for operand in rest {
            if self.is_true(operand)? == decisive {
                return Ok(decisive);
            }
        }
        Ok(!decisive)
    }

    pub(super) fn settle_postponed(&mut self) -> Path {
        while let Some((operands, decisive)) = self.postponed.pop() {
            let of_host: Vec<_> = operands.iter().filter(|it| reads_only_host(it)).collect();
            let taken = self.decisions.take(of_host.len());
            self.truth(of_host[taken], Some(decisive))?;
        }
        self.follow_links()
    }

    fn compare(
        &mut self,
        ty: Type,
        (a, b): (Operand, Operand),
        comparison: Comparison,
        wanted: Option<bool>,
    ) -> Path<bool> {
        match comparison {
            Comparison::Less => self.is_below(ty, a, b, true, wanted),
            Comparison::LessOrEqual => self.is_below(ty, a, b, false, wanted),
            Comparison::Greater => self.is_below(ty, b, a, true, wanted),
            Comparison::GreaterOrEqual => self.is_below(ty, b, a, false, wanted),
            Comparison::Equal => self.are_equal(vec![(ty, a, b)]),
            Comparison::NotEqual => Ok(!self.are_equal(vec![(ty, a, b)])?),
        }
    }

    pub(super) fn are_equal(&mut self, pairs: Vec<(Type, Operand, Operand)>) -> Path<bool> {
        for (ty, a, b) in pairs {
            if !(self.is_below(ty, a, b, false, None)? && self.is_below(ty, b, a, false, None)?) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether `a < b`, or `a <= b` if it is not strict.
    pub(super) fn is_below(
        &mut self,
        ty: Type,
        a: Operand,
        b: Operand,
        is_strict: bool,
        wanted: Option<bool>,
    ) -> Path<bool> {
        if let Some((end, start)) = Self::difference(a, b) {
            return self.is_at_most(end, start, -Key::from(is_strict), wanted);
        }
        let is_ordered = !(self.range(a).nan || self.range(b).nan);
        if is_ordered && a == b {
            return self.fork(is_strict, !is_strict, wanted);
        }
        // With one form for both, a comparison and its opposite share a term and so agree.
        if is_ordered && !is_strict {
            return Ok(!self.is_below(ty, b, a, true, wanted.map(|it| !it))?);
        }
        let answer = self.operate(Operation::Below { is_strict }, Type::Bool, [(ty, a), (ty, b)]);
        self.split(answer, wanted)
    }

    fn split(&mut self, condition: Operand, wanted: Option<bool>) -> Path<bool> {
        let range = self.range(condition);
        let answer = self.fork(range.contains(0), range.contains(1), wanted)?;
        if let Operand::Term(term) = condition {
            self.terms.narrow(term, Range::only(Value::Bool(answer)))?;
            self.follow_links()?;
        }
        Ok(answer)
    }
}

/// Whether it reads something that the host gives for the whole call, and nothing else that varies.
fn reads_only_host(expr: &Expr) -> bool {
    let varies = |it: &Expr| match &it.kind {
        ExprKind::Input(_) => false,
        ExprKind::Sensor(_, arguments) => !arguments.is_empty(),
        ExprKind::Let(..) | ExprKind::Bound(_) => true,
        _ => !matches!(it.origin(), Origin::Tuning | Origin::Operator),
    };
    !expr.is_tuning() && expr.find(varies).is_none()
}
