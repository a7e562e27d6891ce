//! Tuning files, as people type them.

use fsm_lang::tuning::{Tune, Tuning};
use fsm_lang::{Percent, Time};

fsm_lang::fsm! {
    enum Weapon { Fist, Rocket }

    interface Npc { pub param sight: f32 = 10; }

    #[deny(unused)]
    machine Imp: Npc {
        clock 35hz;
        pub param windup: time = 1s;
        pub param recovery: time = windup / 2;
        pub param flee_below: percent = 10%;
        pub param weapon: Weapon = Weapon::Fist;
        #[was(hp)]
        pub param health: i32 = 60;
        pub param ammo: u32 = 0;
        pub param flies: bool = false;
        variant Hard { health = 90; sight = 30; }
        final Over;
    }

    machine Rat: Npc { pub param nap: time = 1s; final Over; }
}

use imp::Params;

fn from_toml(text: &str) -> Result<Params, String> {
    Params::HARD.tuned(&toml::from_str(text).unwrap()).map_err(|error| error.to_string())
}

#[test]
fn each_notation_gives_the_same_params() {
    let tunings: [Tuning; 4] = [
        toml::from_str("sight = 20\nwindup = '600ms'\nflee_below = '25%'\nweapon = 'Rocket'").unwrap(),
        serde_json::from_str(r#"{"sight": 20.0, "windup": "0.6 s", "flee_below": " 25 % ", "weapon": "Weapon::Rocket"}"#).unwrap(),
        ron::from_str(r#"(sight: 20, windup: "600ms", flee_below: "25%", weapon: Rocket)"#).unwrap(),
        ron::from_str(r#"{"sight": "20", "windup": "600 ms", "flee_below": "25.0%", "weapon": "Rocket"}"#).unwrap(),
    ];
    let expected = Params::HARD
        .with_sight(20.0)
        .with_windup(Time::from_millis(600))
        .with_flee_below(Percent::new(25.0))
        .with_weapon(Weapon::Rocket);
    assert_eq!((expected.health(), expected.recovery()), (90, Time::from_millis(300)));
    for tuning in tunings {
        assert_eq!(Params::HARD.tuned(&tuning), Ok(expected));
    }
}

#[test]
fn values_are_read_as_people_type_them() {
    let hard = Params::HARD;
    for (text, expected) in [
        ("", hard),
        ("windup = '8t'", hard.with_windup(Time::frame(35).mul_f64(8.0))),
        ("windup = '\u{a0}1.5\u{a0}min'", hard.with_windup(Time::from_secs(90))),
        ("windup = '1_000ms'", hard),
        ("windup = '.5s'", hard.with_windup(Time::from_millis(500))),
        ("health = -20.0", hard.with_health(-20)),
        ("hp = '+7'", hard.with_health(7)),
        ("ammo = 4294967295", hard.with_ammo(u32::MAX)),
        ("sight = 0.1", hard.with_sight(0.1)),
        ("sight = '1e3'", hard.with_sight(1000.0)),
        ("sight = 'far'", hard.with_sight(f32::INFINITY)),
        ("sight = inf", hard.with_sight(f32::INFINITY)),
        ("flies = true", hard.with_flies(true)),
        ("flies = 'TRUE'", hard.with_flies(true)),
        ("weapon = 'rocket'", hard.with_weapon(Weapon::Rocket)),
    ] {
        assert_eq!(from_toml(text), Ok(expected), "{text}");
    }
}

#[test]
fn each_mistake_names_the_param_and_what_to_write() {
    for (text, remedy) in [
        ("sihgt = 1", "the most alike is `sight`"),
        ("remarks = 1", "which has `"),
        ("windup = 600", r#"write "600t", "600s" or "600ms""#),
        ("windup = '1,5s'", r#"with a point, as in "1.5s""#),
        ("windup = '2 sec'", "the units are `ms`"),
        ("windup = '-1s'", "never negative"),
        ("windup = '1e30h'", "at most 2,000 years"),
        ("windup = '1s..2s'", r#"such as "600ms""#),
        ("flee_below = 0.25", r#"a quarter is "25%""#),
        ("weapon = 'Rockets'", r#"one of "Fist", "Rocket""#),
        ("health = 1.5", "a whole number from -2147483648"),
        ("ammo = -1", "a whole number from 0"),
        ("sight = '20m'", "a number, such as 1.5"),
        ("sight = nan", "a number, such as 1.5"),
        ("sight = 1e300", "a number, such as 1.5"),
        ("sight = [1, 2]", "needs one value"),
        ("sight.far = 1", "needs one value"),
        ("flies = 1", "true or false"),
        ("health = 1\nhp = 2", "is set twice"),
        ("Imp.sight = 1", "`Tuning::of`"),
    ] {
        let (error, name) = (from_toml(text).unwrap_err(), text.lines().last().unwrap());
        let name = name.split([' ', '.']).next().unwrap();
        assert!(error.contains(&format!("`{name}`")) && error.contains(remedy), "{error}");
    }
    assert_eq!(from_toml("sihgt = 1\nwindup = 1\nammo = 1").unwrap_err().lines().count(), 2);
}

#[test]
fn json_passes_nothing_over() {
    for json in [r#"{"sight": 1, "sight": 2}"#, r#"{"sight": null}"#] {
        assert!(Params::HARD.tuned(&serde_json::from_str(json).unwrap()).is_err(), "{json}");
    }
    let precise = r#"{"sight": {"$serde_json::private::Number": "2.5"}}"#;
    assert_eq!(Params::HARD.tuned(&serde_json::from_str(precise).unwrap()).unwrap().sight(), 2.5);
}

#[test]
fn one_file_tunes_a_roster() {
    let table = |text, kind| toml::from_str::<Tuning>(text).unwrap().of::<npc::Kind>(kind);
    let text = "[Imp]\nsight = 5\n[Rat]\nnap = '2t'";
    assert_eq!(Params::HARD.tuned(&table(text, npc::Kind::Imp).unwrap()).unwrap().sight(), 5.0);
    let error = rat::Params::DEFAULT.tuned(&table(text, npc::Kind::Rat).unwrap()).unwrap_err();
    assert!(error.to_string().contains("no `clock`"));
    assert_eq!(table("[Imp]", npc::Kind::Rat), Ok(Tuning::default()));
    assert_eq!(
        table("sight = 1\n[Impp]", npc::Kind::Rat)
            .unwrap_err()
            .to_string()
            .lines()
            .collect::<std::collections::BTreeSet<_>>(),
        [
            "`sight` is not a table; move it into the table of a kind",
            "the table `Impp`: no such kind of machine; the kinds are `Imp`, `Rat`"
        ]
        .into()
    );
}
