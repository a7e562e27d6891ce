//! `certain_chance` and `empty_range`: constants that cannot be what was meant.

use super::survey::Survey;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{Bounds, Comparison, Expr, ExprKind};

pub fn check(survey: &Survey, found: &mut Vec<Diagnostic>) {
    let machine = survey.machine;
    machine.visit_exprs(&mut |expr| match &expr.kind {
        ExprKind::Chance(odds) if is_above_one(odds) => {
            found.push(certain_chance(survey, expr, odds))
        }
        ExprKind::Pick { start, end, .. } if is_reversed(start, end) => {
            found.push(empty_range(survey, start, end, "this always gives its first end"));
        }
        _ => {}
    });
    let of_inputs = machine.inputs.values().map(|input| &input.bounds);
    for bounds in of_inputs.chain(machine.sensors.values().map(|sensor| &sensor.bounds)) {
        if let Some((low, high)) = reversed_ends(bounds) {
            found.push(empty_range(survey, low, high, "no value lies in this"));
        }
    }
}

pub fn is_above_one(odds: &Expr) -> bool {
    odds.constant().is_some_and(|value| value.as_f64() > 1.0)
}

pub fn is_reversed(start: &Expr, end: &Expr) -> bool {
    let ends = start.constant().zip(end.constant());
    ends.is_some_and(|(start, end)| end.compare(Comparison::Less, start))
}

pub fn reversed_ends(bounds: &Bounds) -> Option<(&Expr, &Expr)> {
    bounds.low.as_ref().zip(bounds.high.as_ref()).filter(|(low, high)| is_reversed(low, high))
}

fn certain_chance(survey: &Survey, chance: &Expr, odds: &Expr) -> Diagnostic {
    let message = format!("{} is always true", survey.quote(chance.span));
    let error = Diagnostic::new(Code::CertainChance, odds.span, message)
        .label("no odds are above 1, which is `100%`");
    match survey.sources.snippet(odds.span).parse::<f32>() {
        Ok(number) if number <= 100.0 => error
            .help(format!("for a percentage, write `chance({number}%)`"))
            .fix(odds.span, format!("{number}%")),
        _ => error.help("give odds from `0%` to `100%`, or from 0 to 1"),
    }
}

fn empty_range(survey: &Survey, start: &Expr, end: &Expr, label: &str) -> Diagnostic {
    let span = start.span.to(end.span);
    let [whole, start, end] = [span, start.span, end.span].map(|it| survey.sources.snippet(it));
    let swapped = [end, &whole[start.len()..whole.len() - end.len()], start].concat();
    Diagnostic::new(Code::EmptyRange, span, "this range ends below its start")
        .label(label)
        .help(format!("put the lower end first: `{swapped}`"))
        .fix(span, swapped)
}
