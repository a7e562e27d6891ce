//! Between offsets in bytes and the protocol's positions, whose columns count UTF-16 units.

use lsp_types::{Position, Range};

pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let ends = text.match_indices(['\n', '\r']).map(|(offset, _)| offset);
        let ends = ends.filter(|&offset| !text[offset..].starts_with("\r\n"));
        Self { text, starts: [0].into_iter().chain(ends.map(|offset| offset + 1)).collect() }
    }

    /// A position past the end of its line, or of the text, stands for that end.
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.starts.get(position.line as usize) else {
            return self.text.len();
        };
        let mut units = 0;
        let is_reached = |character: char| {
            units += character.len_utf16();
            units > position.character as usize || matches!(character, '\n' | '\r')
        };
        self.text[start..].find(is_reached).map_or(self.text.len(), |length| start + length)
    }

    pub fn range(&self, bytes: std::ops::Range<usize>) -> Range {
        Range { start: self.position(bytes.start), end: self.position(bytes.end) }
    }

    fn position(&self, offset: usize) -> Position {
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let start = self.starts[line];
        let before = self.text[start..].char_indices().take_while(|(at, _)| start + at < offset);
        let character = before.map(|(_, character)| character.len_utf16() as u32).sum();
        Position { line: line as u32, character }
    }
}
