//! What a claim says about one recorded run.

use fsm_dsl::ir::*;
use fsm_interpreter::Brain;
use fsm_runtime::Time;

use crate::run::{Call, Move, Run, are_alike};

/// Of the calls before the first false assumption.
#[derive(Default)]
pub struct Findings {
    pub looks: Vec<Look>,
    pub entered: Vec<StateId>,
    pub has_long_step: bool,
}

/// One time that a line was looked at.
pub struct Look {
    pub line: usize,
    /// The index of the call's move.
    pub position: usize,
    pub is_true: bool,
    /// The left side, if the condition is a comparison.
    pub left: Option<Value>,
}

impl Look {
    pub fn breaks(&self, claim: &Claim) -> bool {
        match claim.lines[self.line].kind {
            LineKind::Always(_) | LineKind::Assume(_) => !self.is_true,
            LineKind::Never(_) => self.is_true,
            LineKind::Can(_) | LineKind::ReachEveryState => false,
        }
    }
}

pub fn watch(claim: &Claim, run: &Run) -> Findings {
    let mut findings = Findings::default();
    let mut memory = claim.observers.map(|_| Memory::default());
    for call in &run.calls {
        let (mut is_stop, mut dt) = (false, None);
        match run.moves[call.position] {
            Move::Stop => is_stop = true,
            Move::Step(length) => dt = Some(length),
            _ => {}
        }
        let mut monitor =
            Monitor { claim, run, call, dt, memory: memory.clone(), looks: Vec::new() };
        for (subject, arguments, brain) in &call.moments {
            if !is_stop {
                monitor.look_at_moment(*subject, arguments, brain);
            }
            monitor.remember(*subject, arguments);
        }
        monitor.look_at_return(is_stop);
        let is_assumption = |it: &Look| matches!(claim.lines[it.line].kind, LineKind::Assume(_));
        match (monitor.looks.iter().any(|it| is_assumption(it) && !it.is_true), is_stop) {
            (true, true) => continue,
            (true, false) => break,
            (false, true) => {}
            (false, false) => memory = monitor.memory,
        }
        findings.looks.extend(monitor.looks);
        findings.entered.extend(&call.entered);
        findings.has_long_step |= dt > Some(Time::ZERO);
    }
    findings
}

#[derive(Clone, Default)]
struct Memory {
    /// Of the last match, or of the first call of an unbroken run.
    time: Option<Time>,
    count: u32,
}

/// Follows one call.
struct Monitor<'a> {
    claim: &'a Claim,
    run: &'a Run,
    call: &'a Call,
    dt: Option<Time>,
    memory: Table<ObserverId, Memory>,
    looks: Vec<Look>,
}

/// What can be read at one point of a call.
#[derive(Clone, Copy)]
struct View<'a> {
    brain: &'a Brain,
    bindings: &'a [Option<LocalId>],
    arguments: &'a [Value],
}

impl Monitor<'_> {
    fn look_at_moment(&mut self, come: Subject, arguments: &[Value], brain: &Brain) {
        for (index, line) in self.claim.lines.iter().enumerate() {
            let Moment::On { subject, bindings, guard } = &line.moment else { continue };
            let view = View { brain, bindings, arguments };
            if *subject == come && guard.iter().all(|guard| self.value(guard, view).is_true()) {
                self.look(index, view);
            }
        }
    }

    fn remember(&mut self, subject: Subject, arguments: &[Value]) {
        let value = |it: &Expr| it.evaluate_with(self.run.params()).expect("it is a constant");
        for (id, observer) in self.claim.observers.iter() {
            if let Observer::Since(pattern) | Observer::Count(pattern) = observer
                && pattern.subject == subject
                && are_alike(
                    &Vec::from_iter(pattern.arguments.iter().flatten().map(value)),
                    arguments,
                )
            {
                self.memory[id] =
                    Memory { time: Some(self.call.now), count: self.memory[id].count + 1 };
            }
        }
    }

    fn look_at_return(&mut self, is_stop: bool) {
        let view = View { brain: &self.call.returned, bindings: &[], arguments: &[] };
        for (id, observer) in self.claim.observers.iter() {
            if let Observer::Held(condition) = observer {
                let first = self.memory[id].time.unwrap_or(self.call.now);
                self.memory[id].time = self.value(condition, view).is_true().then_some(first);
            }
        }
        for (index, line) in self.claim.lines.iter().enumerate() {
            let reads_dt = |it: &Expr| it.find(|part| matches!(part.kind, ExprKind::Dt)).is_some();
            let is_due = match line.moment {
                Moment::Return => {
                    !is_stop && (self.dt.is_some() || !line.condition().is_some_and(reads_dt))
                }
                Moment::AfterStop => is_stop,
                Moment::On { .. } => false,
            };
            if is_due {
                self.look(index, view);
            }
        }
    }

    fn look(&mut self, line: usize, view: View) {
        let Some(condition) = self.claim.lines[line].condition() else { return };
        let left = match &condition.kind {
            ExprKind::Compare(_, left, _) => Some(self.value(left, view)),
            _ => None,
        };
        let is_true = self.value(condition, view).is_true();
        self.looks.push(Look { line, position: self.call.position, is_true, left });
    }

    fn value(&self, expr: &Expr, view: View) -> Value {
        expr.evaluate(&mut |leaf| self.read(leaf, view)).expect("a claim can read all of this")
    }

    fn read(&self, leaf: &Expr, view: View) -> Option<Value> {
        let (interpreter, call, brain) = (self.run.interpreter(), self.call, view.brain);
        Some(match leaf.kind {
            ExprKind::Param(id) => self.run.params()[id],
            ExprKind::Input(id) => call.inputs[id],
            ExprKind::Sensor(id, _) => {
                interpreter.kept_answer(brain, id).unwrap_or(call.answers[id])
            }
            ExprKind::Var(id) => brain.var(id),
            ExprKind::Local(id) => {
                view.arguments[view.bindings.iter().position(|it| *it == Some(id))?]
            }
            ExprKind::Dt => Value::Time(self.dt?),
            ExprKind::In(state) => Value::Bool(interpreter.is_in(brain, state)),
            ExprKind::Done(state) => Value::Bool(interpreter.is_done(brain, state)),
            ExprKind::TimerReady(id) => Value::Bool(brain.timer(id).is_ready()),
            ExprKind::TimerRemaining(id) => Value::Time(brain.timer(id).remaining()),
            ExprKind::Observer(id) => {
                let since = self.memory[id].time.map(|time| call.now - time);
                match &self.claim.observers[id] {
                    Observer::Count(_) => Value::U32(self.memory[id].count),
                    Observer::Since(_) => Value::Time(since.unwrap_or(Time::MAX)),
                    Observer::Held(condition) => {
                        let since = since.filter(|_| self.value(condition, view).is_true());
                        Value::Time(since.unwrap_or(Time::ZERO))
                    }
                    Observer::Elapsed => Value::Time(call.now),
                }
            }
            _ => return None,
        })
    }
}

/// The params of each variant that the claim is about.
pub fn param_choices(claim: &Claim, machine: &Machine) -> Vec<Table<ParamId, Value>> {
    let every = std::iter::once(None).chain(machine.variants.ids().map(Some));
    let variants = every.filter(|it| claim.variant.is_none() || *it == claim.variant);
    let with_sets = |variant| {
        let mut given = machine.params.map(|_| None);
        for (id, value) in &claim.sets {
            given[*id] = value.evaluate_with(&machine.param_values(variant, |id| given[id]));
        }
        machine.param_values(variant, |id| given[id])
    };
    variants.map(with_sets).collect()
}
