//! A damaged save is an error, or else a machine that can be.

use fsm_lang::save::Save;
use serde_json::{Value, json};

use crate::fixture::sentry::{Group, State};
use crate::fixture::{Body, Sentry, after_frames, play};

fn error_after(damage: impl FnOnce(&mut Value)) -> String {
    let mut save = serde_json::to_value(after_frames(65)).unwrap();
    damage(&mut save);
    serde_json::from_value::<Sentry>(save).unwrap_err().to_string()
}

#[test]
fn errors_name_the_cause() {
    assert_eq!(
        error_after(|save| save["format"] = json!(3)),
        "the save has format 3, from a newer fsm-lang; this one reads up to format 2"
    );
    assert_eq!(
        error_after(|save| _ = save["states"].as_object_mut().unwrap().remove("Awake.Legs")),
        "the save is damaged: `Awake.Legs.Walk` is active, but the state around it is not"
    );
    assert_eq!(
        error_after(|save| save["sensors"]["nearest"]["period_ends_in"] = json!(i64::MAX)),
        "the save is damaged: `nearest` has a time that is too long"
    );
    assert!(
        error_after(|save| save["machine"] = json!("Imp"))
            .starts_with("this is a save of `Imp`, not of `Sentry`")
    );
    assert!(
        error_after(|save| save["states"]["Stunned"] = save["states"]["Awake"].clone())
            .ends_with("`Sentry::restore`")
    );
}

#[test]
fn a_truncated_save_is_an_error() {
    let (json, bytes) = (
        serde_json::to_vec(&after_frames(65)).unwrap(),
        postcard::to_stdvec(&after_frames(65)).unwrap(),
    );
    assert!((0..json.len()).all(|end| serde_json::from_slice::<Save>(&json[..end]).is_err()));
    assert!((0..bytes.len()).all(|end| postcard::from_bytes::<Save>(&bytes[..end]).is_err()));
}

#[test]
fn no_flipped_bit_gives_an_impossible_machine() {
    let (mut refused, mut restored) = (0, 0);
    for bytes in [65, 80].map(|frames| postcard::to_stdvec(&after_frames(frames)).unwrap()) {
        for bit in 0..bytes.len() * 8 {
            let (mut bytes, body) = (bytes.clone(), &mut Body::default());
            bytes[bit / 8] ^= 1 << (bit % 8);
            let save = postcard::from_bytes::<Save>(&bytes).ok();
            let Some((mut brain, _)) = save.and_then(|save| Sentry::restore(body, &save).ok())
            else {
                refused += 1;
                continue;
            };
            restored += 1;
            for frame in 65..75 {
                let leaves = if brain.is_in(Group::Awake) { 2 } else { 1 };
                assert_eq!(brain.active().count(), leaves, "{brain:?}");
                assert_ne!(brain.is_in(State::Gun), brain.is_in(State::Stunned), "{brain:?}");
                play(&mut brain, body, frame);
            }
        }
    }
    assert!(refused > 100 && restored > 100, "{refused} refused, {restored} restored");
}
