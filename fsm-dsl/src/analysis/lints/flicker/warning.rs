//! The message for a round.

use super::Round;
use crate::analysis::lints::context::LintContext;
use crate::analysis::lints::wording::{MOST_LISTED, list};
use crate::analysis::solver::Solver;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;

pub fn of(context: &LintContext, solver: &Solver, round: &Round) -> Diagnostic {
    let machine = context.machine;
    let mut legs: Vec<(StateId, &Rule)> =
        round.legs.iter().map(|&(leaf, id)| (leaf, &machine.rules[id])).collect();
    let first = (0..legs.len()).min_by_key(|&it| legs[it].1.span).unwrap_or(0);
    legs.rotate_left(first);

    // Each leaf is named by the outermost state around it that holds none of the others.
    let name = |position: usize| {
        let leaf = legs[position % legs.len()].0;
        let is_own =
            |&it: &StateId| legs.iter().all(|leg| leg.0 == leaf || !machine.is_within(leg.0, it));
        context.name(machine.path_up(leaf).take_while(is_own).last().unwrap_or(leaf))
    };
    let names = list((0..legs.len()).map(name));
    let what = match legs[..] {
        [(leaf, rule)] => {
            let target = rule.effect.target().map_or(&[][..], |it| machine.ends(it));
            format!("{} restarts", context.name(if let [end] = target { end.state } else { leaf }))
        }
        [_, _] => format!("{names} swap"),
        _ => format!("{names} go round"),
    };
    let message = match round.values.is_empty() {
        true => format!("{what} on every step"),
        false => format!("with {}, {what} on every step", context.assignments(&round.values)),
    };
    let mut warning = Diagnostic::new(Code::Flicker, legs[0].1.span, message);
    let label = |position: usize| match legs.len() {
        1 => "this is still true once it has fired".to_owned(),
        length if position + 1 == length => format!("this goes back to {}", name(0)),
        _ => format!("this goes to {}", name(position + 1)),
    };
    warning.label = label(0);
    warning.related.extend((1..legs.len().min(MOST_LISTED)).map(|it| (legs[it].1.span, label(it))));
    let guards: Vec<&Expr> = legs.iter().filter_map(|leg| leg.1.guard.as_ref()).collect();
    warning.notes.extend(context.tuning_note(solver, &guards).or_else(|| {
        round
            .variant
            .map(|id| format!("this is in the variant `{}`", machine.variants[id].name.text))
    }));

    let is_read_twice = |(read, value): &(Expr, Value)| {
        let text = context.sources.snippet(read.span);
        let reads =
            |guard: &&&Expr| guard.find(|it| context.sources.snippet(it.span) == text).is_some();
        !matches!(value, Value::Bool(_) | Value::Enum(..))
            && guards.iter().filter(reads).count() > 1
    };
    let mend = match legs.len() {
        1 => "to do something on each step, give the rule only a block",
        _ if round.values.iter().any(is_read_twice) => "leave a gap between the thresholds",
        _ => "make the guards exclude each other",
    };
    // A `for` counts afresh only if its state is left, so it would not slow down any other rule.
    let can_wait =
        legs.iter().find(|(_, rule)| machine.always_leaves(rule) && rule.timing.time().is_none());
    warning.help(match can_wait.and_then(|(_, rule)| rule.guard.as_ref()) {
        Some(guard) => {
            format!(
                "{mend}, or make a rule wait: `when {} for 200ms`",
                context.sources.snippet(guard.span)
            )
        }
        None => mend.to_owned(),
    })
}
