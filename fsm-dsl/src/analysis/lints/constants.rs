//! `certain_chance` and `empty_range`: constants that cannot be what was meant.

use super::context::LintContext;
use crate::analysis::solver::{is_above_one, is_reversed, reversed_ends};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{Expr, ExprKind};

pub fn check(context: &LintContext, found: &mut Vec<Diagnostic>) {
    let machine = context.machine;
    machine.visit_exprs(&mut |expr| match &expr.kind {
        ExprKind::Chance(odds) if is_above_one(odds) => {
            found.push(certain_chance(context, expr, odds))
        }
        ExprKind::Pick { start, end, .. } if is_reversed(start, end) => {
            found.push(empty_range(context, start, end, "this always gives its first end"));
        }
        _ => {}
    });
    for bounds in machine.all_bounds() {
        if let Some((low, high)) = reversed_ends(bounds) {
            found.push(empty_range(context, low, high, "no value lies in this"));
        }
    }
}

fn certain_chance(context: &LintContext, chance: &Expr, odds: &Expr) -> Diagnostic {
    let message = format!("{} is always true", context.quote(chance.span));
    let error = Diagnostic::new(Code::CertainChance, odds.span, message)
        .label("no odds are above 1, which is `100%`");
    match context.sources.snippet(odds.span).parse::<f32>() {
        Ok(number) if number <= 100.0 => error
            .help(format!("for a percentage, write `chance({number}%)`"))
            .fix(odds.span, format!("{number}%")),
        _ => error.help("give odds from `0%` to `100%`, or from 0 to 1"),
    }
}

fn empty_range(context: &LintContext, start: &Expr, end: &Expr, label: &str) -> Diagnostic {
    let span = start.span.to(end.span);
    // The ends came from the arguments of this call.
    if start.span == end.span {
        let message = "this call makes a range that ends below its start";
        return Diagnostic::new(Code::EmptyRange, span, message)
            .label(label)
            .help("pass other values");
    }
    let [whole, start, end] = [span, start.span, end.span].map(|it| context.sources.snippet(it));
    let swapped = [end, &whole[start.len()..whole.len() - end.len()], start].concat();
    Diagnostic::new(Code::EmptyRange, span, "this range ends below its start")
        .label(label)
        .help(format!("put the lower end first: `{swapped}`"))
        .fix(span, swapped)
}
