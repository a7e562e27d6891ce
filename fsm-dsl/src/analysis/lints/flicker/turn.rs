//! What a short step does when one leaf is active and no input changes.
//!
//! Only the states around that leaf are followed. Any other regions have to keep out of it,
//! whichever of their states are active.

use std::collections::HashMap;
use std::rc::Rc;

use crate::analysis::lints::context::LintContext;
use crate::analysis::read_write_set::ReadWriteSet;
use crate::analysis::solver::{Formula, GrowingFormula, MOMENT, Purpose, Solver, View};
use crate::ir::*;

/// How much of a choice is followed: its first branches, and the first choices in a chain.
const MOST_WAYS: usize = 32;
const MOST_CHOICES: usize = 4;

/// A `when` that leaves the leaf.
pub struct Move {
    pub rule: RuleId,
    pub aim: ResolvedTarget,
    /// It is the first transition of the step, and ends at `aim`.
    pub needs: Formula,
    /// What runs in the step, apart from leaving and entering states.
    pub writes: ReadWriteSet,
}

/// One way through a target's choices.
pub struct Way {
    pub is_taken: Formula,
    pub end: ResolvedTarget,
    /// The block of a branch on the way calls an action.
    pub acts: bool,
}

/// The turns of some states, one after another.
pub struct Turns {
    pub moves: Vec<Move>,
    /// None of them takes a transition.
    pub stays: GrowingFormula,
    pub writes: ReadWriteSet,
}

impl Default for Turns {
    fn default() -> Self {
        Self {
            moves: Vec::new(),
            stays: GrowingFormula::new(Formula::all),
            writes: ReadWriteSet::NOTHING,
        }
    }
}

pub struct Stepper<'a> {
    pub solver: Solver<'a>,
    pub machine: &'a Machine,
    pub context: &'a LintContext<'a>,
    moves: HashMap<StateId, Rc<[Move]>>,
    regions: HashMap<StateId, Formula>,
}

impl<'a> Stepper<'a> {
    pub fn new(context: &'a LintContext<'a>, variant: Option<VariantId>) -> Self {
        let (machine, solver) = (context.machine, context.solver(variant, Purpose::Reproduce));
        Self { solver, machine, context, moves: HashMap::new(), regions: HashMap::new() }
    }

    pub fn moves_from(&mut self, leaf: StateId) -> Rc<[Move]> {
        if let Some(known) = self.moves.get(&leaf) {
            return Rc::clone(known);
        }
        let machine = self.machine;
        let path: Vec<StateId> = machine.path_up(leaf).collect();
        let mut turns = Turns::default();
        for &region in path.iter().filter(|&&it| machine.is_region(it)) {
            let siblings =
                &machine.states[machine.states[region].parent.unwrap_or(region)].children;
            for &other in siblings
                .iter()
                .filter(|&&it| it != region)
                .take_while(|_| self.context.budget.spend(1))
            {
                turns.stays.push(self.keeps_to_itself(other));
                turns.writes |= self.context.writes_within[other];
            }
        }
        path.iter().rev().for_each(|&state| self.take_turn(state, leaf, &mut turns));
        let moves: Rc<[Move]> = turns.moves.into();
        self.moves.insert(leaf, Rc::clone(&moves));
        moves
    }

