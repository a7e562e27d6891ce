//! The characters of a user's text that must not be shown as they are.

/// Whether it could steer a terminal, break a line, or reorder the text around it.
pub fn is_disruptive(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}
