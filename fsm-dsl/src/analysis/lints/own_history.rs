//! `own_history`.

use std::collections::HashSet;

use super::context::LintContext;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;
use crate::source::Span;

/// Adds the rules that have such a jump to `blamed`.
pub fn check(context: &LintContext, blamed: &mut HashSet<Span>, found: &mut Vec<Diagnostic>) {
    let machine = context.machine;
    let mut restarts = None;
    let mut check = |source: StateId, jump: &Jump| {
        let (outer, again) = comes_back_to(machine, machine.written_state(source), jump)?;
        let may_be_meant = restarts.get_or_insert_with(|| restart_matters(machine))[outer];
        (!may_be_meant).then(|| found.push(warning(context, jump, outer, again)))
    };
    for rule in machine.rules.values() {
        for jump in rule.effect.jumps() {
            blamed.extend(check(rule.state, jump).map(|()| rule.span));
        }
    }
    for choice in machine.choices.values() {
        choice.branches.iter().for_each(|branch| _ = check(choice.state, &branch.jump));
    }
}

/// The state whose history the jump asks for, and the one inside that it is sure to find there.
fn comes_back_to(machine: &Machine, source: StateId, jump: &Jump) -> Option<(StateId, StateId)> {
    let Target::State(ResolvedTarget { state: outer, history }) = jump.target else { return None };
    let again = match history {
        History::Ignored => return None,
        History::Shallow => machine.child_towards(outer, source)?,
        History::Deep => Some(source).filter(|&it| machine.states[it].is_written_leaf())?,
    };
    let mut between = machine.path_up(again).take_while(|&it| it != outer);
    (machine.is_inside(again, outer) && !between.any(|it| machine.is_region(it)))
        .then_some((outer, again))
}

/// For each state, whether leaving and entering it again does something.
fn restart_matters(machine: &Machine) -> Table<StateId, bool> {
    let mut matters = machine.states.map(|state| {
        !(state.vars.is_empty() && state.enter.is_empty() && state.exit.is_empty())
            || state.polled_rules.iter().any(|&id| machine.rules[id].timing.time().is_some())
    });
    machine.visit_exprs(&mut |expr| {
        if let ExprKind::Elapsed(state) = expr.kind {
            matters[state] = true;
        }
    });
    matters
}

fn warning(context: &LintContext, jump: &Jump, outer: StateId, again: StateId) -> Diagnostic {
    let (outer, name) = (context.name(outer), context.name(again));
    Diagnostic::new(Code::OwnHistory, jump.span, format!("this always comes back to {name}"))
        .label(format!("this very jump leaves {outer}, which then remembers {name}"))
        .related(context.machine.states[again].name.span, "this is entered again")
        .help(format!("to go back to an earlier state, move {name} out of {outer}"))
}
