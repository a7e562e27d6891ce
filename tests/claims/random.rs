//! No verdict on a random machine contradicts a run.
//!
//! Random runs are played first. The claims are then those that these runs only just break, such
//! as a bound that one of them misses by a single unit, and those that they only just keep.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fsm_dsl::ir::*;
use fsm_dsl::source::Sources;
use fsm_prover::{Report, Verdict, prove};
use fsm_random::{Knobs, MACHINE, Rng};
use fsm_runtime::Time;
use fsm_test_support::patch::subject;
use fsm_test_support::{compile_text, setting};

use crate::generator::{Generator, has_literal};
use crate::monitor::{Findings, watch};
use crate::player::Player;
use crate::refutation;
use crate::run::Run;

/// Of the default. What is left undecided is not tested, but it is what takes the time.
const BUDGET: f64 = 0.05;

fn knobs(seed: u64) -> Knobs {
    let timed = Knobs { whens: 20, events: 2, inputs: 2, extremes: 1, ..Knobs::GUARDS };
    match seed % 6 {
        0 => timed,
        1 => Knobs { states: 5, ..Knobs::EVERYTHING },
        2 => Knobs { sequences: 60, suspensions: 35, deferrals: 50, ..timed },
        3 => Knobs { arithmetic: 5, draws: 15, ..Knobs::SLEEPERS },
        4 => Knobs { states: 9, nesting: 60, parallel: 50, history: 40, finals: 35, ..timed },
        _ => Knobs { states: 4, vars: 60, timers: 2, ticks: 15, literals: 4, ..timed },
    }
}

#[test]
fn no_verdict_contradicts_a_run() {
    try_machines(
        30,
        |seed| fsm_random::source(seed, &knobs(seed)),
        prove,
        |generator, try_out| {
            let reach = vec!["can reach every state;".to_owned()];
            [tight_bounds(generator, try_out), rare_conditions(generator, try_out), reach].concat()
        },
    );
}

type Prover = fn(&Program, &Sources, &Claim, f64) -> Report;
/// Writes the bodies of claims about one machine.
type Author = fn(&Generator, TryOut) -> Vec<String>;

pub fn try_machines(count: u64, source: fn(u64) -> String, prover: Prover, author: Author) {
    let first = setting("FSM_FIRST_SEED", 0);
    let (mut tally, mut faults) = (BTreeMap::new(), Vec::new());
    for seed in first..first + setting("FSM_MACHINES", count * setting("FSM_EFFORT", 1)) {
        let source = source(seed);
        let found = try_machine(&source, &Rng::new(seed), prover, author, &mut tally);
        if !found.is_empty() {
            let path = format!("{}/claims_{seed}.fsm", env!("CARGO_TARGET_TMPDIR"));
            std::fs::write(&path, source + &found.join("\n")).unwrap();
            println!("seed {seed}, which is saved as {path}:\n{}", found.join("\n"));
            faults.push(seed);
        }
    }
    println!("{tally:?}");
    assert!(faults.is_empty(), "the seeds {faults:?} have wrong verdicts");
    let (undecided, all) = (tally.get("undecided").unwrap_or(&0), tally.values().sum::<usize>());
    assert!(undecided * 2 < all, "too little was decided");
}

