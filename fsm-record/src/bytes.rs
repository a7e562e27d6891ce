//! The parts of the binary form. `page/bytes.js` reads them.

/// A run of equal bytes that is shorter than this costs more to skip than to repeat.
const SHORTEST_SKIP: usize = 3;

pub trait Put {
    /// Seven bits a byte, the lowest first.
    fn put_number(&mut self, number: u64);
    fn put_text(&mut self, text: &str);
    fn put_f32(&mut self, value: f32);
    /// The length of `new`, and then pairs of how much of `old` to keep and what comes next.
    fn put_patch(&mut self, old: &[u8], new: &[u8]);
}

impl Put for Vec<u8> {
    fn put_number(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.push(number as u8);
    }

    fn put_text(&mut self, text: &str) {
        self.put_number(text.len() as u64);
        self.extend_from_slice(text.as_bytes());
    }

    fn put_f32(&mut self, value: f32) {
        self.extend_from_slice(&value.to_le_bytes());
    }

    fn put_patch(&mut self, old: &[u8], new: &[u8]) {
        self.put_number(new.len() as u64);
        let kept_from = |start: usize| {
            let old = old.get(start..).unwrap_or_default();
            old.iter().zip(&new[start..]).take_while(|(old, new)| old == new)
        };
        let mut start = 0;
        while start < new.len() {
            let changed = start + kept_from(start).count();
            let is_worth_skipping = |&at: &usize| kept_from(at).nth(SHORTEST_SKIP - 1).is_some();
            let end = (changed..new.len()).find(is_worth_skipping).unwrap_or(new.len());
            self.put_number((changed - start) as u64);
            self.put_number((end - changed) as u64);
            self.extend_from_slice(&new[changed..end]);
            start = end;
        }
    }
}
