//! Equality and `Hash`.

use std::hash::{Hash, Hasher};

use crate::ms;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point(f32, f32);

fsm_lang::fsm! {
    type Id = u32;
    type Place = Point;

    machine Scout {
        input alarm: bool;
        event Go(load: f32);
        event Back;
        event Next;
        var level: f32;
        var friend: Id;

        state Home { on Go(load) -> Away { level = load * 0; } }
        state Away {
            var steps: u32;
            on Back -> Home;
            every 10ms { steps += 1; }
            when alarm for 5s -> Home;
            parallel Busy {
                state Legs { state Walk { on Next -> Run; } state Run { after 9s -> Walk; } }
                state Eyes { var blinks: time; tick { blinks += dt; } }
            }
        }
    }

    machine Reader {
        event Turn;
        event Close;
        state Book {
            on Close -> Shelf;
            state One { on Turn -> Two; }
            state Two;
        }
        state Shelf { on Turn -> history Book; }
    }

    machine Walker {
        var goal: Place;
        state Walk;
    }
}

use reader::Reader;
use scout::{Event, Scout};

struct Body;

impl scout::Host for Body {
    fn alarm(&self) -> bool {
        true
    }
}
impl reader::Host for Body {}
impl walker::Host for Body {}

/// Keeps what it is fed, and refuses numbers, whose bytes would depend on the platform.
#[derive(Default)]
struct Bytes(Vec<u8>);

macro_rules! refuse {
    ($($method:ident: $ty:ty),*) => {$(
        fn $method(&mut self, _: $ty) {
            panic!("fed a native `{}`", stringify!($ty));
        }
    )*};
}

impl Hasher for Bytes {
    fn finish(&self) -> u64 {
        self.0.len() as u64
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0.extend(bytes);
    }

    refuse!(write_u16: u16, write_u32: u32, write_u64: u64, write_u128: u128, write_usize: usize);
}

fn bytes(value: &impl Hash) -> Vec<u8> {
    let mut hasher = Bytes::default();
    value.hash(&mut hasher);
    hasher.0
}

#[track_caller]
fn assert_same<T: PartialEq + Hash + std::fmt::Debug>(left: &T, right: &T, is_same: bool) {
    assert_eq!(left == right, is_same, "{left:?} and {right:?}");
    assert_eq!(bytes(left) == bytes(right), is_same, "{left:?} and {right:?}");
}

fn with_level(level: f32) -> Scout {
    let mut scout = Scout::start(&mut Body, 0);
    scout.vars_mut().level = level;
    scout
}

#[test]
fn what_an_inactive_state_left_behind_makes_no_difference() {
    let mut travelled = with_level(0.0);
    travelled.send(&mut Body, Event::Go { load: 1.0 });
    let set_out = travelled.clone();
    travelled.step(&mut Body, ms(30));
    assert_same(&travelled, &set_out, false);
    travelled.send(&mut Body, Event::Next);
    travelled.step(&mut Body, ms(30));
    travelled.send(&mut Body, Event::Back);
    assert_same(&travelled, &with_level(0.0), true);
    travelled.send(&mut Body, Event::Go { load: 1.0 });
    assert_same(&travelled, &set_out, true);
}

#[test]
fn history_does_make_a_difference() {
    let after = |events: &[reader::Event]| {
        let mut reader = Reader::start(&mut Body, 0);
        events.iter().for_each(|&event| assert!(reader.send(&mut Body, event)));
        reader
    };
    use reader::Event::{Close, Turn};
    assert_same(&after(&[Close]), &after(&[Turn, Close]), false);
    assert_same(&after(&[Close]), &after(&[Close, Turn, Close]), true);
}

#[test]
fn floats_compare_by_their_bits_with_all_nans_as_one() {
    assert_same(&with_level(f32::NAN), &with_level(f32::from_bits(0xFFC0_1234)), true);
    assert_same(&with_level(0.0), &with_level(-0.0), false);
    assert_same(&with_level(1.0), &with_level(1.0_f32.next_up()), false);
}

#[test]
fn numbers_are_hashed_as_little_endian_bytes() {
    let mut scout = with_level(f32::from_bits(0x1122_3344));
    scout.vars_mut().friend = 0x5566_7788;
    scout.send(&mut Body, Event::Next);
    let fed = bytes(&scout);
    for number in [[0x44, 0x33, 0x22, 0x11], [0x88, 0x77, 0x66, 0x55]] {
        assert!(fed.windows(4).any(|window| window == number), "{fed:x?}");
    }
}

#[test]
fn a_host_type_without_hash_costs_only_hash() {
    assert!(implements!(Scout: Hash) && !implements!(walker::Walker: Hash));
    let still = walker::Walker::start(&mut Body, 0);
    let mut sent = still.clone();
    assert_eq!(sent, still);
    sent.vars_mut().goal = Point(1.0, 2.0);
    assert_ne!(sent, still);
}

#[test]
fn debug_names_the_child_that_a_state_remembers() {
    let mut brain = Reader::start(&mut Body, 0);
    brain.send(&mut Body, reader::Event::Turn);
    brain.send(&mut Body, reader::Event::Close);
    assert_eq!(format!("{brain:?}"), "Reader { active: [Shelf], history_of_Book: Two }");
}
