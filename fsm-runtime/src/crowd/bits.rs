use alloc::vec::Vec;

/// The number of bits in a word. The agents whose indices share a word are a *block*.
pub(super) const WORD: usize = u64::BITS as usize;

/// The positions of the set bits of a word, lowest first.
#[derive(Clone, Copy)]
pub(super) struct Bits(pub u64);

impl Iterator for Bits {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let position = self.0.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(position)
    }
}

/// A set of indices that is quick to walk in order, however sparse it is.
#[derive(Clone)]
pub(super) struct IndexSet {
    pub words: Vec<u64>,
    /// A bit for each word that may be other than zero.
    pub summary: Vec<u64>,
}

impl IndexSet {
    pub const fn new() -> Self {
        Self { words: Vec::new(), summary: Vec::new() }
    }

    /// Makes room for all indices below `end`.
    pub fn grow(&mut self, end: usize) {
        self.words.resize(end.div_ceil(WORD), 0);
        self.summary.resize(self.words.len().div_ceil(WORD), 0);
    }

    #[inline]
    pub fn insert(&mut self, index: usize) {
        let word = index / WORD;
        self.words[word] |= 1 << (index % WORD);
        self.summary[word / WORD] |= 1 << (word % WORD);
    }

    #[inline]
    pub fn remove(&mut self, index: usize) {
        self.words[index / WORD] &= !(1 << (index % WORD));
    }

    /// Marks every word as one that may be other than zero.
    pub fn mark_all_words(&mut self) {
        (0..self.words.len()).for_each(|word| self.summary[word / WORD] |= 1 << (word % WORD));
    }

    pub fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }
}
