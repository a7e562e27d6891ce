//! Numbers, strings and names, as Rust writes them.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::scanner::{is_name_part, is_name_start, length_while};
use super::tree::{Number, NumberUnit};
use super::{error, quoted};
use crate::diagnostic::Diagnostic;
use crate::source::Span;

const UNITS: &str = "the units are `ms`, `s`, `min`, `h`, `t` (ticks) and `%`";

/// Without any `r#`, and in Unicode's composed form, as rustc compares names.
pub fn name(written: &str) -> String {
    let word = written.strip_prefix("r#").unwrap_or(written);
    if word.is_ascii() { word.to_owned() } else { word.nfc().collect() }
}

/// Of the number that `text` starts with, with the letters behind it but no `%`.
pub fn number_length(text: &str) -> usize {
    let digits = digits_length(text);
    digits + length_while(&text[digits..], is_name_part)
}

fn radix(text: &str) -> u32 {
    match text.as_bytes() {
        [b'0', b'x', ..] => 16,
        [b'0', b'o', ..] => 8,
        [b'0', b'b', ..] => 2,
        _ => 10,
    }
}

fn digits_length(text: &str) -> usize {
    let radix = radix(text);
    let run = |from: usize| {
        from + length_while(&text[from..], |digit| digit == '_' || digit.is_digit(radix.max(10)))
    };
    if radix != 10 {
        return run(2);
    }
    let mut end = run(0);
    if let Some(fraction) = text[end..].strip_prefix('.') {
        if fraction.starts_with(|next| next == '.' || is_name_start(next)) {
            return end;
        }
        end = run(end + 1);
    }
    if let Some(exponent) = text[end..].strip_prefix(['e', 'E']) {
        let exponent =
            exponent.strip_prefix(['+', '-']).unwrap_or(exponent).trim_start_matches('_');
        if exponent.starts_with(|digit: char| digit.is_ascii_digit()) {
            end = run(text.len() - exponent.len());
        }
    }
    end
}

/// The number with no unit, and what stands behind its digits.
fn split_number(written: &str, span: Span) -> Result<(Number, &str), Box<Diagnostic>> {
    let (digits, suffix) = written.split_at(digits_length(written));
    let (digits, radix) = (digits.replace('_', ""), radix(written));
    if radix != 10 && (digits.len() == 2 || !digits[2..].chars().all(|digit| digit.is_digit(radix)))
    {
        let message = format!("{} is not a number in base {radix}", quoted(written));
        return Err(error(span, message)
            .help("`0x` starts a number in base 16, `0o` in 8 and `0b` in 2")
            .into());
    }
    let is_whole = radix != 10 || !digits.contains(['.', 'e', 'E']);
    Ok((Number { digits, is_whole, unit: None }, suffix))
}

pub fn number(written: &str, span: Span) -> Result<Number, Box<Diagnostic>> {
    let (number, suffix) = split_number(written, span)?;
    let unit = match suffix.trim_start() {
        "" => return Ok(number),
        "ms" => NumberUnit::Milliseconds,
        "s" => NumberUnit::Seconds,
        "min" => NumberUnit::Minutes,
        "h" => NumberUnit::Hours,
        "t" => NumberUnit::Ticks,
        "%" => NumberUnit::Percent,
        _ => {
            return Err(unknown_unit(&written[..written.len() - suffix.len()], suffix, span).into());
        }
    };
    Ok(Number { unit: Some(unit), ..number })
}

/// `35hz`.
pub fn rate(written: &str, span: Span) -> Result<Number, Box<Diagnostic>> {
    let (number, suffix) = split_number(written, span)?;
    if suffix == "hz" {
        return Ok(number);
    }
    let error = error(span, "the rate of a clock is written in `hz`");
    Err(Box::new(if suffix.is_empty() || unit_meant(suffix) == Some("hz") {
        rewrite(error, format!("{}hz", number.digits))
    } else {
        error.help("give the ticks in a second: `clock 60hz;`")
    }))
}

fn unknown_unit(digits: &str, suffix: &str, span: Span) -> Diagnostic {
    let is_type = suffix.strip_prefix(['f', 'i', 'u']).is_some_and(|bits| {
        matches!(bits, "8" | "16" | "32" | "64" | "128" | "size") || suffix == "f"
    });
    if is_type {
        let error = error(span, format!("a number takes no type suffix such as `{suffix}`"))
            .note("a number takes the type of the place where it goes");
        return rewrite(error, digits.trim_end_matches('_').to_owned());
    }
    let error = error(span, format!("unknown unit {}", quoted(suffix)));
    match unit_meant(suffix) {
        Some("hz") => {
            error.note("only a `clock` has a rate").help("give the period, such as `100ms`")
        }
        Some(unit) => rewrite(error.note(UNITS), format!("{digits}{unit}")),
        None => error.help(UNITS),
    }
}