/// Gives each claim with a wrong verdict, below a comment that says why it is wrong.
fn try_machine(
    source: &str,
    rng: &Rng,
    prover: Prover,
    author: Author,
    tally: &mut BTreeMap<String, usize>,
) -> Vec<String> {
    let (program, _) = compile_text(source);
    let heading = heading(&program, rng);
    let with_claims = |bodies: &[String]| {
        let claims = bodies.iter().map(|body| format!("claim \"c\" for {heading}{body}}}\n"));
        claims.fold(source.to_owned(), |text, claim| text + &claim)
    };
    let (program, _) = compile_text(&with_claims(&["can done;".to_owned()]));
    let machine = &program.machines[program.claims[0].machine];
    let players = Player::all(&program, &program.claims[0]);
    let play = |runs: usize, calls| -> Vec<Run> {
        players.iter().cycle().take(runs).filter_map(|player| player.run(calls, rng)).collect()
    };
    let mut runs = play(36, 25);

    let calls = runs.iter().flat_map(|run| &run.calls);
    let seen = calls.flat_map(|call| &call.moments).map(|it| (it.0, it.1.clone())).collect();
    let generator = Generator { program: &program, machine, player: &players[0], rng, seen };
    let try_out = |bodies: &[String]| -> Vec<Vec<Findings>> {
        let (program, _) = compile_text(&with_claims(bodies));
        program.claims.iter().map(|it| runs.iter().map(|run| watch(it, run)).collect()).collect()
    };
    let bodies = author(&generator, &try_out);
    runs.extend(play(6, 300));

    let text = with_claims(&bodies);
    let (program, sources) = compile_text(&text);
    let (mut faults, mut tests) = (Vec::new(), Vec::new());
    let mut fault = |index: usize, why: &str| {
        let why = why.replace('\n', "\n// ");
        faults.push(format!("// {why}\nclaim \"c\" for {heading}{}}}", bodies[index]));
    };

    for (index, claim) in program.claims.iter().enumerate() {
        let Ok(report) =
            catch_unwind(AssertUnwindSafe(|| prover(&program, &sources, claim, BUDGET)))
        else {
            fault(index, "the prover panics");
            continue;
        };
        *tally.entry(report.verdict.to_string()).or_default() += 1;
        if let Some(why) = contradiction(&program, claim, &report, &runs) {
            fault(index, &format!("{}, but {why}", report.verdict));
        }
        tests.extend(report.test.map(|test| (index, test)));
    }
    let (program, _) = compile_text(&tests.iter().fold(text, |text, it| text + &it.1 + "\n"));
    for ((index, text), test) in tests.iter().zip(&program.tests) {
        if let Err(why) = refutation::check(&program, &program.claims[*index], test) {
            fault(*index, &format!("refuted, but {why}\n{text}"));
        }
    }
    faults
}

/// From the machine's name to the last `set`.
fn heading(program: &Program, rng: &Rng) -> String {
    let machine = subject(program);
    let variant = rng.choose(machine.variants.values()).filter(|_| rng.chance(40));
    let variant = variant.map_or(String::new(), |it| format!("::{}", it.name.text));
    let times = machine.params.values().filter(|it| it.is_public && it.ty == Type::Time);
    let set = rng.choose(times).filter(|_| rng.chance(30));
    let set = set.map_or(String::new(), |it| format!("set {} = 120ms; ", it.name.text));
    format!("{MACHINE}{variant} {{ {set}")
}

/// For the body of each claim, what each run makes of it.
pub type TryOut<'a> = &'a dyn Fn(&[String]) -> Vec<Vec<Findings>>;

/// Bounds at the least and the greatest value that the runs give some quantities.
fn tight_bounds(generator: &Generator, try_out: TryOut) -> Vec<String> {
    let probe = |_| {
        let (moment, bindings) = generator.moment();
        (generator.assumption() + &moment, generator.quantity(&bindings).0)
    };
    let probes: Vec<_> = (0..8).map(probe).collect();
    let bodies: Vec<_> =
        probes.iter().map(|(head, it)| format!("{head}can {it} == {it};")).collect();
    let mut claims = Vec::new();
    for ((head, quantity), findings) in probes.iter().zip(try_out(&bodies)) {
        let looks = findings.iter().flat_map(|it| &it.looks);
        let looks = looks.filter(|look| look.line == head.matches(';').count());
        let mut values: Vec<_> = looks.filter_map(|look| look.left).filter(has_literal).collect();
        values.sort_by(|a, b| a.as_f64().total_cmp(&b.as_f64()));
        for (end, inward, outward) in [(values.first(), ">", "<"), (values.last(), "<", ">")] {
            // Most runs come to these, so they say little.
            let is_common =
                |it: &Value| matches!(it, Value::Time(Time::ZERO | Time::MAX) | Value::U32(0));
            let end = end.filter(|it| !is_common(it) || generator.rng.chance(15));
            let Some(end) = end.map(|it| generator.program.show(*it)) else { continue };
            claims.push(match generator.rng.below(4) {
                0 => format!("{head}can {quantity} {outward}= {end};"),
                1 => format!("{head}never {quantity} == {end};"),
                _ => format!("{head}always {quantity} {inward} {end};"),
            });
            claims.push(format!("{head}never {quantity} {outward} {end};"));
        }
    }
    claims
}

