//! `hidden_rule`.

use std::collections::BTreeMap;

use super::context::LintContext;
use super::votes::Votes;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;
use crate::source::Span;

/// `never` holds the rules that never fire.
pub fn check(
    context: &LintContext,
    reached: &Table<StateId, bool>,
    never: &Votes,
    found: &mut Vec<Diagnostic>,
) {
    context.budget.refill();
    let machine = context.machine;
    for (event, handlers) in context.handlers.iter().filter(|(_, it)| it.len() > 1) {
        let assigners = handlers.iter().map(|&rule| (rule, assigned_by(rule)));
        let assigners: Vec<_> = assigners
            .filter(|(rule, vars)| !vars.is_empty() && !never.is_unanimous(rule.span))
            .collect();
        for inner in handlers.iter().filter(|it| !assigners.is_empty() && reached[it.state]) {
            if !only_acts(inner) || !context.budget.spend(assigners.len()) {
                continue;
            }
            let own = assigned_by(inner);
            // The other regions get the event too, and may do the work.
            let is_assigned = |var| {
                own.contains_key(var)
                    || !context.budget.spend(assigners.len())
                    || assigners.iter().any(|(other, vars)| {
                        let common = machine.common_ancestor(inner.state, other.state);
                        machine.states[common].kind == StateKind::Parallel
                            && ![inner.state, other.state].contains(&common)
                            && vars.contains_key(var)
                    })
            };
            let outers = assigners.iter().filter(|it| machine.is_inside(inner.state, it.0.state));
            found.extend(outers.rev().find_map(|(outer, vars)| {
                let (&var, &assignment) = vars.iter().find(|(var, _)| !is_assigned(var))?;
                Some(warning(context, event, [inner, outer], var, assignment))
            }));
        }
    }
}

/// Whether it takes every such event, and neither ignores it nor passes it on.
fn only_acts(rule: &Rule) -> bool {
    let (None, Effect::Block(block)) = (&rule.guard, &rule.effect) else { return false };
    let mut passes_on = false;
    walk_block(block, &mut |it| {
        passes_on |= matches!(it.kind, StatementKind::Jump(_) | StatementKind::Raise(..));
    });
    !block.is_empty() && !passes_on
}

/// The first statement of the rule's block that assigns each var.
fn assigned_by(rule: &Rule) -> BTreeMap<VarId, Span> {
    let mut vars = BTreeMap::new();
    walk_block(rule.effect.block(), &mut |statement| {
        if let StatementKind::Assign(var, _) = statement.kind {
            vars.entry(var).or_insert(statement.span);
        }
    });
    vars
}

fn warning(
    context: &LintContext,
    event: EventId,
    [inner, outer]: [&Rule; 2],
    var: VarId,
    assignment: Span,
) -> Diagnostic {
    let (var, event) = (&context.machine.vars[var].name.text, &context.machine.events[event].name);
    let state = context.name(inner.state);
    let message =
        format!("`{var}` is not assigned while in {state}, when this takes `{}`", event.text);
    Diagnostic::new(Code::HiddenRule, inner.span, message)
        .label("this uses the event up")
        .related(outer.span, "so this rule does not get it")
        .related(assignment, "and this does not run")
        .help(format!("assign `{var}` here too; if this is meant, add `#[allow(hidden_rule)]`"))
}
