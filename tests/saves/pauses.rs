//! States that stand still and events that states keep, through saves, patches and hot reload.

use std::hash::{BuildHasher, RandomState};

use fsm_lang::save::{ChangeKind, Save};
use fsm_lang::{Live, Time};
use serde::{Deserialize, Serialize};

const SECOND: Time = Time::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Ticket(u32);

#[derive(Default)]
pub struct Desk {
    frozen: bool,
    next_ticket: u32,
    log: Vec<u32>,
}

macro_rules! version {
    ($name:ident: $($source:tt)*) => {
        mod $name {
            fsm_lang::fsm! { #[serde] $($source)* }
            pub use clerk::*;

            impl Host for super::Desk {
                fn frozen(&self) -> bool {
                    self.frozen
                }
                fn ticket(&mut self) -> super::Ticket {
                    self.next_ticket += 1;
                    super::Ticket(self.next_ticket)
                }
                fn log(&mut self, line: u32) {
                    self.log.push(line);
                }
                fn file(&mut self, ticket: super::Ticket) {
                    self.log.push(100 + ticket.0);
                }
            }
        }
    };
}

/// A later version of the clerk, which has `$busy` in its state `Busy`.
macro_rules! patched {
    ($name:ident { $($busy:tt)* } $($more:tt)*) => {
        version! { $name:
            type Ticket = crate::pauses::Ticket;

            #[allow(unused)]
            machine Clerk {
                input frozen: bool;
                sensor ticket: Ticket;
                event Order(n: u32);
                action log(line: u32);
                action file(ticket: Ticket);

                state Busy { $($busy)* after 2s -> Idle; }
                state Idle { on Order(n) { log(n); } }
                $($more)*
            }
        }
    };
}

version!(first: #[live] "machines/clerk.fsm");

patched! {
    smaller { defer Order up to 1; }
    event Filed(it: Ticket);
    on Filed(it) { file(it); }
}

patched! {
    wider { suspend while frozen; defer Order up to 3; defer Filed up to 2; }
    private event Filed(it: Ticket, is_urgent: bool);
}

/// One second into `Busy`, standing still, with two orders and a ticket between them.
fn busy_clerk() -> (first::Clerk, Desk) {
    let mut desk = Desk::default();
    let mut brain = first::Clerk::start(&mut desk, 0);
    brain.step(&mut desk, SECOND);
    desk.frozen = true;
    for event in [first::Event::Order { n: 1 }, first::Event::Stamp, first::Event::Order { n: 2 }] {
        assert!(brain.send(&mut desk, event));
    }
    desk.frozen = false;
    (brain, desk)
}

#[test]
fn a_loaded_brain_stands_still_and_keeps_its_events_in_order() {
    let (brain, _) = busy_clerk();
    let copies: [first::Clerk; 2] = [
        serde_json::from_str(&serde_json::to_string(&brain).unwrap()).unwrap(),
        postcard::from_bytes(&postcard::to_stdvec(&brain).unwrap()).unwrap(),
    ];
    let hasher = RandomState::new();
    for mut copy in copies {
        assert_eq!((&copy, hasher.hash_one(&copy)), (&brain, hasher.hash_one(&brain)));
        let desk = &mut Desk::default();
        copy.step(desk, SECOND * 5);
        assert_eq!(copy.state(), first::State::Busy);
        copy.step(desk, SECOND);
        assert_eq!(desk.log, [1, 101, 2]);
    }
}

#[test]
fn brains_differ_by_what_they_keep_and_not_by_what_they_kept() {
    let run = |orders: &[u32], time| {
        let desk = &mut Desk::default();
        let mut brain = first::Clerk::start(desk, 0);
        let kept = orders.iter().filter(|&&n| brain.send(desk, first::Event::Order { n })).count();
        assert_eq!(kept, orders.len().min(3));
        brain.step(desk, time);
        brain
    };
    assert_ne!(run(&[1, 2], SECOND), run(&[2, 1], SECOND));
    assert_eq!(run(&[1, 2, 3], SECOND), run(&[1, 2, 3, 4], SECOND));
    assert_eq!(run(&[1, 2], SECOND * 2), run(&[], SECOND * 2));
}

#[test]
fn what_a_patched_state_cannot_keep_is_raised() {
    let (brain, mut desk) = busy_clerk();
    let (mut brain, report) = smaller::Clerk::restore(&mut desk, &brain.save().unwrap()).unwrap();
    let expected = "\
the deferred event `Busy.Filed` is no longer deferred by its state, and was raised
the deferred event `Busy.Order` no longer has room in its state, and was raised
";
    assert_eq!((report.to_string().as_str(), &desk.log[..]), (expected, &[101][..]));
    brain.step(&mut desk, SECOND);
    assert_eq!(desk.log, [101, 1]);
}

#[test]
fn an_event_that_has_gained_a_field_is_reported_as_dropped() {
    let (brain, mut desk) = busy_clerk();
    let save = brain.save().unwrap();
    let (mut brain, report) = wider::Clerk::restore(&mut desk, &save).unwrap();
    let changes: Vec<_> = report.changes().iter().map(|it| (it.kind, it.path.as_str())).collect();
    assert_eq!(changes, [(ChangeKind::EventDropped, "Busy.Filed")]);
    (0..2).for_each(|_| brain.step(&mut desk, SECOND));
    assert_eq!(desk.log, [1, 2]);
    assert!(serde_json::from_value::<wider::Clerk>(serde_json::to_value(save).unwrap()).is_err());
}

#[test]
fn a_save_in_which_an_inactive_state_keeps_an_event_is_refused() {
    let mut json = serde_json::to_value(busy_clerk().0).unwrap();
    json["deferred"][0]["state"] = "Idle".into();
    let save: Save = serde_json::from_value(json).unwrap();
    let error = first::Clerk::restore(&mut Desk::default(), &save).unwrap_err();
    assert!(error.to_string().contains("damaged: `Idle`"), "{error}");
}

#[test]
fn a_reload_raises_the_host_values_that_a_lost_state_kept() {
    let (brain, mut desk) = busy_clerk();
    let (mut live, report) =
        Live::<first::Clerk>::restore(&mut desk, &brain.save().unwrap()).unwrap();
    assert!(report.is_empty() && live.save() == brain.save());
    // Far more host values pass through than the brain holds, so their handles are renumbered.
    (0..100).for_each(|_| _ = live.send(&mut desk, first::Event::Stamp));
    live.fsm_edit(
        "type Ticket = crate::pauses::Ticket;
        machine Clerk {
            event Order(n: u32);
            private event Filed(it: Ticket);
            action log(line: u32);
            action file(ticket: Ticket);
            state Idle { on Order(n) { log(n); } on Filed(it) { file(it); } }
        }",
    );
    live.step(&mut desk, SECOND);
    assert_eq!(desk.log, [1, 101, 2, 102]);
}
