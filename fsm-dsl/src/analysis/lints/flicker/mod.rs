//! `flicker`: a search for leaves that follow one another in a cycle, one on each step.

mod turn;
mod warning;

use std::collections::HashSet;

use turn::{Move, Stepper, Turns};

use super::context::LintContext;
use crate::analysis::read_write_set::ReadWriteSet;
use crate::analysis::solver::{Answer, Formula, Meaning, Set, View};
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

/// With these values and every timer ready, the rules fire in turn on each short step.
pub struct Round {
    pub variant: Option<VariantId>,
    /// Each rule with the leaf that it leaves.
    pub legs: Vec<(StateId, RuleId)>,
    /// For inputs, sensors and top-level vars. The others may be anything in their range.
    pub values: Vec<(Expr, Value)>,
}

/// `reported` holds the rules that are in a round already, in any machine.
pub fn check(
    context: &LintContext,
    reached: &Table<StateId, bool>,
    reported: &mut HashSet<Span>,
    found: &mut Vec<Diagnostic>,
) -> Vec<Round> {
    context.budget.refill();
    let machine = context.machine;
    let has_when = |state| machine.rules_of(state).any(|(_, rule)| rule.yields_to_hold());
    let mut is_driven = machine.states.map(|_| false);
    for (id, state) in machine.states.iter() {
        is_driven[id] = has_when(id) || state.parent.is_some_and(|parent| is_driven[parent]);
    }
    let is_start = |&id: &StateId| {
        machine.states[id].is_written_leaf()
            && machine.states[id].kind != StateKind::Final
            && reached[id]
            && is_driven[id]
    };
    let starts: Vec<StateId> = machine.states.ids().filter(is_start).collect();
    let jumps = machine.rules.values().filter_map(|rule| rule.effect.target());
    let has_history = jumps
        .flat_map(|it| machine.ends(it).iter().take(64))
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
                    let (legs, needs) = (Vec::new(), Vec::new());
                    let mut search = RoundSearch {
                        stepper,
                        reported,
                        start,
                        longest,
                        has_history,
                        gives_up_at,
                        legs,
                        needs,
                    };
                    let Some(round) = search.go_on(start, &SoFar::default()) else { break };
                    found.push(warning::of(context, &stepper.solver, &round));
                    reported.extend(round.legs.iter().map(|&(_, rule)| machine.rules[rule].span));
                    rounds.push(round);
                }
            }
        }
    }
    rounds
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
    legs: Vec<(StateId, RuleId)>,
    needs: Vec<Formula>,
}

/// The combined effect of the legs so far.
#[derive(Default)]
struct SoFar {
    writes: ReadWriteSet,
    /// Values that meet all their needs.
    solution: Vec<(usize, Set)>,
}

/// The leaf in which a move ends, and what must be true for that.
struct Landing {
    leaf: StateId,
    needs: Formula,
}

impl RoundSearch<'_, '_> {
    fn go_on(&mut self, leaf: StateId, so_far: &SoFar) -> Option<Round> {
        let (machine, context) = (self.stepper.machine, self.stepper.context);
        for step in self.stepper.moves_from(leaf).iter() {
            if !context.budget.spend(1) || context.budget.steps_left() <= self.gives_up_at {
                return None;
            }
            if self.reported.contains(&machine.rules[step.rule].span) {
                continue;
            }
            self.legs.push((leaf, step.rule));
            let mut landings = Vec::new();
            self.land(step.aim, Formula::TRUE, &mut landings);
            for landing in landings {
                let known = self.needs.len();
                let round = self.follow(leaf, step, landing, so_far);
                self.needs.truncate(known);
                if round.is_some() {
                    return round;
                }
            }
            self.legs.pop();
        }
        None
    }

