//! Both back ends give the same trace, and neither tracing nor the interpreter's quiet bounds
//! change what a machine does.

use std::collections::HashMap;
use std::mem::take;

use fsm_interpreter::Interpreter;
use fsm_test_support::compile_text;

use crate::harness::agent::{Agent, Interpreted};
use crate::harness::player::Move;
use crate::harness::trial::{Case, has_many_machines, subject, trials};
use crate::harness::world::{DETAIL, Traces};

/// A piece of each kind of line, and of each verdict.
const SEEN: [&str; 17] = [
    ": start",
    ": step",
    ": stop",
    ": enter",
    ": exit",
    ": event",
    ": call",
    "` is Handle(",
    "): fired",
    "): taken",
    "): holds",
    " to go",
    "has fired already",
    "no branch is open",
    "detail Ran(",
    "detail Var(",
    "detail Timer(",
];

#[test]
fn traces_agree_and_change_nothing() {
    let mut interpreters = HashMap::new();
    let mut unseen = SEEN.to_vec();
    for (case, mut trial) in trials(4) {
        let interpreter = &*interpreters.entry(case.name).or_insert_with(|| traceable(case));
        let untraced = trial.setting();
        let mut traced = untraced.clone();
        traced.world.traces = Some(Traces::default());
        let interpret = |setting| Interpreted::start_on(interpreter.clone(), setting);
        let mut agents: [Box<dyn Agent>; 4] = [
            (case.start)(&untraced),
            Box::new(interpret(&untraced)),
            (case.start)(&traced),
            Box::new(interpret(&traced)),
        ];
        let (mut before, mut tells_details) = (agents[0].view(), false);
        for _ in 0..200 {
            let next = trial.next_move();
            let [plain, others @ ..] = agents.each_mut().map(|agent| {
                (agent.play(&next), agent.world().take_calls(), agent.view(), agent.next_wake())
            });
            let names = ["quiet bounds in the interpreter", "tracing", "tracing the interpreter"];
            for (other, name) in others.iter().zip(names) {
                assert_eq!(plain, *other, "{name} changed the run");
            }
            let [.., compiled, mut interpreted] =
                agents.each_mut().map(|it| it.world().traces.as_mut().map(|it| take(&mut it.0)));
            // Only some machines are compiled for a recorder.
            tells_details |= compiled.iter().flatten().any(|line| line.starts_with(DETAIL));
            if let Some(lines) = interpreted.as_mut().filter(|_| !tells_details) {
                lines.retain(|line| !line.starts_with(DETAIL));
            }
            assert_eq!(compiled, interpreted, "the traces differ (generated code is on the left)");
            unseen.retain(|piece| !compiled.iter().flatten().any(|line| line.contains(piece)));

            let (.., view, wake) = plain;
            let is_new = view.leaves != before.leaves || matches!(next, Move::Restart(_));
            trial.player.observe(is_new, wake, view.is_done);
            before = view;
        }
    }
    assert!(!has_many_machines() || unseen.is_empty(), "no trace had {unseen:?}");
}

fn traceable(case: &Case) -> Interpreter {
    let (program, sources) = compile_text(case.source);
    let machine = subject(&program);
    Interpreter::traceable(&program, machine, &sources).with_quiet_bounds(machine)
}
