//! The prover can follow each real run.
//!
//! Each claim says that one run never comes to its end, and assumes each of its steps and much of
//! what was so after each call. Few other runs are left, so a prover that parts from the interpreter
//! anywhere on this one proves the claim.

use fsm_dsl::ir::Value;
use fsm_random::Knobs;
use fsm_runtime::Time;

use crate::generator::{Generator, has_literal};
use crate::random::{TryOut, try_machines};

/// Small machines that mostly act on their clocks, so that short runs do much.
fn knobs(seed: u64) -> Knobs {
    let small = Knobs {
        states: 4,
        rules: 2,
        inputs: 1,
        sensors: 1,
        params: 1,
        events: 1,
        timers: 1,
        literals: 5,
        used_machines: 0,
        rosters: 0,
        functions: 0,
        suspensions: 0,
        deferrals: 0,
        sequences: 0,
        finals: 10,
        timelines: 20,
        whens: 0,
        arithmetic: 5,
        logic: 5,
        extremes: 0,
        draws: 5,
        choices: 5,
        vars: 20,
        ticks: 5,
        ..Knobs::EVERYTHING
    };
    match seed % 6 {
        0 => Knobs { rules: 1, ..small },
        1 => Knobs { sequences: 80, rules: 1, ..small },
        2 => Knobs { suspensions: 60, sequences: 40, ..small },
        3 => Knobs { states: 6, nesting: 70, history: 80, finals: 40, ..small },
        4 => Knobs { deferrals: 70, events: 2, rules: 3, ..small },
        _ => Knobs {
            vars: 80,
            whens: 30,
            arithmetic: 25,
            periodic_sensors: 100,
            sensors: 2,
            ticks: 30,
            ..small
        },
    }
}

#[test]
fn no_claim_that_retraces_a_run_is_proved() {
    let source = |seed| match seed % 3 {
        0 => include_str!("retraced.fsm").to_owned(),
        _ => fsm_random::source(seed, &knobs(seed / 3)),
    };
    try_machines(48, source, fsm_prover::prove_eagerly, retraced_runs);
}

fn retraced_runs(generator: &Generator, try_out: TryOut) -> Vec<String> {
    let Generator { rng, program, .. } = generator;
    let quantities = generator.all_quantities();
    let probes: Vec<_> = quantities.iter().map(|it| format!("can {it} == {it};")).collect();
    let findings = try_out(&probes);
    let retrace = |run: usize| {
        let value = |quantity: usize, call: usize| findings[quantity][run].looks[call].left;
        let calls = findings[0][run].looks.len().min(3 + rng.below(12));
        let share = rng.pick(&[40, 100]);
        let chosen: Vec<_> =
            (0..quantities.len()).filter(|&it| it == 0 || rng.chance(share)).collect();
        let facts = (0..calls).map(|call| {
            let known =
                chosen.iter().filter_map(|&it| Some((it, value(it, call).filter(has_literal)?)));
            let facts =
                known.map(|(it, value)| format!("{} == {}", quantities[it], program.show(value)));
            facts.collect::<Vec<_>>().join(" && ")
        });
        let facts: Vec<_> = facts.collect();
        let now = |call| value(0, call).map_or(Time::ZERO, Value::time);
        let steps = (0..calls)
            .map(|it| format!("elapsed == {} && dt == {}", now(it), now(it) - now(it.max(1) - 1)));
        let steps = steps.collect::<Vec<_>>().join(" || ");
        Some(format!("assume {steps};\nassume {};\nnever {};", facts.join(" ||\n"), facts.last()?))
    };
    (0..findings[0].len().min(6)).filter_map(retrace).collect()
}
