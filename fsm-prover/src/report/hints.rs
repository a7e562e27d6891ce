//! Help with the usual causes. Each hint is found by further searches, and so is a fact.

use std::collections::BTreeSet;

use fsm_dsl::ir::*;
use fsm_dsl::source::Sources;
use fsm_runtime::Time;

use super::text;
use crate::concrete::{CallKind, FRAME, Run, simplify};
use crate::problem::{Goal, Point, Problem};
use crate::range::{Key, LONGEST, key_of, time};
use crate::symbolic::{Outcome, Precision, seek};

/// A comparison of an observer with a constant, in a line that fails if the observer is too
/// short, or else too long.
struct Bound {
    observer: Expr,
    constant: Key,
    fails_below: bool,
    /// The operands to go into, from the condition down to the comparison.
    path: Vec<usize>,
    /// Its value when the line fails.
    wanted: bool,
}

/// Replaces the run with one of ordinary frames, or else says how long a frame has to be.
pub fn long_frames(
    problem: &Problem<'_>,
    goal: &Goal,
    precision: &mut Precision,
    run: &mut Run,
) -> Option<String> {
    let steps = run
        .calls
        .iter()
        .filter_map(|it| if let CallKind::Step(dt) = it.kind { Some(dt) } else { None });
    let longest = steps.max().filter(|&it| it > FRAME)?;
    let limited =
        |millis: Key| Problem { longest_step: Time::from_millis(millis as u64), ..problem.clone() };
    let usual = FRAME.as_millis() as Key;
    match seek(&limited(usual), goal, precision) {
        Outcome::Found(found) => *run = simplify(&limited(usual), goal, found),
        Outcome::Unknown(_) => {}
        Outcome::Unreachable => {
            let safe = last_safe(usual, longest.as_millis() as Key + 1, |it| {
                seek(&limited(it), goal, precision)
            })?;
            let Outcome::Found(_) =
                seek(&limited(safe), &Goal::TimePasses, &mut Precision::default())
            else {
                return None;
            };
            let safe = limited(safe).longest_step;
            return Some(format!(
                "it fails only if a step can be longer than {safe}; if the game has no such frames, add `assume dt <= {safe};`"
            ));
        }
    }
    None
}

/// The bound that does hold, if it is within a quarter of the one that was claimed.
pub fn tight_bound(
    problem: &Problem<'_>,
    goal: &Goal,
    precision: &mut Precision,
    sources: &Sources,
) -> Option<String> {
    bounds(problem, goal).into_iter().filter(|it| it.constant > 0).find_map(|bound| {
        let Bound { constant, fails_below, .. } = bound;
        let (comparison, sign, [extreme, further]) = match fails_below {
            true => (Comparison::Less, -1, ["short", "shorter"]),
            false => (Comparison::Greater, 1, ["long", "longer"]),
        };
        let mut seek_past =
            |limit| seek(problem, &bound.replaced(goal, comparison, limit), precision);
        let loose = constant + sign * (constant / 4);
        let Outcome::Unreachable = seek_past(loose) else { return None };
        let tight = time(last_safe(loose, constant - sign, seek_past)?);
        let observer = text(bound.observer.span, sources);
        let steps = if problem.longest_step == Time::MAX {
            String::new()
        } else {
            format!(" with steps of up to {}", problem.longest_step)
        };
        Some(format!("the bound is missed narrowly{steps}: `{observer}` can be as {extreme} as {tight} there, but no {further}"))
    })
}

