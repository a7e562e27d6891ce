//! `stale_guard`.

use std::collections::{HashMap, HashSet};

use super::survey::Survey;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;
use crate::source::Span;

pub fn check(survey: &Survey, found: &mut Vec<Diagnostic>) {
    survey.refill();
    for rule in survey.machine.rules.values() {
        let help = |jump: &Jump, choice: &str| {
            // A rule that jumps from its block fires also where this one would wait or hold.
            let may_wait = survey.machine.can_fail(jump.target);
            match (&rule.effect, &rule.guard) {
                (Effect::Block(_), _) => {
                    format!("make the change before {}, not in its block", survey.quote(jump.span))
                }
                (_, Some(guard))
                    if matches!(rule.timing, Timing::EachStep)
                        && !may_wait
                        && survey.machine.always_leaves(rule) =>
                {
                    format!(
                        "act first and jump from the block, which needs another kind of rule: `after 0s when {} {{ … -> {choice}; }}`",
                        survey.sources.snippet(guard.span)
                    )
                }
                _ if may_wait || rule.timing.is_when() => {
                    "let the guard allow for the change that is still to come".to_owned()
                }
                _ => format!("act first and jump from the block: `{{ … -> {choice}; }}`"),
            }
        };
        let mut jumps = rule.effect.jumps().into_iter();
        found.extend(jumps.find_map(|jump| check_jump(survey, jump, rule.span, &help)));
    }
    for branch in survey.machine.choices.values().flat_map(|choice| &choice.branches) {
        let help = |_: &Jump, choice: &str| {
            format!("make the change in the block of a rule, before it jumps towards `{choice}`")
        };
        found.extend(check_jump(survey, &branch.jump, branch.heading(), &help));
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
    let writes = writes_of(&jump.block);
    let write_to = |expr: &Expr| writes.get(&place_of(expr)?).copied();
    let (mut waiting, mut seen) = (vec![first], HashSet::new());
    while let Some(choice) = waiting.pop().filter(|_| !writes.is_empty()) {
        for branch in &machine.choices[choice].branches {
            survey.spend(1).then_some(())?;
            let stale = branch.guard.iter().chain(&branch.weight).find_map(|expr| {
                let read = expr.find(|it| survey.spend(1) && write_to(it).is_some())?;
                Some((read, write_to(read)?))
            });
            if let Some((read, write)) = stale {
                let (choice, name) = (&machine.choices[choice].name.text, survey.quote(read.span));
                let message = format!("`{choice}` reads {name} before the jump's block changes it");
                let warning = Diagnostic::new(Code::StaleGuard, span, message)
                    .related(read.span, "this sees the old value")
                    .related(write, "this runs afterwards")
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

#[derive(PartialEq, Eq, Hash)]
enum Place {
    Var(VarId),
    Timer(TimerId),
}

/// The first statement that changes each var and timer.
fn writes_of(block: &Block) -> HashMap<Place, Span> {
    let mut writes = HashMap::new();
    walk_block(block, &mut |statement| {
        let place = match statement.kind {
            StatementKind::Assign(id, _) => Place::Var(id),
            // Pausing and resuming leave the reading as it is.
            StatementKind::Timer(id, TimerCommand::Start(_) | TimerCommand::Stop) => {
                Place::Timer(id)
            }
            _ => return,
        };
        writes.entry(place).or_insert(statement.span);
    });
    writes
}

fn place_of(expr: &Expr) -> Option<Place> {
    match expr.kind {
        ExprKind::Var(id) => Some(Place::Var(id)),
        ExprKind::TimerReady(id) | ExprKind::TimerRemaining(id) => Some(Place::Timer(id)),
        _ => None,
    }
}
