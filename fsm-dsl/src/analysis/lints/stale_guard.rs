//! `stale_guard`.

use std::collections::HashSet;

use super::survey::Survey;
use crate::diagnostic::{Code, Diagnostic};
use crate::model::*;
use crate::source::Span;

pub fn check(survey: &Survey, found: &mut Vec<Diagnostic>) {
    survey.refill();
    for rule in survey.machine.rules.values() {
        let help = |jump: &Jump, choice: &str| match (&rule.effect, &rule.trigger) {
            (Effect::Block(_), _) => {
                format!("make the change before {}, not in its block", survey.quote(jump.span))
            }
            (_, Trigger::When { .. }) => format!(
                "act first and jump from the block, which an `after` can: `after 0s when … {{ …; -> {choice}; }}`"
            ),
            _ => format!("act first and jump from the block: `{{ …; -> {choice}; }}`"),
        };
        let mut jumps = rule.effect.jumps().into_iter();
        found.extend(jumps.find_map(|jump| check_jump(survey, jump, rule.span, &help)));
    }
    for branch in survey.machine.choices.values().flat_map(|choice| &choice.branches) {
        let help = |_: &Jump, choice: &str| {
            format!("make the change in the block of a rule, before it jumps towards `{choice}`")
        };
        found.extend(check_jump(survey, &branch.jump, super::never::heading(branch), &help));
    }
}

fn check_jump(
    survey: &Survey,
    jump: &Jump,
    span: Span,
    help: &dyn Fn(&Jump, &str) -> String,
) -> Option<Diagnostic> {
    let machine = survey.machine;
    let Target::Choice(first) = jump.target else { return None };
    let mut writes = Vec::new();
    walk_block(&jump.block, &mut |statement| {
        if matches!(statement.kind, StatementKind::Assign(..) | StatementKind::Timer(..)) {
            writes.push(statement);
        }
    });
    let (mut waiting, mut seen) = (vec![first], HashSet::new());
    while let Some(choice) = waiting.pop().filter(|_| !writes.is_empty()) {
        for branch in &machine.choices[choice].branches {
            if !survey.spend(writes.len()) {
                return None;
            }
            let stale = branch.guard.iter().chain(&branch.weight).find_map(|expr| {
                writes.iter().find_map(|write| Some((expr.find(|it| changes(write, it))?, write)))
            });
            if let Some((read, write)) = stale {
                let (choice, name) = (&machine.choices[choice].name.text, survey.quote(read.span));
                let message = format!("`{choice}` reads {name} before the jump's block changes it");
                let warning = Diagnostic::new(Code::StaleGuard, span, message)
                    .related(read.span, "this sees the old value")
                    .related(write.span, "this runs afterwards")
                    .note("the way through a choice is settled before the jump's block runs");
                return Some(warning.help(help(jump, &machine.choices[first].name.text)));
            }
            match branch.jump.target {
                Target::Choice(next) if seen.insert(next) => waiting.push(next),
                _ => {}
            }
        }
    }
    None
}

fn changes(statement: &Statement, expr: &Expr) -> bool {
    use ExprKind::{TimerReady, TimerRemaining, Var};
    match (&statement.kind, &expr.kind) {
        (StatementKind::Assign(written, _), Var(read)) => written == read,
        // Pausing and resuming leave the reading as it is.
        (
            StatementKind::Timer(written, TimerCommand::Start(_) | TimerCommand::Stop),
            TimerReady(read) | TimerRemaining(read),
        ) => written == read,
        _ => false,
    }
}
