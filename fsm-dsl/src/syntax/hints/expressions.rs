//! Mistakes in numbers, strings and operators.

use super::{Failure, Kind, List, Mistake, Rule, advise, error, quoted};
use crate::syntax::literal::unit_meant;

/// Operators that the language lacks, and what to write instead.
const MISSING_OPERATORS: &[(&[&str], &str)] = &[
    (
        &["%", "%=", "mod"],
        "write `rem(a, b)`; `%` only makes a percentage of a literal, as in `25%`",
    ),
    (&["++"], "write `x += 1;`"),
    (&["--"], "write `x -= 1;`"),
    (&["*="], "write `x = x * y;`"),
    (&["/="], "write `x = x / y;`"),
    (&["**"], "multiply, as in `x * x`"),
    (&["&"], "there are no bit operators: join conditions with `&&`, and test bits in a `sensor`"),
    (&["|"], "there are no bit operators: join conditions with `||`, and test bits in a `sensor`"),
    (
        &["~"],
        "there are no bit operators: negate a condition with `!`, and flip bits in a `sensor`",
    ),
    (
        &["^"],
        "there are no bit operators or powers: write `x * x`, or `a != b` for either condition",
    ),
    (
        &["<<", ">>", "&=", "|=", "^=", "<<=", ">>="],
        "there are no bit operators: let the host work on bits, in a `sensor` or an `action`",
    ),
    (&["?"], "write `if condition { a } else { b }`"),
];

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_' || byte == b'.')
}

pub fn space_before_unit(failure: &Failure) -> Option<Mistake> {
    let (number, here) = (failure.at(-1), failure.found);
    if number.kind != Kind::Number || !is_digits(number.text) {
        return None;
    }
    let right = format!("{}{}", number.text, unit_meant(failure.at(0).text)?);
    failure.rewrite(here - 1..here + 1, &right, "a unit follows its number with no space")
}

pub fn decimal_comma(failure: &Failure) -> Option<Mistake> {
    let (whole, rest, here) = (failure.at(-1), failure.at(1), failure.found);
    let is_number = whole.kind == Kind::Number && rest.kind == Kind::Number;
    if !(is_number && failure.at(0).text == "," && failure.touches(0) && failure.touches(1)) {
        return None;
    }
    let [decimal, grouped] = [".", "_"].map(|mark| format!("{}{mark}{}", whole.text, rest.text));
    let mistake = failure.rewrite(here - 1..here + 2, &decimal, "a number cannot hold a comma")?;
    let may_be_thousands = rest.text.bytes().take_while(u8::is_ascii_digit).count() == 3;
    if !may_be_thousands || whole.text.starts_with('0') {
        return Some(mistake);
    }
    let help =
        format!("write {} for a fraction, or {} for thousands", quoted(&decimal), quoted(&grouped));
    advise(mistake.error.span, mistake.error.message, help)
}

/// `.5`, and `1.s`.
pub fn bare_point(failure: &Failure) -> Option<Mistake> {
    let (before, behind, here) = (failure.at(-1), failure.at(1), failure.found);
    let message = "a decimal point needs a digit on each side";
    match (failure.at(0).text, before.kind, behind.kind) {
        (".", Kind::Number, Kind::Word) if is_digits(before.text) => failure.rewrite(
            here - 1..here + 2,
            &format!("{}.0{}", before.text, behind.text),
            message,
        ),
        (".", _, Kind::Number) => {
            failure.rewrite(here..here + 2, &format!("0.{}", behind.text), message)
        }
        _ => None,
    }
}

/// The grammar takes the word for a name, and so fails behind it.
pub fn not_word(failure: &Failure) -> Option<Mistake> {
    let word = failure.at(-1).text;
    let message = format!("{} does not negate a condition", quoted(word));
    if !word.eq_ignore_ascii_case("not") {
        return None;
    }
    // `not` binds more loosely than a comparison, and `!` more tightly.
    let (tokens, here, mut depth) = (failure.tokens, failure.found, 0);
    let end = (here..).find(|&index| {
        let text = tokens.get(index).text;
        depth += i32::from(text == "(") - i32::from(text == ")");
        let is_joint = matches!(text, "&&" | "||" | "and" | "or" | "for" | ",");
        depth < 0 || is_joint && depth == 0 || matches!(text, "->" | "{" | "}" | ";" | "")
    })?;
    let compares = |index| {
        let text = tokens.get(index).text;
        matches!(text, "==" | "!=" | "<" | "<=" | ">" | ">=" | "within" | "beyond")
    };
    if (here..end).any(compares) {
        failure.rewrite(here - 1..end, &format!("!({})", tokens.text_of(here..end)), &message)
    } else {
        failure.rewrite(here - 1..here, "!", &message)
    }
}

pub fn missing_operator(failure: &Failure) -> Option<Mistake> {
    let here = failure.found;
    let around = here.saturating_sub(1)..here + 1;
    [here..here + 2, around, here..here + 1, here.saturating_sub(1)..here].into_iter().find_map(
        |tokens| {
            let written = failure.tokens.text_of(tokens.clone());
            let (_, help) = MISSING_OPERATORS.iter().find(|(marks, _)| marks.contains(&written))?;
            // The grammar reads `8 % n` as a percentage, and so fails behind the `%`.
            let is_infix =
                failure.at(0).kind == Kind::Number || failure.touches(-1) == failure.touches(0);
            let is_operator = tokens.start > failure.keyword
                && (tokens.end > here || is_infix)
                && (failure.list == List::Statements
                    || failure.expects(Rule::operator)
                    || failure.is_helped_by(tokens.clone(), "-"));
            is_operator.then(|| {
                advise(
                    failure.tokens.span(tokens),
                    format!("there is no operator `{written}`"),
                    *help,
                )
            })?
        },
    )
}

pub fn single_quotes(failure: &Failure) -> Option<Mistake> {
    let (tokens, opening) = (failure.tokens, failure.found);
    if failure.at(0).text != "'" {
        return None;
    }
    let line = (opening + 1..tokens.len()).take_while(|&index| tokens.indentation(index).is_none());
    let closing = line.filter(|&index| tokens.get(index).text == "'").last()?;
    let span = tokens.span(opening..closing + 1);
    let inside = tokens.source[span.range()].trim_matches('\'');
    let error =
        error(span, "a string cannot stand in single quotes").help("use double quotes: `\"`");
    let error = error.fix(span, format!("\"{}\"", inside.replace('"', "\\\"")));
    // An error in an escape must be found at the same place as in the source.
    Some(if inside.contains('"') { Mistake::unsure(error) } else { Mistake::sure(error) })
}