    fn follow(
        &mut self,
        from: StateId,
        step: &Move,
        Landing { leaf, needs }: Landing,
        so_far: &SoFar,
    ) -> Option<Round> {
        let (machine, context) = (self.stepper.machine, self.stepper.context);
        // A round is looked for from its last leaf only, unless `history` makes the start matter.
        let is_new =
            (leaf < self.start || self.has_history) && self.legs.iter().all(|leg| leg.0 != leaf);
        if leaf != self.start && !(is_new && self.legs.len() < self.longest) {
            return None;
        }
        let (source, mut writes) = (machine.rules[step.rule].state, so_far.writes);
        let scope = match machine.static_scope(source, step.aim.state) {
            StaticScope::Outward { leave, .. } => machine.states[leave].parent?,
            StaticScope::Inward => machine.common_ancestor(from, step.aim.state),
        };
        for state in machine.path_up(from).take_while(|&it| it != scope) {
            writes |= context.exit_writes(state);
        }
        for state in machine.path_up(leaf).take_while(|&it| it != scope) {
            writes |= context.entry_writes(state);
        }
        // The states that the transition left alone still have their turn.
        let mut rest = Turns::default();
        for state in machine.path_up(scope).take_while(|&it| machine.is_inside(it, source)) {
            self.stepper.take_turn(state, leaf, &mut rest);
        }
        writes |= step.writes | rest.writes;
        let added = vec![rest.stays.joined(), step.needs.clone(), needs];
        let solution = self.require(added, &so_far.solution)?;
        if leaf != self.start {
            return self.go_on(leaf, &SoFar { writes, solution });
        }
        let solver = &self.stepper.solver;
        let reads = solver.reads(&Formula::all(self.needs.clone())).without(ReadWriteSet::HOST);
        if writes.intersects(reads | ReadWriteSet::TRANSITION) || self.asks_two_questions() {
            return None;
        }
        Some(Round {
            variant: solver.variant,
            legs: self.legs.clone(),
            values: solver.values(&solution)?,
        })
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

    /// The leaves that entering `aim` can end in: one for each region and each way of an `initial`.
    fn land(&mut self, aim: ResolvedTarget, needs: Formula, landings: &mut Vec<Landing>) {
        let machine = self.stepper.machine;
        let state = &machine.states[aim.state];
        if !self.stepper.context.budget.spend(1 + landings.len()) {
            return;
        }
        if aim.history != History::Ignored && !state.is_written_leaf() {
            // What it remembers is known only if the round has been there.
            let last =
                self.legs.iter().rfind(|leg| machine.is_inside(leg.0, aim.state)).map(|leg| leg.0);
            let next = match aim.history {
                History::Deep => last,
                _ => last.and_then(|leaf| machine.child_towards(aim.state, leaf)),
            };
            return next
                .into_iter()
                .for_each(|it| self.land(ResolvedTarget::at(it), needs.clone(), landings));
        }
        match (state.kind, state.initial) {
            (StateKind::Leaf, _) => landings.push(Landing { leaf: aim.state, needs }),
            // Each leaf of a round is left before the waits of its `do` have a turn.
            _ if state.sequence.is_some() => landings.push(Landing { leaf: aim.state, needs }),
            (_, Some(initial)) => {
                for way in
                    self.stepper.ways(initial, View::Unsettled).into_iter().filter(|it| !it.acts)
                {
                    self.land(way.end, Formula::all(vec![needs.clone(), way.is_taken]), landings);
                }
            }
            _ => state
                .children
                .iter()
                .for_each(|&it| self.land(ResolvedTarget::at(it), needs.clone(), landings)),
        }
    }

    /// The answers of one sensor to different arguments depend on each other, in a way that only
    /// the host knows: `near(8)` is never true while `near(10)` is false.
    fn asks_two_questions(&self) -> bool {
        let solver = &self.stepper.solver;
        let mut questions = Vec::new();
        Formula::all(self.needs.clone()).visit_variables(&mut |variable| {
            let sides = match solver.meaning(variable) {
                Meaning::Order(first, second) => [first, second],
                _ => [variable; 2],
            };
            for side in sides {
                if let Meaning::Value(&Expr { kind: ExprKind::Sensor(id, _), .. }) =
                    solver.meaning(side)
                {
                    questions.push((id, side));
                }
            }
        });
        questions.sort();
        questions.dedup();
        questions.windows(2).any(|pair| pair[0].0 == pair[1].0)
    }
}
