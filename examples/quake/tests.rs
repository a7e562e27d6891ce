//! What only the whole world can show. The rules of one bot are tested in `tests.fsm`.

use fsm_examples::Canvas;
use fsm_lang::record::Recorder;

use crate::arena::{self, RADIUS};
use crate::bot::State;
use crate::game::Game;
use crate::world::{Deed, Loot, World};
use crate::{Weapon, account};

/// One bot, alone: the player waits far outside the map.
fn alone(health: i32, weapon: Weapon) -> Game {
    let mut world = World::new(1);
    world.fighters.truncate(2);
    world.fighters[0].at.x = -9000.0;
    (world.fighters[1].health, world.fighters[1].weapon) = (health, weapon);
    Game::start(world)
}

fn run(game: &mut Game, seconds: u32) {
    (0..seconds * 20).for_each(|_| game.step());
}

#[test]
fn a_bot_on_60_health_lies_still_for_40_seconds_and_is_whole() {
    let mut game = alone(60, Weapon::Shotgun);
    let bed = game.world.fighters[1].at;
    run(&mut game, 1 + 39);
    assert_eq!((game.bots[0].state(), game.world.fighters[1].health), (State::Rest, 99));
    run(&mut game, 1);
    assert_eq!((game.bots[0].state(), game.world.fighters[1].health), (State::Stand, 100));
    assert_eq!(game.world.fighters[1].at, bed);
}

#[test]
fn a_hunter_covers_twice_the_ground() {
    let ground = |weapon| {
        let mut game = alone(100, weapon);
        let start = game.world.fighters[1].at;
        run(&mut game, 2);
        start.distance(game.world.fighters[1].at)
    };
    assert!((ground(Weapon::RocketLauncher) / ground(Weapon::Shotgun) - 2.0).abs() < 0.01);
}

#[test]
fn a_bot_fetches_the_launcher_and_then_leaves_items_alone() {
    let mut game = alone(100, Weapon::Shotgun);
    game.world.items[3].loot = Loot::Gun(Weapon::RocketLauncher);
    run(&mut game, 120);
    assert_eq!((game.bots[0].state(), game.world.fighters[1].score.items), (State::Hunt, 1));
}

#[test]
fn every_seed_is_a_lively_match() {
    for seed in 1..=5 {
        let world = Game::play(seed, None).world;
        let saw = |is: fn(Deed) -> bool| world.log.iter().any(|entry| is(entry.2));
        assert!(saw(|deed| matches!(deed, Deed::Frags(_))), "seed {seed}");
        assert!(saw(|deed| matches!(deed, Deed::Flees { .. })), "seed {seed}");
        assert!(saw(|deed| matches!(deed, Deed::Rests { .. })), "seed {seed}");
        assert!(saw(|deed| deed == Deed::Hunts), "seed {seed}");
        assert!(saw(|deed| deed == Deed::LosesTrack), "seed {seed}");
        for fighter in &world.fighters {
            assert!(fighter.health <= 100 && arena::has_room(fighter.at, RADIUS), "seed {seed}");
        }
    }
}

#[test]
fn a_seed_tells_one_story_recorded_or_not() {
    let story = |seed, canvas| account::write(&Game::play(seed, canvas).world, 0);
    let mut canvas = Canvas::new(Recorder::new("Quake"));
    let first = story(1, None);
    assert_eq!(first, story(1, Some(&mut canvas)));
    assert_ne!(first, story(2, None));
}
