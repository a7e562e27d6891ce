//! What an agent keeps through a hot reload. Each test edits the text of its own agent.

use std::fs;
use std::path::Path;
use std::sync::Once;

use fsm_lang::{Live, Time};
use gunner::{Gunner, Params, State};

include!(concat!(env!("OUT_DIR"), "/gunner.rs"));

struct Body {
    params: Params,
    hits: Vec<i32>,
}

impl gunner::Host for Body {
    fn hit(&mut self, damage: i32) {
        self.hits.push(damage);
    }

    fn params(&self) -> &Params {
        &self.params
    }
}

/// A gunner that starts from the text in the program, since a file that it imports through a link
/// is gone. It has taken one step since the edits.
fn edited(params: Params, edits: &[(&str, &str)]) -> (Live<Gunner>, Body) {
    static REMOVAL: Once = Once::new();
    REMOVAL.call_once(|| _ = fs::remove_file(Path::new(env!("OUT_DIR")).join("enums.fsm")));
    let mut body = Body { params, hits: Vec::new() };
    let mut brain = Live::<Gunner>::start(&mut body, 0);
    let text = include_str!("machines/gunner.fsm")
        .replace("import \"link.fsm\";", include_str!("machines/enums.fsm"))
        .replace("#[deny(unused)]", "");
    brain.fsm_edit(&edits.iter().fold(text, |text, (old, new)| text.replace(old, new)));
    brain.step(&mut body, Time::frame(60));
    (brain, body)
}

#[test]
fn the_old_exit_runs_before_a_new_state_is_entered() {
    let (_, body) = edited(Params::DEFAULT, &[("Engage", "Attack"), ("hit(-1)", "hit(-2)")]);
    assert_eq!(body.hits, [1, -1, 1]);
}

#[test]
fn an_exit_that_is_removed_runs_and_one_that_stays_does_not() {
    assert_eq!(edited(Params::DEFAULT, &[("exit { hit(-1); }", "")]).1.hits, [1, -1]);
    let renamed = [("Engage", "Attack"), ("state Attack", "#[was(Engage)] state Attack")];
    assert_eq!(edited(Params::DEFAULT, &renamed).1.hits, [1]);
}

#[test]
fn what_an_old_exit_assigns_and_raises_reaches_the_new_version() {
    let (mut brain, mut body) = edited(Params::DEFAULT, &[]);
    let version = |state: &str| {
        let rule = "private event Left(n: i32); on Left(n) { hit(n + shots); }";
        format!("machine Gunner {{ action hit(damage: i32); var shots: i32; {rule} {state} }}")
    };
    for state in ["state A { exit { shots = 40; raise Left(2); } }", "state B;"] {
        brain.fsm_edit(&version(state));
        brain.step(&mut body, Time::frame(60));
    }
    assert_eq!(body.hits, [1, -1, 42]);
}

#[test]
fn enums_keep_their_values_when_they_gain_variants() {
    let armed = Params::DEFAULT.with_weapon(Weapon::Rocket);
    let edits = [
        ("{ Fist,", "{ Laser, Fist,"),
        ("{ Calm,", "{ Afraid, Calm,"),
        ("hit(100);", "hit(100); mood = Mood::Angry;"),
    ];
    let (brain, body) = edited(armed, &edits);
    assert_eq!((body.hits, brain.vars().mood), (vec![1, 100], Mood::Angry));
}

#[test]
fn a_variant_that_rust_cannot_name_survives_a_write_to_another_var() {
    let tick =
        "tick { if mood == Mood::Afraid { hit(shots); } if shots == 0 { mood = Mood::Afraid; }";
    let (mut brain, mut body) =
        edited(Params::DEFAULT, &[("Angry }", "Angry, Afraid }"), ("tick {", tick)]);
    brain.vars_mut().shots = 7;
    brain.step(&mut body, Time::frame(60));
    assert_eq!(body.hits, [1, 7]);
}

#[test]
fn a_renamed_param_keeps_what_the_game_has_set() {
    let edits = [("weapon", "gun"), ("param gun", "#[was(weapon)] param gun")];
    assert_eq!(edited(Params::DEFAULT.with_weapon(Weapon::Rocket), &edits).1.hits, [1, 100]);
}

#[test]
fn a_write_to_a_var_that_an_edit_has_removed_brings_the_built_text_back() {
    let (mut brain, mut body) = edited(Params::DEFAULT, &[("shots", "rounds")]);
    brain.vars_mut().shots = 101;
    brain.step(&mut body, Time::frame(60));
    assert_eq!(brain.state(), State::Dead);
}

#[test]
fn the_state_of_a_moved_leaf_is_known() {
    let (brain, _) = edited(
        Params::DEFAULT,
        &[
            ("state Engage {", "state Alive { state Engage {"),
            ("hit(100); }", "hit(100); } }}} state Other { tick {"),
        ],
    );
    assert!(brain.is_in(State::Engage));
}

#[test]
fn before_any_built_leaf_was_active_the_state_is_the_built_initial_one() {
    let body = &mut Body { params: Params::DEFAULT, hits: Vec::new() };
    let brain = Live::<Gunner>::fsm_start_from("machine Gunner { state Stroll; }", body, 0);
    assert_eq!(brain.state(), State::Engage);
}
