//! `impossible_guard`: finds the parts of a guard that clash, and says why they do.

use super::blocks::Test;
use super::{NeverChecker, WINDOW};
use crate::analysis::condition::{Condition, Threshold};
use crate::analysis::lints::wording::{MOST_LISTED, list, time};
use crate::analysis::solver::{Answer, Formula, LONGEST, View};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;
use crate::source::Span;

const NEVER_FIRES: &str = "this rule never fires";

impl<'a> NeverChecker<'a> {
    pub fn impossible_branch(&mut self, guard: &'a Expr, span: Span) -> Option<Diagnostic> {
        let formula = self.solver.guard(Some(guard), View::Unsettled);
        let outcome = "this branch is never taken";
        self.solver
            .never(&[formula])
            .then(|| self.clash(guard, View::Unsettled, &[], span, outcome, ""))
    }

    pub fn impossible_if(&mut self, &Test { guard, place, .. }: &Test<'a>) -> Option<Diagnostic> {
        let (mut reads_param, mut asked) = (false, Vec::new());
        guard.walk(&mut |part| match part.kind {
            ExprKind::Param(_) => reads_param = true,
            ExprKind::In(state) if asked.len() < WINDOW => asked.push((state, part)),
            _ => {}
        });
        // An `if` on a param is how a block is switched off, so it may well be false.
        if reads_param || guard.is_tuning() {
            return None;
        }
        let formula = self.solver.guard(Some(guard), View::Unsettled);
        let (mut rivals, mut absent, mut excluded) = (Vec::new(), Vec::new(), None);
        for (position, &(state, part)) in asked.iter().enumerate() {
            let is_out = self.solver.guard(Some(part), View::Unsettled).negated();
            for &(other, part) in &asked[..position] {
                if self.context.budget.spend(1) && !self.machine.can_coexist(state, other) {
                    let other_is_out = self.solver.guard(Some(part), View::Unsettled).negated();
                    rivals.push(Formula::any(vec![is_out.clone(), other_is_out]));
                }
            }
            if place.excludes(state, self.context) {
                absent.push(is_out);
                excluded = excluded.or(Some(state));
            }
        }
        let given = [Formula::all(rivals), Formula::all(absent)];
        if !self.solver.never(&[&given[..], std::slice::from_ref(&formula)].concat()) {
            return None;
        }
        let (given, setting) = match self.solver.never(&[given[0].clone(), formula]) {
            true => (&given[..1], String::new()),
            false => (&given[..], place.setting(excluded?, self.context)),
        };
        let outcome = "this condition is never true";
        Some(self.clash(guard, View::Unsettled, given, guard.span, outcome, &setting))
    }

    /// For a rule that is known never to fire.
    pub fn impossible_rule(&mut self, id: RuleId) -> Option<Diagnostic> {
        let (rule, terms) = (&self.machine.rules[id], self.terms(id));
        let guard = rule.guard.as_ref()?;
        let state = self.context.name(rule.state);
        let settings = [
            (Formula::TRUE, String::new()),
            (self.solver.is_active(rule.state), format!(" while {state} is active")),
            (
                self.solver.elapsed_within(rule.state, terms.earliest, LONGEST),
                format!(" once the wait of {} is over", time(terms.earliest)),
            ),
        ];
        let mut given = Vec::new();
        for (formula, setting) in settings {
            given.push(formula);
            if self.solver.never(&[&given[..], std::slice::from_ref(&terms.guard)].concat()) {
                return Some(self.clash(
                    guard,
                    View::Settled,
                    &given,
                    rule.span,
                    NEVER_FIRES,
                    &setting,
                ));
            }
        }
        // A choice that never has a way has warnings of its own.
        let Some(&Target::Choice(choice)) = rule.effect.target() else { return None };
        let name = &self.machine.choices[choice].name;
        matches!(self.solver.solve(std::slice::from_ref(&terms.way)), Answer::With(_)).then(|| {
            let message = format!(
                "{NEVER_FIRES}: `{}` has no way while {} is true",
                name.text,
                self.context.quote(guard.span)
            );
            Diagnostic::new(Code::ImpossibleGuard, rule.span, message)
                .related(name.span, "none of these branches is open then")
                .help("change the guard, or give the choice a branch for this case")
        })
    }

