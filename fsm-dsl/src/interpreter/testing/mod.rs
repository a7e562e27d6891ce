//! Runs the `test` blocks of a program on the interpreter.

mod failure;
mod world;

pub use failure::{Failure, Mismatch, Transition};
use fsm_runtime::Time;
use world::{Call, World};

use super::{Brain, Interpreter};
use crate::model::*;

/// How many calls a failure shows beyond those expected. The rest are only counted, so that a
/// long `run` needs no more memory than a short one.
const SURPLUS_CALLS: usize = 20;

/// Runs a test of a program that has no errors, up to its first failure.
pub fn run_test(program: &Program, test: &Test) -> Result<(), Box<Failure>> {
    let mut runner = Runner::new(program, test);
    test.steps.iter().try_for_each(|step| {
        runner.perform(&step.kind).map_err(|mismatch| Box::new(runner.failure(step, mismatch)))
    })
}

struct Runner<'a> {
    program: &'a Program,
    machine: &'a Machine,
    test: &'a Test,
    interpreter: Interpreter,
    set_params: Table<ParamId, Option<Value>>,
    world: World<'a>,
    /// None before the start.
    brain: Option<Brain>,
}

impl<'a> Runner<'a> {
    fn new(program: &'a Program, test: &'a Test) -> Self {
        let machine = &program.machines[test.machine];
        let interpreter = Interpreter::new(machine);
        let params = interpreter.params(machine.param_values(test.variant, |_| None));
        let expected_calls = test.steps.iter().map(|step| match &step.kind {
            TestStepKind::ExpectCalls(calls) => calls.len(),
            _ => 0,
        });
        let world = World::new(machine, params, expected_calls.max().unwrap_or(0) + SURPLUS_CALLS);
        let set_params = machine.params.map(|_| None);
        Self { program, machine, test, interpreter, set_params, world, brain: None }
    }

    fn perform(&mut self, step: &TestStepKind) -> Result<(), Mismatch> {
        match step {
            TestStepKind::SetInput(input, value) => self.world.inputs[*input] = self.value(value),
            TestStepKind::SetSensor { sensor, arguments, answer } => {
                let arguments = arguments.as_deref().map(|arguments| self.values(arguments));
                self.world.set_answer(*sensor, arguments, self.value(answer));
            }
            TestStepKind::SetParam(param, value) => self.set_param(*param, self.value(value)),
            TestStepKind::SetVar(var, value) => {
                let value = self.value(value);
                self.drive(|_, brain, _| brain.set_var(*var, value));
            }
            TestStepKind::Roll(roll) => self.world.queue_roll(self.value(roll).as_f64() as f32),
            TestStepKind::Start => {
                self.brain = Some(self.interpreter.start(&mut self.world, self.test.seed));
            }
            TestStepKind::Stop => {
                self.world.cause = None;
                self.drive(Interpreter::stop);
            }
            TestStepKind::Step(dt) => self.step(self.value(dt).time()),
            TestStepKind::Run { total, by } => {
                return self.run(self.value(total).time(), self.value(by).time());
            }
            TestStepKind::Send(event, fields) => {
                let fields = self.values(fields);
                self.drive(|it, brain, world| _ = it.send(brain, world, *event, &fields));
            }
            TestStepKind::Expect(claim) => return self.expect(claim),
            TestStepKind::ExpectCalls(calls) => return self.expect_calls(calls),
            TestStepKind::ForgetCalls => self.world.forget_calls(),
        }
        Ok(())
    }

    fn drive(&mut self, call: impl FnOnce(&mut Interpreter, &mut Brain, &mut World<'a>)) {
        if let Some(brain) = &mut self.brain {
            call(&mut self.interpreter, brain, &mut self.world);
        }
    }

    fn set_param(&mut self, param: ParamId, value: Value) {
        self.set_params[param] = Some(value);
        let values = self.machine.param_values(self.test.variant, |id| self.set_params[id]);
        self.world.params = self.interpreter.params(values);
    }

    fn step(&mut self, dt: Time) {
        self.world.now += dt;
        self.drive(|interpreter, brain, world| interpreter.step(brain, world, dt));
    }

    fn run(&mut self, mut remaining: Time, by: Time) -> Result<(), Mismatch> {
        if by.is_zero() {
            return Err(Mismatch::EndlessRun);
        }
        while !remaining.is_zero() {
            // The steps that remain for a machine that is done would change nothing.
            let is_running = self.brain.as_ref().is_some_and(Brain::is_running);
            let dt = if is_running { by.min(remaining) } else { remaining };
            self.step(dt);
            remaining -= dt;
        }
        Ok(())
    }

    fn expect(&self, claim: &Expr) -> Result<(), Mismatch> {
        if self.value(claim).is_true() { Ok(()) } else { Err(self.explain(claim)) }
    }

    fn expect_calls(&mut self, calls: &[(ActionId, Vec<Expr>)]) -> Result<(), Mismatch> {
        let expected: Vec<Call> = calls
            .iter()
            .map(|(action, arguments)| Call { action: *action, arguments: self.values(arguments) })
            .collect();
        if expected != self.world.calls {
            return Err(self.compare_calls(&expected));
        }
        self.world.forget_calls();
        Ok(())
    }

    fn values(&self, exprs: &[Expr]) -> Vec<Value> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    fn value(&self, expr: &Expr) -> Value {
        let value = expr.evaluate(&mut |leaf| self.read(leaf));
        value.expect("lowering lets a test read only params, counts and a started brain")
    }

    fn read(&self, leaf: &Expr) -> Option<Value> {
        let (interpreter, brain) = (&self.interpreter, self.brain.as_ref());
        Some(match leaf.kind {
            ExprKind::Param(param) => self.world.params.values()[param],
            ExprKind::Count(counted) => Value::U32(self.world.count(counted)),
            ExprKind::Var(var) => brain?.var(var),
            ExprKind::In(state) => Value::Bool(interpreter.is_in(brain?, state)),
            ExprKind::Done(state) => Value::Bool(interpreter.is_done(brain?, state)),
            ExprKind::TimerReady(timer) => Value::Bool(brain?.timer(timer).is_ready()),
            ExprKind::TimerRemaining(timer) => Value::Time(brain?.timer(timer).remaining()),
            _ => return None,
        })
    }
}
