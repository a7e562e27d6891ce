//! A bound on work. It is counted in steps of search, so that results do not depend on the computer.

use std::cell::Cell;

use crate::ir::Machine;

/// A budget grows with the machine, up to a limit.
const STEPS_PER_MACHINE: usize = 200_000;
const STEPS_PER_BYTE: usize = 50;
const STEPS_PER_PART: usize = 1_000;
const MOST_STEPS: usize = 20_000_000;

pub struct Budget {
    full: usize,
    steps_left: Cell<usize>,
}

impl Budget {
    pub fn of(Machine { states, rules, span, .. }: &Machine) -> Self {
        let steps =
            (states.len() + rules.len()) * STEPS_PER_PART + span.range().len() * STEPS_PER_BYTE;
        let full = (STEPS_PER_MACHINE + steps).min(MOST_STEPS);
        Self { full, steps_left: Cell::new(full) }
    }

    pub fn refill(&self) {
        self.steps_left.set(self.full);
    }

    pub fn steps_left(&self) -> usize {
        self.steps_left.get()
    }

    /// Returns whether any are left.
    pub fn spend(&self, steps: usize) -> bool {
        self.steps_left.set(self.steps_left().saturating_sub(steps));
        self.steps_left() > 0
    }
}
