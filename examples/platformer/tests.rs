//! The machines in the simulated world. Each `.fsm` file has the tests of its machine alone.

use std::collections::BTreeMap;

use fsm_examples::Canvas;
use fsm_lang::record::Recorder;
use serde_json::{Value, json};

use crate::game::Game;
use crate::kinds::KINDS;
use crate::level::TOWER;
use crate::world::HZ;
use crate::{account, claw, play, save};

/// Runs a level in which the player stands still and holds fire.
fn watch(level: &'static str, seconds: u32, mut look: impl FnMut(&Game<'_>)) -> Game<'static> {
    let mut game = Game::new(level, 1, None);
    for _ in 0..seconds * HZ {
        game.step_world();
        look(&game);
    }
    game
}

#[test]
fn a_patroller_keeps_between_a_wall_and_an_edge() {
    let level = "# P      #\n\
                 #====   @#\n\
                 ##########";
    let (mut least, mut most) = (f32::MAX, f32::MIN);
    let game = watch(level, 10, |game| {
        let at = game.world.bodies[0].at;
        (least, most) = (least.min(at.x), most.max(at.x));
        assert!(at.y > 2.0, "it fell off");
    });
    assert!((1.5..1.7).contains(&least) && (4.5..4.7).contains(&most), "{least} to {most}");
    // At once on waking, and then every 800 ms.
    assert_eq!(game.world.bodies[0].strikes, 13);
}

#[test]
fn a_trooper_never_fires_behind_it() {
    let (mut shots, mut facing, mut frames_turned_away) = (0, 0.0, 0);
    watch("#  T  x @#\n##########", 20, |game| {
        let trooper = &game.world.bodies[0];
        assert!(trooper.strikes == shots || facing == 1.0);
        (shots, facing) = (trooper.strikes, trooper.facing);
        frames_turned_away += u32::from(facing < 0.0);
    });
    assert!(shots > 5 && frames_turned_away > 5 * HZ);
}

#[test]
fn a_runt_attacks_only_in_company() {
    let strikes = |level| watch(level, 5, |_| {}).world.bodies[0].strikes;
    assert_eq!(strikes("#b      @#\n##########"), 0);
    assert!(strikes("#b b    @#\n##########") > 0);
}

#[test]
fn enemies_that_cannot_see_the_player_take_no_steps() {
    let level = "#PTabeil#@#\n###########";
    let steps = |seconds| {
        let troops = watch(level, seconds, |_| {}).troops;
        [troops.patrollers.steps, troops.melee.steps, troops.cover.steps, troops.patrol.steps]
            .map(|steps| steps.taken)
    };
    assert_eq!(steps(2), steps(30));
}

#[test]
fn the_claws_take_turns_to_attack_and_to_cling_and_only_a_clinging_arm_hatches() {
    let arena = "#                 #\n\
                 #        B        #\n\
                 #                 #\n\
                 #                 #\n\
                 #      @          #\n\
                 ###################";
    let states = |seconds| {
        let game = watch(arena, seconds, |_| {});
        let claws = game.troops.claws.crowd.iter().map(|(_, claw)| claw.state());
        claws.collect::<Vec<_>>()
    };
    assert_eq!(states(3), [claw::State::Snap, claw::State::Hold]);
    assert_eq!(states(8), [claw::State::Hold, claw::State::Snap]);

    let game = watch(arena, 5, |_| {});
    let nests: Vec<_> = game.world.named("hatchling").map(|body| body.home.x).collect();
    assert!(nests.len() == 2 && nests.iter().all(|&x| x > 10.0), "{nests:?}");
}

#[test]
fn with_any_seed_the_player_wins_and_every_kind_of_enemy_attacks() {
    let games: Vec<_> = (0..8).map(|seed| Game::new(TOWER, seed, None).play()).collect();
    for (seed, game) in games.iter().enumerate() {
        assert!(game.is_won() && game.world.named("hatchling").count() > 0, "seed {seed}");
        assert!(game.troops.claws.crowd.iter().all(|(_, claw)| claw.is_done()), "seed {seed}");
        let lights = game.troops.lights.steps;
        assert!(lights.taken * 100 < lights.polling, "seed {seed}");
    }
    for (_, name, _) in KINDS.iter().filter(|(.., kind)| kind.full_health().is_some()) {
        let mut bodies = games.iter().flat_map(|game| game.world.named(name));
        assert!(bodies.any(|body| body.strikes > 0), "{name}");
    }
}

#[test]
fn sleeping_changes_nothing_but_the_number_of_steps() {
    let (mut asleep, mut polled) = (Game::new(TOWER, 2, None), Game::new(TOWER, 2, None));
    let bodies = |game: &Game<'_>| -> Vec<_> {
        game.world.bodies.iter().map(|it| (it.at, it.health, it.strikes, it.lamp)).collect()
    };
    while !asleep.is_over() {
        polled.world.stirred.extend(0..polled.world.bodies.len());
        polled.step();
        asleep.step();
        assert_eq!(bodies(&asleep), bodies(&polled), "frame {}", asleep.frame);
    }
    assert_eq!(polled.troops.lights.steps.taken, asleep.troops.lights.steps.polling);
    let patrollers = asleep.troops.patrollers.steps;
    assert!(patrollers.taken * 2 < patrollers.polling);
}

