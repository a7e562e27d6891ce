//! A `do` through saves, patches and hot reload.

use fsm_lang::save::{ChangeKind, Report, Save};
use fsm_lang::{Live, Time};

/// It has no `Default`, which a binding does not need.
#[derive(Clone, Copy, Debug, PartialEq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Foe(u32);

macro_rules! version {
    ($module:ident = $($call:tt)*) => {
        mod $module {
            fsm_lang::fsm! { $($call)* }

            impl archer::Host for super::Body {
                fn draw(&mut self) {
                    self.0.push((0, 0));
                }

                fn shoot(&mut self, foe: super::Foe, arrow: i32) {
                    self.0.push((foe.0, arrow));
                }
            }
        }
    };
    // A patch in which `Fight` has these members.
    ($module:ident: $($members:tt)*) => {
        version! { $module =
            #[serde]
            type Foe = crate::sequences::Foe;
            #[allow(unused, dead_end, unreachable_state)]
            machine Archer {
                event Seen(foe: Foe);
                action draw();
                action shoot(foe: Foe, arrow: i32);
                state Fight { $($members)* }
                final Over;
            }
        }
    };
}

version!(
    release = #[serde]
    #[live]
    "machines/archer.fsm"
);
version!(restyled:
    do {
        draw(); // Comments, spaces and a last comma do not count.
        wait on Seen( foe, );
        for arrow in 1 ..= 3 {
            wait 1s;
            shoot(foe, arrow,);
        }
    }
    on done -> Over;
);
version!(changed: do { draw(); wait on Seen(foe); for arrow in 1..=4 { wait 1s; shoot(foe, arrow); } });
version!(plain: after 9s -> Over;);

use release::archer::{Archer, Event, State};

#[derive(Default)]
struct Body(Vec<(u32, i32)>);

const HALF: Time = Time::from_millis(500);

fn after_halves(count: u32) -> Archer {
    let body = &mut Body::default();
    let mut brain = Archer::start(body, 0);
    brain.send(body, Event::Seen { foe: Foe(7) });
    (0..count).for_each(|_| brain.step(body, HALF));
    brain
}

fn kinds(report: &Report) -> Vec<(ChangeKind, &str)> {
    report.changes().iter().map(|change| (change.kind, &*change.path)).collect()
}

#[test]
fn the_waits_appear_in_no_api() {
    let brain = after_halves(3);
    assert_eq!((State::ALL, brain.state()), ([State::Fight, State::Over], State::Fight));
    assert!(release::archer::Group::ALL.is_empty());
    assert!(brain.is_in(State::Fight) && brain.active().eq([State::Fight]));
    assert!(format!("{brain:?}").starts_with("Archer { active: [Fight], "));
    assert_ne!(brain, after_halves(5));
}

#[test]
fn a_save_holds_the_place_and_the_locals_in_scope() {
    let saved = serde_json::to_value(after_halves(3)).unwrap();
    let expected = serde_json::json!({
        "fingerprint": "8738622883466035303",
        "waits_before": 1,
        "time": { "due_in": 504_000 },
        "locals": { "arrow": { "i32": 2 }, "foe": { "host": ["Foe", "(7)"] } },
    });
    assert_eq!(saved["states"]["Fight"]["sequence"], expected);
    assert_eq!(saved["states"].as_object().unwrap().len(), 2);
    for brain in [Archer::start(&mut Body::default(), 0), after_halves(3), after_halves(9)] {
        let bytes = postcard::to_allocvec(&brain).unwrap();
        assert_eq!(postcard::from_bytes::<Archer>(&bytes).unwrap(), brain);
    }
}

#[test]
fn a_reformatted_sequence_goes_on() {
    let (body, save) = (&mut Body::default(), after_halves(3).save().unwrap());
    let (mut brain, report) = restyled::archer::Archer::restore(body, &save).unwrap();
    assert_eq!(kinds(&report), []);
    (0..3).for_each(|_| brain.step(body, HALF));
    assert_eq!((&body.0[..], brain.is_done()), (&[(7, 2), (7, 3)][..], true));
}

#[test]
fn a_changed_or_new_sequence_begins_and_a_lost_one_is_reported() {
    let (body, save) = (&mut Body::default(), after_halves(3).save().unwrap());
    let (mut brain, report) = changed::archer::Archer::restore(body, &save).unwrap();
    assert_eq!(report.to_string(), "the `do` of `Fight` has changed, and began again\n");
    brain.step(body, HALF);
    assert_eq!(body.0, [(0, 0)]);

    let (brain, report) = plain::archer::Archer::restore(body, &save).unwrap();
    assert!(kinds(&report).contains(&(ChangeKind::SequenceDropped, "Fight")));
    let (_, report) = Archer::restore(body, &brain.save().unwrap()).unwrap();
    assert!(kinds(&report).contains(&(ChangeKind::SequenceReset, "Fight")));
    assert_eq!(body.0, [(0, 0), (0, 0)]);
}

#[test]
fn a_damaged_place_or_local_begins_it_again() {
    let json = serde_json::to_string(&after_halves(3)).unwrap();
    for (old, new) in [
        ("\"foe\"", "\"other\""),
        ("\"waits_before\":1", "\"waits_before\":3"),
        ("\"waits_before\":1", "\"waits_before\":0"),
    ] {
        let (body, json) = (&mut Body::default(), json.replace(old, new));
        assert!(serde_json::from_str::<Archer>(&json).is_err());
        let save: Save = serde_json::from_str(&json).unwrap();
        let (mut brain, report) = Archer::restore(body, &save).unwrap();
        assert_eq!(kinds(&report), [(ChangeKind::SequenceReset, "Fight")]);
        brain.step(body, HALF);
        assert_eq!(body.0, [(0, 0)]);
    }
}

#[test]
fn hot_reload_keeps_a_sequence_until_its_tokens_change() {
    let text = |time: &str| {
        format!(
            "type Foe = crate::sequences::Foe;
            machine Archer {{
                event Seen(foe: Foe); action draw(); action shoot(foe: Foe, arrow: i32);
                state Outer {{ state Fight {{ do {{
                    draw(); wait on Seen(foe); for arrow in 1..=3 {{ wait {time}; shoot(foe, arrow); }}
                }} }} }}
            }}"
        )
    };
    let body = &mut Body::default();
    let mut brain = Live::<Archer>::start(body, 0);
    brain.send(body, Event::Seen { foe: Foe(7) });
    brain.step(body, HALF);
    brain.fsm_edit(&text("1s"));
    brain.step(body, HALF);
    assert_eq!((&body.0[..], brain.state()), (&[(0, 0), (7, 1)][..], State::Fight));
    brain.fsm_edit(&text("2s"));
    brain.step(body, HALF);
    assert_eq!(body.0, [(0, 0), (7, 1), (0, 0)]);
}
