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
#[derive(Clone, Copy, Debug, PartialEq)]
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
    Final,
    Compound,
    Parallel,
    /// A state with a `do`. Its children are hidden, and have no names: one for each wait, and a
    /// `Final`. The fingerprint changes with the tokens of the `do`.
    Sequence {
        fingerprint: u64,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct StateRow<S> {
    pub name: Name<S>,
    pub kind: StateKind,
    pub place: super::StateInfo,
    /// The clock that holds its `elapsed`.
    pub clock: usize,
    pub remembers: bool,
    pub has_exit: bool,
    pub has_on_done: bool,
}

/// A var, a timer, a periodic sensor, a param or a field.
#[derive(Clone, Copy, Debug)]
pub struct Slot<S> {
    pub owner: u16,
    pub name: Name<S>,
    pub ty: Type<S>,
}

/// A var that is a local of a `do`, and the range of hidden states in which it holds a value.
#[derive(Clone, Copy, Debug)]
pub struct LocalRow {
    pub var: usize,
    pub start: u16,
    pub end: u16,
}

/// A rule that counts time.
#[derive(Clone, Copy, Debug)]
pub struct RuleRow<S> {
    pub id: u32,
    pub state: u16,
    pub trigger: S,
    /// The text of its target and its block.
    pub effect: S,
    pub timing: Timing,
    pub clock: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    After,
    Every,
    Sustained,
}

/// An event, public or private.
#[derive(Clone, Copy, Debug)]
pub struct EventRow<S> {
    pub name: S,
    /// For a private event, the state that is the machine which declares it.
    pub owner: u16,
    /// Where its fields lie in [`Schema::fields`].
    pub first_field: usize,
    pub field_count: usize,
}

/// A `defer`.
#[derive(Clone, Copy, Debug)]
pub struct DeferralRow {
    pub state: u16,
    pub event: usize,
    pub capacity: usize,
}

/// What a running machine holds. States and vars are in the order of their ids.
#[derive(Clone, Copy, Debug)]
pub struct Schema<'a, S> {
    pub states: &'a [StateRow<S>],
    pub vars: &'a [Slot<S>],
    pub locals: &'a [LocalRow],
    pub rules: &'a [RuleRow<S>],
    pub timers: &'a [Slot<S>],
    pub sensors: &'a [Slot<S>],
    pub events: &'a [EventRow<S>],
    pub fields: &'a [Slot<S>],
    pub deferrals: &'a [DeferralRow],
    /// All that has `#[was]`, for the names that stand in rules and in values.
    pub renames: &'a [Name<S>],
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
    /// Enter this state, but none inside it.
    Enter(u16),
    /// Enter the initial states inside this active one.
    Begin(u16),
    /// Make a state active as it was saved, now that the state around it has been entered.
    Resume { state: u16, track: u16 },
    /// Queue the completion of this state.
    Complete(u16),
}

impl<S: AsRef<str>> Type<S> {
    pub fn name(&self) -> &str {
        match self {
            Self::Bool => "bool",
            Self::I32 => "i32",
            Self::U32 => "u32",
            Self::F32 => "f32",
            Self::Time => "time",
            Self::Percent => "percent",
            Self::Enum(name, _) | Self::Host(name) => name.as_ref(),
        }
    }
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

    /// The vars that the state declares, with their positions.
    pub fn vars_of(&self, state: u16) -> impl Iterator<Item = (usize, &'a Slot<S>)> {
        let own = self.vars.iter().enumerate().filter(move |(_, slot)| slot.owner == state);
        own.filter(|(index, _)| self.locals.iter().all(|local| local.var != *index))
    }

    pub fn fields_of(&self, event: &EventRow<S>) -> &'a [Slot<S>] {
        &self.fields[event.first_field..][..event.field_count]
    }

    pub fn children(&self, state: u16) -> impl Iterator<Item = u16> + Clone {
        let last = move |state: u16| self.states[usize::from(state)].place.last;
        let inside = move |child: u16| Some(child).filter(|&child| child <= last(state));
        core::iter::successors(inside(state + 1), move |&child| inside(last(child) + 1))
    }
}

/// Looks names up through [`Schema::renames`].
pub trait Renames {
    /// Whether what is called `own` today is or was called `name`.
    fn is_or_was(&self, own: &str, name: &str) -> bool;

    /// Which of `own` has the name, or else had it.
    fn position<'a>(
        &self,
        mut own: impl Iterator<Item = &'a str> + Clone,
        name: &str,
    ) -> Option<usize> {
        let current = own.clone().position(|own| own == name);
        current.or_else(|| own.position(|own| self.is_or_was(own, name)))
    }
}

impl<S: AsRef<str>> Renames for [Name<S>] {
    fn is_or_was(&self, own: &str, name: &str) -> bool {
        own == name || self.iter().any(|it| it.is(own) && it.was(name))
    }
}
