//! The test that comes with a refutation must pass, and its run must break the claim.

use fsm_dsl::ir::*;
use fsm_interpreter::Interpreter;
use fsm_interpreter::testing::run_test;

use crate::monitor::{param_choices, watch};
use crate::run::{Move, Run};

pub fn check(program: &Program, claim: &Claim, test: &Test) -> Result<(), String> {
    run_test(program, test).map_err(|failure| format!("its test fails: {failure:?}"))?;
    let machine = &program.machines[claim.machine];
    let run = play(machine, test)?;
    let shown = |params| format!("{params:?}");
    if !param_choices(claim, machine).iter().any(|it| shown(it) == shown(run.params())) {
        Err("its test has other params than the claim".to_owned())
    } else if run.is_unfair {
        Err("its test gives a value that a proof rules out".to_owned())
    } else if !watch(claim, &run).looks.iter().any(|look| look.breaks(claim)) {
        Err("the run of its test does not break the claim".to_owned())
    } else {
        Ok(())
    }
}

fn play(machine: &Machine, test: &Test) -> Result<Run, String> {
    let mut given = machine.params.map(|_| None);
    for step in test.steps.iter().take_while(|it| !matches!(it.kind, TestStepKind::Start)) {
        if let TestStepKind::SetParam(id, value) = &step.kind {
            given[*id] = value.evaluate_with(&machine.param_values(test.variant, |id| given[id]));
        }
    }
    let params = machine.param_values(test.variant, |id| given[id]);
    let value = |it: &Expr| it.evaluate_with(&params).expect("the test plays constants");
    let values = |all: &Vec<Expr>| all.iter().map(value).collect::<Vec<_>>();
    let mut run = Run::new(machine, &Interpreter::new(machine), &params);
    for step in &test.steps {
        use TestStepKind::*;
        let next = match &step.kind {
            SetInput(id, it) => Move::Input(*id, value(it)),
            SetSensor { sensor, arguments, answer } => {
                Move::Answer(*sensor, arguments.as_ref().map(values), value(answer))
            }
            Roll(it) => Move::Roll(value(it).as_f64() as f32),
            Start => Move::Start(test.seed),
            Stop => Move::Stop,
            Step(dt) => Move::Step(value(dt).time()),
            Send(event, arguments) => Move::Send(*event, values(arguments)),
            Run { total, by, until: None } => {
                let (end, by) = (run.now() + value(total).time(), value(by).time());
                while run.now() < end && !run.is_done() {
                    run.play(machine, Move::Step(by.min(end - run.now())));
                }
                continue;
            }
            Expect(_) | ExpectCalls(_) | ForgetCalls => continue,
            SetParam(..) if run.calls.is_empty() => continue,
            SetParam(..) | SetVar(..) | Run { .. } => {
                return Err("its test does more than a run may".to_owned());
            }
        };
        run.play(machine, next);
    }
    Ok(run)
}
