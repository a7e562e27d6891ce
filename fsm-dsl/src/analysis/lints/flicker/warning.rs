//! The message for a round.

use crate::analysis::lints::context::LintContext;
use crate::analysis::lints::stepper::{Leg, Witness};
use crate::analysis::lints::wording::{MOST_LISTED, list};
use crate::analysis::solver::Solver;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;

/// `raisers` are the rules of the round that only raise an event.
pub fn of(
    context: &LintContext,
    solver: &Solver,
    round: &Witness,
    raisers: &[RuleId],
) -> Diagnostic {
    let machine = context.machine;
    let mut legs: Vec<Leg> = round.steps.concat();
    let first = (0..legs.len()).min_by_key(|&it| machine.rules[legs[it].rule].span).unwrap_or(0);
    legs.rotate_left(first);

    // Each leaf is named by the outermost state around it that holds none of the others.
    let leaves: Vec<StateId> = legs.iter().map(|leg| machine.written_state(leg.leaf)).collect();
    let name = |leaf: StateId| {
        let is_own = |&it: &StateId| {
            leaves.iter().all(|&other| other == leaf || !machine.is_within(other, it))
        };
        context.name(machine.path_up(leaf).take_while(is_own).last().unwrap_or(leaf))
    };
    let is_new = |&(position, leaf): &(usize, &StateId)| !leaves[..position].contains(leaf);
    let names: Vec<String> =
        leaves.iter().enumerate().filter(is_new).map(|it| name(*it.1)).collect();
    let restarted = legs.iter().map(|leg| machine.written_state(leg.end)).min();
    let restarted = restarted.filter(|_| names.len() == 1).map(|it| context.name(it));
    let what = match &restarted {
        Some(state) => format!("{state} restarts"),
        None if names.len() == 2 => format!("{} swap", list(names)),
        None => format!("{} go round", list(names)),
    };

    let label = |position: usize| match leaves.get(position + 1) {
        _ if machine.states[legs[position].end].is_hidden => "this goes on at once".to_owned(),
        _ if legs.len() == 1 && raisers.is_empty() => {
            "this is still true once it has fired".to_owned()
        }
        _ if restarted.is_some() => "this begins again".to_owned(),
        Some(&next) => format!("this goes to {}", name(next)),
        None => format!("this goes back to {}", name(leaves[0])),
    };
    let mut parts: Vec<(&Rule, String)> =
        legs.iter().enumerate().map(|(at, leg)| (&machine.rules[leg.rule], label(at))).collect();
    for &id in raisers {
        if parts.iter().all(|(rule, _)| rule.id != id) {
            let rule = &machine.rules[id];
            let position = if rule.span < parts[0].0.span { 0 } else { parts.len() };
            parts.insert(position, (rule, "this raises an event of the round".to_owned()));
        }
    }
    let message = context.with_values(&round.values, format!("{what} on every step"));
    let mut warning = Diagnostic::new(Code::Flicker, parts[0].0.span, message).label(&parts[0].1);
    let others = parts.iter().take(MOST_LISTED).skip(1);
    warning.related.extend(others.map(|(rule, label)| (rule.span, label.clone())));
    let rules: Vec<&Rule> = parts.iter().map(|(rule, _)| *rule).collect();
    let guards: Vec<&Expr> = rules.iter().filter_map(|rule| rule.guard.as_ref()).collect();
    warning.notes.extend(context.variant_note(solver, &guards));

    let is_read_twice = |(read, value): &(Expr, Value)| {
        let text = context.sources.snippet(read.span);
        let reads =
            |guard: &&&Expr| guard.find(|it| context.sources.snippet(it.span) == text).is_some();
        !matches!(value, Value::Bool(_) | Value::Enum(..))
            && guards.iter().filter(reads).count() > 1
    };
    let mend = match rules.len() {
        1 => "to do something on each step, give the rule only a block",
        _ if round.values.iter().any(is_read_twice) => "leave a gap between the thresholds",
        _ if guards.len() < rules.len() => "let a guard keep the round from beginning again",
        _ => "make the guards exclude each other",
    };
    // A `for` counts afresh only if its state is left, so it would not slow down any other rule.
    let can_wait = rules.iter().find(|rule| {
        matches!(rule.timing, Timing::EachStep)
            && rule.yields_to_hold()
            && machine.always_leaves(rule)
    });
    warning.help(match can_wait.and_then(|rule| rule.guard.as_ref()) {
        Some(guard) => {
            format!(
                "{mend}, or make a rule wait: `when {} for 200ms`",
                context.sources.snippet(guard.span)
            )
        }
        None => mend.to_owned(),
    })
}
