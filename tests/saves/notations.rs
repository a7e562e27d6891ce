//! A save keeps its run in each notation, and through what other programs do to JSON.

use fsm_lang::Time;
use serde_json::{Value, json};

use crate::fixture::{Body, Sentry, after_frames};

/// With large numbers in each place that has one.
fn brains() -> impl Iterator<Item = Sentry> {
    let mut ancient = after_frames(65);
    ancient.skip(Time::MAX - Time::from_millis(4001));
    ancient.step(&mut Body::default(), Time::from_units(1));
    ancient.vars_mut().last_seen = 1.5;
    [after_frames(0), after_frames(65), after_frames(80), ancient].into_iter()
}

pub fn with_numbers(json: Value, change: fn(&serde_json::Number) -> Value) -> Value {
    match json {
        Value::Number(number) => change(&number),
        Value::Array(items) => items.into_iter().map(|it| with_numbers(it, change)).collect(),
        Value::Object(map) => {
            map.into_iter().map(|(k, it)| (k, with_numbers(it, change))).collect()
        }
        other => other,
    }
}

fn survives(change: fn(&serde_json::Number) -> Value) {
    for brain in brains() {
        let json = with_numbers(serde_json::to_value(&brain).unwrap(), change).to_string();
        assert_eq!(serde_json::from_str::<Sentry>(&json).unwrap(), brain);
    }
}

#[test]
fn every_number_may_become_a_float() {
    survives(|number| json!(number.as_f64()));
}

/// Turning the feature on here would turn it on for the whole workspace.
#[test]
fn every_number_may_come_as_serde_json_gives_it_with_arbitrary_precision() {
    survives(|number| json!({ "$serde_json::private::Number": number.to_string() }));
}

#[test]
fn dice_that_have_lost_digits_are_refused() {
    let damaged = include_str!("samples/1-awake.json").replace("11400714819323198527", "1.14e19");
    let error = serde_json::from_str::<Sentry>(&damaged).unwrap_err().to_string();
    assert!(error.contains("must be in a string if it is above 2^53"), "{error}");
}

#[test]
fn toml_and_ron_hold_a_save() {
    for brain in brains() {
        assert_eq!(toml::from_str::<Sentry>(&toml::to_string(&brain).unwrap()).unwrap(), brain);
        assert_eq!(ron::from_str::<Sentry>(&ron::to_string(&brain).unwrap()).unwrap(), brain);
    }
}
