//! Mends the mistakes whose meaning is plain and parses again, so that what stands behind them is
//! checked too. A repair is written over a copy of the text and moves nothing, so every span still
//! points into the user's file.

use super::scanner::{self, is_name_part};
use super::tokens::Tokens;
use super::tree::File;
use super::{MOST_ERRORS, build, nesting};
use crate::diagnostic::{Diagnostic, Fix};

/// A round finds one mistake in each element, and parses the whole file.
const MOST_ROUNDS: usize = 12;
const MOST_BYTES_PARSED_AGAIN: usize = 1 << 20;

pub struct Mistake {
    pub error: Diagnostic,
    /// Only if it is safe to go on as though this had been written.
    pub repair: Option<Fix>,
}

impl Mistake {
    /// Its fix, if it has one, is certainly what was meant.
    pub fn sure(error: Diagnostic) -> Self {
        Self { repair: error.fix.clone(), error }
    }

    pub fn unsure(error: Diagnostic) -> Self {
        Self { error, repair: None }
    }
}

/// Adds to `errors`, which holds the scanner's.
pub fn parse(tokens: &mut Tokens, errors: &mut Vec<Diagnostic>) -> File {
    let mut rounds_left = MOST_ROUNDS.min(MOST_BYTES_PARSED_AGAIN / tokens.text.len().max(1));
    let mut has_guessed_braces = false;
    loop {
        let (file, mistakes) = match nesting::check(tokens) {
            // The guess went by the indentation, which has now proved a poor guide.
            Ok(indentation) if has_guessed_braces && !indentation.is_tidy => {
                return File::unusable();
            }
            Ok(_) => build::file(tokens),
            Err(mistake) => {
                has_guessed_braces = true;
                (File::unusable(), vec![*mistake])
            }
        };
        let may_go_on = rounds_left > 0 && errors.len() + mistakes.len() < MOST_ERRORS;
        let mut text = if mistakes.is_empty() { String::new() } else { tokens.text.clone() };
        let (mut repaired, mut left) = (Vec::new(), Vec::new());
        for Mistake { error, repair } in mistakes {
            let is_known = errors.iter().any(|earlier| earlier.span == error.span);
            let is_echo = repair.is_none()
                && errors.iter().any(|earlier| tokens.share_a_line(earlier.span, error.span));
            if is_known || is_echo {
                continue;
            }
            let repair = repair.filter(|_| may_go_on);
            let is_repaired = repair.is_some_and(|repair| overwrite(&mut text, &repair));
            if is_repaired { &mut repaired } else { &mut left }.push(error);
        }
        let rescanned =
            (!repaired.is_empty()).then(|| scanner::scan(tokens.file, &text, &mut Vec::new()));
        errors.append(&mut repaired);
        let Some(Some(rescanned)) = rescanned else {
            errors.append(&mut left);
            return file;
        };
        (tokens.text, tokens.row) = (rescanned.text, rescanned.row);
        rounds_left -= 1;
    }
}

/// Takes the room that it lacks from the blanks behind and before it. False if there is too little.
fn overwrite(text: &mut String, Fix { span, replacement }: &Fix) -> bool {
    let (before, behind) = (&text[..span.start as usize], &text[span.end as usize..]);
    let room = |blanks: usize, would_merge: bool| blanks.saturating_sub(usize::from(would_merge));
    let (previous, next) = (before.trim_ascii_end(), behind.trim_ascii_start());
    let room_before = room(
        before.len() - previous.len(),
        previous.ends_with(is_name_part) && replacement.starts_with(is_name_part),
    );
    let room_behind = room(
        behind.len() - next.len(),
        next.starts_with(is_name_part) && replacement.ends_with(is_name_part),
    );
    let lacking = replacement.len().saturating_sub(span.range().len());
    if lacking > room_before + room_behind || !replacement.is_ascii() {
        return false;
    }
    let taken_behind = lacking.min(room_behind);
    let place = before.len() - (lacking - taken_behind)..span.end as usize + taken_behind;
    let padding = " ".repeat(place.len() - replacement.len());
    text.replace_range(place, &format!("{replacement}{padding}"));
    true
}
