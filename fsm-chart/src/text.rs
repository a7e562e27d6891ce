//! Breaking text into lines, and measuring them.

use unicode_width::UnicodeWidthStr;

/// Where lines are broken, in columns. A longer word stays whole.
pub const LABEL_COLUMNS: usize = 30;
pub const NOTE_COLUMNS: usize = 34;

const PHRASE_STARTS: [&str; 6] = [" && ", " || ", " if ", " when ", " for ", " / "];

pub fn wrap(text: &str, columns: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for clause in text.lines() {
        let mut line = String::new();
        for phrase in phrases(clause) {
            let pieces =
                if phrase.width() > columns { phrase.split(' ').collect() } else { vec![phrase] };
            for piece in pieces {
                if !line.is_empty() && line.width() + 1 + piece.width() > columns {
                    lines.push(std::mem::take(&mut line));
                }
                line += if line.is_empty() { "" } else { " " };
                line += piece;
            }
        }
        lines.push(line);
    }
    lines
}

/// The parts that read best when each is kept on one line.
fn phrases(clause: &str) -> Vec<&str> {
    let (mut phrases, mut start) = (Vec::new(), 0);
    let (mut depth, mark) = (0, clause.len() - clause.trim_start_matches("× ").len());
    for (index, character) in clause.char_indices() {
        depth += i32::from(character == '(') - i32::from(character == ')');
        let starts_phrase = |word| clause[index..].starts_with(word);
        // A rule's mark and its number stay with its first word.
        if depth == 0 && index > mark + "(10)".len() && PHRASE_STARTS.into_iter().any(starts_phrase)
        {
            phrases.push(&clause[start..index]);
            start = index + 1;
        }
    }
    phrases.push(&clause[start..]);
    phrases
}

/// In a monospaced font of `size`, whose letters are at most 0.61 em wide.
pub fn width(line: &str, size: i32) -> i32 {
    // Letters outside ASCII may come from another font, and be wider than their columns.
    let foreign = line.chars().filter(|it| !it.is_ascii() && *it > '\u{52F}').count();
    ((line.width() * 61 + foreign * 20) * size as usize).div_ceil(100) as i32
}

/// Replaces what XML forbids, and what would reorder the text around it.
pub fn printable(character: char) -> char {
    match character {
        '\n' => '\n',
        '\t' => ' ',
        '\u{FFFE}' | '\u{FFFF}' => '\u{FFFD}',
        _ if fsm_runtime::support::is_disruptive(character) => '\u{FFFD}',
        _ => character,
    }
}

pub fn escape_xml(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars().map(printable) {
        match character {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            _ => escaped.push(character),
        }
    }
    escaped
}
