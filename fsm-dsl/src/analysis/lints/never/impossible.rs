//! `impossible_guard`: finds the parts of a guard that clash, and says why they do.

use super::Judge;
use crate::analysis::condition::{Condition, is_quantity};
use crate::analysis::lints::logic::{Formula, LONGEST, View};
use crate::analysis::lints::wording::{MOST_LISTED, list, time};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::*;
use crate::source::Span;

const NEVER_FIRES: &str = "this rule never fires";

impl<'a> Judge<'a> {
    pub fn impossible_condition(
        &mut self,
        guard: &'a Expr,
        span: Span,
        outcome: &str,
    ) -> Option<Diagnostic> {
        let formula = self.logic.guard(Some(guard), View::Unsettled);
        self.logic
            .never(&[formula])
            .then(|| self.clash(guard, View::Unsettled, &[], span, outcome, ""))
    }

    /// For a rule that is known never to fire.
    pub fn impossible_rule(&mut self, id: RuleId) -> Option<Diagnostic> {
        let (rule, terms) = (&self.machine.rules[id], self.terms(id));
        let guard = rule.trigger.guard()?;
        let state = self.survey.name(rule.state);
        let settings = [
            (Formula::TRUE, String::new()),
            (self.logic.is_active(rule.state), format!(" while {state} is active")),
            (
                self.logic.elapsed_within(rule.state, terms.earliest, LONGEST),
                format!(" once {} have passed", time(terms.earliest)),
            ),
        ];
        let mut given = Vec::new();
        for (formula, setting) in settings {
            given.push(formula);
            if self.logic.never(&[&given[..], std::slice::from_ref(&terms.guard)].concat()) {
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
        (!self.logic.never(std::slice::from_ref(&terms.way))).then(|| {
            let message = format!(
                "{NEVER_FIRES}: `{}` has no way while {} is true",
                name.text,
                self.survey.quote(guard.span)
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
            parts.iter().map(|part| self.logic.guard(Some(part), view)).collect();
        let parts: Vec<&Expr> =
            self.logic.blame(given, &formulas).into_iter().map(|it| parts[it]).collect();
        let quoted = list(parts.iter().map(|part| self.survey.quote(part.span)));
        let (verb, help) = match parts.len() {
            1 => ("is never true", "correct the condition, or remove what depends on it"),
            2 => ("are never both true", "correct one of the two, or use `||` if either will do"),
            _ => ("are never all true", "correct one of them, or use `||` if any will do"),
        };
        let mut warning = Diagnostic::new(Code::ImpossibleGuard, span, outcome)
            .label(format!("{quoted} {verb}{setting}"))
            .help(help);
        if self.lies_between_integers(&parts) {
            warning.notes.push("no whole number lies between the two".to_owned());
        } else if let [part] = parts[..] {
            self.cite_declarations(part, &mut warning);
        }
        warning.notes.extend(self.logic.note_for_all_tunings(&parts));
        warning
    }

    fn lies_between_integers(&self, parts: &[&Expr]) -> bool {
        let limit = |wanted: Comparison| {
            parts.iter().find_map(|part| match Condition::of(part) {
                Condition::Threshold(it)
                    if it.comparison == wanted && matches!(it.limit.ty, Type::I32 | Type::U32) =>
                {
                    self.logic.fixed(it.limit).map(Value::as_f64)
                }
                _ => None,
            })
        };
        limit(Comparison::Greater)
            .zip(limit(Comparison::Less))
            .is_some_and(|(low, high)| low + 1.0 == high)
    }

    /// Points at the ranges and types that limit what `part` reads.
    fn cite_declarations(&self, part: &Expr, warning: &mut Diagnostic) {
        let is_comparison = matches!(part.kind, ExprKind::Compare(..));
        part.walk(&mut |read| {
            if !is_quantity(read) || warning.related.len() + warning.notes.len() >= MOST_LISTED {
                return;
            }
            let name = self.survey.quote(read.span);
            let (ty, bounds) = self.survey.declared(read);
            let ends = bounds.map_or([None, None], |it| [it.low.as_ref(), it.high.as_ref()]);
            let shown = ends.map(|end| Some(self.survey.program.show(self.logic.fixed(end?)?)));
            let limits = match shown {
                [Some(low), Some(high)] => format!("from {low} to {high}"),
                [Some(low), None] => format!("at least {low}"),
                [None, Some(high)] => format!("at most {high}"),
                [None, None] => {
                    if is_comparison && matches!(ty, Type::U32 | Type::Distance | Type::Time) {
                        let ty = self.survey.program.type_name(ty);
                        warning.notes.push(format!("{name} is a `{ty}`, which is never below 0"));
                    }
                    return;
                }
            };
            let spans = ends.iter().flatten().map(|end| end.span);
            if let Some(span) =
                spans.reduce(Span::to).filter(|span| warning.related.iter().all(|it| it.0 != *span))
            {
                warning.related.push((span, format!("{name} is {limits}")));
                warning.help =
                    Some("correct the condition, or widen the declared range".to_owned());
            }
        });
    }
}
