use std::cell::Cell;

/// SplitMix64. It draws through `&self`, so that draws can nest inside one expression.
#[derive(Clone, Debug)]
pub struct Rng(Cell<u64>);

impl Rng {
    pub fn new(seed: u64) -> Self {
        Self(Cell::new(seed))
    }

    pub fn bits(&self) -> u64 {
        self.0.set(self.0.get().wrapping_add(0x9E37_79B9_7F4A_7C15));
        let mix = |bits: u64, shift: u32, factor: u64| (bits ^ bits >> shift).wrapping_mul(factor);
        let bits = mix(self.0.get(), 30, 0xBF58_476D_1CE4_E5B9);
        mix(mix(bits, 27, 0x94D0_49BB_1331_11EB), 31, 1)
    }

    /// A number in `0..limit`, or 0 if there is none.
    pub fn below(&self, limit: usize) -> usize {
        (self.bits() % limit.max(1) as u64) as usize
    }

    /// A number in `low..=high`, or `high` if that is the lower.
    pub fn between(&self, low: usize, high: usize) -> usize {
        high - self.below(high.saturating_sub(low) + 1)
    }

    /// True `percent` times in a hundred.
    pub fn chance(&self, percent: u32) -> bool {
        self.bits() % 100 < percent.into()
    }

    /// One of a list that is not empty.
    pub fn pick<T: Copy>(&self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// One of the items, if there are any.
    pub fn choose<T>(&self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let items: Vec<T> = items.into_iter().collect();
        let index = self.below(items.len());
        items.into_iter().nth(index)
    }

    /// What `make` gives `percent` times in a hundred, and otherwise no text.
    pub(crate) fn maybe(&self, percent: u32, make: impl FnOnce() -> String) -> String {
        if self.chance(percent) { make() } else { String::new() }
    }
}
