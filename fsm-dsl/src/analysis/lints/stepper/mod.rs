//! What a step does when one leaf is active and no input changes.
//!
//! Only the states around that leaf are followed. Any other regions have to keep out of it,
//! whichever of their states are active. This file gives the states their turns, and `run.rs`
//! follows a move through its transition and the queue.

mod run;

use std::collections::HashMap;
use std::rc::Rc;

pub use run::{Leg, Run, first_wait};

use super::context::LintContext;
use crate::analysis::read_write_set::ReadWriteSet;
use crate::analysis::solver::{Formula, GrowingFormula, Key, MOMENT, Purpose, Set, Solver, View};
use crate::ir::*;

/// How much of a choice is followed: its first branches, and the first choices in a chain.
const MOST_WAYS: usize = 32;
const MOST_CHOICES: usize = 4;
/// How many `when` rules that raise an event are followed in one step.
const MOST_RAISERS: usize = 4;

/// With these values and every timer ready, the machine takes these steps.
pub struct Witness {
    pub variant: Option<VariantId>,
    /// The transitions of each step.
    pub steps: Vec<Vec<Leg>>,
    /// For inputs, sensors and vars. The others may be anything in their range.
    pub values: Vec<(Expr, Value)>,
}

/// One way in which the turns of a step can go.
pub struct Move<'a> {
    /// The first rule to take a transition. Without one, only a raised event can.
    pub rule: Option<&'a Rule>,
    /// For a `when`, whose way settles whether it holds.
    way: Option<Way<'a>>,
    pub needs: Formula,
    /// What the turns before it run, apart from `raisers`.
    pub writes: ReadWriteSet,
    raisers: Vec<&'a Rule>,
}

/// One way through a target's choices.
#[derive(Clone)]
struct Way<'a> {
    is_taken: Formula,
    end: ResolvedTarget,
    /// Those of the jump and of the branches on the way that are not empty.
    blocks: Vec<&'a Block>,
}

/// The turns of some states, one after another.
struct Turns<'a> {
    moves: Vec<Move<'a>>,
    /// None of them takes a transition.
    stays: GrowingFormula,
    writes: ReadWriteSet,
    /// The `when` rules whose blocks may raise an event that leads to a transition.
    raisers: Vec<&'a Rule>,
}

impl<'a> Turns<'a> {
    fn new() -> Self {
        let (stays, writes) = (GrowingFormula::new(Formula::all), ReadWriteSet::NOTHING);
        Self { moves: Vec::new(), stays, writes, raisers: Vec::new() }
    }

    /// The move in which nothing so far has taken a transition, and `fires` is true.
    fn then(&self, rule: Option<&'a Rule>, way: Option<Way<'a>>, fires: Formula) -> Move<'a> {
        let needs = Formula::all(vec![self.stays.joined(), fires]);
        Move { rule, way, needs, writes: self.writes, raisers: self.raisers.clone() }
    }
}

pub struct Stepper<'a> {
    pub solver: Solver<'a>,
    pub machine: &'a Machine,
    pub context: &'a LintContext<'a>,
    /// The rules that wait for no longer than this may come due.
    horizon: Key,
    /// The `after` that the steps wait for, if they do.
    awaited: Option<RuleId>,
    moves: HashMap<StateId, Rc<[Move<'a>]>>,
    regions: HashMap<(StateId, bool), Formula>,
}

/// The longest that a step can be taken to be: a tick of the `clock`, or else no time at all.
pub fn step_length(machine: &Machine) -> Key {
    machine.tick.map_or(0, |tick| tick.as_units() as Key)
}

impl<'a> Stepper<'a> {
    /// For a few short steps.
    pub fn new(context: &'a LintContext<'a>, variant: Option<VariantId>) -> Self {
        let (machine, mut solver) = (context.machine, context.solver(variant, Purpose::Reproduce));
        let horizon = step_length(machine).max(MOMENT - 1);
        solver.horizon = horizon + 1;
        let (moves, regions) = (HashMap::new(), HashMap::new());
        Self { solver, machine, context, horizon, awaited: None, moves, regions }
    }