/// A note if the line holds in some run only because something has never happened.
pub fn missing_cause(problems: &[Problem<'_>], goal: &Goal, sources: &Sources) -> Option<String> {
    problems.iter().find_map(|problem| {
        bounds(problem, goal).into_iter().filter(|it| it.fails_below).find_map(|bound| {
            let ExprKind::Observer(id) = bound.observer.kind else { return None };
            let Observer::Since(pattern) = &problem.claim.observers[id] else { return None };
            // The first of anything has none before it, which surprises nobody.
            (Point::of(goal.moment()?) != Point::On(pattern.subject)).then_some(())?;
            let never = bound.replaced(goal, Comparison::GreaterOrEqual, LONGEST);
            let share = problem.budget.left() / 20;
            let outcome =
                problem.budget.within(share, || seek(problem, &never, &mut Precision::default()));
            let Outcome::Found(_) = outcome else { return None };
            let since = text(bound.observer.span, sources);
            let name = &pattern.subject.name(problem.machine).text;
            Some(format!(
                "in some runs there has been no `{name}` at all, and `{since}` is then the longest time; if there must always have been one, also claim `{} > 0`",
                since.replacen("since", "count", 1)
            ))
        })
    })
}

/// Notes on what a proved claim seems to say, and does not.
pub fn blind_spots(problem: &Problem<'_>) -> BTreeSet<String> {
    let (machine, mut notes) = (problem.machine, BTreeSet::new());
    for expr in
        problem.claim.lines.iter().flat_map(|it| it.condition().into_iter().chain(it.guard()))
    {
        problem.walk(expr, &mut |part| {
            if let ExprKind::Sensor(id, _) = part.kind
                && let Some(period) = problem.period(id)
            {
                let name = &machine.sensors[id].name.text;
                notes.insert(format!(
                    "`{name}` is the answer that the machine keeps, which can be up to {period} behind the game"
                ));
            }
        });
    }
    machine.visit_statements(&mut |statement| {
        if let StatementKind::Raise(id, _) = statement.kind
            && problem.assumptions().any(|it| Point::of(it.0) == Point::On(Subject::Event(id)))
        {
            let name = &machine.events[id].name.text;
            notes.insert(format!(
                "what is assumed of `{name}` also leaves out the runs in which the machine itself raises one that breaks it"
            ));
        }
    });
    notes
}

/// Bisects between a number for which the goal is unreachable and one for which it is met.
fn last_safe(mut safe: Key, mut failing: Key, mut seek: impl FnMut(Key) -> Outcome) -> Option<Key> {
    while safe.abs_diff(failing) > 1 {
        let middle = safe.midpoint(failing);
        match seek(middle) {
            Outcome::Unreachable => safe = middle,
            Outcome::Found(_) => failing = middle,
            Outcome::Unknown(_) => return None,
        }
    }
    Some(safe)
}

fn bounds(problem: &Problem<'_>, goal: &Goal) -> Vec<Bound> {
    let Goal::Moment(_, Some((condition, wanted))) = goal else { return Vec::new() };
    let (mut bounds, mut parts) = (Vec::new(), vec![(condition, *wanted, Vec::new())]);
    while let Some((part, wanted, path)) = parts.pop() {
        let inner = |index| [&path[..], &[index]].concat();
        match &part.kind {
            ExprKind::Not(operand) => parts.push((operand, !wanted, inner(0))),
            ExprKind::All(operands) | ExprKind::Any(operands) => {
                parts.extend(
                    operands.iter().enumerate().rev().map(|(index, it)| (it, wanted, inner(index))),
                );
            }
            ExprKind::Compare(comparison, left, right) if left.ty == Type::Time => {
                let comparison = if wanted { *comparison } else { comparison.opposite() };
                for (observer, comparison, constant) in
                    [(left, comparison, right), (right, comparison.flipped(), left)]
                {
                    let fails_below =
                        matches!(comparison, Comparison::Less | Comparison::LessOrEqual);
                    if let (ExprKind::Observer(_), Some(constant)) =
                        (&observer.kind, problem.constant(constant))
                        && !matches!(comparison, Comparison::Equal | Comparison::NotEqual)
                    {
                        let (observer, constant, path) =
                            (Expr::clone(observer), key_of(constant), path.clone());
                        bounds.push(Bound { observer, constant, fails_below, path, wanted });
                    }
                }
            }
            _ => {}
        }
    }
    bounds
}

impl Bound {
    /// The goal, with this in the place of the comparison's part in the failure.
    fn replaced(&self, goal: &Goal, comparison: Comparison, limit: Key) -> Goal {
        let mut goal = goal.clone();
        if let Goal::Moment(_, Some((condition, _))) = &mut goal {
            let part = self.path.iter().try_fold(condition, |part, &index| match &mut part.kind {
                ExprKind::Not(operand) => Some(&mut **operand),
                ExprKind::All(operands) | ExprKind::Any(operands) => operands.get_mut(index),
                _ => None,
            });
            let limit = Expr {
                kind: ExprKind::Constant(Value::Time(time(limit))),
                ..self.observer.clone()
            };
            let comparison = if self.wanted { comparison } else { comparison.opposite() };
            if let Some(part) = part {
                part.kind =
                    ExprKind::Compare(comparison, self.observer.clone().into(), limit.into());
            }
        }
        goal
    }
}
