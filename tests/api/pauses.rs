//! `suspend while` and `defer`, as a game sees them.

use std::hash::{BuildHasher, Hash, RandomState};

use fsm_lang::trace::{Trace, Tracer};
use fsm_lang::{Machine, Time};

use crate::ms;

fsm_lang::fsm! {
    enum Facing = crate::Direction { Left, Right }

    machine Porter {
        event Carry(weight: f32, to: Facing);
        action carry(weight: f32);
        var frozen: bool;

        state Busy {
            suspend while frozen;
            defer Carry up to 1;
            after 1s -> Idle;
        }
        state Idle {
            on Carry(weight, _) { carry(weight); }
        }
    }
}

use porter::{Event, Porter};

#[derive(Default)]
struct Log(Vec<String>);

impl Tracer for Log {
    fn trace(&mut self, trace: &Trace<'_>) {
        self.0.push(trace.kind.to_string());
    }
}

impl porter::Host for Log {
    fn carry(&mut self, _: f32) {}

    fn fsm_tracer(&mut self) -> Option<&mut dyn Tracer> {
        Some(self)
    }
}

const fn carry(weight: f32) -> Event {
    Event::Carry { weight, to: crate::Direction::Left }
}

#[test]
fn a_trace_shows_what_stands_still_and_what_is_kept() {
    let log = &mut Log::default();
    let mut brain = Porter::start(log, 0);
    log.0.clear();
    brain.vars_mut().frozen = true;
    assert_eq!([1.0, 2.0].map(|weight| brain.send(log, carry(weight))), [true, false]);
    brain.vars_mut().frozen = false;
    brain.step(log, ms(5000));
    log.0.retain(|line| !line.starts_with('`'));
    let expected = [
        "event Carry(1, Left)",
        "pass over Busy: it is suspended",
        "defer Carry in Busy",
        "suspend Busy",
        "event Carry(2, Left)",
        "pass over Busy: it is suspended",
        "drop Carry: no room to defer it",
        "step 5s",
        "resume Busy",
    ];
    assert_eq!(log.0, expected);
}

#[test]
fn time_that_is_skipped_stands_still_too() {
    let log = &mut Log::default();
    let mut brain = Porter::start(log, 0);
    brain.vars_mut().frozen = true;
    assert_eq!(brain.next_wake(log), Some(Time::ZERO));
    brain.step(log, ms(400));
    assert_eq!(brain.next_wake(log), None);
    let before = brain.clone();
    brain.skip(ms(5000));
    brain.fsm_skip_unobserved(ms(5000));
    assert_eq!(brain, before);
    brain.vars_mut().frozen = false;
    assert_eq!(brain.next_wake(log), Some(Time::ZERO));
    brain.step(log, ms(5000));
    assert_eq!(brain.next_wake(log), Some(ms(600)));
}

#[test]
fn kept_floats_are_compared_as_vars_are() {
    let holding = |weight| {
        let log = &mut Log::default();
        let mut brain = Porter::start(log, 0);
        brain.send(log, carry(weight));
        brain
    };
    let hasher = RandomState::new();
    assert_eq!(holding(f32::NAN), holding(-f32::NAN));
    assert_eq!(hasher.hash_one(holding(f32::NAN)), hasher.hash_one(holding(-f32::NAN)));
    assert_ne!(holding(1.0), holding(2.0));
}

#[test]
fn only_the_host_types_that_are_kept_need_a_hash() {
    fsm_lang::fsm! {
        type Place = [f32; 2];

        machine Keeps {
            event Go(to: Place);
            state Busy { defer Go up to 2; after 1s -> Busy; }
        }

        machine Passes {
            event Go(to: Place);
            event Halt;
            state Busy { defer Halt up to 2; on Go -> Busy; }
        }
    }
    assert!(!implements!(keeps::Keeps: Hash));
    assert!(implements!(passes::Passes: Hash));
}

#[test]
fn states_that_are_never_active_together_share_their_room() {
    fsm_lang::fsm! {
        machine Twice {
            event Order(site: u32);
            state Dig { defer Order up to 8; after 1s -> Haul; }
            state Haul { defer Order up to 8; after 1s -> Dig; }
        }
    }
    assert_eq!(size_of::<twice::Twice>(), 8 + 8 * 8);
}
