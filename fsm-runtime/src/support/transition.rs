//! Where a transition aims, and what it did.
//!
//! States are numbered in the order written, from the machine's 0, so the states inside any one
//! form a range of ids.

/// How much of a state's memory a transition restores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum History {
    Ignored,
    Shallow,
    Deep,
}

/// Where an entry is heading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ResolvedTarget {
    pub state: u16,
    pub history: History,
}

impl ResolvedTarget {
    #[inline]
    pub const fn at(state: u16) -> Self {
        Self { state, history: History::Ignored }
    }

    #[inline]
    pub const fn history(state: u16) -> Self {
        Self { state, history: History::Shallow }
    }

    #[inline]
    pub const fn deep_history(state: u16) -> Self {
        Self { state, history: History::Deep }
    }

    /// The target after `history` is restored, where `child` is the child that the state remembers,
    /// or 0 for none.
    #[inline]
    pub const fn recall(self, child: u16) -> Option<Self> {
        match (self.history, child) {
            (History::Ignored, _) | (_, 0) => None,
            (History::Shallow, _) => Some(Self::at(child)),
            (History::Deep, _) => Some(Self::deep_history(child)),
        }
    }

    /// The aim for the region of `parallel` whose ids run from `region` to `last`.
    #[inline]
    pub const fn for_region(self, parallel: u16, region: u16, last: u16) -> Self {
        if region <= self.state && self.state <= last {
            self
        } else if self.state == parallel && matches!(self.history, History::Deep) {
            Self::deep_history(region)
        } else {
            Self::at(region)
        }
    }
}

/// What a turn or an event did. An outcome that did more compares as less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Outcome(u8);

impl Outcome {
    pub const NOTHING: Self = Self(u8::MAX);
    /// A rule fired and took no transition.
    pub const FIRED: Self = Self(u8::MAX - 1);

    /// A transition whose outermost entered state lies at `depth`.
    #[inline]
    pub const fn entered(depth: u8) -> Self {
        Self(depth)
    }

    #[inline]
    pub const fn fired(self) -> bool {
        self.0 != Self::NOTHING.0
    }

    #[inline]
    pub const fn moved(self) -> bool {
        self.0 < Self::FIRED.0
    }

    /// Whether the state at `depth` around the rule was left or restarted.
    #[inline]
    pub const fn left(self, depth: u8) -> bool {
        self.0 <= depth
    }

    #[inline]
    #[must_use]
    pub const fn and(self, other: Self) -> Self {
        if other.0 < self.0 { other } else { self }
    }
}
