//! Between offsets in bytes and the protocol's positions, whose columns count UTF-16 units.

use lsp_types::{Position, Range};

pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
    /// Behind each character outside ASCII: the offset, and how many more bytes than units there
    /// are so far. With it a column is quick to find on a line of any length.
    surplus: Vec<(usize, usize)>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let ends = text.match_indices(['\n', '\r']).map(|(offset, _)| offset);
        let ends = ends.filter(|&offset| !text[offset..].starts_with("\r\n"));
        let starts = [0].into_iter().chain(ends.map(|offset| offset + 1)).collect();
        let wide = text.char_indices().filter(|(_, character)| !character.is_ascii());
        let surplus = wide.scan(0, |total, (offset, character)| {
            *total += character.len_utf8() - character.len_utf16();
            Some((offset + character.len_utf8(), *total))
        });
        Self { text, starts, surplus: surplus.collect() }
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
        let character = self.units_before(offset) - self.units_before(self.starts[line]);
        Position { line: line as u32, character: character as u32 }
    }

    fn units_before(&self, offset: usize) -> usize {
        let passed = &self.surplus[..self.surplus.partition_point(|&(end, _)| end <= offset)];
        offset - passed.last().map_or(0, |&(_, total)| total)
    }
}
