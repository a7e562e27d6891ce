//! What is known about the other rules at the moment when one is tried: none of them has won.

use super::{NeverChecker, WINDOW};
use crate::analysis::read_write_set::ReadWriteSet;
use crate::analysis::solver::Formula;
use crate::ir::*;

pub struct Rival {
    /// More than one for the rules of the states inside.
    pub rules: Vec<RuleId>,
    /// True whenever the rule in hand is tried.
    pub lost: Formula,
    /// A `when … for`, of which `lost` says only that its count did not run.
    pub is_sustained: bool,
    reads: ReadWriteSet,
}

impl NeverChecker<'_> {
    /// Follows a step from the outermost state to the rule. A rival is dropped as soon as anything
    /// may have changed what it read, since its guard then says nothing about this rule's.
    pub fn rivals_in_turn(&mut self, id: RuleId) -> Vec<Rival> {
        let machine = self.machine;
        let own = machine.rules[id].state;
        let path: Vec<StateId> = machine.path_up(own).collect();
        let mut rivals = Vec::new();
        for &state in path.iter().rev() {
            forget(&mut rivals, self.context.writes_before[state]);
            let rules =
                if state == own { self.rules_above(id) } else { &machine.states[state].rules };
            let (unseen, rules) = rules.split_at(rules.len().saturating_sub(WINDOW));
            // Rules that can keep the later ones of `state` from being tried, but not this one.
            let mut excuses = Vec::new();
            if !unseen.is_empty() {
                rivals.clear();
                if !machine.states[state].is_leaf() {
                    excuses.push((Formula::TRUE, ReadWriteSet::NOTHING));
                }
            }
            for &other in rules.iter().filter(|&&it| machine.rules[it].timing.is_polled()) {
                if !self.context.budget.spend(1 + excuses.len() + rivals.len() / 8) {
                    return Vec::new();
                }
                let writes = self.weigh(other, id, &mut excuses, &mut rivals);
                forget(&mut rivals, writes);
                for excuse in excuses.iter_mut().filter(|(_, reads)| reads.intersects(writes)) {
                    excuse.0 = Formula::TRUE;
                }
            }
            if state != own {
                forget(&mut rivals, self.context.writes(&machine.states[state].tick));
            }
        }
        rivals
    }

    /// Adds what `other`, which is tried earlier, means for the rule `id`. Returns what it may
    /// change without keeping that from being tried.
    fn weigh(
        &mut self,
        other: RuleId,
        id: RuleId,
        excuses: &mut Vec<(Formula, ReadWriteSet)>,
        rivals: &mut Vec<Rival>,
    ) -> ReadWriteSet {
        let machine = self.machine;
        let (rule, earlier, terms) = (&machine.rules[id], &machine.rules[other], self.terms(other));
        let is_when = earlier.timing.is_when();
        let is_beside = earlier.state == rule.state;
        let inward =
            terms.ends.iter().copied().filter(|&end| machine.is_inside(end, earlier.state));
        let spared: Vec<StateId> =
            inward.filter(|&end| machine.can_coexist(end, rule.state)).collect();
        self.context.budget.spend(terms.ends.len());

        let wins = terms.surely_leaves
            || earlier.yields_to_hold()
                && (spared.is_empty() || is_beside && rule.yields_to_hold());
        let is_sustained = is_when && terms.earliest > 0;
        // A count that is suspended by itself can outlast one that has ended meanwhile.
        let waits_as_long = rule.timing.is_when()
            && self.terms(id).earliest >= terms.earliest
            && machine.suspender(rule.state) == machine.suspender(earlier.state);
        if wins && (!is_sustained || waits_as_long) {
            let is_excused = !is_beside || is_when && !rule.yields_to_hold();
            let (mut lost, mut reads) = (vec![terms.misses.clone()], terms.reads);
            for (excuse, also) in excuses.iter().filter(|_| is_excused) {
                lost.push(excuse.clone());
                reads |= *also;
            }
            rivals.push(Rival {
                rules: vec![other],
                lost: Formula::any(lost),
                is_sustained,
                reads,
            });
        }

        // A transition to a state around the rule's own restarts it, unless a `when` holds.
        let moves = !is_beside && spared.iter().any(|&end| !machine.is_within(rule.state, end));
        if moves || is_when && !spared.is_empty() {
            excuses.push((terms.fires.clone(), terms.reads));
        }
        match earlier.effect {
            _ if moves => terms.writes | self.context.writes_within[earlier.state],
            Effect::Block(_) if !terms.surely_leaves => terms.writes,
            _ => ReadWriteSet::NOTHING,
        }
    }

    /// The rules that see an event or a completion first. One that does not fire runs nothing.
    pub fn rivals_for_event(&mut self, id: RuleId) -> Vec<Rival> {
        let rule = &self.machine.rules[id];
        let mut rivals = Vec::new();
        let mut add = |rules, lost| {
            rivals.push(Rival { rules, lost, is_sustained: false, reads: ReadWriteSet::NOTHING })
        };
        let above = self.rules_above(id);
        for &other in &above[above.len().saturating_sub(WINDOW)..] {
            if share_event(&self.machine.rules[other], rule) {
                add(vec![other], self.terms(other).misses.clone());
            }
        }
        if matches!(rule.timing, Timing::Event { .. }) {
            let mut inner = Vec::new();
            let lost = self.passes_children(rule.state, rule, &mut inner);
            if !lost.is(true) {
                add(inner, lost);
            }
        }
        rivals
    }

    /// No rule inside `state` takes the event of `rule`. Those that could are added to `takers`.
    fn passes_children(
        &mut self,
        state: StateId,
        rule: &Rule,
        takers: &mut Vec<RuleId>,
    ) -> Formula {
        let machine = self.machine;
        let is_parallel = machine.states[state].kind == StateKind::Parallel;
        let stops_when_done = state == StateId::ROOT || state == rule.state && rule.stops_when_done;
        let (mut children, known) = (Vec::new(), takers.len());
        for &child in &machine.states[state].children {
            if stops_when_done && machine.states[child].kind == StateKind::Final {
                continue;
            }
            if !self.context.budget.spend(1 + machine.states[child].rules.len()) {
                return Formula::TRUE;
            }
            if machine.is_suspendable(child) {
                // Any event may pass over it.
                if is_parallel {
                    continue;
                }
                takers.truncate(known);
                return Formula::TRUE;
            }
            let mut passes = vec![self.passes_children(child, rule, takers)];
            for (id, inner) in machine.rules_of(child).filter(|(_, it)| share_event(it, rule)) {
                if !(inner.stops_when_done && machine.can_be_done(child)) {
                    takers.push(id);
                    passes.push(self.terms(id).misses.clone());
                }
            }
            let passes = Formula::all(passes);
            if passes.is(true) && !is_parallel {
                takers.truncate(known);
                return Formula::TRUE;
            }
            children.push(Formula::all(vec![self.solver.is_active(child), passes]));
        }
        if is_parallel || children.is_empty() {
            Formula::all(children)
        } else {
            Formula::any(children)
        }
    }
}

fn forget(rivals: &mut Vec<Rival>, writes: ReadWriteSet) {
    if writes != ReadWriteSet::NOTHING {
        rivals.retain(|rival| !rival.reads.intersects(writes));
    }
}

fn share_event(first: &Rule, second: &Rule) -> bool {
    match (&first.timing, &second.timing) {
        (Timing::Event { event: first, .. }, Timing::Event { event: second, .. }) => {
            first == second
        }
        (Timing::Completion, Timing::Completion) => true,
        _ => false,
    }
}
