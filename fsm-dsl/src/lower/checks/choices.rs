//! Where each choice can end and whether it can fail; and so, whether an `initial` is sound.

use std::collections::HashSet;

use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;
use crate::lower::graph::{self, Edge};
use crate::lower::report::Report;
use crate::source::Span;

/// Fills in `can_fail` and `ends`. Returns the choices, each after those that it leads to.
pub fn find_ends(
    machine: &mut Machine,
    damaged: &HashSet<ChoiceId>,
    report: &mut Report,
) -> Vec<ChoiceId> {
    let edges_of = |choice: &Choice| {
        let edge = |(next, branch): (ChoiceId, &Branch)| Edge {
            to: next.index(),
            span: Some(branch.jump.span),
        };
        onward_branches(choice).map(edge).collect()
    };
    let sorted = graph::sort(&machine.choices.values().map(edges_of).collect::<Vec<_>>());
    let mut in_cycles = HashSet::new();
    for cycle in &sorted.cycles {
        let name = |id| format!("`{}`", machine.choices[ChoiceId::from_index(id)].name.text);
        let error = graph::cycle_error(cycle, "choices lead round in a circle", name);
        report.error(error.help("every way through a choice has to end in a state"));
        in_cycles.extend(cycle.iter().map(|link| ChoiceId::from_index(link.from)));
    }

    let order: Vec<ChoiceId> = sorted.order.into_iter().map(ChoiceId::from_index).collect();
    for &id in &order {
        let choice = &machine.choices[id];
        let mut targets: Vec<&Target> =
            choice.branches.iter().map(|branch| &branch.jump.target).collect();
        let mut seen = HashSet::new();
        targets.retain(|target| !matches!(target, Target::Choice(next) if !seen.insert(*next)));
        let mut ends: Vec<ResolvedTarget> =
            targets.into_iter().flat_map(|target| machine.ends(target)).copied().collect();
        ends.sort();
        ends.dedup();
        let is_excused = damaged.contains(&id) || in_cycles.contains(&id);
        let can_fail = !is_excused && !choice.branches.iter().any(is_always_open);
        for (next, branch) in
            onward_branches(choice).filter(|(next, _)| machine.choices[*next].can_fail)
        {
            report.error(must_not_fail(&machine.choices[next], branch.jump.span, "another choice"));
        }
        machine.choices[id].ends = ends;
        machine.choices[id].can_fail = can_fail;
    }
    order
}

/// Each `initial` that is wrong is put back to the first child, for the checks that follow.
pub fn check_initials(machine: &mut Machine, initials: &[(StateId, Span)], report: &mut Report) {
    for &(id, span) in initials {
        let state = &machine.states[id];
        let Some(target) = state.initial else { continue };
        let outside = machine.ends(&target).iter().find(|end| !machine.is_inside(end.state, id));
        if let Some(end) = outside {
            let (stray, home) = (&machine.states[end.state].name, &state.name.text);
            let error = Diagnostic::new(
                Code::Misplaced,
                span,
                format!("the `initial` of `{home}` has to lie inside it"),
            )
            .related(stray.span, format!("`{}` is not inside `{home}`", stray.text));
            report
                .error(error.help("name a state inside; to leave at once, write `after 0s -> …;`"));
        } else if let Target::Choice(choice) = target
            && machine.choices[choice].can_fail
        {
            report.error(must_not_fail(&machine.choices[choice], span, "`initial`"));
        } else if state.kind == StateKind::Compound {
            continue;
        }
        let first = state.children.first().filter(|_| state.kind == StateKind::Compound);
        machine.states[id].initial = first.map(|&child| Target::State(ResolvedTarget::at(child)));
    }
}

fn onward_branches(choice: &Choice) -> impl Iterator<Item = (ChoiceId, &Branch)> {
    choice.branches.iter().filter_map(|branch| match branch.jump.target {
        Target::Choice(next) => Some((next, branch)),
        Target::State(_) => None,
    })
}

fn is_always_open(branch: &Branch) -> bool {
    let is_positive = |weight: &Expr| weight.constant().is_some_and(|value| value.as_f64() > 0.0);
    branch.guard.is_none() && branch.weight.as_ref().is_none_or(is_positive)
}

fn must_not_fail(choice: &Choice, span: Span, user: &str) -> Diagnostic {
    let name = &choice.name.text;
    let help = if choice.kind.is_weighted() {
        format!("give `{name}` a branch with no guard and a weight such as `1`")
    } else {
        format!("give `{name}` an `else`")
    };
    Diagnostic::new(
        Code::Misplaced,
        span,
        format!("{user} cannot lead to `{name}`, which can fail"),
    )
    .related(choice.name.span, "it may find no way")
    .help(help)
}