/// Conditions that are true in the fewest runs, and some that are true in none.
fn rare_conditions(generator: &Generator, try_out: TryOut) -> Vec<String> {
    let line = |_| {
        let (moment, bindings) = generator.moment();
        (generator.assumption() + &moment, generator.condition(&bindings, 2))
    };
    let lines: Vec<_> = (0..24).map(line).collect();
    let bodies: Vec<_> = lines.iter().map(|(head, it)| format!("{head}can {it};")).collect();
    let ranked = lines.iter().zip(try_out(&bodies)).map(|(line, findings)| {
        let index = line.0.matches(';').count();
        let meets = |it: &&Findings| it.looks.iter().any(|look| look.line == index && look.is_true);
        (findings.iter().filter(meets).count(), line)
    });
    let (unmet, mut met): (Vec<_>, Vec<_>) = ranked.partition(|it| it.0 == 0);
    met.sort();
    let claim = |(_, (head, condition)): &(usize, &(String, String))| match generator.rng.below(4) {
        0 => format!("{head}can {condition};"),
        1 => format!("{head}always !({condition});"),
        _ => format!("{head}never {condition};"),
    };
    met.iter().take(5).chain(unmet.iter().take(4)).map(claim).collect()
}

/// The last line of the claim is the only one that is no assumption.
fn contradiction(
    program: &Program,
    claim: &Claim,
    report: &Report,
    runs: &[Run],
) -> Option<String> {
    let last = claim.lines.len() - 1;
    let findings: Vec<_> = runs.iter().map(|run| watch(claim, run)).collect();
    let shortest = |wanted: Option<bool>| {
        let looks = findings
            .iter()
            .zip(runs)
            .flat_map(|(it, run)| it.looks.iter().map(move |it| (it, run)));
        let looks =
            looks.filter(|(it, _)| it.line == last && wanted.is_none_or(|is| is == it.is_true));
        let (look, run) = looks.min_by_key(|(it, _)| it.position)?;
        Some(format!(
            "{:?} with the params {:?}",
            &run.moves[..=look.position],
            run.params().values().as_slice()
        ))
    };
    let has_long_step = findings.iter().any(|it| it.has_long_step);
    match (&claim.lines[last].kind, report.verdict) {
        (_, Verdict::Undecided) => None,
        (LineKind::Always(_) | LineKind::Never(_), Verdict::Refuted) => {
            report.test.is_none().then(|| "there is no test".to_owned())
        }
        (kind @ (LineKind::Always(_) | LineKind::Never(_)), verdict) => {
            let broken = shortest(Some(matches!(kind, LineKind::Never(_))));
            let come = shortest(None).filter(|_| verdict == Verdict::Vacuous && has_long_step);
            let broken = broken.map(|run| format!("this run breaks it: {run}"));
            broken.or(come.map(|run| format!("this run comes to its moment: {run}")))
        }
        (_, Verdict::Vacuous) => has_long_step.then(|| "a run has a step".to_owned()),
        (LineKind::Can(_), Verdict::Refuted) => {
            shortest(Some(true)).map(|run| format!("this run meets it: {run}"))
        }
        (LineKind::ReachEveryState, Verdict::Refuted) => {
            let is_entered = |state| findings.iter().any(|it| it.entered.contains(&state));
            let mut states = program.machines[claim.machine].written_states();
            states.all(is_entered).then(|| "the runs enter every state".to_owned())
        }
        _ => None,
    }
}
