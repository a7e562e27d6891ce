use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;
use core::num::NonZeroU32;

/// Names one agent of a [`Crowd<M>`](super::Crowd), for as long as that agent is there.
///
/// A later agent may get the same [`index`](Self::index), but never the same id. Two crowds of one
/// machine type hand out the same ids, so in the wrong one an id is stale or names someone else.
///
/// ```
#[doc = minefield!()]
/// mines.remove(ids[0]);
/// let heir = mines.spawn(&mut Spot, 0);
/// assert!(heir.index() == ids[0].index() && heir != ids[0]);
/// ```
pub struct AgentId<M> {
    index: u32,
    generation: NonZeroU32,
    machine: PhantomData<fn() -> M>,
}

impl<M> AgentId<M> {
    #[inline]
    pub(super) const fn new(index: u32, generation: NonZeroU32) -> Self {
        Self { index, generation, machine: PhantomData }
    }

    /// The agent's place in the game's own arrays. Indices count from 0 and free ones are reused,
    /// so they stay below the most agents that the crowd has held at once.
    ///
    /// ```
    #[doc = minefield!()]
    /// let owners = ["red", "blue", "red"];
    /// assert_eq!(owners[ids[1].index()], "blue");
    /// ```
    #[inline]
    #[must_use]
    pub const fn index(self) -> usize {
        self.index as usize
    }

    #[inline]
    pub(super) const fn generation(self) -> NonZeroU32 {
        self.generation
    }

    fn key(self) -> (u32, NonZeroU32) {
        (self.index, self.generation)
    }
}

// Derives would ask the same traits of `M`.
impl<M> Clone for AgentId<M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M> Copy for AgentId<M> {}

impl<M> PartialEq for AgentId<M> {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl<M> Eq for AgentId<M> {}

impl<M> PartialOrd for AgentId<M> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// By index, and the earlier agent first.
impl<M> Ord for AgentId<M> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl<M> Hash for AgentId<M> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl<M> fmt::Debug for AgentId<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AgentId({}v{})", self.index, self.generation)
    }
}
