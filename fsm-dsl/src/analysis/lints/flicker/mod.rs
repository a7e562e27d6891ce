//! `flicker`: a search for leaves that follow one another in a cycle, one on each step.

mod warning;

use std::collections::HashSet;

use super::context::LintContext;
use super::stepper::{Leg, Run, Stepper, Witness, first_wait, step_length};
use crate::analysis::read_write_set::ReadWriteSet;
use crate::analysis::solver::{Answer, Formula, Set, key_of};
use crate::diagnostic::Diagnostic;
use crate::ir::*;
use crate::source::Span;

/// One search over the whole machine.
struct Pass {
    longest: usize,
    steps_per_leaf: usize,
    steps_in_all: usize,
}

/// Short rounds come first: they are the likely ones, and the easiest to read. Long ones are rare
/// and costly, so a large machine gets no more time for them than a small one.
const PASSES: [Pass; 3] = [
    Pass { longest: 2, steps_per_leaf: 20_000, steps_in_all: usize::MAX },
    Pass { longest: 4, steps_per_leaf: 2_000, steps_in_all: usize::MAX },
    Pass { longest: 64, steps_per_leaf: 30_000, steps_in_all: 150_000 },
];

/// `reported` holds the rules that are in a round already, in any machine, or are to blame for one.
pub fn check(
    context: &LintContext,
    reached: &Table<StateId, bool>,
    reported: &mut HashSet<Span>,
    found: &mut Vec<Diagnostic>,
) -> Vec<Witness> {
    context.budget.refill();
    let machine = context.machine;
    let drives = |state| machine.polled_rules(state).any(|rule| may_drive(context, rule));
    let mut is_driven = machine.states.map(|_| false);
    for (id, state) in machine.states.iter() {
        is_driven[id] = drives(id) || state.parent.is_some_and(|parent| is_driven[parent]);
    }
    let is_start = |&id: &StateId| {
        let State { kind, parent, is_hidden, .. } = machine.states[id];
        is_driven[id]
            && reached[id]
            && match kind {
                _ if is_hidden => {
                    first_wait(&machine.states[machine.written_state(id)]) == Some(id)
                }
                StateKind::Final => parent != Some(StateId::ROOT),
                _ => {
                    machine.states[id].is_written_leaf()
                        && first_wait(&machine.states[id]).is_none()
                }
            }
    };
    let starts: Vec<StateId> = machine.states.ids().filter(is_start).collect();
    let jumps =
        machine.rules.values().take_while(|_| !starts.is_empty()).flat_map(|it| it.effect.jumps());
    let has_history = jumps
        .flat_map(|it| machine.ends(&it.target).iter().take(64))
        .any(|it| it.history != History::Ignored);

    let mut rounds = Vec::new();
    let tunings =
        context.tunings().take_while(|_| !starts.is_empty() && context.budget.spend(starts.len()));
    let mut steppers: Vec<Stepper> = tunings.map(|it| Stepper::new(context, it)).collect();
    for Pass { longest, steps_per_leaf, steps_in_all } in PASSES {
        let floor = context.budget.steps_left().saturating_sub(steps_in_all);
        for stepper in &mut steppers {
            for &start in starts
                .iter()
                .rev()
                .take_while(|_| context.budget.spend(1) && context.budget.steps_left() > floor)
            {
                let gives_up_at = context.budget.steps_left().saturating_sub(steps_per_leaf);
                loop {
                    let mut search = RoundSearch {
                        stepper,
                        reported,
                        start,
                        longest,
                        has_history,
                        gives_up_at,
                        steps: Vec::new(),
                        raisers: Vec::new(),
                        needs: Vec::new(),
                    };
                    let Some(round) = search.go_on(start, &SoFar::default()) else { break };
                    let raisers = search.raisers;
                    found.push(warning::of(context, &stepper.solver, &round, &raisers));
                    let rules = round.steps.iter().flatten().map(|leg| leg.rule).chain(raisers);
                    reported.extend(rules.map(|rule| machine.rules[rule].span));
                    rounds.push(round);
                }
            }
        }
    }
    rounds
}