fn rewrite(error: Diagnostic, replacement: String) -> Diagnostic {
    let span = error.span;
    error.help(format!("write {}", quoted(&replacement))).fix(span, replacement)
}

/// The unit that a word probably stands for. `m` is left out: it may as well be metres.
pub fn unit_meant(word: &str) -> Option<&'static str> {
    Some(match word.to_ascii_lowercase().as_str() {
        "ms" | "msec" | "msecs" | "millis" | "millisecond" | "milliseconds" => "ms",
        "s" | "sec" | "secs" | "second" | "seconds" => "s",
        "min" | "mins" | "minute" | "minutes" => "min",
        "h" | "hr" | "hrs" | "hour" | "hours" => "h",
        "t" | "tic" | "tics" | "tick" | "ticks" | "frame" | "frames" => "t",
        "pct" | "percent" => "%",
        "hz" | "fps" | "hertz" => "hz",
        _ => return None,
    })
}

/// The `#` marks of the raw string that `text` starts with.
fn raw_marks(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('r')?;
    let (marks, rest) = rest.split_at(length_while(rest, |mark| mark == '#'));
    rest.starts_with('"').then_some(marks)
}

pub fn starts_string(text: &str) -> bool {
    text.starts_with('"') || raw_marks(text).is_some()
}

/// Of the string that `text` starts with, if it does and the string ends.
pub fn string_length(text: &str) -> Option<usize> {
    if let Some(marks) = raw_marks(text) {
        let opening = marks.len() + 2;
        return Some(opening + text[opening..].find(&format!("\"{marks}"))? + 1 + marks.len());
    }
    let mut bytes = text.strip_prefix('"')?.bytes();
    loop {
        match bytes.next()? {
            b'"' => return Some(text.len() - bytes.len()),
            b'\\' => drop(bytes.next()),
            _ => {}
        }
    }
}

fn contents(string: &str) -> &str {
    let closing = raw_marks(string).map_or(1, |marks| marks.len() + 1);
    &string[closing + usize::from(string.starts_with('r'))..string.len() - closing]
}

/// The value of a whole string literal, or the bytes of an escape that Rust does not have.
pub fn unescape(string: &str) -> Result<String, Range<usize>> {
    let mut rest = contents(string);
    let mut value = String::new();
    while let Some((plain, escaped)) = rest.split_once('\\').filter(|_| string.starts_with('"')) {
        value.push_str(&plain.replace("\r\n", "\n"));
        if escaped.starts_with(['\n', '\r']) {
            rest = escaped.trim_ascii_start();
            continue;
        }
        let offset = string.len() - 1 - escaped.len();
        let width = escaped.chars().next().map_or(0, char::len_utf8);
        let (character, length) = escape(escaped).ok_or(offset - 1..offset + width)?;
        value.push(character);
        rest = &escaped[length..];
    }
    Ok(value + &rest.replace("\r\n", "\n"))
}

/// What the text behind a `\` stands for, and how much of it does.
fn escape(text: &str) -> Option<(char, usize)> {
    let code = |digits: &str| {
        let is_plain = !digits.starts_with('+');
        char::from_u32(u32::from_str_radix(&digits.replace('_', ""), 16).ok().filter(|_| is_plain)?)
    };
    Some(match text.chars().next()? {
        'n' => ('\n', 1),
        'r' => ('\r', 1),
        't' => ('\t', 1),
        '0' => ('\0', 1),
        same @ ('\\' | '"' | '\'') => (same, 1),
        'x' => (code(text.get(1..3)?).filter(char::is_ascii)?, 3),
        'u' => {
            let (digits, _) = text.strip_prefix("u{")?.split_once('}')?;
            (code(digits)?, digits.len() + 3)
        }
        _ => return None,
    })
}

/// The path in an import. A `\` parts folders there, doubled or not, so `"parts\new.fsm"` holds
/// no line break.
pub fn path(string: &str) -> String {
    let unescaped = string.contains("\\u{").then(|| unescape(string).ok()).flatten();
    unescaped.unwrap_or_else(|| contents(string).replace("\\\\", "/")).replace('\\', "/")
}
