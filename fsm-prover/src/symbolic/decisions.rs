//! The ways that one call can go, enumerated depth first by running it again and again.

#[derive(Clone, Debug, Default)]
pub struct Decisions {
    /// Each with the number of its alternatives.
    taken: Vec<(u32, u32)>,
    position: usize,
}

impl Decisions {
    /// One of `count` alternatives: the one that was taken here before, or else the first.
    pub fn take(&mut self, count: usize) -> usize {
        if count <= 1 {
            return 0;
        }
        if self.position == self.taken.len() {
            self.taken.push((0, count as u32));
        }
        self.position += 1;
        // A call that runs out of budget can take other decisions than it did before.
        (self.taken[self.position - 1].0 as usize).min(count - 1)
    }

    pub fn position(&self) -> usize {
        self.position
    }

    /// Gives up the other alternatives of the decisions from `position` on.
    pub fn close_from(&mut self, position: usize) {
        self.taken[position..].iter_mut().for_each(|(taken, count)| *count = *taken + 1);
    }

    /// The same way, to be run again.
    pub fn rewound(&self) -> Self {
        Self { taken: self.taken.clone(), position: 0 }
    }

    /// Moves on to the next way, if there is one.
    pub fn advance(&mut self) -> bool {
        self.position = 0;
        while let Some((taken, count)) = self.taken.pop() {
            if taken + 1 < count {
                self.taken.push((taken + 1, count));
                return true;
            }
        }
        false
    }
}
