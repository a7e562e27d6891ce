//! A claim under one set of params, and the goals that are sought in its runs.

use std::collections::BTreeSet;

use fsm_dsl::ir::*;
use fsm_interpreter::{Interpreter, Params};
use fsm_runtime::Time;

use crate::budget::Budget;
use crate::range::{Range, key_of};

#[derive(Clone)]
pub struct Problem<'a> {
    pub program: &'a Program,
    pub machine: &'a Machine,
    pub claim: &'a Claim,
    pub variant: Option<VariantId>,
    pub params: Table<ParamId, Value>,
    /// The claim's `set` lines, worked out.
    pub sets: Vec<(ParamId, Value)>,
    /// What the host may give.
    pub inputs: Table<InputId, Range>,
    pub sensors: Table<SensorId, Range>,
    /// A limit on `dt` beside the claim's assumptions.
    pub longest_step: Time,
    pub interpreter: &'a Interpreter,
    pub prepared_params: Params,
    pub budget: &'a Budget,
}

/// Something that a run can come to. A safety line holds if no run comes to its failure.
#[derive(Clone, Debug)]
pub enum Goal {
    /// The moment comes, and the condition, if any, has the given value then.
    Moment(Moment, Option<(Expr, bool)>),
    /// One of these states is entered.
    Enter(BTreeSet<StateId>),
    /// A step is longer than `0s`.
    TimePasses,
}

/// Where in a call a line is looked at.
#[derive(Clone, Copy, PartialEq)]
pub enum Point {
    Return,
    AfterStop,
    On(Subject),
}

impl<'a> Problem<'a> {
    pub fn new(
        program: &'a Program,
        claim: &'a Claim,
        variant: Option<VariantId>,
        interpreter: &'a Interpreter,
        budget: &'a Budget,
    ) -> Self {
        let machine = &program.machines[claim.machine];
        let (mut params, mut sets) = (machine.param_values(variant, |_| None), Vec::new());
        for (param, value) in &claim.sets {
            sets.extend(value.evaluate_with(&params).map(|value| (*param, value)));
            params =
                machine.param_values(variant, |id| Some(sets.iter().rfind(|it| it.0 == id)?.1));
        }
        let allowed = |ty, bounds: &Bounds| {
            let end = |end: &Option<Expr>| {
                let value = end.as_ref()?.evaluate_with(&params)?;
                (!value.as_f64().is_nan()).then(|| key_of(value))
            };
            let all = Range::of_host(program, ty);
            all.meet(Range::new(
                end(&bounds.low).unwrap_or(all.low),
                end(&bounds.high).unwrap_or(all.high),
            ))
        };
        Self {
            inputs: machine.inputs.map(|it| allowed(it.ty, &it.bounds)),
            sensors: machine.sensors.map(|it| allowed(it.ty, &it.bounds)),
            prepared_params: interpreter.params(params.clone()),
            longest_step: Time::MAX,
            program,
            machine,
            claim,
            variant,
            params,
            sets,
            interpreter,
            budget,
        }
    }

    /// The params can leave a declared range empty, and then there is no run.
    pub fn has_host(&self) -> bool {
        !self.inputs.values().chain(self.sensors.values()).any(|it| it.is_empty())
    }

    pub fn constant(&self, expr: &Expr) -> Option<Value> {
        expr.is_tuning().then(|| expr.evaluate_with(&self.params))?
    }

    pub fn assumptions(&self) -> impl Iterator<Item = (&'a Moment, &'a Expr)> + use<'a> {
        self.claim.lines.iter().filter_map(|line| match &line.kind {
            LineKind::Assume(condition) => Some((&line.moment, condition)),
            _ => None,
        })
    }

    /// The period of a sensor that keeps its answer.
    pub fn period(&self, sensor: SensorId) -> Option<Time> {
        let period = self.constant(self.machine.sensors[sensor].period.as_ref()?)?.time();
        (!period.is_zero()).then_some(period)
    }

    /// Calls `visit` for each part of `expr`, and of the conditions of the `held`s in it.
    pub fn walk<'e>(&self, expr: &'e Expr, visit: &mut dyn FnMut(&'e Expr))
    where
        'a: 'e,
    {
        expr.walk(&mut |part| {
            visit(part);
            if let ExprKind::Observer(id) = part.kind
                && let Observer::Held(condition) = &self.claim.observers[id]
            {
                self.walk(condition, visit);
            }
        });
    }
}

impl Point {
    pub fn of(moment: &Moment) -> Self {
        match moment {
            Moment::Return => Self::Return,
            Moment::AfterStop => Self::AfterStop,
            Moment::On { subject, .. } => Self::On(*subject),
        }
    }
}

impl Goal {
    pub fn moment(&self) -> Option<&Moment> {
        if let Self::Moment(moment, _) = self { Some(moment) } else { None }
    }

    /// The moment's `if`, and the condition.
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        let condition = if let Self::Moment(_, Some((it, _))) = self { Some(it) } else { None };
        self.moment().and_then(guard_of).into_iter().chain(condition)
    }
}

pub fn guard_of(moment: &Moment) -> Option<&Expr> {
    if let Moment::On { guard, .. } = moment { guard.as_ref() } else { None }
}

/// Each local that the moment binds, with the position of its argument.
pub fn bindings_of(moment: &Moment) -> impl Iterator<Item = (usize, LocalId)> {
    let bindings = if let Moment::On { bindings, .. } = moment { &bindings[..] } else { &[] };
    bindings.iter().enumerate().filter_map(|(index, local)| Some((index, (*local)?)))
}

/// An assumption that reads `dt` speaks of steps alone.
pub fn reads_dt(expr: &Expr) -> bool {
    expr.find(|it| matches!(it.kind, ExprKind::Dt)).is_some()
}
