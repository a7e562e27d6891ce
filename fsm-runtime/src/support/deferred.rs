use core::fmt::{self, Debug};
use core::mem::discriminant;

/// An enum with a variant for each `defer` of a machine, which holds the event's fields.
pub trait Deferral: Copy {
    /// The state that keeps it.
    fn state(self) -> u16;
}

/// The events that states keep. The compiler proves that `N` is enough.
///
/// They are sorted by state and then by arrival, so two brains whose states keep the same events
/// are equal.
#[derive(Clone, PartialEq, Hash)]
pub struct Deferred<T, const N: usize>([Option<T>; N]);

impl<T: Deferral, const N: usize> Deferred<T, N> {
    pub const EMPTY: Self = Self([None; N]);

    pub fn iter(&self) -> impl Iterator<Item = T> {
        self.0.iter().map_while(|slot| *slot)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut().flatten()
    }

    /// Keeps `event` unless its state has `capacity` of its kind already.
    pub fn keep(&mut self, event: T, capacity: usize) -> bool {
        let alike = self.iter().filter(|it| discriminant(it) == discriminant(&event)).count();
        let (length, place) =
            (self.iter().count(), self.iter().filter(|it| it.state() <= event.state()).count());
        let Some(later) = self.0.get_mut(place..=length).filter(|_| alike < capacity) else {
            return false;
        };
        later.rotate_right(1);
        later[0] = Some(event);
        true
    }

    /// Takes out the oldest event that `state` keeps.
    #[inline]
    pub fn take(&mut self, state: u16) -> Option<T> {
        let (place, length) =
            (self.iter().position(|it| it.state() == state)?, self.iter().count());
        let event = self.0[place].take();
        self.0[place..length].rotate_left(1);
        event
    }
}

impl<T: Deferral + Debug, const N: usize> Debug for Deferred<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
