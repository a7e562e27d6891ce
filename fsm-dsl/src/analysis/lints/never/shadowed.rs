//! `shadowed_rule`.

use super::rivals::Rival;
use super::{NeverChecker, WINDOW};
use crate::analysis::lints::wording::MOST_LISTED;
use crate::analysis::solver::{Answer, Formula, View};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;
use crate::source::Span;

impl<'a> NeverChecker<'a> {
    /// `fires` is what has to be true for the rule to fire.
    pub fn shadowed_rule(&mut self, id: RuleId, fires: &Formula) -> Option<Diagnostic> {
        let rivals = match self.machine.rules[id].timing.is_polled() {
            true => self.rivals_in_turn(id),
            false => self.rivals_for_event(id),
        };
        let (sustained, plain): (Vec<&Rival>, Vec<&Rival>) =
            rivals.iter().partition(|it| it.is_sustained);
        // Two guards that take turns at being true keep neither count going, so each is tried alone.
        for extra in std::iter::once(None).chain(sustained.into_iter().map(Some)) {
            let rivals: Vec<&Rival> = plain.iter().copied().chain(extra).collect();
            let lost: Vec<Formula> = rivals.iter().map(|rival| rival.lost.clone()).collect();
            // The other count has to run on each step of this one, not only on the last.
            let applies = match extra {
                Some(_) => {
                    let is_active = self.solver.is_active(self.machine.rules[id].state);
                    Formula::all(vec![self.terms(id).guard.clone(), is_active])
                }
                None => fires.clone(),
            };
            if let Some(blamed) = self.winners(&applies, &lost) {
                let winners: Vec<RuleId> =
                    blamed.into_iter().flat_map(|it| rivals[it].rules.clone()).collect();
                return Some(self.rule_warning(id, &winners));
            }
        }
        None
    }

    pub fn shadowed_branch(&mut self, choice: &'a Choice, position: usize) -> Option<Diagnostic> {
        if choice.kind.is_weighted() {
            return None;
        }
        let (branch, above) = (
            &choice.branches[position],
            &choice.branches[position.saturating_sub(WINDOW)..position],
        );
        let is_open = self.solver.is_open(branch, View::Unsettled);
        let lost: Vec<Formula> =
            above.iter().map(|it| self.solver.is_open(it, View::Unsettled).negated()).collect();
        let winners: Vec<&Branch> =
            self.winners(&is_open, &lost)?.into_iter().map(|it| &above[it]).collect();

        let message = "this branch is never taken: an earlier one always is";
        let warning = Diagnostic::new(Code::ShadowedRule, branch.heading(), message)
            .help("put the narrower guard first, or remove this branch");
        let guards: Vec<&Expr> =
            winners.iter().filter_map(|it| it.guard.as_ref()).chain(&branch.guard).collect();
        let winners: Vec<(Span, &str)> =
            winners.iter().map(|it| (it.heading(), "is tried first")).collect();
        Some(self.with_evidence(warning, &winners, &is_open, &guards))
    }

    /// As few of `lost` as rule out `fires`, if it takes any.
    pub fn winners(&mut self, fires: &Formula, lost: &[Formula]) -> Option<Vec<usize>> {
        let fires = std::slice::from_ref(fires);
        let is_shadowed = !lost.is_empty() && self.solver.never(&[lost, fires].concat());
        is_shadowed.then(|| self.solver.blame(fires, lost)).filter(|blamed| !blamed.is_empty())
    }

    fn rule_warning(&mut self, id: RuleId, winners: &[RuleId]) -> Diagnostic {
        let machine = self.machine;
        let rule = &machine.rules[id];
        let is_twin = match *winners {
            [other] => {
                let only_other = [self.terms(other).fires.clone(), self.terms(id).misses.clone()];
                self.solver.never(&only_other)
            }
            _ => false,
        };
        let winners: Vec<&Rule> = winners.iter().map(|&it| &machine.rules[it]).collect();
        let (who, help) = match winners.iter().find(|it| it.state != rule.state) {
            None if is_twin => (
                "an earlier rule",
                "the two always apply together: join them, or change one's condition",
            ),
            None if winners.len() > 1 => (
                "an earlier rule",
                "together the others cover every case: move this rule above them, or remove it",
            ),
            None if winners[0].stops_when_done == rule.stops_when_done => (
                "an earlier rule",
                "move this rule above the other, narrow the other's guard, or remove this one",
            ),
            None => ("an earlier rule", "narrow the other rule's guard, or remove this one"),
            Some(_) if rule.timing.is_polled() => (
                "a rule of an outer state",
                "outer states have their turn first: narrow that rule's guard, or move this rule above it",
            ),
            Some(_) => (
                "a rule of an inner state",
                "an event goes to the innermost state first: remove this rule, or one that overrides it",
            ),
        };
        let message = format!("this rule never fires: {who} always wins");
        let warning = Diagnostic::new(Code::ShadowedRule, rule.span, message).help(help);
        let exprs: Vec<&Expr> = winners.iter().chain([&rule]).flat_map(|it| it.exprs()).collect();
        let labels = winners.iter().map(|it| match it.timing {
            Timing::Event { .. } | Timing::Completion => (it.span, "takes the event first"),
            _ if machine.could_hold(it) => (it.span, "has priority, also while it holds"),
            _ => (it.span, "is tried first"),
        });
        let guard = self.terms(id).guard.clone();
        self.with_evidence(warning, &labels.collect::<Vec<_>>(), &guard, &exprs)
    }

    fn with_evidence(
        &mut self,
        mut warning: Diagnostic,
        winners: &[(Span, &str)],
        guard: &Formula,
        exprs: &[&Expr],
    ) -> Diagnostic {
        let shown = winners.iter().take(MOST_LISTED);
        warning.related.extend(shown.map(|(span, what)| (*span, format!("this {what}"))));
        warning.label = match winners.len() {
            1 => "whenever this applies, so does the other",
            _ => "whenever this applies, so does one of the others",
        }
        .to_owned();
        if let (Answer::With(solution), [_]) =
            (self.solver.solve(std::slice::from_ref(guard)), winners)
        {
            let values = self.solver.values(&solution).unwrap_or_default();
            // Each rule may have its own name for a binding.
            let has_binding =
                values.iter().any(|(expr, _)| matches!(expr.kind, ExprKind::Local(_)));
            if !has_binding && values.iter().any(|(expr, _)| expr.ty != Type::Bool) {
                let values = self.context.assignments(&values);
                warning.notes.push(format!("with {values}, for example, both apply"));
            }
        }
        warning.notes.extend(self.context.note_for_all_tunings(&self.solver, exprs));
        warning
    }
}
