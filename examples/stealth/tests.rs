//! The guards in the simulated world. `guard.fsm` has the tests of the machine alone.

use fsm_examples::{Canvas, Dice, Segment, Vec2, vec2};
use fsm_lang::record::Recorder;

use crate::account;
use crate::game::{FORTRESS, Game, MUSEUM, play};
use crate::guard::{Group, State};
use crate::map::{BODY_RADIUS, Map, PILLAR_RADIUS};
use crate::world::{Body, HZ};

/// A row of three rooms with the given pillars, guards who face east, and a thief who stays put.
fn stage(guards: &[Vec2], thief: Vec2, pillars: &[Vec2]) -> Game {
    let dice = &mut Dice::new(0);
    let mut map = Map::new(3, 1, dice);
    map.rooms.iter_mut().for_each(|room| room.pillars = pillars.into());
    let bodies = guards.iter().map(|&at| Body {
        at,
        facing: vec2(1.0, 0.0),
        home: map.room_index(at),
        first_corner: 1,
        agent: None,
    });
    let bodies = bodies.collect();
    Game::new(map, thief, bodies, dice)
}

#[track_caller]
fn run_until(game: &mut Game, seconds: u32, is_over: impl Fn(&Game) -> bool) {
    for _ in 0..seconds * HZ {
        game.step_guards();
        if is_over(game) {
            return;
        }
    }
    panic!("not within {seconds} s");
}

#[test]
fn a_patrol_goes_round_its_room_and_casts_no_ray() {
    let mut game = stage(&[vec2(3.0, 3.0)], vec2(40.0, 7.0), &[]);
    for number in 1..=5 {
        let corner = game.world.map.corner(0, number);
        run_until(&mut game, 10, |game| game.world.bodies[0].at.distance(corner) <= 1.0);
    }
    assert_eq!(game.world.tally.raycasts, 0);
}

#[test]
fn a_wall_hides_the_thief() {
    let mut game = stage(&[vec2(9.0, 2.2)], vec2(15.0, 2.2), &[]);
    run_until(&mut game, 3, |game| game.world.frame == HZ);
    assert_eq!(game.world.tally.chases, 0);
    assert!((5..=6).contains(&game.world.tally.raycasts), "one ray in each 200 ms");
}

#[test]
fn a_guard_whose_barrel_is_blocked_clears_the_corner_first() {
    let mut game = stage(&[vec2(3.0, 7.0)], vec2(9.0, 7.0), &[vec2(5.0, 5.9)]);
    run_until(&mut game, 1, |game| game.brains[0].is_in(State::ClearCorner));
    assert!(game.world.shots.is_empty());
    run_until(&mut game, 1, |game| !game.world.shots.is_empty());
}

#[test]
fn the_guard_behind_steps_aside_and_then_fires() {
    let mut game = stage(&[vec2(3.0, 7.0), vec2(5.0, 6.8)], vec2(9.0, 7.0), &[]);
    let has_fired = |game: &Game| game.world.shots.iter().any(|shot| shot.at.x < 4.5);
    run_until(&mut game, 1, |game| game.brains[0].is_in(State::StepAside));
    assert!(!has_fired(&game));
    run_until(&mut game, 2, has_fired);
    assert!((game.world.bodies[0].at.y - 7.0).abs() > 1.0);
}

#[test]
fn a_shot_is_inspected_by_those_who_hear_it() {
    let shot = vec2(17.0, 12.0);
    let mut game = stage(&[vec2(8.0, 12.0), vec2(3.0, 12.0)], shot, &[]);
    game.thief_fires();
    game.world.thief.at = vec2(41.0, 1.0);
    game.step_guards();
    assert_eq!(game.brains[0].vars().interest, shot);
    assert!(game.brains[1].is_in(Group::Patrol));
    run_until(&mut game, 8, |game| game.brains[0].is_in(State::Search));
    assert!(game.world.bodies[0].at.distance(shot) <= 2.0);
    run_until(&mut game, 4, |game| game.brains[0].is_in(Group::Patrol));
}

#[test]
fn with_any_seed_every_shot_had_two_clear_lines() {
    for seed in 0..5 {
        let world = play(MUSEUM, seed, None);
        let is_clear = |line: Segment| {
            world.map.rooms.iter().all(|room| {
                room.walls.iter().all(|&wall| line.crossing(wall).is_none())
                    && room.pillars.iter().all(|&pillar| line.distance(pillar) >= PILLAR_RADIUS)
            })
        };
        let aimed: Vec<_> = world.shots.iter().filter_map(|it| Some((it.at, it.aim?))).collect();
        assert!(!aimed.is_empty() && world.tally.investigations > 0, "seed {seed}");
        for (barrel, sight) in aimed {
            assert!(is_clear(sight) && is_clear(Segment(barrel, sight.1)), "seed {seed}");
        }
        let walls = || world.map.rooms.iter().flat_map(|room| &room.walls);
        for body in &world.bodies {
            assert!(walls().all(|wall| wall.distance(body.at) > 0.9 * BODY_RADIUS), "seed {seed}");
        }
    }
}

#[test]
fn two_hundred_guards_cast_under_a_tenth_of_the_rays() {
    let world = play(FORTRESS, 1, None);
    assert_eq!(world.bodies.len(), 200);
    assert!(world.tally.chases > 0);
    assert!(world.tally.raycasts * 10 <= world.tally.raycasts_of_all);
    // The range test is not all of the saving.
    assert!(world.tally.raycasts * 10 <= world.tally.raycasts_in_range);

    let account = account::write(&play(MUSEUM, 1, None), &world);
    let readme = include_str!("README.md");
    assert!(account.lines().all(|line| readme.contains(line)), "the README lacks\n{account}");
}

#[test]
fn the_seed_alone_decides_the_account() {
    let tell = |seed, canvas| {
        let world = play(MUSEUM, seed, canvas);
        account::write(&world, &world)
    };
    let mut canvas = Canvas::new(Recorder::new(""));
    assert_eq!(tell(3, None), tell(3, Some(&mut canvas)));
    assert_ne!(tell(3, None), tell(4, None));
}