    fn clash(
        &mut self,
        guard: &'a Expr,
        view: View,
        given: &[Formula],
        span: Span,
        outcome: &str,
        setting: &str,
    ) -> Diagnostic {
        let parts: Vec<&Expr> = match &guard.kind {
            ExprKind::All(parts) => parts.iter().collect(),
            _ => vec![guard],
        };
        let formulas: Vec<Formula> =
            parts.iter().map(|part| self.solver.guard(Some(part), view)).collect();
        let parts: Vec<&Expr> =
            self.solver.blame(given, &formulas).into_iter().map(|it| parts[it]).collect();
        let quoted = list(parts.iter().map(|part| self.context.quote(part.span)));
        let (verb, help) = match parts.len() {
            1 => ("is never true", "correct the condition, or remove what depends on it"),
            2 => ("are never both true", "correct one of the two, or use `||` if either will do"),
            _ => ("are never all true", "correct one of them, or use `||` if any will do"),
        };
        let mut warning = Diagnostic::new(Code::ImpossibleGuard, span, outcome)
            .label(format!("{quoted} {verb}{setting}"))
            .help(help);
        let thresholds: Vec<Threshold> = parts
            .iter()
            .take(MOST_LISTED)
            .filter_map(|part| match Condition::of(part) {
                Condition::Threshold(threshold) => Some(threshold),
                _ => None,
            })
            .collect();
        warning.notes.extend(thresholds.iter().filter_map(|it| self.share_note(it)));
        if let ([part], "") = (&parts[..], setting) {
            self.cite_ranges(part, &mut warning);
            warning.notes.extend(thresholds.iter().filter_map(|it| self.sign_note(it)));
        } else if self.lies_between_integers(&thresholds) {
            warning.notes.push("no whole number lies between the two".to_owned());
        }
        if let Some(note) = self.context.note_for_all_tunings(&self.solver, &parts) {
            warning.notes.push(note);
            warning.help = Some("correct the condition or the param; if only the host sets a value that fits, add `#[allow(impossible_guard)]`".to_owned());
        }
        warning
    }

    /// The value of the quantity at which the threshold lies.
    fn limit(&self, threshold: &Threshold) -> Option<f64> {
        Some(self.solver.fixed(threshold.limit)?.as_f64() / threshold.factor)
    }

    fn share_note(&self, threshold: &Threshold) -> Option<String> {
        let limit = self.limit(threshold).filter(|_| threshold.factor != 1.0)?;
        let (written, name) =
            (self.context.quote(threshold.expr.span), self.context.quote(threshold.quantity.span));
        Some(format!(
            "{written} compares {name} with {}",
            self.context.program.show(Value::F32(limit as f32))
        ))
    }

    fn sign_note(&self, threshold: &Threshold) -> Option<String> {
        let (ty, _) = self.context.domains.declared(threshold.quantity);
        let is_unsigned = matches!(ty, Type::U32 | Type::Distance | Type::Time);
        (is_unsigned && self.limit(threshold)? <= 0.0).then(|| {
            let (name, ty) =
                (self.context.quote(threshold.quantity.span), self.context.program.type_name(ty));
            format!("{name} is a `{ty}`, which is never below 0")
        })
    }

    fn lies_between_integers(&self, thresholds: &[Threshold]) -> bool {
        let limit = |wanted: Comparison| {
            let threshold = thresholds.iter().find(|it| it.comparison == wanted)?;
            self.limit(threshold).filter(|_| matches!(threshold.quantity.ty, Type::I32 | Type::U32))
        };
        let ends = limit(Comparison::Greater).zip(limit(Comparison::Less));
        thresholds.len() == 2
            && ends.is_some_and(|(low, high)| low < high && low.floor() + 1.0 >= high)
    }

    /// Points at the declared ranges of what `part` reads.
    fn cite_ranges(&self, part: &Expr, warning: &mut Diagnostic) {
        part.walk(&mut |read| {
            let (_, Some(Bounds { low, high })) = self.context.domains.declared(read) else {
                return;
            };
            let shown = [low, high]
                .map(|end| Some(self.context.program.show(self.solver.fixed(end.as_ref()?)?)));
            let limits = match shown {
                [Some(low), Some(high)] => format!("from {low} to {high}"),
                [Some(low), None] => format!("at least {low}"),
                [None, Some(high)] => format!("at most {high}"),
                [None, None] => return,
            };
            let span = low.iter().chain(high).map(|end| end.span).reduce(Span::to);
            let is_new = |span: &Span| warning.related.iter().all(|it| it.0 != *span);
            if let Some(span) =
                span.filter(|span| warning.related.len() < MOST_LISTED && is_new(span))
            {
                warning
                    .related
                    .push((span, format!("{} is {limits}", self.context.quote(read.span))));
                warning.help = Some("correct the condition or the declared range".to_owned());
            }
        });
    }
}
