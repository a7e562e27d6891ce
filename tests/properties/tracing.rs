//! Both back ends give the same trace, and neither tracing nor the interpreter's quiet bounds
//! change what a machine does.

use std::collections::HashMap;
use std::mem::take;

use fsm_dsl::interpreter::Interpreter;
use fsm_test_support::compile_text;

use crate::CASES;
use crate::agent::{Agent, Interpreted};
use crate::player::Move;
use crate::trial::{Case, subject, trials};
use crate::world::{Traces, World};

/// A piece of each kind of line, and of each verdict.
const SEEN: [&str; 14] = [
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
];

#[test]
fn traces_agree_and_change_nothing() {
    let mut interpreters = HashMap::new();
    let mut unseen = SEEN.to_vec();
    for (case, mut trial) in trials(4) {
        let interpreter = &*interpreters.entry(case.name).or_insert_with(|| traceable(case));
        let (world, tuning, seed) = trial.setting();
        let traced = || {
            let mut world: World = world.clone();
            world.traces = Some(Traces::default());
            world
        };
        let interpret = |world| Interpreted::start_on(interpreter.clone(), world, &tuning, seed);
        let mut agents: [Box<dyn Agent>; 4] = [
            (case.start)(world.clone(), &tuning, seed),
            Box::new(interpret(world.clone())),
            (case.start)(traced(), &tuning, seed),
            Box::new(interpret(traced())),
        ];
        let mut before = agents[0].view();
        for _ in 0..200 {
            let next = trial.next_move();
            let [plain, others @ ..] = agents.each_mut().map(|agent| {
                (agent.play(&next), agent.world().take_calls(), agent.view(), agent.next_wake())
            });
            let names = ["quiet bounds in the interpreter", "tracing", "tracing the interpreter"];
            for (other, name) in others.iter().zip(names) {
                assert_eq!(plain, *other, "{name} changed the run");
            }
            let [.., compiled, interpreted] =
                agents.each_mut().map(|it| it.world().traces.as_mut().map(|it| take(&mut it.0)));
            assert_eq!(compiled, interpreted, "the traces differ (generated code is on the left)");
            unseen.retain(|piece| !compiled.iter().flatten().any(|line| line.contains(piece)));

            let (.., view, wake) = plain;
            let is_new = view.leaves != before.leaves || matches!(next, Move::Restart(_));
            trial.player.observe(is_new, wake, view.is_done);
            before = view;
        }
    }
    // Fewer are built only to look into a failure.
    assert!(CASES.len() < 30 || unseen.is_empty(), "no trace had {unseen:?}");
}

fn traceable(case: &Case) -> Interpreter {
    let (program, sources) = compile_text(case.source);
    let machine = subject(&program);
    Interpreter::traceable(&program, machine, &sources).with_quiet_bounds(machine)
}
