//! Runs the `test` blocks of a program on the interpreter.

mod failure;
mod session;
mod world;

pub use failure::{Failure, Mismatch};
use fsm_runtime::trace::Tracer;
pub use session::Session;

use super::Interpreter;
use fsm_dsl::ir::{Program, Test};
use fsm_dsl::source::Sources;

/// Runs a test of a program that has no errors, up to its first failure.
pub fn run_test(program: &Program, test: &Test) -> Result<(), Box<Failure>> {
    run(Interpreter::new(&program.machines[test.machine]), program, test, None)
}

/// The same, and tells `tracer` what the machine does.
pub fn run_test_traced(
    program: &Program,
    test: &Test,
    sources: &Sources,
    tracer: &mut dyn Tracer,
) -> Result<(), Box<Failure>> {
    let interpreter = Interpreter::traceable(program, &program.machines[test.machine], sources);
    run(interpreter, program, test, Some(tracer))
}

fn run(
    interpreter: Interpreter,
    program: &Program,
    test: &Test,
    mut tracer: Option<&mut dyn Tracer>,
) -> Result<(), Box<Failure>> {
    let mut session =
        Session::new(interpreter, program, test.machine, test.variant, test.most_calls());
    session.seed = test.seed;
    test.steps.iter().try_for_each(|step| session.perform(program, step, tracer.as_deref_mut()))
}
