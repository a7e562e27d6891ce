//! `stale_guard`.

use std::collections::{HashMap, HashSet};

use super::context::LintContext;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;
use crate::source::Span;

pub fn check(context: &LintContext, found: &mut Vec<Diagnostic>) {
    context.budget.refill();
    for rule in context.machine.rules.values() {
        let help = |jump: &Jump, choice: &str| {
            // A rule that jumps from its block fires also where this one would wait or hold.
            let may_wait = context.machine.can_fail(jump.target);
            match (&rule.effect, &rule.guard) {
                (Effect::Block(_), _) => {
                    format!("make the change before {}, not in its block", context.quote(jump.span))
                }
                (_, Some(guard))
                    if matches!(rule.timing, Timing::EachStep)
                        && !may_wait
                        && context.machine.always_leaves(rule) =>
                {
                    format!(
                        "act first and jump from the block, which needs another kind of rule: `after 0s when {} {{ … -> {choice}; }}`",
                        context.sources.snippet(guard.span)
                    )
                }
                _ if may_wait || rule.timing.is_when() => {
                    "let the guard allow for the change that is still to come".to_owned()
                }
                _ => format!("act first and jump from the block: `{{ … -> {choice}; }}`"),
            }
        };
        let mut jumps = rule.effect.jumps().into_iter();
        found.extend(jumps.find_map(|jump| check_jump(context, jump, rule.span, &help)));
    }
    for branch in context.machine.choices.values().flat_map(|choice| &choice.branches) {
        let help = |_: &Jump, choice: &str| {
            format!("make the change in the block of a rule, before it jumps towards `{choice}`")
        };
        found.extend(check_jump(context, &branch.jump, branch.heading(), &help));
    }
}

fn check_jump(
    context: &LintContext,
    jump: &Jump,
    span: Span,
    help: &dyn Fn(&Jump, &str) -> String,
) -> Option<Diagnostic> {
    let machine = context.machine;
    let Target::Choice(first) = jump.target else { return None };
    let writes = writes_of(&jump.block);
    let write_to = |expr: &Expr| writes.get(&var_or_timer_in(expr)?).copied();
    let (mut waiting, mut seen) = (vec![first], HashSet::new());
    while let Some(choice) = waiting.pop().filter(|_| !writes.is_empty()) {
        for branch in &machine.choices[choice].branches {
            context.budget.spend(1).then_some(())?;
            let stale = branch.guard.iter().chain(&branch.weight).find_map(|expr| {
                let read = expr.find(|it| context.budget.spend(1) && write_to(it).is_some())?;
                Some((read, write_to(read)?))
            });
            if let Some((read, write)) = stale {
                let (choice, name) = (&machine.choices[choice].name.text, context.quote(read.span));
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
enum VarOrTimer {
    Var(VarId),
    Timer(TimerId),
}

/// The first statement that changes each var and timer.
fn writes_of(block: &Block) -> HashMap<VarOrTimer, Span> {
    let mut writes = HashMap::new();
    walk_block(block, &mut |statement| {
        let written = match statement.kind {
            StatementKind::Assign(id, _) => VarOrTimer::Var(id),
            // Pausing and resuming leave the reading as it is.
            StatementKind::Timer(id, TimerCommand::Start(_) | TimerCommand::Stop) => {
                VarOrTimer::Timer(id)
            }
            StatementKind::Timer(_, TimerCommand::Pause | TimerCommand::Resume)
            | StatementKind::Call(..)
            | StatementKind::Let(..)
            | StatementKind::Raise(..)
            | StatementKind::If { .. }
            | StatementKind::Breakable(_)
            | StatementKind::Break
            | StatementKind::For(_)
            | StatementKind::Tick(_)
            | StatementKind::Jump(_) => return,
        };
        writes.entry(written).or_insert(statement.span);
    });
    writes
}

fn var_or_timer_in(expr: &Expr) -> Option<VarOrTimer> {
    match expr.kind {
        ExprKind::Var(id) => Some(VarOrTimer::Var(id)),
        ExprKind::TimerReady(id) | ExprKind::TimerRemaining(id) => Some(VarOrTimer::Timer(id)),
        _ => None,
    }
}
