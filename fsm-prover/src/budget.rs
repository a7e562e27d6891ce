//! Work is counted, not timed, so that a verdict is the same on every machine.

use std::cell::Cell;

/// A unit of work is about that of evaluating one operand.
#[derive(Debug)]
pub struct Budget {
    spent: Cell<u64>,
    limit: Cell<u64>,
}

impl Budget {
    pub fn new(limit: u64) -> Self {
        Self { spent: Cell::new(0), limit: Cell::new(limit) }
    }

    pub fn charge(&self, work: usize) {
        self.spent.set(self.spent.get() + work as u64);
    }

    pub fn spent(&self) -> u64 {
        self.spent.get()
    }

    pub fn left(&self) -> u64 {
        self.limit.get().saturating_sub(self.spent.get())
    }

    pub fn is_spent(&self) -> bool {
        self.left() == 0
    }

    /// Runs `task` with at most `share` of what is left.
    pub fn within<T>(&self, share: u64, task: impl FnOnce() -> T) -> T {
        let limit = self.limit.get();
        self.limit.set(limit.min(self.spent.get().saturating_add(share)));
        let outcome = task();
        self.limit.set(limit);
        outcome
    }
}
