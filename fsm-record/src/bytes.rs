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
        // Plain loops, since games are mostly recorded in debug builds.
        let (shared, mut at) = (old.len().min(new.len()), 0);
        while at < new.len() {
            let start = at;
            while at < shared && old[at] == new[at] {
                at += 1;
            }
            let (changed, mut equal) = (at, 0);
            while at < new.len() && equal < SHORTEST_SKIP {
                equal = if at < shared && old[at] == new[at] { equal + 1 } else { 0 };
                at += 1;
            }
            at -= if equal == SHORTEST_SKIP { equal } else { 0 };
            self.put_number((changed - start) as u64);
            self.put_number((at - changed) as u64);
            self.extend_from_slice(&new[changed..at]);
        }
    }
}