    /// For the steps until `after` is due and one more, throughout which `lasting` is active.
    pub fn awaiting(mut self, after: &Rule, lasting: StateId) -> Self {
        self.horizon += after.timing.time().map_or(0, |time| self.solver.wait(time).1);
        (self.solver.horizon, self.solver.lasting) = (self.horizon + 1, lasting);
        Self { awaited: Some(after.id), ..self }
    }

    /// The moves that may lead to a transition.
    pub fn moves_from(&mut self, leaf: StateId) -> Rc<[Move<'a>]> {
        if let Some(known) = self.moves.get(&leaf) {
            return Rc::clone(known);
        }
        let mut turns = self.turns_down_to(leaf);
        // The waits of a `do` that is taken as a leaf would have their turn before the queue.
        if !turns.raisers.is_empty() && self.machine.states[leaf].is_leaf() {
            turns.moves.push(turns.then(None, None, Formula::TRUE));
        }
        let moves: Rc<[Move]> = turns.moves.into();
        self.moves.insert(leaf, Rc::clone(&moves));
        moves
    }

    /// The move in which nothing ends the state of `after` until that fires.
    pub fn wait_for(&mut self, after: &'a Rule) -> Move<'a> {
        let (machine, state) = (self.machine, after.state);
        let mut turns = self.turns_down_to(state);
        let minds_end =
            machine.has_on_done(state) || after.stops_when_done || machine.is_region(state);
        let ends_it = |end: StateId| {
            let is_final = machine.states[end].kind == StateKind::Final;
            !machine.is_inside(end, state)
                || minds_end && is_final && machine.completed_by(end).any(|it| it == state)
        };
        for &child in &machine.states[state].children {
            turns.stays.push(self.avoids(child, &|_| true, &ends_it));
            turns.writes |= self.context.writes_within[child];
        }
        let fires = self.solver.guard(after.guard.as_ref(), View::From(state));
        turns.then(Some(after), None, fires)
    }

    /// Values that meet `needs`, if nothing that the steps write can get in their way.
    pub fn values(
        &self,
        needs: &[Formula],
        solution: &[(usize, Set)],
        writes: ReadWriteSet,
    ) -> Option<Vec<(Expr, Value)>> {
        let needs = Formula::all(needs.to_vec());
        let reads = self.solver.reads(&needs).without(ReadWriteSet::HOST);
        let is_upset = writes.intersects(reads | ReadWriteSet::TRANSITION);
        if is_upset || self.solver.asks_two_questions(&needs) {
            return None;
        }
        self.solver.values(solution)
    }

    fn turns_down_to(&mut self, leaf: StateId) -> Turns<'a> {
        let path: Vec<StateId> = self.machine.path_up(leaf).collect();
        let mut turns = Turns::new();
        for &region in path.iter().filter(|&&it| self.machine.is_region(it)) {
            let (stays, writes) = self.other_regions(region, false);
            turns.stays.push(stays);
            turns.writes |= writes;
        }
        path.iter().rev().for_each(|&state| self.take_turn(state, leaf, &mut turns));
        turns
    }

