//! Numbers, times and strings.

use fsm_runtime::{Percent, Time};

use super::constant;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;
use crate::lower::builder::Builder;
use crate::lower::lookup::{Context, Scope};
use crate::lower::report::Report;
use crate::source::Span;
use crate::syntax::tree::{Number, NumberUnit};

impl Builder<'_, '_> {
    /// `is_negated` lets the least `i32` be written.
    pub(super) fn number(
        &mut self,
        number: &Number,
        is_negated: bool,
        hint: Option<Type>,
        span: Span,
        scope: &Scope,
    ) -> Option<Expr> {
        let ty = match number.unit {
            Some(NumberUnit::Percent) => Type::Percent,
            Some(unit) => {
                let time = multiple(number, self.unit_length(unit, span, scope)?);
                return Some(constant(Value::Time(time), Type::Time, span));
            }
            None if number.is_whole => hint.filter(|ty| ty.is_number()).unwrap_or(Type::I32),
            None => Type::F32,
        };
        let sign: i8 = if is_negated { -1 } else { 1 };
        let whole = || Some(i128::try_from(whole_number(number)?).ok()? * i128::from(sign));
        let float = || Some(to_f32(number) * f32::from(sign)).filter(|value| value.is_finite());
        let value = match ty {
            Type::I32 => whole().and_then(|it| it.try_into().ok()).map(Value::I32),
            Type::U32 => whole().and_then(|it| it.try_into().ok()).map(Value::U32),
            Type::Percent => float().map(Percent::new).map(Value::Percent),
            _ => float().map(Value::F32),
        };
        value.map(|value| constant(value, ty, span)).or_else(|| {
            let help = match ty {
                Type::I32 => "an `i32` lies between -2147483648 and 2147483647",
                Type::U32 => "a `u32` lies between 0 and 4294967295",
                _ => "the largest is about 3.4e38; `far` is infinite",
            };
            let message =
                format!("this number does not fit the type `{}`", self.program.type_name(ty));
            self.report.type_mismatch(span, message, help)
        })
    }

    pub(super) fn unit_length(
        &mut self,
        unit: NumberUnit,
        span: Span,
        scope: &Scope,
    ) -> Option<Time> {
        let length = match unit {
            NumberUnit::Milliseconds => Some(Time::from_millis(1)),
            NumberUnit::Seconds => Some(Time::from_secs(1)),
            NumberUnit::Minutes => Some(Time::from_secs(60)),
            NumberUnit::Hours => Some(Time::from_secs(3600)),
            _ => self.instances[self.sections[scope.section].instance].tick,
        };
        if length.is_none() && !self.report.is_forgiven("clock") {
            let help = "say how long a tick is, with `clock 60hz;` in the machine, or write a time such as `250ms`";
            self.report.misplaced(span, "ticks need a `clock`", help);
        }
        length
    }

    pub(super) fn text(
        &mut self,
        text: &str,
        hint: Option<Type>,
        span: Span,
        scope: &Scope,
    ) -> Option<Expr> {
        let (Some(ty @ Type::Host(_)), Context::Test { .. }) = (hint, scope.context) else {
            let error = Diagnostic::new(Code::TypeMismatch, span, "a string is not a value here")
                .note("strings only stand for values of host types, in tests");
            return self.report.fail(error.help("declare an `enum` for a set of names"));
        };
        let texts = &mut self.program.texts;
        let known = texts.iter().find(|(_, known)| *known == text).map(|(id, _)| id);
        Some(constant(Value::Host(known.unwrap_or_else(|| texts.push(text.to_owned()))), ty, span))
    }
}

/// The length of one tick of a `clock`.
pub fn tick_of(hz: &Number, span: Span, report: &mut Report) -> Time {
    let tick = Time::from_secs(1) / to_f64(hz);
    if tick.is_zero() {
        let error = Diagnostic::new(Code::TypeMismatch, span, "a clock cannot tick at this rate");
        report.error(error.help("give a rate above 0 and up to `1008000hz`, such as `60hz`"));
    }
    tick
}

pub fn whole_number(number: &Number) -> Option<u128> {
    let (digits, radix) = match number.digits.split_at_checked(2) {
        Some(("0x", digits)) => (digits, 16),
        Some(("0o", digits)) => (digits, 8),
        Some(("0b", digits)) => (digits, 2),
        _ => (&*number.digits, 10),
    };
    u128::from_str_radix(digits, radix).ok()
}

fn to_f32(number: &Number) -> f32 {
    number
        .digits
        .parse()
        .unwrap_or_else(|_| whole_number(number).map_or(f32::INFINITY, |it| it as f32))
}

fn to_f64(number: &Number) -> f64 {
    number
        .digits
        .parse()
        .unwrap_or_else(|_| whole_number(number).map_or(f64::INFINITY, |it| it as f64))
}

/// `number` times `unit`, rounded once. Only a number too long for 128 bits goes through `f64`.
fn multiple(number: &Number, unit: Time) -> Time {
    let exact = || {
        let (numerator, denominator) = fraction(number)?;
        let units = numerator.checked_mul(unit.as_units().into())?.checked_add(denominator / 2)?
            / denominator;
        Some(Time::from_units(u64::try_from(units).unwrap_or(u64::MAX)))
    };
    exact().unwrap_or_else(|| unit * to_f64(number))
}

fn fraction(number: &Number) -> Option<(u128, u128)> {
    if number.is_whole {
        return Some((whole_number(number)?, 1));
    }
    let (mantissa, exponent) =
        number.digits.split_once(['e', 'E']).unwrap_or((&number.digits, "0"));
    let (whole, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits: u128 = format!("{whole}{decimals}").parse().ok()?;
    let exponent = exponent.parse::<i32>().ok()?.checked_sub(decimals.len().try_into().ok()?)?;
    let power = 10_u128.checked_pow(exponent.unsigned_abs())?;
    Some(if exponent < 0 { (digits, power) } else { (digits.checked_mul(power)?, 1) })
}
