//! Reads a value as people type it. Each error completes a sentence about the param.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::table::Entry;
use crate::support::{Dynamic, Type};
use crate::{Percent, Time};

pub(super) fn read(
    entry: &Entry,
    ty: &Type<&str>,
    tick: Option<Time>,
) -> Result<Dynamic<()>, String> {
    let text = match entry {
        Entry::Text(text) => text.trim(),
        Entry::Table(_) | Entry::Other => {
            return Err(format!("needs one value; write {}", example(ty)));
        }
    };
    parse(text, ty, tick).map_err(|remedy| {
        let with_point = text.replacen(',', ".", 1);
        let remedy = remedy.unwrap_or_else(|| match parse(&with_point, ty, tick) {
            Ok(_) => format!(
                "write a fraction with a point, as in {with_point:?}, and thousands with no comma"
            ),
            Err(_) => format!("write {}", example(ty)),
        });
        format!("cannot be {text:?}; {remedy}")
    })
}

/// The error is what to do, if there is more to say than an example.
fn parse(text: &str, ty: &Type<&str>, tick: Option<Time>) -> Result<Dynamic<()>, Option<String>> {
    let digits = text.trim_end_matches(|it: char| it.is_alphabetic() || it == '%');
    let (unit, digits) = (&text[digits.len()..], digits.trim_end().replace('_', ""));
    let number = || digits.parse::<f64>().ok().filter(|it| it.is_finite()).ok_or(None);
    let float = || digits.parse::<f32>().ok().filter(|it| it.is_finite()).ok_or(None);
    let whole = |least: f64, most: f64| match number()? {
        number if (least..=most).contains(&number) && number as i64 as f64 == number => Ok(number),
        _ => Err(Some(format!("write a whole number from {least} to {most}"))),
    };
    Ok(match (ty, unit) {
        (Type::Bool, _) => Dynamic::Bool(text.to_lowercase().parse().or(Err(None))?),
        (Type::I32, "") => Dynamic::I32(whole(i32::MIN.into(), i32::MAX.into())? as i32),
        (Type::U32, "") => Dynamic::U32(whole(0.0, u32::MAX.into())? as u32),
        (Type::F32, "") => Dynamic::F32(float()?),
        (Type::F32, _) if matches!(text, "far" | "inf") => Dynamic::F32(f32::INFINITY),
        (Type::F32, _) if matches!(text, "-far" | "-inf") => Dynamic::F32(f32::NEG_INFINITY),
        (Type::Percent, "%") => Dynamic::Percent(Percent::new(float()?)),
        (Type::Percent, "") if number().is_ok() => {
            return Err(Some("write it with its sign, so that a quarter is \"25%\"".into()));
        }
        (Type::Time, "") if number().is_ok_and(|it| it >= 0.0) => {
            let ticks = if tick.is_some() { format!("\"{text}t\", ") } else { String::new() };
            return Err(Some(format!(
                "a time needs a unit, so write {ticks}\"{text}s\" or \"{text}ms\""
            )));
        }
        (Type::Time, unit) => Dynamic::Time(time(number()?, unit, tick)?),
        (Type::Enum(name, variants), _) => {
            let variant =
                text.strip_prefix(name).and_then(|it| it.strip_prefix("::")).unwrap_or(text);
            let all = || (0..).zip(variants.split(' '));
            let alike: Vec<_> =
                all().filter(|it| it.1.to_lowercase() == variant.to_lowercase()).collect();
            let only = alike.first().copied().filter(|_| alike.len() == 1);
            Dynamic::Variant(all().find(|it| it.1 == variant).or(only).ok_or(None)?.0)
        }
        _ => return Err(None),
    })
}

fn time(number: f64, unit: &str, tick: Option<Time>) -> Result<Time, Option<String>> {
    let refusal = |remedy: &str| Err(Some(remedy.into()));
    let length = match (unit, tick) {
        _ if number < 0.0 => return refusal("a time is never negative"),
        ("ms", _) => Time::from_millis(1),
        ("s", _) => Time::from_secs(1),
        ("min", _) => Time::from_secs(60),
        ("h", _) => Time::from_secs(3600),
        ("t", Some(tick)) => tick,
        ("t", None) => {
            return refusal("the machine has no `clock` for ticks, so write `ms` or `s`");
        }
        _ => return refusal("the units are `ms`, `s`, `min`, `h`, and `t` with a `clock`"),
    };
    match length.mul_f64(number) {
        Time::MAX => refusal("a time is at most 2,000 years"),
        time => Ok(time),
    }
}

fn example(ty: &Type<&str>) -> String {
    match ty {
        Type::Bool => "true or false".into(),
        Type::I32 | Type::U32 => "a whole number, such as 20".into(),
        Type::F32 | Type::Host(_) => "a number, such as 1.5".into(),
        Type::Time => "a time, such as \"600ms\" or \"1.5s\"".into(),
        Type::Percent => "a percentage, such as \"25%\"".into(),
        Type::Enum(_, variants) => {
            let quoted: Vec<_> = variants.split(' ').map(|it| format!("{it:?}")).collect();
            format!("one of {}", quoted.join(", "))
        }
    }
}