#[test]
fn the_seed_alone_decides_the_account() {
    let tell = |seed, canvas| account::write(&Game::new(TOWER, seed, canvas).play());
    let mut canvas = Canvas::new(Recorder::new(""));
    assert_eq!(tell(3, None), tell(3, Some(&mut canvas)));
    assert_ne!(tell(3, None), tell(4, None));
}

#[test]
fn a_game_that_is_loaded_in_mid_fight_goes_on_as_it_would_have() {
    let bodies = |game: &Game<'_>| -> Vec<_> {
        game.world.bodies.iter().map(|it| (it.at, it.health, it.strikes, it.lamp)).collect()
    };
    let (mut original, mut loaded) = (Game::new(TOWER, 2, None), Game::new(TOWER, 3, None));
    for game in [&mut original, &mut loaded] {
        play::set_difficulty(game, "hard").unwrap();
    }
    while !original.is_over() {
        if original.frame % (10 * HZ) == 0 {
            let json = serde_json::to_string(&original).unwrap();
            loaded.resume(save::parse(&json).unwrap()).unwrap();
        }
        original.step();
        loaded.step();
        assert_eq!(bodies(&original), bodies(&loaded), "frame {}", original.frame);
    }
    assert!(loaded.is_won());
}

/// Adds a JSON pointer for each kind of place in `value`: of the elements of a list, the last.
fn find_places(value: &Value, at: &str, kind: &str, places: &mut BTreeMap<String, String>) {
    places.insert(kind.to_owned(), at.to_owned());
    for (key, field) in value.as_object().into_iter().flatten() {
        find_places(field, &format!("{at}/{key}"), &format!("{kind}/{key}"), places);
    }
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        find_places(item, &format!("{at}/{index}"), &format!("{kind}/*"), places);
    }
}

#[test]
fn a_quick_save_that_was_edited_is_refused_or_plays_on() {
    let arena = "#       B       #\n\
                 #               #\n\
                 #P a e @ i !    #\n\
                 #################";
    let saved = serde_json::to_value(watch(arena, 4, |_| {})).unwrap();
    let (mut places, mut outcomes) = (BTreeMap::new(), [0, 0]);
    find_places(&saved, "", "", &mut places);
    for place in places.values() {
        let edits = match saved.pointer(place).unwrap() {
            Value::Number(it) if it.is_f64() => vec![json!(0), json!(-1e39)],
            Value::Number(_) => [0, 99, u32::MAX.into(), u64::MAX].map(Value::from).to_vec(),
            Value::Array(items) if !items.is_empty() => {
                vec![json!(items[1..]), json!([&items[..], items].concat())]
            }
            _ => Vec::new(),
        };
        for edit in edits {
            println!("{place} = {edit}");
            let mut edited = saved.clone();
            *edited.pointer_mut(place).unwrap() = edit;
            let loaded = save::parse(&edited.to_string());
            outcomes[usize::from(loaded.is_ok())] += 1;
            let Ok(loaded) = loaded else { continue };
            let mut canvas = Canvas::new(Recorder::new(""));
            let mut game = Game::new(arena, 1, Some(&mut canvas));
            game.resume(loaded).unwrap();
            (0..HZ + 10).for_each(|_| game.step());
            account::write(&game);
        }
    }
    assert!(outcomes.iter().all(|&count| count > 50), "refused and played: {outcomes:?}");
}

#[test]
fn the_harder_the_difficulty_the_more_hits_the_player_takes() {
    let [normal, hard, easy] = play::DIFFICULTIES.map(|name| {
        let mut game = Game::new(TOWER, 1, None);
        play::set_difficulty(&mut game, name).unwrap();
        game.play().world.tally.hits_on_player
    });
    assert!(easy < normal && normal < hard, "{easy}, {normal}, {hard}");
}

#[test]
fn a_tuning_file_with_a_mistake_changes_nothing() {
    for (table, name) in [("[Boss]\narm_spel = \"1s\"", "arm_spel"), ("[Brawling]", "Brawling")] {
        let mut game = Game::new("#P@#\n####", 1, None);
        let file = toml::from_str(&format!("[Patroller]\nmax_health = 1\n{table}")).unwrap();
        assert!(game.tune(file).unwrap_err().to_string().contains(name));
        assert_eq!(game.world.bodies[0].health, Some(30));
    }
}

#[test]
#[cfg_attr(feature = "live", ignore = "under hot reload, a few more steps are taken")]
fn the_readme_shows_what_is_printed() {
    let account = account::write(&Game::new(TOWER, 1, None).play());
    let readme = include_str!("README.md");
    assert!(account.lines().all(|line| readme.contains(line)), "the README lacks\n{account}");
}
