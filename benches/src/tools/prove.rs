//! `fsm prove` on the claims about games, and on ever larger machines.

use std::fs;
use std::path::PathBuf;

use fsm_dsl::Compilation;
use fsm_dsl::diagnostic::Style;
use fsm_dsl::source::file_system::FileSystem;
use fsm_prover::{Verdict, prove};

use super::{cost_of, programs};
use crate::harness::{Result, Scale, is_wanted, repository, stopwatch::time};
use crate::report::{Row, Table};

/// Each gives a machine of this size, and one claim about it that is true.
type Family = fn(usize) -> String;

const FAMILIES: [(&str, Family, &[usize]); 3] = [
    ("regions that the claim does not touch", bystanders, &[2, 4, 16, 64]),
    ("regions that compete for one lock", rivals, &[2, 3, 4, 5]),
    ("timers that one guard reads", timers, &[2, 4, 6, 8]),
];

struct Timed {
    name: String,
    verdict: Verdict,
    millis: f64,
}

pub fn tables(scale: Scale) -> Result<Vec<Table>> {
    let runs = scale.pick(3, 1);
    let mut files = Table::new("`fsm prove` on a file", ["", "Claims", "Peak memory", "Time, ms"]);
    let mut claims = Vec::new();
    for (label, path) in game_files()?.into_iter().filter(|it| is_wanted(&it.0)) {
        eprintln!("{label}");
        let own = prove_each(&fsm_dsl::compile(&[&path], &FileSystem), runs)?;
        let fsm = programs::build_cli()?.join("fsm");
        let status = i32::from(own.iter().any(|it| it.verdict != Verdict::Proved));
        let cost = cost_of(&fsm, &["prove"], &path, status, runs)?;
        let memory = format!("{:.1} MiB", cost.mebibytes);
        files.push(Row::new([label, own.len().to_string(), memory], cost.millis));
        claims.extend(own);
    }

    let mut each = Table::new("One claim about a game", ["", "Time, ms"]);
    claims.sort_by(|a, b| a.millis.total_cmp(&b.millis));
    if let Some(slowest) = claims.last() {
        each.push(Row::new(
            [format!("The median of {}", claims.len())],
            claims[claims.len() / 2].millis,
        ));
        each.push(Row::new([format!("The slowest, \"{}\"", slowest.name)], slowest.millis));
        let undecided = claims.iter().filter(|it| it.verdict == Verdict::Undecided).count();
        each.notes.push(format!("Claims that are left undecided: {undecided}."));
    }

    let mut growth = Table::new("One claim as the machine grows", ["", "Verdict", "Time, ms"]);
    for (label, family, sizes) in FAMILIES.into_iter().filter(|it| is_wanted(it.0)) {
        for &size in scale.pick(sizes, &sizes[..1]) {
            for Timed { verdict, millis, .. } in
                prove_each(&fsm_dsl::compile_text(&family(size)), runs)?
            {
                if !matches!(verdict, Verdict::Proved | Verdict::Undecided) {
                    return Err(format!("a true claim about {size} {label} is {verdict}").into());
                }
                growth.push(Row::new([format!("{size} {label}"), verdict.to_string()], millis));
            }
        }
    }
    Ok(vec![each, files, growth])
}

fn game_files() -> Result<Vec<(String, PathBuf)>> {
    let example = |game| {
        (format!("The example `{game}`"), repository().join(format!("examples/{game}/claims.fsm")))
    };
    let mut cases = Vec::new();
    for entry in fs::read_dir(repository().join("tests/claims/cases/games"))? {
        let entry = entry?;
        cases.push((format!("`{}`", entry.file_name().display()), entry.path()));
    }
    cases.sort();
    Ok(["doom", "platformer", "quake", "stealth"].map(example).into_iter().chain(cases).collect())
}

fn prove_each(compilation: &Compilation, runs: usize) -> Result<Vec<Timed>> {
    let program = compilation.program.as_ref().ok_or_else(|| compilation.render(Style::Plain))?;
    let timed = program.claims.iter().map(|claim| {
        let mut verdict = Verdict::Undecided;
        let times = (0..runs)
            .map(|_| time(|| verdict = prove(program, &compilation.sources, claim, 1.0).verdict));
        let millis = times.min().unwrap_or_default().as_secs_f64() * 1e3;
        Timed { name: claim.name.clone(), verdict, millis }
    });
    Ok(timed.collect())
}

fn numbered(size: usize, text: impl Fn(usize) -> String) -> String {
    (1..=size).map(text).collect()
}

/// A gun, beside regions that each have a clock of their own.
fn bystanders(size: usize) -> String {
    let regions = numbered(size, |n| {
        format!("state R{n} {{ state A {{ after {n}s -> B; }} state B {{ after 70ms -> A; }} }}")
    });
    format!(
        "machine M {{
            input near: bool; action shoot(); timer reload;
            parallel All {{
                state Gun {{ when near && reload.ready {{ shoot(); reload.start(400ms); }} }}
                {regions}
            }}
        }}
        claim \"keeps its rate\" for M {{ on shoot always since(shoot) >= 400ms; }}"
    )
}

/// Fischer's protocol for mutual exclusion, in which each region's clock matters.
fn rivals(size: usize) -> String {
    let events = numbered(size, |n| format!("event Go{n};"));
    let regions = numbered(size, |n| {
        format!(
            "state P{n} {{
                state Idle {{ on Go{n} if owner == 0 -> Ask; }}
                state Ask {{
                    on Go{n} -> Wait {{ owner = {n}; }}
                    when elapsed > 1s -> Wait {{ owner = {n}; }}
                }}
                state Wait {{
                    on Go{n} if owner == 0 -> Ask;
                    on Go{n} if owner == {n} && elapsed > 1s -> Inside;
                }}
                state Inside {{ on Go{n} -> Idle {{ owner = 0; }} }}
            }}"
        )
    });
    format!(
        "machine M {{ {events} var owner: u32; parallel All {{ {regions} }} }}
        claim \"excludes\" for M {{ never in(P1.Inside) && in(P2.Inside); }}"
    )
}

/// Each event starts a cooldown of its own, and a blow waits for all of them.
fn timers(size: usize) -> String {
    let timers =
        numbered(size, |n| format!("event E{n}; timer t{n}; on E{n} {{ t{n}.start({n}s); }}"));
    let ready = numbered(size, |n| format!("t{n}.ready && "));
    let lines = numbered(size, |n| format!("on strike always since(E{n}) >= {n}s;"));
    format!(
        "machine M {{ {timers} action strike(); state A {{ when {ready} true {{ strike(); }} }} }}
        claim \"waits\" for M {{ {lines} }}"
    )
}
