//! Runs the `test` blocks of a program on the interpreter.

mod failure;
mod session;
mod world;

use std::collections::HashMap;

pub use failure::{Failure, Mismatch};
use fsm_runtime::trace::Tracer;
pub use session::Session;

use super::{Interpreter, Point};
use fsm_dsl::ir::{Program, Test};
use fsm_dsl::source::Sources;

/// How often each point was reached, if it was.
pub type Counts = HashMap<Point, u64>;

/// Runs a test of a program that has no errors, up to its first failure.
pub fn run_test(program: &Program, test: &Test) -> Result<(), Box<Failure>> {
    let interpreter = Interpreter::new(&program.machines[test.machine]);
    run(&mut session(interpreter, program, test), program, test, None)
}

/// The same, and tells `tracer` what the machine does.
pub fn run_test_traced(
    program: &Program,
    test: &Test,
    sources: &Sources,
    tracer: &mut dyn Tracer,
) -> Result<(), Box<Failure>> {
    let interpreter = Interpreter::traceable(program, &program.machines[test.machine], sources);
    run(&mut session(interpreter, program, test), program, test, Some(tracer))
}

/// The same, and counts what the machine reaches.
pub fn run_test_counted(program: &Program, test: &Test) -> (Result<(), Box<Failure>>, Counts) {
    let mut session = session(Interpreter::new(&program.machines[test.machine]), program, test);
    session.start_counting();
    (run(&mut session, program, test, None), session.start_counting())
}

fn session(interpreter: Interpreter, program: &Program, test: &Test) -> Session {
    let mut session =
        Session::new(interpreter, program, test.machine, test.variant, test.most_calls());
    session.seed = test.seed;
    session
}

fn run(
    session: &mut Session,
    program: &Program,
    test: &Test,
    mut tracer: Option<&mut dyn Tracer>,
) -> Result<(), Box<Failure>> {
    test.steps.iter().try_for_each(|step| session.perform(program, step, tracer.as_deref_mut()))
}
