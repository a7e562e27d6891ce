//! New contents for a file, with the byte-order mark and the line ends that it was saved with.

use fsm_dsl::source::as_saved;

const MARK: &str = "\u{FEFF}";

/// The file `old` with `text` in place of its own. `text` has lines that end in `\n`.
pub fn replaced(old: &[u8], text: &str) -> Vec<u8> {
    let (old_text, _) = as_saved(old);
    let text = with_line_ends_of(&old_text, text);
    if text == old_text { old.to_vec() } else { as_utf8(old, &text) }
}

/// The file `old` with `text` at its end.
pub fn appended(old: &[u8], text: &str) -> Vec<u8> {
    let (old_text, _) = as_saved(old);
    as_utf8(old, &format!("{old_text}{}", with_line_ends_of(&old_text, text)))
}

fn as_utf8(old: &[u8], text: &str) -> Vec<u8> {
    let mark = if old.starts_with(MARK.as_bytes()) { MARK } else { "" };
    format!("{mark}{text}").into_bytes()
}

fn with_line_ends_of(old: &str, text: &str) -> String {
    let [cr, both, lf] = ["\r", "\r\n", "\n"].map(|end| old.matches(end).count());
    // Of equals, the last wins.
    let commonest = [(cr - both, "\r"), (both, "\r\n"), (lf - both, "\n")]
        .into_iter()
        .max_by_key(|(count, _)| *count);
    text.replace('\n', commonest.map_or("\n", |(_, end)| end))
}
