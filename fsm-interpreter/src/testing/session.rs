//! The statements of a test, which `fsm sim` takes too.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use fsm_runtime::Time;
use fsm_runtime::trace::Tracer;

use super::world::{Call, Stage, World};
use super::{Counts, Failure, Mismatch};
use crate::{Brain, Interpreter};
use fsm_dsl::ir::*;

/// A machine under test, which takes one statement at a time.
///
/// It borrows nothing, so each statement may come from a new compilation of the same files.
pub struct Session {
    /// For the start.
    pub seed: u64,
    /// Once set, it ends a `run`.
    pub interrupt: Arc<AtomicBool>,
    pub(super) machine: MachineId,
    variant: Option<VariantId>,
    interpreter: Interpreter,
    set_params: Table<ParamId, Option<Value>>,
    var_states: Table<VarId, StateId>,
    pub(super) world: World,
    /// None before the start.
    brain: Option<Brain>,
    pub(super) now: Time,
}

impl Session {
    /// Of the calls between two checks it keeps the first `most_calls`, and counts the rest.
    pub fn new(
        interpreter: Interpreter,
        program: &Program,
        machine: MachineId,
        variant: Option<VariantId>,
        most_calls: usize,
    ) -> Self {
        let model = &program.machines[machine];
        let params = interpreter.params(model.param_values(variant, |_| None));
        Self {
            seed: 0,
            interrupt: Arc::default(),
            machine,
            variant,
            interpreter,
            set_params: model.params.map(|_| None),
            var_states: model.vars.map(|var| var.state),
            world: World::new(model, params, most_calls),
            brain: None,
            now: Time::ZERO,
        }
    }

