//! `timer_order`.

use super::logic::{Logic, Purpose};
use super::survey::Survey;
use super::wording::MOST_LISTED;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;

pub fn check(survey: &Survey, found: &mut Vec<Diagnostic>) {
    survey.refill();
    let machine = survey.machine;
    for variant in survey.tunings().take_while(|_| survey.spend(machine.rules.len())) {
        let logic = Logic::new(survey, variant, Purpose::Refute);
        for state in machine.states.ids() {
            // The `after`s with only a block that are written below the one in hand.
            let mut below: Vec<(&Rule, &Expr)> = Vec::new();
            for rule in machine.states[state].rules.iter().rev().map(|&id| &machine.rules[id]) {
                let Timing::Once { delay } = &rule.timing else { continue };
                if survey.surely_leaves(rule) && survey.spend(below.len()) {
                    found.extend(check_exit(&logic, rule, delay, &below));
                } else if rule.effect.target().is_none() {
                    below.push((rule, delay));
                }
            }
        }
    }
}

fn check_exit(
    logic: &Logic,
    exit: &Rule,
    delay: &Expr,
    below: &[(&Rule, &Expr)],
) -> Option<Diagnostic> {
    let (soonest, latest) = logic.wait(delay);
    // The body of a use cannot be moved below the rules of the machine that it uses.
    let skipped = below.iter().rev().filter(|(rule, delay)| {
        let (low, high) = logic.wait(delay);
        high <= soonest && low < latest && rule.stops_when_done == exit.stops_when_done
    });
    let skipped: Vec<_> = skipped.take(MOST_LISTED).collect();
    let &&(_, first_delay) = skipped.first()?;
    let state = logic.survey.name(exit.state);
    let message = format!("a long step would leave {state} before an earlier `after` has run");
    let mut warning = Diagnostic::new(Code::TimerOrder, exit.span, message)
        .label("this is tried first, and leaves")
        .note("rules are tried in the order written, and one slow frame can make both due at once")
        .help("move this rule down, so that the timeline is in order");
    warning
        .related
        .extend(skipped.iter().map(|(rule, _)| (rule.span, "this would be skipped".to_owned())));
    warning.notes.extend(logic.tuning_note(&[delay, first_delay]));
    Some(warning)
}
