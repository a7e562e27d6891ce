//! A save of an unchanged machine gives that machine back.

use fsm_lang::save::Save;
use fsm_lang::{Live, Time};

use crate::fixture::{Body, Event, Params, Sentry, Weapon, after_frames, play};

macro_rules! through_both {
    ($value:expr) => {
        [
            serde_json::from_str(&serde_json::to_string($value).unwrap()).unwrap(),
            postcard::from_bytes(&postcard::to_stdvec($value).unwrap()).unwrap(),
        ]
    };
}

#[test]
fn loading_gives_an_equal_machine_on_every_frame() {
    for frames in 0..200 {
        let brain = after_frames(frames);
        let loaded: [Sentry; 2] = through_both!(&brain);
        assert_eq!(loaded, [brain.clone(), brain]);
    }
}

#[test]
fn restoring_an_unchanged_machine_runs_and_reports_nothing() {
    let (brain, body) = (after_frames(65), &mut Body::default());
    let (restored, report) = Sentry::restore(body, &brain.save().unwrap()).unwrap();
    assert_eq!((restored, report.is_empty(), body.notes.len()), (brain, true, 0));
}

#[test]
fn saves_pass_between_the_back_ends() {
    let (steady_body, body) = (&mut Body::default(), &mut Body::default());
    let (mut steady, mut brain) = (Sentry::start(steady_body, 3), Sentry::start(body, 3));
    for frame in (0..400).step_by(2) {
        let [mut live, _]: [Live<Sentry>; 2] = through_both!(&brain);
        play(&mut live, body, frame);
        [_, brain] = through_both!(&live);
        play(&mut brain, body, frame + 1);
        (frame..frame + 2).for_each(|frame| play(&mut steady, steady_body, frame));
        assert_eq!(brain, steady);
    }
    assert!(body.notes.len() > 5);
    assert_eq!(body.notes, steady_body.notes);
}

#[test]
fn events_params_and_enums_go_by_name() {
    let event = Event::Hit { damage: -3, by: Some((1, [0.5, -0.0])), from: f32::INFINITY };
    let events: [Event; 2] = through_both!(&event);
    assert_eq!(events, [event; 2]);

    let params: [Params; 2] = through_both!(&Params::VETERAN);
    assert_eq!(params, [Params::VETERAN; 2]);
    assert_eq!(params[0].with_reload(Time::from_secs(4)).burst(), Time::from_secs(1));

    assert_eq!(serde_json::to_string(&Weapon::Rocket).unwrap(), r#""Rocket""#);
    let weapons: [Weapon; 2] = through_both!(&Weapon::Rocket);
    assert_eq!(weapons, [Weapon::Rocket; 2]);
}

#[test]
fn floats_keep_their_bits_in_json() {
    let odd = [7.038_531e-26, f32::MIN_POSITIVE, f32::MAX, -0.0, f32::NEG_INFINITY, f32::NAN];
    let spread = (0..20_000u32).map(|step| f32::from_bits(step.wrapping_mul(0x9E37_79B9)));
    let mut brain = after_frames(0);
    for value in odd.into_iter().chain(spread.step_by(7)) {
        brain.vars_mut().last_seen = value;
        let loaded: Sentry = serde_json::from_str(&serde_json::to_string(&brain).unwrap()).unwrap();
        assert_eq!(loaded, brain);
    }
}

/// These files are never written again: every release must open them.
macro_rules! sample {
    ($format:literal, $name:literal) => {{
        let json = include_str!(concat!("samples/", $format, "-", $name, ".json"));
        let bytes = include_bytes!(concat!("samples/", $format, "-", $name, ".postcard"));
        // What follows a document in the same stream must not be read as part of it.
        let followed = [&bytes[..], &[1, 1, 1]].concat();
        let (compact, rest) = postcard::take_from_bytes(&followed).unwrap();
        assert_eq!(rest, [1, 1, 1]);
        [serde_json::from_str(json).unwrap(), compact]
    }};
}

macro_rules! samples_open {
    ($test:ident, $format:literal) => {
        #[test]
        fn $test() {
            let brains: [[Sentry; 2]; 2] = [sample!($format, "awake"), sample!($format, "stunned")];
            assert_eq!(brains, [65, 80].map(|frames| [after_frames(frames), after_frames(frames)]));
            let [save, _]: [Save; 2] = sample!($format, "awake");
            let written_again: [Sentry; 2] = through_both!(&save);
            assert_eq!((save.machine(), &written_again), ("Sentry", &brains[0]));

            let event = Event::Hit { damage: 9, by: Some((7, [0.5, 2.0])), from: f32::INFINITY };
            let (events, params): ([Event; 2], [Params; 2]) =
                (sample!($format, "event"), sample!($format, "params"));
            assert_eq!((events, params), ([event; 2], [Params::VETERAN; 2]));
        }
    };
}

samples_open!(the_samples_of_format_1_open, "1");
