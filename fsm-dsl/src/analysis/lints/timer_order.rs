//! `timer_order`.

use super::context::LintContext;
use super::wording::MOST_LISTED;
use crate::analysis::solver::{Purpose, Solver};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;

pub fn check(context: &LintContext, found: &mut Vec<Diagnostic>) {
    context.budget.refill();
    let machine = context.machine;
    for variant in context.tunings().take_while(|_| context.budget.spend(machine.rules.len())) {
        let solver = context.solver(variant, Purpose::Refute);
        for state in machine.states.ids() {
            // The `after`s with only a block that are written below the one in hand.
            let mut below: Vec<(&Rule, &Expr)> = Vec::new();
            for rule in machine.states[state].rules.iter().rev().map(|&id| &machine.rules[id]) {
                let Timing::Once { delay } = &rule.timing else { continue };
                if context.surely_leaves(rule) && context.budget.spend(below.len()) {
                    found.extend(check_exit(context, &solver, rule, delay, &below));
                } else if rule.effect.target().is_none() {
                    below.push((rule, delay));
                }
            }
        }
    }
}

fn check_exit(
    context: &LintContext,
    solver: &Solver,
    exit: &Rule,
    delay: &Expr,
    below: &[(&Rule, &Expr)],
) -> Option<Diagnostic> {
    let (soonest, latest) = solver.wait(delay);
    // The body of a use cannot be moved below the rules of the machine that it uses.
    let skipped = below.iter().rev().filter(|(rule, delay)| {
        let (low, high) = solver.wait(delay);
        high <= soonest && low < latest && rule.stops_when_done == exit.stops_when_done
    });
    let skipped: Vec<_> = skipped.take(MOST_LISTED).collect();
    let &&(_, first_delay) = skipped.first()?;
    let state = context.name(exit.state);
    let message = format!("a long step would leave {state} before an earlier `after` has run");
    let mut warning = Diagnostic::new(Code::TimerOrder, exit.span, message)
        .label("this is tried first, and leaves")
        .note("rules are tried in the order written, and one slow frame can make both due at once")
        .help("move this rule down, so that the timeline is in order");
    warning
        .related
        .extend(skipped.iter().map(|(rule, _)| (rule.span, "this would be skipped".to_owned())));
    warning.notes.extend(context.tuning_note(solver, &[delay, first_delay]));
    Some(warning)
}
