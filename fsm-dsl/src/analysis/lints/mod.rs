//! The warnings.
//!
//! A warning is a proof: a check that cannot decide, or that runs out of its budget, says nothing.

mod constants;
mod context;
mod dead_end;
mod flicker;
mod levels;

mod never;

mod stale_guard;

mod timer_order;

mod unreachable;
mod unused;
mod votes;
mod wording;

use std::collections::HashSet;

use context::LintContext;
pub use flicker::Round;
pub(crate) use levels::apply_levels;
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
    let (mut found, mut rounds) = (unused::functions(program, &named), Vec::new());
    for (id, machine) in program.machines.iter() {
        let context = LintContext::of(machine, program, sources);
        unused::check(machine, &named, &mut found);
        constants::check(&context, &mut found);
        stale_guard::check(&context, &mut found);
        timer_order::check(&context, &mut found);
        let closed = never::check(&context, &mut rules);
        let reached = unreachable::check(&context, &named, &closed, &mut states);
        dead_end::check(&context, &reached, &mut leaves);
        for round in flicker::check(&context, &reached, &mut flickering, &mut found) {
            rounds.push((id, round));
        }
    }
    // A machine need not use all that its interfaces offer.
    found.retain(|it| it.code != Code::Unused || program.interface_around(it.span).is_none());
    // One mistake gives one diagnostic. So a rule that never fires gets no other, and is no reason
    // for a `timer_order`.
    found.retain(|it| {
        let is_timing = it.code == Code::TimerOrder;
        !(rules.is_unanimous(it.span)
            || is_timing && it.related.iter().all(|it| rules.is_unanimous(it.0)))
    });
    found.extend([rules, states, leaves].into_iter().flat_map(Votes::unanimous));
    let mut seen = HashSet::new();
    found.retain(|it| seen.insert((it.span, it.code)));
    Findings { diagnostics: found, rounds }
}