    pub fn take_turn(&mut self, state: StateId, leaf: StateId, turns: &mut Turns) {
        let (machine, view) = (self.machine, View::From(leaf));
        for condition in &machine.states[state].suspensions {
            turns.stays.push(self.solver.guard(Some(condition), view).negated());
        }
        // Whether an earlier rule holds, and whether none does. Negating one would copy it whole.
        let mut is_held = GrowingFormula::new(Formula::any);
        let mut is_free = GrowingFormula::new(Formula::all);
        for (id, rule) in machine.rules_of(state) {
            if !self.context.budget.spend(1) {
                return turns.stays.push(Formula::FALSE);
            }
            if !rule.timing.is_polled() || !self.is_prompt(rule) {
                continue;
            }
            let guard = self.solver.guard(rule.guard.as_ref(), view);
            let (Timing::EachStep | Timing::Sustained { .. }, Effect::Jump(jump)) =
                (&rule.timing, &rule.effect)
            else {
                match rule.effect.jumps().is_empty() {
                    true => turns.writes |= self.context.rule_writes(rule),
                    false => turns.stays.push(guard.negated()),
                }
                continue;
            };

            let is_tried = Formula::all(vec![guard.clone(), is_free.joined()]);
            let waits = rule.timing.time().is_some_and(|time| self.solver.wait(time).1 > 0);
            let is_untried = Formula::any(vec![guard.negated(), is_held.joined()]);
            let mut passes = vec![is_untried, self.solver.has_way(jump.target, view).negated()];
            for Way { is_taken: way, end: aim, acts } in self.ways(jump.target, view) {
                self.context.budget.spend(turns.stays.added() + is_held.added());
                let way = if waits { Formula::Unknown } else { way };
                let fires = Formula::all(vec![is_tried.clone(), way.clone()]);
                let is_inside = machine.is_inside(aim.state, state);
                let holds = if is_inside && machine.is_within(leaf, aim.state) {
                    passes.push(fires);
                    way
                } else if is_inside && machine.can_coexist(leaf, aim.state) {
                    // Whether it holds is up to another region.
                    Formula::all(vec![way, Formula::Unknown])
                } else if acts || calls_action(&jump.block) {
                    // The action is the rule's answer to its own condition, and may well end it.
                    continue;
                } else {
                    let needs = Formula::all(vec![turns.stays.joined(), fires]);
                    let tick = if is_inside {
                        self.context.writes(&machine.states[state].tick)
                    } else {
                        ReadWriteSet::NOTHING
                    };
                    let writes = turns.writes | tick | self.context.rule_writes(rule);
                    turns.moves.push(Move { rule: id, aim, needs, writes });
                    continue;
                };
                let holds = Formula::all(vec![guard.clone(), holds]);
                is_free.push(holds.negated());
                is_held.push(holds);
            }
            turns.stays.push(Formula::any(passes));
        }
        turns.writes |= self.context.writes(&machine.states[state].tick);
    }

    /// Where the target ends, and when. The ways that depend on a draw are left out.
    pub fn ways(&mut self, target: Target, view: View) -> Vec<Way> {
        self.ways_within(target, view, MOST_CHOICES)
    }

    fn ways_within(&mut self, target: Target, view: View, depth: usize) -> Vec<Way> {
        let choice = match target {
            Target::State(aim) => {
                return vec![Way { is_taken: Formula::TRUE, end: aim, acts: false }];
            }
            Target::Choice(id) => &self.machine.choices[id],
        };
        let (mut ways, mut passed) = (Vec::new(), Vec::new());
        for branch in
            choice.branches.iter().take(if choice.kind.is_weighted() { 0 } else { MOST_WAYS })
        {
            let is_open = self.solver.is_open(branch, view);
            if depth > 0 && ways.len() < MOST_WAYS && self.context.budget.spend(passed.len() + 1) {
                let acts = calls_action(&branch.jump.block);
                for rest in self.ways_within(branch.jump.target, view, depth - 1) {
                    let is_taken =
                        Formula::all([&passed[..], &[is_open.clone(), rest.is_taken]].concat());
                    ways.push(Way { is_taken, end: rest.end, acts: acts || rest.acts });
                }
            }
            passed.push(is_open.negated());
        }
        ways
    }

    /// Whether the rule can be due within the first few short steps.
    fn is_prompt(&self, rule: &Rule) -> bool {
        rule.timing.time().is_none_or(|time| self.solver.wait(time).0 < MOMENT)
    }

    /// No rule in the region leaves it.
    fn keeps_to_itself(&mut self, region: StateId) -> Formula {
        if let Some(known) = self.regions.get(&region) {
            return known.clone();
        }
        let machine = self.machine;
        let mut parts = Vec::new();
        for (_, rule) in machine.subtree(region).flat_map(|state| machine.rules_of(state)) {
            let leaves =
                self.context.ends_of(rule).iter().any(|&end| !machine.is_within(end, region));
            if leaves && self.is_prompt(rule) && !matches!(rule.timing, Timing::Event { .. }) {
                parts.push(self.solver.guard(rule.guard.as_ref(), View::Unsettled).negated());
            }
        }
        let formula = Formula::all(parts);
        self.regions.insert(region, formula.clone());
        formula
    }
}

fn calls_action(block: &Block) -> bool {
    let mut calls = false;
    walk_block(block, &mut |statement| calls |= matches!(statement.kind, StatementKind::Call(..)));
    calls
}
