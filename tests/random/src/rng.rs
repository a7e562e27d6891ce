use std::cell::RefCell;

/// A seeded generator that draws through `&self`, so that draws can nest inside one expression.
#[derive(Clone, Debug)]
pub struct Rng(RefCell<fastrand::Rng>);

impl Rng {
    pub fn new(seed: u64) -> Self {
        Self(RefCell::new(fastrand::Rng::with_seed(seed)))
    }

    pub fn bits(&self) -> u64 {
        self.0.borrow_mut().u64(..)
    }

    /// A number in `0..limit`, or 0 if there is none.
    pub fn below(&self, limit: usize) -> usize {
        // fastrand's `usize` gives another sequence on 32-bit targets.
        self.0.borrow_mut().u64(..limit.max(1) as u64) as usize
    }

    /// A number in `low..=high`, or `high` if that is the lower.
    pub fn between(&self, low: usize, high: usize) -> usize {
        high - self.below(high.saturating_sub(low) + 1)
    }

    /// True `percent` times in a hundred.
    pub fn chance(&self, percent: u32) -> bool {
        self.0.borrow_mut().u32(..100) < percent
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