    fn take_turn(&mut self, state: StateId, leaf: StateId, turns: &mut Turns<'a>) {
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
            let is_tried = rule.timing.is_polled() && !self.is_stopped(rule, leaf);
            if !is_tried || !self.is_prompt(rule) || self.awaited == Some(id) {
                continue;
            }
            if rule.is_tick() {
                turns.stays.push(self.passes(rule.effect.block(), view));
                turns.writes |= self.context.writes(rule.effect.block());
                continue;
            }
            let (true, Effect::Jump(jump)) = (rule.timing.is_when(), &rule.effect) else {
                self.try_without_holding(rule, leaf, turns);
                continue;
            };

            let guard = self.solver.guard(rule.guard.as_ref(), view);
            let is_tried = Formula::all(vec![guard.clone(), is_free.joined()]);
            let waits = !self.is_due(rule);
            let is_untried = Formula::any(vec![guard.negated(), is_held.joined()]);
            let mut passes = vec![is_untried, self.solver.has_way(jump.target, view).negated()];
            for way in self.ways(jump.target, Some(&jump.block), view) {
                self.context.budget.spend(turns.stays.added() + is_held.added());
                let is_taken = if waits { Formula::Unknown } else { way.is_taken.clone() };
                let fires = Formula::all(vec![is_tried.clone(), is_taken.clone()]);
                let is_inside = machine.is_inside(way.end.state, state);
                let holds = if is_inside && machine.is_within(leaf, way.end.state) {
                    passes.push(fires);
                    is_taken
                } else if is_inside && machine.can_coexist(leaf, way.end.state) {
                    // Whether it holds is up to another region.
                    Formula::all(vec![is_taken, Formula::Unknown])
                } else {
                    if !way.acts() {
                        turns.moves.push(turns.then(Some(rule), Some(way), fires));
                    }
                    continue;
                };
                let holds = Formula::all(vec![guard.clone(), holds]);
                is_free.push(holds.negated());
                is_held.push(holds);
            }
            turns.stays.push(Formula::any(passes));
        }
        for statement in &machine.states[state].tick {
            if !matches!(statement.kind, StatementKind::Tick(_)) {
                turns.writes |= self.context.writes(std::slice::from_ref(statement));
            }
        }
    }

    /// That a `tick` block takes none of its jumps.
    fn passes(&mut self, block: &'a [Statement], view: View) -> Formula {
        let passes = |statement: &'a Statement| match &statement.kind {
            StatementKind::Jump(jump) => self.solver.has_way(jump.target, view).negated(),
            StatementKind::If { arms, otherwise } => {
                let mut parts = vec![self.passes(otherwise, view)];
                for Arm { guard, block, .. } in arms {
                    let is_false = self.solver.guard(Some(guard), view).negated();
                    parts.push(Formula::any(vec![is_false, self.passes(block, view)]));
                }
                Formula::all(parts)
            }
            _ => Formula::TRUE,
        };
        Formula::all(block.iter().map(passes).collect())
    }

    /// For a polled rule that is no `when` with a target.
    fn try_without_holding(&mut self, rule: &'a Rule, leaf: StateId, turns: &mut Turns<'a>) {
        let (machine, ends) = (self.machine, self.context.ends_of(rule));
        let is_once = matches!(rule.timing, Timing::Once { .. });
        // An `after` that stays inside the state that is waited in delays that by a step at most.
        if ends.is_empty() || is_once && ends.iter().all(|&end| self.is_passing(end, leaf)) {
            let writes = self.context.rule_writes(rule);
            let raises = writes.intersects(ReadWriteSet::TRANSITION);
            if !(raises && rule.timing.is_when()) {
                return turns.writes |= writes;
            }
            if self.awaited.is_none() && self.is_due(rule) && turns.raisers.len() < MOST_RAISERS {
                return turns.raisers.push(rule);
            }
        }
        let guard = self.solver.guard(rule.guard.as_ref(), View::From(leaf));
        // An `after` fires again only if its state is entered again.
        let repeats = !is_once || ends.iter().all(|&end| !machine.is_inside(end, rule.state));
        if rule.guard.is_some() && !ends.is_empty() && repeats && self.is_due(rule) {
            turns.moves.push(turns.then(Some(rule), None, guard.clone()));
        }
        turns.stays.push(guard.negated());
    }

    /// Whether entering `end` neither leaves `state` nor makes it done.
    fn is_passing(&self, end: StateId, state: StateId) -> bool {
        self.awaited.is_some()
            && self.machine.is_inside(end, state)
            && self.machine.states[end].kind != StateKind::Final
    }

    /// Where the target ends, and when. The ways that depend on a draw are left out.
    fn ways(&mut self, target: Target, block: Option<&'a Block>, view: View) -> Vec<Way<'a>> {
        self.ways_within(target, block, view, MOST_CHOICES)
    }

    fn ways_within(
        &mut self,
        target: Target,
        block: Option<&'a Block>,
        view: View,
        depth: usize,
    ) -> Vec<Way<'a>> {
        let blocks: Vec<&Block> = block.into_iter().filter(|it| !it.is_empty()).collect();
        let choice = match target {
            Target::State(end) => return vec![Way { is_taken: Formula::TRUE, end, blocks }],
            Target::Choice(id) => &self.machine.choices[id],
        };
        let (mut ways, mut passed) = (Vec::new(), Vec::new());
        for branch in
            choice.branches.iter().take(if choice.kind.is_weighted() { 0 } else { MOST_WAYS })
        {
            let (is_open, jump) = (self.solver.is_open(branch, view), &branch.jump);
            if depth > 0 && ways.len() < MOST_WAYS && self.context.budget.spend(passed.len() + 1) {
                for rest in self.ways_within(jump.target, Some(&jump.block), view, depth - 1) {
                    let is_taken =
                        Formula::all([&passed[..], &[is_open.clone(), rest.is_taken]].concat());
                    let blocks = [&blocks[..], &rest.blocks].concat();
                    ways.push(Way { is_taken, end: rest.end, blocks });
                }
            }
            passed.push(is_open.negated());
        }
        ways
    }

    /// Whether the rule may come due in the steps that are followed.
    fn is_prompt(&self, rule: &Rule) -> bool {
        rule.timing.time().is_none_or(|time| self.solver.wait(time).0 <= self.horizon)
    }

    /// Whether the rule is sure to be due on each step, or for an `after`, on the first.
    fn is_due(&self, rule: &Rule) -> bool {
        let is_beat = matches!(rule.timing, Timing::Periodic { .. });
        let most = if is_beat { step_length(self.machine) } else { 0 };
        rule.timing.time().is_none_or(|time| self.solver.wait(time).1 <= most)
    }

    /// Whether the rule is one of a used machine that is done.
    fn is_stopped(&self, rule: &Rule, leaf: StateId) -> bool {
        let leaf = &self.machine.states[leaf];
        rule.stops_when_done && leaf.kind == StateKind::Final && leaf.parent == Some(rule.state)
    }

    /// That no rule of the regions beside this one leaves them, and what they may change. Regions
    /// that are new have no turn in this step, so only their completions count.
    fn other_regions(&mut self, region: StateId, are_new: bool) -> (Formula, ReadWriteSet) {
        let machine = self.machine;
        let (mut stay, mut writes) = (Vec::new(), ReadWriteSet::NOTHING);
        let siblings = &machine.states[machine.states[region].parent.unwrap_or(region)].children;
        for &other in siblings.iter().filter(|&&it| it != region) {
            if !self.context.budget.spend(1) {
                return (Formula::FALSE, writes);
            }
            if !self.regions.contains_key(&(other, are_new)) {
                let is_tried = |rule: &Rule| !(are_new && rule.timing.is_polled());
                let stays = self.avoids(other, &is_tried, &|end| !machine.is_within(end, other));
                self.regions.insert((other, are_new), stays);
            }
            stay.push(self.regions[&(other, are_new)].clone());
            writes |= self.context.writes_within[other];
        }
        (Formula::all(stay), writes)
    }

    /// No rule in `state` or inside it goes to an end that `is_avoided`, unless an event comes.
    fn avoids(
        &mut self,
        state: StateId,
        is_tried: &dyn Fn(&Rule) -> bool,
        is_avoided: &dyn Fn(StateId) -> bool,
    ) -> Formula {
        let machine = self.machine;
        let mut parts = Vec::new();
        for (_, rule) in machine.subtree(state).flat_map(|state| machine.rules_of(state)) {
            if !matches!(rule.timing, Timing::Event { .. })
                && is_tried(rule)
                && self.context.ends_of(rule).into_iter().any(is_avoided)
                && self.is_prompt(rule)
            {
                parts.push(self.solver.guard(rule.guard.as_ref(), View::Unsettled).negated());
            }
        }
        Formula::all(parts)
    }
}

impl Way<'_> {
    /// An action there is the rule's answer to its own condition, and may well end it.
    fn acts(&self) -> bool {
        self.blocks.iter().any(|block| calls_action(block))
    }
}

pub fn calls_action(block: &[Statement]) -> bool {
    has_statement(block, |it| matches!(it, StatementKind::Call(..)))
}

fn has_statement(block: &[Statement], test: impl Fn(&StatementKind) -> bool) -> bool {
    let mut found = false;
    walk_block(block, &mut |statement| found |= test(&statement.kind));
    found
}
