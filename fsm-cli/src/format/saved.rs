//! The encoding, byte-order mark and line ends that a file was saved with.

/// Each mark with the bytes in a code unit, longest first.
const MARKS: [(&[u8], usize); 5] = [
    (&[0xFF, 0xFE, 0, 0], 4),
    (&[0, 0, 0xFE, 0xFF], 4),
    (&[0xEF, 0xBB, 0xBF], 1),
    (&[0xFF, 0xFE], 2),
    (&[0xFE, 0xFF], 2),
];

pub struct SavedAs {
    mark: &'static [u8],
    unit_bytes: usize,
    line_end: &'static str,
}

impl SavedAs {
    pub fn of(bytes: &[u8]) -> Self {
        let found = MARKS.into_iter().find(|(mark, _)| bytes.starts_with(mark));
        let (mark, unit_bytes) = found.unwrap_or((&[], 1));
        let mut saved = Self { mark, unit_bytes, line_end: "\n" };
        saved.line_end = saved.commonest_line_end(&bytes[mark.len()..]);
        saved
    }

    /// `text` has lines that end in `\n`.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        [self.mark, &self.units(&text.replace('\n', self.line_end))].concat()
    }

    fn units(&self, text: &str) -> Vec<u8> {
        let mut bytes: Vec<u8> = match self.unit_bytes {
            1 => text.into(),
            2 => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.chars().map(u32::from).flat_map(u32::to_be_bytes).collect(),
        };
        if self.mark.starts_with(&[0xFF]) {
            bytes.chunks_mut(self.unit_bytes).for_each(<[u8]>::reverse);
        }
        bytes
    }

    fn commonest_line_end(&self, bytes: &[u8]) -> &'static str {
        let count = |end: &str| {
            let end = self.units(end);
            bytes.windows(end.len()).step_by(self.unit_bytes).filter(|it| *it == end).count()
        };
        let both = count("\r\n");
        // Of equals, the last wins.
        let counts = [(count("\r") - both, "\r"), (both, "\r\n"), (count("\n") - both, "\n")];
        counts.into_iter().max_by_key(|(count, _)| *count).map_or("\n", |(_, end)| end)
    }
}
