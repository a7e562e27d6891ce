//! No false alarms: on random machines, what the checker says never happens does not happen in
//! the interpreter, and each flicker's values do flicker.
//!
//! `FSM_MACHINES=100000 cargo test --release -p fsm-dsl --test lints random -- --nocapture`
//! is the long run.

mod world;

use std::collections::{BTreeMap, HashSet};

use fsm_dsl::analysis::lints::{self, Round};
use fsm_dsl::diagnostic::{Code, Diagnostic, Style, render};
use fsm_dsl::ir::*;
use fsm_dsl::source::{Sources, Span};
use fsm_dsl::{Compilation, compile_text};
use fsm_interpreter::Interpreter;
use fsm_random::{Knobs, Rng, source};
use fsm_runtime::Time;
use world::{Seen, World};

const LINTS: [Code; 6] = [
    Code::UnreachableState,
    Code::DeadEnd,
    Code::ImpossibleGuard,
    Code::ShadowedRule,
    Code::TimerNeverFires,
    Code::Flicker,
];

/// Few values, and mostly `when` rules with little else to disturb them.
const RESTLESS: Knobs = Knobs {
    whens: 95,
    arithmetic: 3,
    vars: 10,
    events: 0,
    finals: 5,
    rules: 2,
    inputs: 3,
    nesting: 40,
    parallel: 25,
    history: 25,
    ..Knobs::CLASHING
};
/// Mostly timers.
const TIMED: Knobs = Knobs { whens: 0, events: 0, literals: 8, nesting: 45, ..Knobs::CLASHING };
/// Few rules, and many leaves with none.
const SPARSE: Knobs =
    Knobs { rules: 2, idle_leaves: 50, nesting: 40, parallel: 40, ..Knobs::CLASHING };
const KNOBS: [Knobs; 7] =
    [Knobs::CLASHING, RESTLESS, RESTLESS, SPARSE, TIMED, Knobs::GUARDS, Knobs::EVERYTHING];

#[test]
fn what_the_checker_claims_is_true() {
    let count = std::env::var("FSM_MACHINES").map_or(250, |count| count.parse().unwrap());
    let (mut met, mut false_alarms) = (BTreeMap::<Code, u64>::new(), 0);
    for seed in 0..count {
        let text = source(seed, &KNOBS[seed as usize % KNOBS.len()]);
        let Compilation { sources, diagnostics, program } = compile_text(&text);

        let mut fail = |claim: &str| {
            false_alarms += 1;
            println!("seed {seed}\n{text}\n{claim}");
        };
        let mut program = program.unwrap_or_else(|| panic!("seed {seed}: {:?}", diagnostics[0]));
        for machine in program.machines.values() {
            if let Some(warning) = disproved(&program, machine, &sources, &diagnostics, seed) {
                fail(&render(warning, &sources, Style::Plain));
            }
        }
        for (id, round) in lints::check(&program, &sources).rounds {
            if !flickers(&mut program, id, &sources, &round, seed) {
                let rules = round.legs.iter().map(|leg| program.machines[id].rules[leg.1].span);
                let lines: Vec<_> = rules.map(|span| sources.line_column(span).0).collect();
                let values: Vec<_> = round
                    .values
                    .iter()
                    .map(|(it, value)| (sources.snippet(it.span), value))
                    .collect();
                fail(&format!(
                    "lines {lines:?} do not flicker with {values:?} in {:?}",
                    round.variant
                ));
            }
        }
        diagnostics.iter().for_each(|warning| *met.entry(warning.code).or_default() += 1);
    }
    println!("{met:?}");
    assert_eq!(false_alarms, 0);
    for code in LINTS {
        assert!(met.get(&code).is_some_and(|&times| times >= count / 20), "{code}: {met:?}");
    }
}

/// So they would catch a false claim.
#[test]
fn the_runs_reach_most_of_what_gets_no_warning() {
    let (mut spans, mut caught) = (0, 0);
    for seed in 0..25 {
        let Compilation { sources, diagnostics, program } =
            compile_text(&source(seed, &Knobs::CLASHING));
        let program = program.unwrap();
        for machine in program.machines.values() {
            let seen = run(&program, machine, &sources, seed, false);
            let is_live = |rule: &Rule| {
                seen.entered.contains(&rule.state)
                    && diagnostics.iter().all(|it| it.span != rule.span)
            };
            for (id, _) in machine.rules.iter().filter(|(_, rule)| is_live(rule)) {
                spans += 1;
                caught += usize::from(seen.fired.contains(&id) || seen.held.contains(&id));
            }
        }
    }
    assert!(caught * 2 > spans, "{caught} of {spans}");
}

