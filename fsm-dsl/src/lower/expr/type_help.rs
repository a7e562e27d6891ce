//! The helps of type errors. Each offers the user's own expression, rewritten so that it has the
//! right type and still means what was most likely meant.

use std::collections::BTreeSet;

use fsm_runtime::Time;

use super::is_quantitative;
use crate::ir::*;
use crate::source::{Sources, Span};

pub struct TypeHelp<'a> {
    pub program: &'a Program,
    pub sources: &'a Sources,
    /// The parts of a call of a function have their text elsewhere.
    pub calls: &'a BTreeSet<Span>,
    /// The length of `1t`, if the machine has a `clock`.
    pub tick: Option<Time>,
}

impl TypeHelp<'_> {
    /// For `found` in a place that needs another type.
    pub fn conversion(&self, needed: Type, found: &Expr) -> String {
        let (name, operand) = (self.program.type_name(needed), self.operand(found));
        match (needed, found.ty) {
            (Type::Time, ty) if ty.is_number() => self.for_time(found),
            (Type::Bool, ty)
                if found.constant().is_none() && (is_quantitative(ty) || ty == Type::Percent) =>
            {
                let zero = self.program.show(ty.default_value());
                let before = &self.sources.text(found.span.file)[..found.span.range().start];
                let is_negated = before.trim_end().ends_with('!');
                let (open, close) = if is_negated { ("(", ")") } else { ("", "") };
                format!(
                    "a condition compares it with something, as in `{open}{operand} > {zero}{close}`"
                )
            }
            (Type::Bool, _) => "write a comparison, `true` or `false`".to_owned(),
            (Type::Percent, ty) => match self.literal(found) {
                Some(share) if ty == Type::F32 && 0.0 < share && share <= 1.0 => {
                    format!("as a percentage, this share is `{}%`", (share * 100.0) as f32)
                }
                Some(number) => format!("a percentage has a sign: `{number}%`"),
                None => "give a percentage here, such as `25%`".to_owned(),
            },
            (Type::F32, Type::Percent) => {
                format!("write `{operand} as f32`, which makes 0.25 of 25%")
            }
            (Type::F32, Type::I32 | Type::U32) => self.for_float(found),
            (Type::F32, Type::Time) => format!("`{operand} as f32` gives its seconds"),
            (Type::I32 | Type::U32, Type::Time) => {
                let second = Time::from_secs(1).as_units();
                let tick =
                    self.tick.map(Time::as_units).filter(|&it| second.checked_rem(it) == Some(0));
                let (factor, unit) =
                    tick.map_or((1000, "milliseconds"), |it| (second / it, "ticks"));
                let scaled = format!("`({operand} * {factor}) as {name}` gives whole {unit}");
                match found.kind {
                    // A step is no whole second.
                    ExprKind::Dt if operand == "dt" => scaled,
                    _ => format!("{scaled}, and `{operand} as {name}` whole seconds"),
                }
            }
            (Type::I32 | Type::U32, Type::F32) => {
                format!("write `{operand} as {name}`, which drops the fraction")
            }
            (Type::I32, Type::U32) => {
                // A difference has to be converted first, or it could not fall below 0.
                format!("convert it: `{}`", self.by_leaves(found, Type::I32))
            }
            (Type::U32, Type::I32) => {
                format!("write `{operand} as u32`, which makes 0 of a negative number")
            }
            (Type::Enum(id), _) => {
                let example = self.program.enums[id].variants.first().map_or("…", |it| &it.text);
                format!("write one of its variants, such as `{name}::{example}`")
            }
            (Type::Host(_), _) => {
                format!("pass on a `{name}` that the host gave; in a test, a string stands for one")
            }
            _ => format!("give a value of type `{name}` here"),
        }
    }

    /// For the two sides of an operator, or of a comparison if there is none.
    pub fn operands(&self, left: &Expr, operator: Option<Arithmetic>, right: &Expr) -> String {
        use Type::{Bool, Enum, F32, I32, Percent, Time, U32};
        let rewritten = |rewrite: &dyn Fn(&Expr) -> String| {
            self.splice(left.span.to(right.span), [left, right].map(|it| (it.span, rewrite(it))))
        };
        let in_floats = || rewritten(&|side| self.by_leaves(side, F32));
        let is_numeric = |side: &Expr| side.ty.is_number() || side.ty == Percent;
        match (left.ty, operator, right.ty) {
            (Time, Some(Arithmetic::Multiply), Time) => {
                format!("turn one into seconds: `{}`", self.by_leaves(right, F32))
            }
            (Time | I32 | U32 | F32, Some(Arithmetic::Divide), Time) => {
                format!("divide in seconds: `{}`", in_floats())
            }
            (Percent, None, _) | (_, None, Percent) => {
                let other = if left.ty == Percent { right } else { left };
                let whole = match other.ty {
                    Time => "1s",
                    _ if self.literal(other).is_some() => return self.conversion(Percent, other),
                    I32 | U32 | F32 => "100.0",
                    _ => return "compare it with another percentage".to_owned(),
                };
                let share = rewritten(&|side| match side.ty {
                    Percent => format!("{} * {whole}", self.operand(side)),
                    Time => self.operand(side),
                    _ => self.by_leaves(side, F32),
                });
                format!(
                    "only an input, a sensor or a var has a range to take a share of; if the whole is {whole}, write `{share}`"
                )
            }
            (Percent, ..) | (.., Percent) if is_numeric(left) && is_numeric(right) => {
                format!("work in floats, where 25% is 0.25: `{}`", in_floats())
            }
            (Percent, ..) | (.., Percent) => {
                "a percentage can only multiply a float or a time".to_owned()
            }
            (one, Some(_), other) if !is_quantitative(one) || !is_quantitative(other) => {
                "arithmetic takes numbers and times".to_owned()
            }
            (Bool, ..) | (.., Bool) => "compare a `bool` only with another".to_owned(),
            // The conversion that loses nothing is the one to offer.
            (.., Time | Enum(_)) | (I32 | U32, _, F32) | (U32, _, I32) => {
                self.conversion(right.ty, left)
            }
            _ => self.conversion(left.ty, right),
        }
    }

    pub fn negation(&self, found: &Expr) -> String {
        let operand = self.operand(found);
        match found.ty {
            Type::U32 if found.constant().is_some() => {
                "a `u32` is never negative; declare an `i32`".to_owned()
            }
            Type::U32 => format!("a `u32` is never negative; write `-({operand} as i32)`"),
            Type::Time => {
                format!("a time is never negative; in seconds it is `-({operand} as f32)`")
            }
            Type::Bool => format!("negate a condition as in `!{operand}`"),
            _ => "only an `i32` or an `f32` can be negated".to_owned(),
        }
    }

    /// For the argument of `chance`. A whole number would make it always true or never.
    pub fn odds(&self, found: &Expr) -> String {
        if matches!(found.ty, Type::I32 | Type::U32) && !loses_fractions(found) {
            let operand = self.operand(found);
            return format!(
                "odds run from 0 to 1; if this counts per cent, write `{operand} as f32 / 100`"
            );
        }
        self.conversion(Type::F32, found)
    }

    fn for_time(&self, number: &Expr) -> String {
        if number.constant().is_some_and(|value| value.as_f64() < 0.0) {
            return "a time is never negative".to_owned();
        }
        let amount =
            self.literal(number).map_or_else(|| self.operand(number) + " * 1", |it| it.to_string());
        let in_ticks = self.tick.map_or_else(String::new, |_| format!("`{amount}t`, "));
        format!("a time has a unit: {in_ticks}`{amount}s` or `{amount}ms`")
    }

    fn for_float(&self, integer: &Expr) -> String {
        let (whole, early) = (self.operand(integer), self.by_leaves(integer, Type::F32));
        let has_one_value = |part: &Expr| match &part.kind {
            ExprKind::Pick { start, end, inclusive: false } => start
                .constant()
                .zip(end.constant())
                .is_some_and(|(a, b)| b.as_f64() - a.as_f64() <= 1.0),
            _ => false,
        };
        if !loses_fractions(integer) || early == format!("{whole} as f32") {
            format!("convert it: `{whole} as f32`")
        } else if integer.find(has_one_value).is_some() {
            format!("between whole numbers, `pick` gives a whole number; write `{early}`")
        } else {
            format!("write `{early}` to keep fractions, or `{whole} as f32` for whole numbers only")
        }
    }

    /// The text of `expr` with each of its leaves converted, so that all of it is worked out in `to`.
    fn by_leaves(&self, expr: &Expr, to: Type) -> String {
        fn collect<'e>(expr: &'e Expr, leaves: &mut Vec<&'e Expr>) {
            let is_integer = matches!(expr.ty, Type::I32 | Type::U32);
            let is_leaf =
                matches!(expr.kind, ExprKind::Cast(_) | ExprKind::If(..) | ExprKind::Ticks(..))
                    || !(expr.is_operator() || expr.is_draw());
            if is_leaf || !is_integer {
                return leaves.push(expr);
            }
            expr.visit_operands(&mut |operand| collect(operand, leaves));
        }
        let mut leaves = Vec::new();
        collect(expr, &mut leaves);
        // The folded start of `clamp(1, 2, n)` has no text of its own, and so spans the whole call.
        let next_call = self.calls.range(Span { end: 0, ..expr.span }..).next();
        if next_call.is_some_and(|call| expr.span.contains(*call))
            || leaves.windows(2).any(|pair| pair[0].span.end > pair[1].span.start)
        {
            leaves = vec![expr];
        }
        let converted = leaves.into_iter().filter(|leaf| leaf.ty != to).map(|leaf| {
            let text = self.operand(leaf);
            let text = match text.parse::<i64>() {
                Ok(_) if to == Type::F32 => text + ".0",
                Ok(_) => text,
                Err(_) => format!("{text} as {}", self.program.type_name(to)),
            };
            (leaf.span, text)
        });
        self.splice(expr.span, converted)
    }

    /// The text at `whole`, with `parts` replaced. They are in the order written.
    fn splice(&self, whole: Span, parts: impl IntoIterator<Item = (Span, String)>) -> String {
        let (mut text, mut start) = (String::new(), whole.start);
        for (part, replacement) in parts {
            text += self.sources.snippet(Span { start, end: part.start, ..whole });
            text += &replacement;
            start = part.end;
        }
        text + self.sources.snippet(Span { start, ..whole })
    }

    /// Its text, in brackets unless it binds more tightly than any operator.
    fn operand(&self, expr: &Expr) -> String {
        let (text, mut depth) = (self.sources.snippet(expr.span), 0);
        let has_operator = text.trim_start_matches('-').chars().any(|it| {
            depth += i32::from(it == '(') - i32::from(it == ')');
            depth == 0 && (it.is_whitespace() || "+-*/<>=&|".contains(it))
        });
        if has_operator { format!("({text})") } else { text.to_owned() }
    }

    /// Its value, if it is written as one number with no sign and no unit.
    fn literal(&self, expr: &Expr) -> Option<f64> {
        let text = self.sources.snippet(expr.span).replace('_', "");
        text.parse().ok().filter(|_| text.starts_with(|it: char| it.is_ascii_digit()))
    }
}

/// Whether working it out in integers gives another result than in floats.
fn loses_fractions(integer: &Expr) -> bool {
    let loses = |part: &Expr| match &part.kind {
        ExprKind::Arithmetic(_, rest) => rest.iter().any(|(it, _)| *it == Arithmetic::Divide),
        kind => matches!(kind, ExprKind::Pick { .. }),
    };
    integer.find(loses).is_some()
}
