//! A damaged level is an error, or else a level that can be.

use fsm_lang::Time;
use fsm_lang::crowd::{Crowd, Mail};
use serde_json::{Value, json};

use crate::level_patches::{Body, Event, Guard, level};

type Level = (Crowd<Guard>, Mail<Guard>);

fn error_with(pointer: &str, value: Value) -> String {
    let mut save = json!(level());
    *save.pointer_mut(pointer).unwrap() = value;
    serde_json::from_value::<Level>(save).unwrap_err().to_string()
}

#[test]
fn errors_name_the_cause() {
    let newer = "the save has format 3, from a newer fsm-lang; this one reads up to format 2";
    let no_id =
        |text| format!("invalid value: string {text:?}, expected an agent's id, such as \"7v1\"");
    let damaged = |text| format!("the save is damaged: {text}");
    for (pointer, value, error) in [
        ("/0/format", json!(3), newer.into()),
        ("/1/format", json!(3), newer.into()),
        ("/0/now", json!(u32::MAX), damaged("`now` is out of range")),
        ("/0/slots/1/generation", json!(3), damaged("`slots[1]` is in use, but has no brain")),
        ("/0/slots/2/generation", json!(0), damaged("`slots[2]` is free, but has a brain")),
        ("/1/limit_to_all", json!(0), damaged("`messages` are more than the mail's limit")),
        ("/1/refused", json!(u64::MAX), damaged("`refused` is out of range")),
        ("/1/messages/0/to", json!("1v2"), no_id("1v2")),
        ("/1/messages/0/to", json!("one"), no_id("one")),
    ] {
        assert_eq!(error_with(pointer, value), error);
    }
}

#[test]
fn an_error_of_restore_names_the_agent() {
    let mut save = json!(level().0);
    save["slots"][2]["brain"]["machine"] = json!("Imp");
    let restore = |_, save| Guard::restore(&mut Body, &save);
    let error = Crowd::restore(serde_json::from_value(save).unwrap(), restore).unwrap_err();
    assert!(error.to_string().starts_with("agent 2: this is a save of `Imp`"), "{error}");
}

#[test]
fn a_truncated_level_is_an_error() {
    let bytes = postcard::to_stdvec(&level()).unwrap();
    assert!((0..bytes.len()).all(|end| postcard::from_bytes::<Level>(&bytes[..end]).is_err()));
    // A format, a time, and a count of 2^56 slots.
    let boast = [2, 0, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 1];
    assert!(postcard::from_bytes::<Crowd<Guard>>(&boast).is_err());
}

#[test]
fn no_flipped_bit_gives_an_impossible_level() {
    let (bytes, mut loaded) = (postcard::to_stdvec(&level()).unwrap(), 0);
    for bit in 0..bytes.len() * 8 {
        let mut bytes = bytes.clone();
        bytes[bit / 8] ^= 1 << (bit % 8);
        let Ok((mut crowd, mail)) = postcard::from_bytes::<Level>(&bytes) else { continue };
        loaded += 1;
        let bodies = &mut vec![Body, Body, Body];
        crowd.deliver(bodies, mail);
        crowd.step(bodies, Time::from_secs(1));
        let id = crowd.spawn_into(bodies, Body, 0).unwrap();
        assert_eq!(crowd.send(bodies, id, Event::Alarm), Ok(true));
        crowd.step(bodies, Time::from_secs(5000));
        assert_eq!(crowd.ids().count(), crowd.len());
    }
    assert!(loaded > 100, "{loaded} loaded");
}
