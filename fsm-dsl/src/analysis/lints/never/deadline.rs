//! `timer_never_fires`.

use super::NeverChecker;
use crate::analysis::lints::wording::time;
use crate::analysis::solver::{Formula, Key, LONGEST, MOMENT, Meaning};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;

/// Even a short step ends a little past a deadline, and a state may have had a head start.
const OVERSHOOT: Key = 2 * MOMENT;

/// A rule that leaves its state once that has lasted long enough, whatever the inputs are.
#[derive(Clone, Copy)]
pub struct Deadline {
    pub rule: RuleId,
    pub time: Key,
    /// A rule above it can take a transition inside the state, and so keep it from being tried.
    pub can_be_delayed: bool,
}

impl NeverChecker<'_> {
    /// `fires` is what has to be true for the rule to fire.
    pub fn too_late(&mut self, id: RuleId, fires: &Formula) -> Option<Diagnostic> {
        let rule = &self.machine.rules[id];
        let mut clocks = Vec::new();
        fires.visit_variables(&mut |variable| match self.solver.meaning(variable) {
            Meaning::Elapsed(state) if !clocks.contains(&state) => clocks.push(state),
            _ => {}
        });
        for clock in clocks {
            // A rule that needs no time to pass is shadowed, if anything.
            let at_once = self.solver.elapsed_within(clock, 0, 0);
            if !self.solver.never(&[fires.clone(), at_once]) {
                continue;
            }
            for outer in self.machine.path_up(clock) {
                let Some(deadline) = self.deadline(outer).filter(|&it| self.binds(it, id)) else {
                    continue;
                };
                let goes_first =
                    rule.timing.is_polled() && (outer != rule.state || deadline.rule < id);
                // Time can run past a deadline whose state is passed over. And a jump from outside
                // gives an inner state a head start, while the state around it stands still.
                if self.machine.suspender(outer).is_some()
                    && (!goes_first || outer != clock && self.can_be_rewound(outer))
                {
                    continue;
                }
                let last_chance = deadline.time + if goes_first { -1 } else { OVERSHOOT };
                let in_time = self.solver.elapsed_within(clock, 0, last_chance);
                let exit = &self.machine.rules[deadline.rule];
                let always_wins = goes_first && deadline.time == 0 && exit.timing.is_when();
                if !always_wins && self.solver.never(&[fires.clone(), in_time]) {
                    return Some(self.late_warning(id, outer, deadline));
                }
            }
            if let Some(end) = self.end_of_timeline(clock) {
                let in_time = self.solver.elapsed_within(clock, 0, end.time + OVERSHOOT);
                if self.solver.never(&[fires.clone(), in_time]) {
                    return Some(self.late_warning(id, clock, end));
                }
            }
        }
        None
    }

    /// Whether the rule of the deadline is sure to have been tried before this rule can fire.
    fn binds(&self, deadline: Deadline, id: RuleId) -> bool {
        let (exit, rule) = (&self.machine.rules[deadline.rule], &self.machine.rules[id]);
        let state = &self.machine.states[rule.state];
        if exit.state == rule.state {
            let is_stopped_too = rule.timing.is_polled() && deadline.rule < id;
            deadline.rule != id
                && (!deadline.can_be_delayed || is_stopped_too)
                && exit.stops_when_done <= rule.stops_when_done
        } else {
            let is_left_too = state.is_leaf()
                && state.parent == Some(exit.state)
                && !self.machine.is_region(rule.state);
            !deadline.can_be_delayed || is_left_too
        }
    }

    pub fn deadline(&mut self, state: StateId) -> Option<Deadline> {
        if let Some(&known) = self.deadlines.get(&state) {
            return known;
        }
        let (mut soonest, mut can_be_delayed, mut can_hold): (Option<Deadline>, _, _) =
            (None, false, false);
        for (id, rule) in self.machine.rules_of(state).filter(|(_, rule)| rule.timing.is_polled()) {
            let terms = self.terms(id);
            let is_when = rule.timing.is_when();
            let is_sure = terms.surely_leaves && !(is_when && (can_hold || terms.earliest > 0));
            let time =
                self.last_miss(&terms.misses, state).map(|last| last + 1).filter(|_| is_sure);
            if let Some(time) = time.filter(|&time| soonest.is_none_or(|it| time < it.time)) {
                soonest = Some(Deadline { rule: id, time, can_be_delayed });
            }
            let goes_inward = terms.ends.iter().any(|&end| self.machine.is_inside(end, state));
            can_be_delayed |= goes_inward;
            can_hold |= goes_inward && is_when;
        }
        self.deadlines.insert(state, soonest);
        soonest
    }

    /// The last `elapsed` of the state at which `misses` can be true.
    fn last_miss(&self, misses: &Formula, state: StateId) -> Option<Key> {
        match misses {
            Formula::Constant(false) => Some(-1),
            Formula::Atom(variable, keys) => match self.solver.meaning(*variable) {
                Meaning::Elapsed(it) if it == state => {
                    keys.last_up_to(LONGEST).filter(|&last| last < LONGEST)
                }
                _ => None,
            },
            Formula::All(parts) => {
                parts.iter().filter_map(|part| self.last_miss(part, state)).min()
            }
            _ => None,
        }
    }

    fn late_warning(&mut self, id: RuleId, left: StateId, deadline: Deadline) -> Diagnostic {
        let (rule, exit) = (&self.machine.rules[id], &self.machine.rules[deadline.rule]);
        let (state, earliest) = (self.context.name(left), self.terms(id).earliest);
        let limit = match self.terms(deadline.rule).earliest {
            _ if exit.state != left => format!("after {} at the latest", time(deadline.time)),
            _ if deadline.time <= 1 => "on its first step".to_owned(),
            // `elapsed > 4s` is first true one unit later.
            0 => format!("after {}", time(deadline.time - deadline.time % 2)),
            soonest if soonest < deadline.time => {
                format!("after {} at the latest", time(deadline.time))
            }
            _ => format!("after {}", time(deadline.time)),
        };
        let is_tie = earliest > 0 && earliest == deadline.time && exit.state == rule.state;
        let label = match earliest {
            _ if is_tie => "this is due at the same time, but is tried later".to_owned(),
            0 => "this waits for longer".to_owned(),
            _ if rule.timing.time().is_some_and(Expr::is_draw) => {
                format!("this waits for at least {}", time(earliest))
            }
            _ => format!("this waits for {}", time(earliest)),
        };
        let help = match is_tie {
            true => "move this rule above the other, or shorten its wait",
            false => {
                "shorten this wait, lengthen the other, or move this rule to a state that lasts"
            }
        };
        let (fate, verb) =
            if left == StateId::ROOT { ("done", "ends") } else { ("left", "leaves") };
        let message = format!("this rule never fires: {state} is always {fate} first");
        let mut warning = Diagnostic::new(Code::TimerNeverFires, rule.span, message)
            .label(label)
            .related(exit.span, format!("this {verb} {state} {limit}"))
            .help(help);
        let exprs: Vec<&Expr> = rule.exprs().chain(exit.exprs()).collect();
        warning.notes.extend(self.context.note_for_all_tunings(&self.solver, &exprs));
        warning
    }
}
