//! A machine that waits in every way there is, and notes all that it does and when.

use fastrand::Rng;
use fsm_runtime::{Drive, Machine, Time};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// Starts a wait of this length.
    Wait(Time),
    /// Is noted, and leaves the wait as it is.
    Poke(u32),
    /// No rule wants it.
    Ignored,
    Die,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deed {
    Start,
    Tick,
    TimeUp,
    Called,
    Got(Event),
    Exit,
}

/// A deed, with the sentry's age and the length of the step.
pub type Note = (Deed, Time, Time);

pub trait Host {
    /// A pushed input.
    fn bell(&self) -> bool {
        false
    }

    fn note(&mut self, note: Note);
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Body {
    pub bell: bool,
    pub notes: Vec<Note>,
}

impl Body {
    pub fn deeds(&self) -> Vec<Deed> {
        self.notes.iter().map(|note| note.0).collect()
    }
}

impl Host for Body {
    fn bell(&self) -> bool {
        self.bell
    }

    fn note(&mut self, note: Note) {
        self.notes.push(note);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Duty {
    /// Until `left` is zero.
    Wait,
    /// The same, but it asks to be woken too early.
    Doze,
    /// The same, with a `tick`.
    Walk,
    /// Until the bell rings.
    Listen,
    Done,
}

/// With `SLEEPS` off, it claims that it never can. With few `STATES` a crowd has a loop for each,
/// and with none the machine claims to have no `tick`.
#[derive(Clone, Debug, PartialEq)]
pub struct Sentry<const SLEEPS: bool = true, const STATES: usize = 16> {
    pub duty: Duty,
    pub left: Time,
    pub age: Time,
    /// Its own waits are below 2^`bits` units. With none, it listens after each wait.
    bits: usize,
    rng: Rng,
}

/// The seed of a sentry that does nothing until it is told.
pub const OBEDIENT: u64 = 0;

/// The seed of a sentry that picks its own duties.
pub fn restless(bits: usize, number: usize) -> u64 {
    (number << 8 | bits) as u64
}

/// A time below 2^`bits` units. Each magnitude is as likely as any other, and half of the times lie
/// at or beside a power of two, where the wheel's buckets and epochs end.
pub fn random_time(rng: &mut Rng, bits: usize) -> Time {
    let power = 1_u64 << rng.usize(..bits);
    Time::from_units(if rng.bool() { power - 1 + rng.u64(..3) } else { power + rng.u64(..power) })
}

impl<const SLEEPS: bool, const STATES: usize> Sentry<SLEEPS, STATES> {
    fn choose(&mut self) {
        use Duty::{Doze, Listen, Wait, Walk};
        (self.duty, self.left) = match self.bits {
            0 => (Listen, Time::ZERO),
            bits => (
                [Wait, Wait, Wait, Doze, Walk, Listen][self.rng.usize(..6)],
                random_time(&mut self.rng, bits),
            ),
        };
    }
}

impl<const SLEEPS: bool, const STATES: usize> Machine for Sentry<SLEEPS, STATES> {
    type Event = Event;

    const FSM_CAN_SLEEP: bool = SLEEPS;
    const FSM_TICKS: bool = STATES > 0;
    const FSM_STATES: usize = STATES;

    fn fsm_main_tag(&self) -> usize {
        self.duty as usize * (STATES / 5) + self.bits % 3
    }

    fn is_done(&self) -> bool {
        self.duty == Duty::Done
    }

    fn skip(&mut self, dt: impl Into<Time>) {
        if !self.is_done() {
            let dt = dt.into();
            self.age += dt;
            self.left -= dt;
        }
    }
}

impl<const SLEEPS: bool, const STATES: usize, H: Host + ?Sized> Drive<H>
    for Sentry<SLEEPS, STATES>
{
    fn start(host: &mut H, seed: u64) -> Self {
        let (bits, rng) = (usize::from(seed as u8), Rng::with_seed(seed));
        let mut sentry = Self { duty: Duty::Listen, left: Time::ZERO, age: Time::ZERO, bits, rng };
        sentry.choose();
        host.note((Deed::Start, Time::ZERO, Time::ZERO));
        sentry
    }

    fn step(&mut self, host: &mut H, dt: impl Into<Time>) {
        let dt = dt.into();
        self.skip(dt);
        let deed = match self.duty {
            Duty::Listen if host.bell() => Deed::Called,
            Duty::Wait | Duty::Doze | Duty::Walk if self.left.is_zero() => Deed::TimeUp,
            Duty::Walk => Deed::Tick,
            _ => return,
        };
        host.note((deed, self.age, dt));
        if deed != Deed::Tick {
            self.choose();
        }
    }

    fn send(&mut self, host: &mut H, event: Event) -> bool {
        match event {
            _ if self.is_done() => return false,
            Event::Ignored => return false,
            Event::Wait(length) => (self.duty, self.left) = (Duty::Wait, length),
            Event::Poke(_) => {}
            Event::Die => self.duty = Duty::Done,
        }
        host.note((Deed::Got(event), self.age, Time::ZERO));
        true
    }

    fn stop(self, host: &mut H) {
        host.note((Deed::Exit, self.age, Time::ZERO));
    }

    fn next_wake(&self, host: &H) -> Option<Time> {
        match self.duty {
            Duty::Wait => Some(self.left),
            Duty::Doze => Some(self.left / 2),
            Duty::Walk => Some(Time::ZERO),
            Duty::Listen => host.bell().then_some(Time::ZERO),
            Duty::Done => None,
        }
    }
}
