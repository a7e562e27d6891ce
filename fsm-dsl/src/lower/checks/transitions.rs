//! Transitions between regions, and draws that depend on the frame rate.

use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;
use crate::lower::report::Report;
use crate::source::{Sources, Span};

pub fn check(machine: &Machine, choice_order: &[ChoiceId], report: &mut Report) {
    let draws = ChoiceDraws::of(machine, choice_order);
    let has_parallel = machine.has_parallel();
    for rule in machine.rules.values() {
        let crossing = if has_parallel { cross_region(machine, rule) } else { None };
        for error in
            crossing.into_iter().chain(frame_rate_chance(machine, rule, &draws, report.sources))
        {
            report.error(error);
        }
    }
}

fn cross_region(machine: &Machine, rule: &Rule) -> Option<Diagnostic> {
    let mut ends = rule.effect.jumps().into_iter().flat_map(|jump| machine.ends(&jump.target));
    let (from, into) = ends.find_map(|end| match machine.static_scope(rule.state, end.state) {
        StaticScope::Outward { leave, enter } if leave != enter && machine.is_region(leave) => {
            Some((leave, enter))
        }
        _ => None,
    })?;
    let (from, into) = (&machine.states[from].name, &machine.states[into].name);
    let message =
        format!("this rule goes from the region `{}` into the region `{}`", from.text, into.text);
    let error = Diagnostic::new(Code::CrossRegion, rule.span, message)
        .related(into.span, format!("this runs beside `{}`", from.text));
    Some(error.help(format!("`raise` an event here, and handle it in `{}` with `on`", into.text)))
}

/// The first draw of each choice.
struct ChoiceDraws {
    in_guards: Table<ChoiceId, Option<Span>>,
    /// In guards and weights, by a `random`, and in the choices further on.
    on_the_way: Table<ChoiceId, Option<Span>>,
}

impl ChoiceDraws {
    fn of(machine: &Machine, order: &[ChoiceId]) -> Self {
        let in_guards = machine.choices.map(|choice| {
            choice
                .branches
                .iter()
                .flat_map(|it| it.guard.iter().chain(&it.weight))
                .find_map(first_draw)
        });
        let mut on_the_way = in_guards.clone();
        for &id in order {
            let choice = &machine.choices[id];
            let further = choice.branches.iter().find_map(|branch| match branch.jump.target {
                Target::Choice(next) => on_the_way[next],
                Target::State(_) => None,
            });
            on_the_way[id] = in_guards[id]
                .or((choice.kind == ChoiceKind::Random).then_some(choice.name.span))
                .or(further);
        }
        Self { in_guards, on_the_way }
    }
}

fn first_draw(expr: &Expr) -> Option<Span> {
    expr.find(Expr::is_draw).map(|draw| draw.span)
}

fn frame_rate_chance(
    machine: &Machine,
    rule: &Rule,
    draws: &ChoiceDraws,
    sources: &Sources,
) -> Option<Diagnostic> {
    match rule.timing {
        Timing::EachStep | Timing::Sustained { .. } | Timing::Once { .. } => {}
        Timing::Periodic { .. } | Timing::Event { .. } | Timing::Completion => return None,
    }
    let (draw, reason) = match (rule.guard.as_ref().and_then(first_draw), rule.effect.target()) {
        (Some(draw), _) => (draw, "the guard is tried on every step"),
        (None, Some(&Target::Choice(id))) if machine.could_hold(rule) => (
            draws.on_the_way[id]?,
            "a `when` that points inside its own state looks for its target on every step",
        ),
        (None, Some(&Target::Choice(id))) if machine.choices[id].can_fail => {
            (draws.in_guards[id]?, "while the choice finds no way, it is tried on every step")
        }
        _ => return None,
    };
    let error = Diagnostic::new(
        Code::FrameRateChance,
        rule.span,
        "the odds of this rule depend on the frame rate",
    )
    .related(draw, "drawn again on every step")
    .note(reason);
    let text = |expr: &Expr| sources.snippet(expr.span);
    let guard = rule.guard.as_ref().filter(|_| !machine.could_hold(rule));
    let guard = match (guard, rule.timing.time()) {
        (Some(guard), None) => Some(text(guard).to_owned()),
        // Unlike `every`, an `after` fires once, which is the same only if it leaves the state.
        (Some(guard), Some(delay))
            if matches!(rule.timing, Timing::Once { .. })
                && delay.is_tuning()
                && machine.always_leaves(rule) =>
        {
            Some(format!("elapsed >= {} && ({})", text(delay), text(guard)))
        }
        _ => None,
    };
    Some(error.help(match guard {
        Some(guard) if machine.states[rule.state].is_hidden => {
            format!("draw once per period, as in `loop {{ wait 1s; if {guard} {{ break; }} }}`")
        }
        Some(guard) => format!("draw once per period, as in `every 1s if {guard}`"),
        None => "draw once per period, in a rule that starts with `every`".to_owned(),
    }))
}
