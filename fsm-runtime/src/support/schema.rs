//! A machine described by name, for saves and hot reload. `S` is a string, borrowed or owned.

use crate::{Percent, Time};

/// The type of something that is saved or that passes to or from the host.
#[derive(Clone, Copy, Debug)]
pub enum Type<S> {
    Bool,
    I32,
    U32,
    F32,
    Time,
    Percent,
    /// Its name, and its variants with spaces between.
    Enum(S, S),
    Host(S),
}

/// A value whose type is known only at run time. `X` holds a value of any host type.
#[derive(Clone, Copy, Debug)]
pub enum Dynamic<X> {
    Bool(bool),
    I32(i32),
    U32(u32),
    F32(f32),
    Time(Time),
    Percent(Percent),
    /// Its position in its enum.
    Variant(u32),
    Host(X),
}

/// A name, with the ones that `#[was]` gives.
#[derive(Clone, Copy, Debug)]
pub struct Name<S> {
    pub current: S,
    /// With spaces between.
    pub former: S,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateKind {
    Leaf,
    Compound,
    Parallel,
}

#[derive(Clone, Copy, Debug)]
pub struct StateRow<S> {
    pub name: Name<S>,
    pub kind: StateKind,
    pub place: super::StateInfo,
    /// The clock that holds its `elapsed`.
    pub clock: usize,
    pub remembers: bool,
}

/// A var, a timer, a periodic sensor, a param or a field.
#[derive(Clone, Copy, Debug)]
pub struct Slot<S> {
    pub owner: u16,
    pub name: Name<S>,
    pub ty: Type<S>,
}

/// A rule that counts time.
#[derive(Clone, Copy, Debug)]
pub struct RuleRow<S> {
    pub id: u32,
    pub state: u16,
    pub trigger: S,
    pub timing: Timing,
}

#[derive(Clone, Copy, Debug)]
pub enum Timing {
    /// An `after` that needs nothing but its state's `elapsed`.
    Fixed {
        delay: Time,
    },
    After {
        clock: usize,
        can_be_spent: bool,
    },
    Every {
        clock: usize,
    },
    Sustained {
        clock: usize,
    },
}

/// What a running machine holds. States and vars are in the order of their ids.
#[derive(Clone, Copy, Debug)]
pub struct Schema<'a, S> {
    pub states: &'a [StateRow<S>],
    pub vars: &'a [Slot<S>],
    pub rules: &'a [RuleRow<S>],
    pub timers: &'a [Slot<S>],
    pub sensors: &'a [Slot<S>],
    pub track_count: usize,
    pub clock_count: usize,
}

/// What a restored machine still has to do, with its host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repair {
    /// Give the var its initialiser.
    Var(u32),
    /// Work the time of the `after` or `every` out again, from its state's `elapsed`.
    Rule(u32),
    /// Enter the initial states inside this active one.
    Begin(u16),
    /// Enter this region.
    Enter(u16),
}

impl<X> Dynamic<X> {
    /// The same value with a host value in another form, if it has that form.
    pub fn try_map_host<Y>(self, convert: impl FnOnce(X) -> Option<Y>) -> Option<Dynamic<Y>> {
        match self.map_host(convert) {
            Dynamic::Host(None) => None,
            value => Some(value.map_host(Option::unwrap)),
        }
    }

    pub fn map_host<Y>(self, convert: impl FnOnce(X) -> Y) -> Dynamic<Y> {
        match self {
            Self::Bool(value) => Dynamic::Bool(value),
            Self::I32(value) => Dynamic::I32(value),
            Self::U32(value) => Dynamic::U32(value),
            Self::F32(value) => Dynamic::F32(value),
            Self::Time(value) => Dynamic::Time(value),
            Self::Percent(value) => Dynamic::Percent(value),
            Self::Variant(index) => Dynamic::Variant(index),
            Self::Host(value) => Dynamic::Host(convert(value)),
        }
    }
}

impl<S: AsRef<str>> Name<S> {
    pub fn is(&self, name: &str) -> bool {
        self.current.as_ref() == name
    }

    pub fn was(&self, name: &str) -> bool {
        self.former.as_ref().split_whitespace().any(|former| former == name)
    }
}

impl<'a, S: AsRef<str>> Schema<'a, S> {
    pub fn machine_name(&self) -> &'a str {
        self.states[0].name.current.as_ref()
    }

    pub fn children(&self, state: u16) -> impl Iterator<Item = u16> + Clone {
        let last = move |state: u16| self.states[usize::from(state)].place.last;
        let inside = move |child: u16| Some(child).filter(|&child| child <= last(state));
        core::iter::successors(inside(state + 1), move |&child| inside(last(child) + 1))
    }

    /// The child that has the name, or else had it.
    pub fn child_called(&self, state: u16, name: &str) -> Option<u16> {
        let name_of = |child: &u16| &self.states[usize::from(*child)].name;
        let current = self.children(state).find(|child| name_of(child).is(name));
        current.or_else(|| self.children(state).find(|child| name_of(child).was(name)))
    }

    /// The state at `Alive.Patrol`; the machine's own path is empty.
    pub fn state_at(&self, path: &str) -> Option<u16> {
        let mut names = path.split('.').filter(|_| !path.is_empty());
        names.try_fold(0, |state, name| self.child_called(state, name))
    }
}
