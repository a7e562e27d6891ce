//! The warnings.
//!
//! A warning is a proof: a check that cannot decide, or that runs out of its budget, says nothing.

mod constants;
mod dead_end;
mod flicker;
mod levels;
mod logic;
mod never;

mod stale_guard;
mod survey;
mod timer_order;
mod touches;
mod unreachable;
mod unused;
mod votes;
mod wording;

use std::collections::HashSet;

pub use flicker::Round;
pub(crate) use levels::apply_levels;
use survey::Survey;
use votes::Votes;
pub(crate) use wording::list;

use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{MachineId, Program};
use crate::source::Sources;

pub struct Findings {
    /// Before `#[allow]` and `#[deny]` are applied, and in no particular order.
    pub diagnostics: Vec<Diagnostic>,
    /// What each `flicker` claims, so that a test can replay it.
    pub rounds: Vec<(MachineId, Round)>,
}

/// Checks a program that has no errors.
pub fn check(program: &Program, sources: &Sources) -> Findings {
    let named = unused::named(program);
    let (mut rules, mut states, mut leaves) =
        (Votes::default(), Votes::default(), Votes::default());
    let mut flickering = HashSet::new();
    let (mut found, mut rounds) = (Vec::new(), Vec::new());
    for (id, machine) in program.machines.iter() {
        let survey = Survey::of(machine, program, sources);
        unused::check(machine, &named, &mut found);
        constants::check(&survey, &mut found);
        stale_guard::check(&survey, &mut found);
        timer_order::check(&survey, &mut found);
        let closed = never::check(&survey, &mut rules);
        let reached = unreachable::check(&survey, &named, &closed, &mut states);
        dead_end::check(&survey, &reached, &mut leaves);
        for round in flicker::check(&survey, &reached, &mut flickering, &mut found) {
            rounds.push((id, round));
        }
    }
    // A rule that never fires has one mistake, and so has one that it is blamed for skipping.
    found.retain(|it| {
        let is_timing = it.code == Code::TimerOrder;
        !(rules.is_carried(it.span)
            || is_timing && it.related.iter().all(|it| rules.is_carried(it.0)))
    });
    found.extend([rules, states, leaves].into_iter().flat_map(Votes::carried));
    let mut seen = HashSet::new();
    found.retain(|it| seen.insert((it.span, it.code)));
    Findings { diagnostics: found, rounds }
}
