//! Saved params remember their variant, and which values the game has set.

use fsm_lang::save::SavedParams;

mod old {
    fsm_lang::fsm! {
        #[serde]
        #[allow(unused)]
        machine M {
            param toughness: i32 = 1;
            param max_health: i32 = 60 * toughness;
            param sight: i32 = 10;
            param speed: i32 = 1;
            variant Sniper { sight = 30; }
            variant Scout { speed = 3; }
            final Over;
        }
    }
}

mod new {
    fsm_lang::fsm! {
        #[serde]
        #[allow(unused)]
        machine M {
            #[was(toughness)]
            param grit: i32 = 1;
            param max_health: i32 = 80 * grit;
            param sight: i32 = 10;
            param speed: f32 = 1;
            #[was(Sniper)]
            variant Marksman { sight = 40; }
            final Over;
        }
    }
}

use new::m::Params as New;
use old::m::Params as Old;

fn loaded<P: serde::de::DeserializeOwned>(params: Old) -> P {
    postcard::from_bytes(&postcard::to_stdvec(&params).unwrap()).unwrap()
}

#[test]
fn a_param_that_was_set_stays_set_even_to_its_default() {
    let params: Old = loaded(Old::DEFAULT.with_max_health(60));
    assert_eq!(params.with_toughness(3).max_health(), 60);
}

#[test]
fn all_else_follows_the_patch() {
    let params: New = loaded(Old::SNIPER.with_toughness(2));
    assert_eq!(params, New::MARKSMAN.with_grit(2));
    assert_eq!((params.max_health(), params.sight()), (160, 40));
}

#[test]
fn plain_loading_drops_nothing() {
    let json = r#"{"format": 1, "params": {"max_helth": {"i32": 80}}}"#;
    let error = serde_json::from_str::<Old>(json).unwrap_err().to_string();
    let cause = "the param `max_helth` is not in `M` (the most alike is `max_health`)";
    assert!(error.starts_with(cause), "{error}");
}

#[test]
fn a_bare_number_leads_to_tuning_files() {
    for json in [r#"{"format": 1, "params": {"sight": 80}}"#, r#"{"sight": 80}"#] {
        let error = serde_json::from_str::<Old>(json).unwrap_err().to_string();
        assert!(error.contains(r#"{"i32": 80}"#) && error.contains("docs/tuning.md"), "{error}");
    }
}

#[test]
fn restore_keeps_what_it_can_and_reports_the_rest() {
    let saved: SavedParams = loaded(Old::SCOUT.with_speed(2).with_sight(5));
    let (params, report) = saved.restore::<New>();
    assert_eq!(params, New::DEFAULT.with_sight(5));
    let expected = "the variant `Scout` is not in `M`, which has `Marksman`\n\
                    the param `speed` was `i32` and is now `f32`\n";
    assert_eq!(report.to_string(), expected);
}

#[test]
fn in_format_1_only_the_values_that_differ_count_as_set() {
    let json = r#"{"format":1,"params":{"max_health":{"i32":120},"toughness":{"i32":2}}}"#;
    let saved: SavedParams = serde_json::from_str(json).unwrap();
    let params: Old = postcard::from_bytes(&postcard::to_stdvec(&saved).unwrap()).unwrap();
    assert_eq!((params.max_health(), params.with_toughness(3).max_health()), (120, 180));
}
