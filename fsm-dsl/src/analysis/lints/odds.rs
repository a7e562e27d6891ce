//! `impossible_guard` for odds above 1, which most often lack their `%`.

use super::survey::Survey;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{Expr, ExprKind, Value};

pub fn check(survey: &Survey, found: &mut Vec<Diagnostic>) {
    survey.machine.visit_exprs(&mut |expr| {
        if let ExprKind::Chance(odds) = &expr.kind {
            found.extend(above_one(odds).map(|value| warning(survey, expr, odds, value)));
        }
    });
}

/// The odds, if they get this warning.
pub fn above_one(odds: &Expr) -> Option<Value> {
    odds.constant().filter(|value| value.as_f64() > 1.0)
}

fn warning(survey: &Survey, chance: &Expr, odds: &Expr, value: Value) -> Diagnostic {
    let lacks_sign = value.as_f64() <= 100.0 && !survey.sources.snippet(odds.span).contains('%');
    let help = match lacks_sign {
        true => format!("for a percentage, write `chance({}%)`", survey.program.show(value)),
        false => "give odds from `0%` to `100%`, or from 0 to 1".to_owned(),
    };
    let message = format!("{} is always true", survey.quote(chance.span));
    Diagnostic::new(Code::ImpossibleGuard, odds.span, message)
        .label("no odds are above 1, which is `100%`")
        .help(help)
}
