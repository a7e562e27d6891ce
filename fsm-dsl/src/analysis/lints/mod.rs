//! The warnings.
//!
//! A warning is a proof: a check that cannot decide, or that runs out of its budget, says nothing.

mod constants;
mod context;
mod dead_end;
mod flicker;
mod hidden_rule;
mod levels;
mod never;
mod own_history;
mod per_frame;
mod pulled_back;
mod stale_guard;
mod stepper;
mod timer_order;
mod unreachable;
mod unused;
mod votes;
mod wording;

use std::collections::HashSet;

use context::LintContext;
pub(crate) use levels::apply_levels;
pub use stepper::{Leg, Witness};
use votes::Votes;
pub(crate) use wording::list;

use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{MachineId, Program};
use crate::source::Sources;

pub struct Findings {
    /// Before `#[allow]` and `#[deny]` are applied, and in no particular order.
    pub diagnostics: Vec<Diagnostic>,
    /// What each `flicker` claims, so that a test can replay it.
    pub rounds: Vec<(MachineId, Witness)>,
    /// The same for each `pulled_back`.
    pub pulls: Vec<(MachineId, Witness)>,
}

/// Checks a program that has no errors.
pub fn check(program: &Program, sources: &Sources) -> Findings {
    let named = unused::named(program);
    let mut found = unused::functions(program, &named);
    let context_of = |machine| LintContext::of(machine, program, sources);
    for interface in program.interfaces.values() {
        constants::check(&context_of(&interface.declarations), &mut found);
    }
    // The other checks ask which rules never fire, and that is settled only by all machines.
    let contexts: Vec<LintContext> = program.machines.values().map(context_of).collect();
    let [mut rules, mut states, mut leaves, mut rates] = std::array::from_fn(|_| Votes::default());
    let closed: Vec<_> = contexts.iter().map(|it| never::check(it, &mut rules)).collect();
    let (mut blamed, mut rounds, mut pulls) = (HashSet::new(), Vec::new(), Vec::new());
    for ((id, context), closed) in program.machines.ids().zip(&contexts).zip(&closed) {
        unused::check(context.machine, &named, &mut found);
        constants::check(context, &mut found);
        stale_guard::check(context, &mut found);
        timer_order::check(context, &mut found);
        per_frame::check(context, &mut rates);
        own_history::check(context, &mut blamed, &mut found);
        let reached = unreachable::check(context, &named, closed, &mut states);
        dead_end::check(context, &reached, &rules, &mut leaves);
        hidden_rule::check(context, &reached, &rules, &mut found);
        let new = flicker::check(context, &reached, &mut blamed, &mut found);
        rounds.extend(new.into_iter().map(|it| (id, it)));
        let new = pulled_back::check(context, &reached, &rules, &mut blamed, &mut found);
        pulls.extend(new.into_iter().map(|it| (id, it)));
    }
    found.extend(rates.unanimous());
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
    Findings { diagnostics: found, rounds, pulls }
}