/// The first warning that a run of the machine contradicts.
fn disproved<'a>(
    program: &Program,
    machine: &Machine,
    sources: &Sources,
    warnings: &'a [Diagnostic],
    seed: u64,
) -> Option<&'a Diagnostic> {
    let any_steps = run(program, machine, sources, seed, false);
    let has_timer = warnings.iter().any(|it| it.code == Code::TimerNeverFires);
    let short_steps =
        if has_timer { run(program, machine, sources, seed, true) } else { Seen::default() };
    let rules = |seen: &Seen| -> HashSet<Span> {
        seen.fired
            .iter()
            .chain(&seen.held)
            .map(|&id| machine.rules[id].span)
            .chain(seen.branches.iter().copied())
            .collect()
    };
    let names = |states: &HashSet<StateId>| -> HashSet<Span> {
        states.iter().map(|&id| machine.states[id].name.span).collect()
    };
    let (fired, fired_in_time) = (rules(&any_steps), rules(&short_steps));
    let (entered, exited) = (names(&any_steps.entered), names(&any_steps.exited));
    warnings.iter().find(|warning| {
        let happened = match warning.code {
            Code::UnreachableState => &entered,
            Code::DeadEnd => &exited,
            Code::ImpossibleGuard | Code::ShadowedRule => &fired,
            Code::TimerNeverFires => &fired_in_time,
            _ => return false,
        };
        happened.contains(&warning.span)
    })
}

fn run(
    program: &Program,
    machine: &Machine,
    sources: &Sources,
    seed: u64,
    has_short_steps: bool,
) -> Seen {
    let rng = Rng::new(seed);
    let mut interpreter = Interpreter::traceable(program, machine, sources);
    let mut seen = Seen::default();
    for _ in 0..if has_short_steps { 2 } else { 12 } {
        let variant = rng.choose(machine.variants.ids().map(Some).chain([None])).flatten();
        let mut world = World::new(program, machine, &interpreter, variant, true, rng.bits(), seen);
        let mut brain = interpreter.start(&mut world, rng.bits());
        let restlessness = if has_short_steps { 1 } else { rng.pick(&[10, 50, 100]) };
        for _ in 0..if has_short_steps { 1500 } else { 60 } {
            if rng.chance(restlessness) {
                world.change();
            }
            let events = machine.events.iter().filter(|(_, event)| !event.is_private);
            if let Some((id, event)) =
                rng.choose(events).filter(|_| rng.chance(restlessness / 2 + 1))
            {
                let arguments: Vec<Value> =
                    event.fields.iter().map(|field| world.any(field.ty, None)).collect();
                interpreter.send(&mut brain, &mut world, id, &arguments);
            }
            let millis =
                if has_short_steps { 1 } else { rng.pick(&[0, 1, 16, 50, 100, 250, 1000, 5000]) };
            interpreter.step(&mut brain, &mut world, Time::from_millis(millis));
        }
        seen = world.seen;
    }
    seen
}

/// Starts the machine in the round, and holds the values for three laps.
fn flickers(
    program: &mut Program,
    id: MachineId,
    sources: &Sources,
    round: &Round,
    seed: u64,
) -> bool {
    // The states around the round were entered long ago, so their `enter` blocks are left out.
    let start = Some(Target::State(ResolvedTarget::at(round.legs[0].0)));
    let machine = &mut program.machines[id];
    let initial = std::mem::replace(&mut machine.states[StateId::ROOT].initial, start);
    let lasting = |machine: &Machine, state: StateId| {
        round.legs.iter().all(|&(leaf, rule)| {
            let target = machine.rules[rule].effect.target().unwrap();
            machine.is_inside(leaf, state)
                && machine.ends(target).iter().any(|end| machine.is_inside(end.state, state))
        })
    };
    let lasting: Vec<StateId> = machine.states.ids().filter(|&it| lasting(machine, it)).collect();
    let blocks: Vec<Block> =
        lasting.iter().map(|&it| std::mem::take(&mut machine.states[it].enter)).collect();

    let machine = &program.machines[id];
    let mut interpreter = Interpreter::traceable(program, machine, sources);
    let mut world =
        World::new(program, machine, &interpreter, round.variant, false, seed, Seen::default());
    round.values.iter().for_each(|(read, value)| world.hold(read, *value));
    let mut brain = interpreter.start(&mut world, seed);
    for (read, value) in &round.values {
        if let ExprKind::Var(var) = read.kind {
            brain.set_var(var, *value);
        }
    }
    let goes_round = round.legs.iter().cycle().take(3 * round.legs.len()).all(|&(leaf, rule)| {
        let is_there = interpreter.is_in(&brain, leaf);
        world.seen = Seen::default();
        interpreter.step(&mut brain, &mut world, Time::from_units(1));
        is_there && world.seen.fired.contains(&rule) && world.seen.exited.contains(&leaf)
    });

    let machine = &mut program.machines[id];
    machine.states[StateId::ROOT].initial = initial;
    lasting.into_iter().zip(blocks).for_each(|(state, block)| machine.states[state].enter = block);
    goes_round
}