/// A quick test of whether the rule may begin a step of a round.
fn may_drive(context: &LintContext, rule: &Rule) -> bool {
    let time = rule.timing.time().and_then(Expr::constant);
    rule.guard.is_some()
        && time.is_none_or(|time| key_of(time) <= step_length(context.machine))
        && (!rule.effect.jumps().is_empty()
            || context.writes(rule.effect.block()).intersects(ReadWriteSet::TRANSITION))
}

/// The search for a round through one leaf.
struct RoundSearch<'h, 'a> {
    stepper: &'h mut Stepper<'a>,
    reported: &'h HashSet<Span>,
    start: StateId,
    longest: usize,
    has_history: bool,
    /// When the budget is down to this.
    gives_up_at: usize,
    steps: Vec<Vec<Leg>>,
    raisers: Vec<RuleId>,
    needs: Vec<Formula>,
}

/// The combined effect of the steps so far.
#[derive(Default)]
struct SoFar {
    writes: ReadWriteSet,
    /// Values that meet all their needs.
    solution: Vec<(usize, Set)>,
}

impl RoundSearch<'_, '_> {
    fn go_on(&mut self, leaf: StateId, so_far: &SoFar) -> Option<Witness> {
        let (machine, context) = (self.stepper.machine, self.stepper.context);
        for step in self.stepper.moves_from(leaf).iter() {
            if !context.budget.spend(1) || context.budget.steps_left() <= self.gives_up_at {
                return None;
            }
            if step.rule.is_some_and(|rule| self.reported.contains(&rule.span)) {
                continue;
            }
            let earlier = self.steps.iter().flatten().take_while(|_| self.has_history);
            for run in self.stepper.follow(leaf, step, earlier.map(|leg| leg.leaf).collect()) {
                let mut rules = run.legs.iter().map(|leg| &leg.rule).chain(&run.raisers);
                if !run.has_left || rules.any(|&it| self.reported.contains(&machine.rules[it].span))
                {
                    continue;
                }
                let known = (self.steps.len(), self.raisers.len(), self.needs.len());
                if let Some(round) = self.take(run, so_far) {
                    return Some(round);
                }
                self.steps.truncate(known.0);
                self.raisers.truncate(known.1);
                self.needs.truncate(known.2);
            }
        }
        None
    }

    fn take(&mut self, run: Run, so_far: &SoFar) -> Option<Witness> {
        let Run { leaf, needs, writes, legs, raisers, .. } = run;
        self.steps.push(legs);
        self.raisers.extend(raisers);
        // A round is looked for from its last leaf only, unless `history` makes the start matter.
        let is_new = (leaf < self.start || self.has_history)
            && self.steps.iter().all(|legs| legs[0].leaf != leaf);
        if leaf != self.start && !(is_new && self.steps.len() < self.longest) {
            return None;
        }
        let (writes, solution) = (so_far.writes | writes, self.require(needs, &so_far.solution)?);
        if leaf != self.start {
            return self.go_on(leaf, &SoFar { writes, solution });
        }
        let values = self.stepper.values(&self.needs, &solution, writes)?;
        Some(Witness { variant: self.stepper.solver.variant, steps: self.steps.clone(), values })
    }

    /// Adds to the needs, and finds values for them all. Most often the earlier values can be narrowed.
    fn require(
        &mut self,
        mut added: Vec<Formula>,
        earlier: &[(usize, Set)],
    ) -> Option<Vec<(usize, Set)>> {
        self.needs.extend_from_slice(&added);
        added.extend(earlier.iter().map(|(variable, set)| Formula::Atom(*variable, set.clone())));
        [&added, &self.needs].into_iter().find_map(|goals| match self.stepper.solver.solve(goals) {
            Answer::With(solution) => Some(solution),
            _ => None,
        })
    }
}
