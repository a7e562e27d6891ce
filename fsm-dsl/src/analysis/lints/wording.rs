//! Pieces of messages.

use fsm_runtime::Time;

use super::context::LintContext;
use crate::analysis::solver::{Key, Solver};
use crate::ir::{Expr, ExprKind, ParamId, StateId, Value, VariantId};
use crate::source::Span;

const LONGEST_QUOTE: usize = 60;
/// The most things that a message lists or labels.
pub const MOST_LISTED: usize = 6;

/// `a, b and c`.
pub fn list(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    if items.len() > MOST_LISTED + 1 {
        let others = items.drain(MOST_LISTED..).count();
        items.push(format!("{others} more"));
    }
    match items.pop() {
        Some(last) if items.is_empty() => last,
        Some(last) => format!("{} and {last}", items.join(", ")),
        None => String::new(),
    }
}

pub fn time(units: Key) -> Time {
    Time::from_units(units as u64)
}

impl LintContext<'_> {
    /// The source text, on one line and in backticks.
    pub fn quote(&self, span: Span) -> String {
        let words = self.sources.snippet(span).split_whitespace();
        let mut characters = words.flat_map(|word| " ".chars().chain(word.chars())).skip(1);
        let text: String = characters.by_ref().take(LONGEST_QUOTE).collect();
        format!("`{text}{}`", if characters.next().is_some() { "…" } else { "" })
    }

    pub fn name(&self, state: StateId) -> String {
        format!("`{}`", self.machine.states[self.machine.written_state(state)].name.text)
    }

    /// `` `player` = 9 and `armed` = true ``.
    pub fn assignments(&self, values: &[(Expr, Value)]) -> String {
        list(values.iter().map(|(expr, value)| {
            format!("{} = {}", self.quote(expr.span), self.program.show(*value))
        }))
    }

    /// Puts the values, if there are any, before what happens with them.
    pub fn with_values(&self, values: &[(Expr, Value)], what: String) -> String {
        if values.is_empty() { what } else { format!("with {}, {what}", self.assignments(values)) }
    }

    /// Says which params or which variant a finding needs.
    pub fn variant_note(&self, solver: &Solver, exprs: &[&Expr]) -> Option<String> {
        self.tuning_note(solver, exprs).or_else(|| solver.variant.map(|id| self.in_variant(id)))
    }

    pub fn in_variant(&self, id: VariantId) -> String {
        format!("this is in the variant `{}`", self.machine.variants[id].name.text)
    }

    /// Says which values the params in `exprs` have here, if there are any.
    pub fn tuning_note(&self, solver: &Solver, exprs: &[&Expr]) -> Option<String> {
        let mut params: Vec<ParamId> = Vec::new();
        for expr in exprs {
            expr.walk(&mut |part| match part.kind {
                ExprKind::Param(id) if solver.fixed(part).is_some() => params.push(id),
                _ => {}
            });
        }
        params.sort();
        params.dedup();
        params.retain(|&id| {
            let name = &self.machine.params[id].name;
            // A bound that had to be worked out is a param with no name of its own.
            self.sources.snippet(name.span) == name.text
        });
        let values = list(params.iter().map(|&id| {
            let value = self.program.show(solver.params[id]);
            format!("`{}` is {value}", self.machine.params[id].name.text)
        }));
        (!params.is_empty()).then(|| match solver.variant {
            Some(id) => {
                format!("in the variant `{}`, {values}", self.machine.variants[id].name.text)
            }
            None if params.iter().all(|&id| self.machine.params[id].is_public) => {
                format!("by default {values}")
            }
            None => format!("in one use of the machine, {values}"),
        })
    }

    /// The same for a warning that holds in every variant.
    pub fn note_for_all_tunings(&self, solver: &Solver, exprs: &[&Expr]) -> Option<String> {
        let has_variants = solver.variant.is_none() && self.tunings().nth(1).is_some();
        let rest = if has_variants { ", and no variant helps" } else { "" };
        self.tuning_note(solver, exprs).map(|note| note + rest)
    }
}