    pub fn perform(
        &mut self,
        program: &Program,
        step: &TestStep,
        tracer: Option<&mut (dyn Tracer + '_)>,
    ) -> Result<(), Box<Failure>> {
        let outcome = self.attempt(program, &step.kind, tracer);
        outcome.map_err(|mismatch| Box::new(self.failure(step, mismatch)))
    }

    /// Counts from now on what the machine reaches. Gives the counts since the last call.
    pub fn start_counting(&mut self) -> Counts {
        self.world.counts.replace(Counts::new()).unwrap_or_default()
    }

    /// The sum of the steps so far.
    pub fn now(&self) -> Time {
        self.now
    }

    /// The active leaves.
    pub fn active(&self) -> Vec<StateId> {
        self.brain.iter().flat_map(|brain| self.interpreter.active(brain)).collect()
    }

    /// Whether the state is active. It may be hidden.
    pub fn is_in(&self, state: StateId) -> bool {
        self.brain.as_ref().is_some_and(|brain| self.interpreter.is_in(brain, state))
    }

    /// Whether the machine has started, and is neither done nor stopped.
    pub fn is_running(&self) -> bool {
        self.brain.as_ref().is_some_and(Brain::is_running)
    }

    pub fn brain(&self) -> Option<&Brain> {
        self.brain.as_ref()
    }

    pub fn input(&self, input: InputId) -> Value {
        self.world.inputs[input]
    }

    /// What a sensor answers to arguments that have no answer of their own.
    pub fn answer(&self, sensor: SensorId) -> Value {
        self.world.usual_answer(sensor)
    }

    pub fn param(&self, param: ParamId) -> Value {
        self.world.params.values()[param]
    }

    /// The value of an expression in a test's statement. It has none if it reads a var of a state
    /// that is not active, or is a part that cannot stand alone.
    pub fn value(&self, expr: &Expr) -> Result<Value, Mismatch> {
        let mut last_read = expr.span;
        let value = expr.evaluate(&mut |leaf| {
            last_read = leaf.span;
            self.read(leaf)
        });
        value.ok_or(Mismatch::Inactive(last_read))
    }

    fn attempt(
        &mut self,
        program: &Program,
        step: &TestStepKind,
        tracer: Option<&mut (dyn Tracer + '_)>,
    ) -> Result<(), Mismatch> {
        match step {
            TestStepKind::SetInput(input, value) => {
                self.world.inputs[*input] = self.value(value)?
            }
            TestStepKind::SetSensor { sensor, arguments, answer } => {
                let arguments = arguments.as_deref().map(|it| self.values(it)).transpose()?;
                self.world.set_answer(*sensor, arguments, self.value(answer)?);
            }
            TestStepKind::SetParam(id, value) => self.set_param(program, *id, self.value(value)?),
            TestStepKind::SetVar(var, value) => {
                let value = self.value(value)?;
                self.drive(program, tracer, |it, brain, on| {
                    brain.set_var(*var, value);
                    it.run(brain, on).tell_snapshot();
                });
            }
            TestStepKind::Roll(roll) => self.world.queue_roll(self.value(roll)?.as_f64() as f32),
            TestStepKind::Start => {
                let mut stage = Stage { world: &mut self.world, texts: &program.texts, tracer };
                self.brain = Some(self.interpreter.start(&mut stage, self.seed));
            }
            TestStepKind::Stop => self.drive(program, tracer, |it, brain, on| it.stop(brain, on)),
            TestStepKind::Step(dt) => self.step(program, self.value(dt)?.time(), tracer),
            TestStepKind::Run { total, by, until } => {
                let (total, by) = (self.value(total)?.time(), self.value(by)?.time());
                return self.run(program, total, by, until.as_ref(), tracer);
            }
            TestStepKind::Send(event, fields) => {
                let fields = self.values(fields)?;
                self.drive(program, tracer, |it, brain, on| {
                    _ = it.send(brain, on, *event, &fields)
                });
            }
            TestStepKind::Expect(claim) if self.value(claim)?.is_true() => {}
            TestStepKind::Expect(claim) => return Err(self.explain(program, claim)),
            TestStepKind::ExpectCalls(calls) => return self.expect_calls(program, calls),
            TestStepKind::ForgetCalls => self.world.forget_calls(),
        }
        Ok(())
    }

    fn drive(
        &mut self,
        program: &Program,
        tracer: Option<&mut (dyn Tracer + '_)>,
        call: impl FnOnce(&mut Interpreter, &mut Brain, &mut Stage<'_, '_>),
    ) {
        if let Some(brain) = &mut self.brain {
            let mut stage = Stage { world: &mut self.world, texts: &program.texts, tracer };
            call(&mut self.interpreter, brain, &mut stage);
        }
    }

    fn set_param(&mut self, program: &Program, param: ParamId, value: Value) {
        self.set_params[param] = Some(value);
        let machine = &program.machines[self.machine];
        let values = machine.param_values(self.variant, |id| self.set_params[id]);
        self.world.params = self.interpreter.params(values);
    }

    fn step(&mut self, program: &Program, dt: Time, tracer: Option<&mut (dyn Tracer + '_)>) {
        self.now += dt;
        self.drive(program, tracer, |interpreter, brain, stage| interpreter.step(brain, stage, dt));
    }

    fn run(
        &mut self,
        program: &Program,
        mut remaining: Time,
        by: Time,
        until: Option<&Expr>,
        mut tracer: Option<&mut (dyn Tracer + '_)>,
    ) -> Result<(), Mismatch> {
        if by.is_zero() {
            return Err(Mismatch::EndlessRun);
        }
        while !remaining.is_zero() {
            if self.interrupt.load(Ordering::Relaxed) {
                return Err(Mismatch::Interrupted);
            }
            // The steps that remain for a machine that is done would change nothing.
            let dt = if self.is_running() { by.min(remaining) } else { remaining };
            self.step(program, dt, tracer.as_deref_mut());
            remaining -= dt;
            if let Some(until) = until
                && self.value(until)?.is_true()
            {
                return Ok(());
            }
        }
        until.map_or(Ok(()), |until| Err(self.explain(program, until)))
    }

    fn expect_calls(
        &mut self,
        program: &Program,
        calls: &[(ActionId, Vec<Expr>)],
    ) -> Result<(), Mismatch> {
        let call = |(action, arguments): &(ActionId, Vec<Expr>)| {
            Ok(Call { action: *action, arguments: self.values(arguments)? })
        };
        let expected = calls.iter().map(call).collect::<Result<Vec<_>, _>>()?;
        if expected != self.world.calls || self.world.further_calls > 0 {
            return Err(self.compare_calls(program, &expected));
        }
        self.world.forget_calls();
        Ok(())
    }

    fn values(&self, exprs: &[Expr]) -> Result<Vec<Value>, Mismatch> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "lowering lets a test read nothing else")]
    fn read(&self, leaf: &Expr) -> Option<Value> {
        let (interpreter, brain) = (&self.interpreter, self.brain.as_ref());
        Some(match leaf.kind {
            ExprKind::Param(param) => self.param(param),
            ExprKind::Count(counted) => Value::U32(self.world.count(counted)),
            ExprKind::Var(var) => {
                let state = self.var_states[var];
                brain.filter(|it| state == StateId::ROOT || interpreter.is_in(it, state))?.var(var)
            }
            ExprKind::In(state) => Value::Bool(interpreter.is_in(brain?, state)),
            ExprKind::Done(state) => Value::Bool(interpreter.is_done(brain?, state)),
            ExprKind::TimerReady(timer) => Value::Bool(brain?.timer(timer).is_ready()),
            ExprKind::TimerRemaining(timer) => Value::Time(brain?.timer(timer).remaining()),
            _ => return None,
        })
    }
}
