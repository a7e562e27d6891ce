//! No false alarms: on random machines, what the checker says never happens does not happen in
//! the interpreter, and what it says happens with some values does happen.
//!
//! `FSM_MACHINES=100000 cargo test --release -p fsm-dsl --test lints random -- --nocapture`
//! is the long run.

mod replay;
mod scenes;
mod world;

use std::collections::{BTreeMap, HashSet};

use fsm_dsl::analysis::lints;
use fsm_dsl::diagnostic::{Code, Diagnostic, Style, render};
use fsm_dsl::ir::*;
use fsm_dsl::source::{Sources, Span};
use fsm_dsl::{Compilation, compile_text};
use fsm_interpreter::Interpreter;
use fsm_random::{Knobs, Rng, source};
use fsm_runtime::Time;
use world::{Entry, Seen, World};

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

fn count(default: u64) -> u64 {
    std::env::var("FSM_MACHINES").map_or(default, |count| count.parse().unwrap())
}

#[test]
fn what_the_checker_claims_is_true() {
    let (count, mut tally) = (count(250), Tally::default());
    for seed in 0..count {
        let text = source(seed, &KNOBS[seed as usize % KNOBS.len()]);
        assert!(tally.check(&text, seed), "seed {seed} has an error");
    }
    println!("{tally:?}");
    assert_eq!(tally.false_alarms, 0);
    for code in LINTS {
        assert!(tally.times(code.name()) >= count / 20, "{code}");
    }
}

#[test]
fn what_it_claims_of_finals_events_and_waits_is_true() {
    let (count, mut tally) = (count(600), Tally::default());
    (0..count).for_each(|seed| _ = tally.check(&scenes::source(seed), seed));
    println!("{tally:?}");
    assert_eq!(tally.false_alarms, 0);
    for kind in [
        "dead_code",
        "a `final` that is a dead end",
        "hidden_rule",
        "impossible_guard",
        "own_history",
        "pulled_back",
        "a round with an `after`",
        "a round with an `every`",
        "a round with an event",
        "a round with an `on done`",
    ] {
        assert!(tally.times(kind) >= count / 600, "{kind}");
    }
}

#[derive(Debug, Default)]
struct Tally {
    met: BTreeMap<&'static str, u64>,
    false_alarms: u64,
}

impl Tally {
    fn times(&self, kind: &str) -> u64 {
        self.met.get(kind).copied().unwrap_or(0)
    }

    /// Returns whether the text compiles.
    fn check(&mut self, text: &str, seed: u64) -> bool {
        let Compilation { sources, diagnostics, program } = compile_text(text);
        let Some(mut program) = program else { return false };
        let mut kinds = vec!["machines"];
        kinds.extend(diagnostics.iter().map(|warning| warning.code.name()));
        let stay_done =
            diagnostics.iter().filter(|it| it.code == Code::DeadEnd && !it.related.is_empty());
        kinds.extend(stay_done.map(|_| "a `final` that is a dead end"));
        let mut fail = |claim: &str| {
            self.false_alarms += 1;
            println!("seed {seed}\n{text}\n{claim}");
        };
        for machine in program.machines.values() {
            if let Some(warning) = disproved(&program, machine, &sources, &diagnostics, seed) {
                fail(&render(warning, &sources, Style::Plain));
            }
        }
        let lints::Findings { rounds, pulls, .. } = lints::check(&program, &sources);
        program.machines.values_mut().for_each(replay::add_switch);
        let rounds = rounds.iter().map(|it| (it, replay::flickers as fn(replay::Replay) -> bool));
        for (claim, play) in rounds.chain(pulls.iter().map(|it| (it, replay::is_pulled_back as _)))
        {
            let holds = replay::holds(&mut program, claim, &sources, seed, play);
            let (machine, witness) = (&program.machines[claim.0], &claim.1);
            let rules = witness.steps.iter().flatten().map(|leg| &machine.rules[leg.rule]);
            if !holds {
                let lines: Vec<_> = rules.map(|it| sources.line_column(it.span).0).collect();
                let values = witness.values.iter();
                let values: Vec<_> = values.map(|it| (sources.snippet(it.0.span), it.1)).collect();
                fail(&format!(
                    "lines {lines:?} do not fire with {values:?} in {:?}",
                    witness.variant
                ));
            } else if !pulls.iter().any(|it| std::ptr::eq(it, claim)) {
                kinds.extend(rules.filter_map(|rule| match rule.timing {
                    Timing::Once { .. } => Some("a round with an `after`"),
                    Timing::Periodic { .. } => Some("a round with an `every`"),
                    Timing::Event { .. } => Some("a round with an event"),
                    Timing::Completion => Some("a round with an `on done`"),
                    Timing::EachStep | Timing::Sustained { .. } => None,
                }));
            }
        }
        kinds.into_iter().for_each(|kind| *self.met.entry(kind).or_default() += 1);
        true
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
    if warnings.is_empty() {
        return None;
    }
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
    warnings.iter().find(|Diagnostic { code, span, related, .. }| match code {
        Code::UnreachableState => entered.contains(span),
        // For a state that stays done, the other place is its `final`.
        Code::DeadEnd => exited.contains(related.first().map_or(span, |it| &it.0)),
        Code::ImpossibleGuard | Code::ShadowedRule => fired.contains(span),
        Code::TimerNeverFires => fired_in_time.contains(span),
        Code::DeadCode => {
            let mark =
                sources.snippet(*span).strip_prefix("mark(").and_then(|it| it.strip_suffix(");"));
            fired.contains(span) || mark.is_some_and(|it| any_steps.marks.contains(it))
        }
        Code::HiddenRule => any_steps.log.split(|&it| it == Entry::Begins).any(|handling| {
            let fires = |span: Span| {
                handling
                    .iter()
                    .any(|it| matches!(it, &Entry::Fired(id) if machine.rules[id].span == span))
            };
            fires(*span) && fires(related[0].0)
        }),
        Code::OwnHistory => goes_elsewhere(machine, &any_steps.log, *span, related[0].0),
        _ => false,
    })
}

/// Whether a rule whose own jump is at `jump` has fired without entering the state named `again`.
fn goes_elsewhere(machine: &Machine, log: &[Entry], jump: Span, again: Span) -> bool {
    let has_jump = |rule: &Rule| matches!(&rule.effect, Effect::Jump(it) if it.span == jump);
    log.iter().enumerate().any(|(position, entry)| {
        let mut entered = log[position + 1..].iter().map_while(|it| match it {
            Entry::Entered(state) => Some(machine.states[*state].name.span),
            Entry::Begins | Entry::Fired(_) => None,
        });
        matches!(entry, &Entry::Fired(id) if has_jump(&machine.rules[id]))
            && !entered.any(|name| name == again)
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
