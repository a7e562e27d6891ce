//! What only the whole world can show. The rules of one monster are tested in the `.fsm` files.

use fsm_examples::{Canvas, Vec2, vec2};
use fsm_lang::record::Recorder;

use crate::game::Game;
use crate::level::{self, ARENA, EAST, Pose, WEST};
use crate::map::Gap;
use crate::monster::State;
use crate::world::{Deed, MARINE};
use crate::{Cue, Harm, Kind, Ranged, account, marine, trials};

/// Health, speed, radius, height and mass, and the real chance of pain in percent.
const DOOM_II: [(Kind, [i32; 5], f32); 18] = [
    (Kind::Zombieman, [20, 8, 20, 56, 100], 79.3),
    (Kind::ShotgunGuy, [30, 8, 20, 56, 100], 67.58),
    (Kind::Chaingunner, [70, 8, 20, 56, 100], 67.58),
    (Kind::Imp, [60, 8, 20, 56, 100], 79.3),
    (Kind::Demon, [150, 10, 30, 56, 400], 70.7),
    (Kind::Spectre, [150, 10, 30, 56, 400], 70.7),
    (Kind::LostSoul, [100, 8, 16, 56, 50], 100.0),
    (Kind::Cacodemon, [400, 8, 31, 56, 400], 50.0),
    (Kind::HellKnight, [500, 8, 24, 64, 1000], 16.8),
    (Kind::Baron, [1000, 8, 24, 64, 1000], 16.8),
    (Kind::Arachnotron, [500, 12, 64, 64, 600], 50.0),
    (Kind::PainElemental, [400, 8, 31, 56, 400], 50.0),
    (Kind::Revenant, [300, 10, 20, 56, 500], 39.84),
    (Kind::Mancubus, [600, 8, 48, 64, 1000], 30.86),
    (Kind::ArchVile, [700, 15, 20, 56, 500], 3.13),
    (Kind::SpiderMastermind, [3000, 12, 128, 100, 1000], 12.89),
    (Kind::Cyberdemon, [4000, 16, 40, 110, 1000], 5.47),
    (Kind::Ss, [50, 8, 20, 56, 100], 67.58),
];

fn run(game: &mut Game<'_>, tics: u32) {
    (0..tics).for_each(|_| game.step());
}

fn happened(game: &Game<'_>, who: usize, what: Deed) -> bool {
    game.world.log.iter().any(|&(_, id, deed)| (id, deed) == (who, what))
}

/// Two monsters in the arena, out of the marine's sight, the first facing the second.
fn pair(first: Kind, second: Kind, is_original: bool) -> Game<'static> {
    let mut game = Game::empty(1, is_original);
    game.world.add(first, vec2(400.0, 1000.0), EAST, Pose::Idle);
    game.world.add(second, vec2(600.0, 1000.0), WEST, Pose::Idle);
    game.settle();
    game
}

#[test]
fn each_monster_has_the_figures_of_doom_ii() {
    for (kind, figures, pain) in DOOM_II {
        let (name, it) = level::describe(kind);
        let [radius, height, mass] = [it.radius(), it.height(), it.mass()].map(|n| n as i32);
        assert_eq!([it.spawn_health(), it.speed(), radius, height, mass], figures, "{name}");
        assert_eq!(it.kind(), kind);
        let floats = [Kind::LostSoul, Kind::Cacodemon, Kind::PainElemental].contains(&kind);
        let flags = (floats, kind == Kind::Spectre, kind != Kind::LostSoul);
        assert_eq!((it.floats(), it.shadow(), it.counts_as_kill()), flags, "{name}");
        let only_bites = [Kind::Demon, Kind::Spectre].contains(&kind);
        let does_both = [Kind::Imp, Kind::HellKnight, Kind::Baron, Kind::Revenant].contains(&kind);
        assert_eq!(it.has_melee(), only_bites || does_both, "{name}");
        assert_eq!(it.ranged() == Ranged::Never, only_bites, "{name}");
        let gibs = [Kind::Zombieman, Kind::ShotgunGuy, Kind::Chaingunner, Kind::Imp, Kind::Ss];
        assert_eq!(it.has_gib_frames(), gibs.contains(&kind), "{name}");
        assert!((trials::pain_percent(kind) - pain).abs() < 0.01, "{name}");
    }
    assert_eq!(trials::gib_damage(), 71);
}

#[test]
fn seeded_monsters_flinch_at_the_real_rates() {
    const HITS: usize = 50_000;
    for (kind, percent) in [(Kind::Imp, 79.3), (Kind::ShotgunGuy, 67.6)] {
        let mut game = Game::empty(1, false);
        for _ in 0..HITS {
            let id = game.world.add(kind, vec2(500.0, 300.0), EAST, Pose::Idle);
            game.world.hurt(id, None, 1, Harm::Direct);
        }
        game.settle();
        let flinches = (1..=HITS).filter(|&id| game.brain(id).is_in(State::Pain)).count();
        let measured = flinches as f32 * 100.0 / HITS as f32;
        assert!((measured - percent).abs() < 0.6, "{kind:?}: {measured}");
    }
}

#[test]
fn a_shotgun_blast_is_seven_rolls_for_pain() {
    let flinches = (0..1000).filter(|&seed| {
        let mut game = Game::empty(seed, false);
        let baron = game.world.add(Kind::Baron, level::START + EAST * 100.0, EAST, Pose::Idle);
        marine::Host::fire_shotgun(&mut game.world);
        assert_eq!(game.world.mail.len(), 7);
        game.settle();
        game.brain(baron).is_in(State::Pain)
    });
    // One roll in 256 / 43 succeeds, so at least one of seven does 72.4% of the time.
    assert!((680..770).contains(&flinches.count()));
}

#[test]
fn sound_stops_at_a_shut_door_and_at_the_second_blocking_line() {
    let flood = |from: Vec2, door: Gap| {
        let mut map = level::map();
        map.lines[2].gap = door;
        map.make_noise(from);
        map.noisy
    };
    let barracks = vec2(1000.0, 300.0);
    assert_eq!(flood(level::START, Gap::Open), [true, true, false, false, false]);
    assert_eq!(flood(barracks, Gap::ShutDoor), [true, true, true, false, false]);
    assert_eq!(flood(barracks, Gap::Open), [true, true, true, true, false]);
}

#[test]
fn monsters_wake_by_sight_and_by_sound() {
    let mut game = Game::empty(1, false);
    let mut imp = |x, y, facing, pose| game.world.add(Kind::Imp, vec2(x, y), facing, pose);
    let watcher = imp(600.0, 100.0, WEST, Pose::Idle);
    let turned_away = imp(600.0, 500.0, EAST, Pose::Idle);
    let behind_a_wall = imp(800.0, 60.0, WEST, Pose::Idle);
    let ambusher = imp(800.0, 520.0, WEST, Pose::Ambush);
    run(&mut game, 20);
    assert_eq!(game.world.log, [(0, watcher, Deed::Wakes(Cue::Sight))]);
    game.world.map.make_noise(level::START);
    run(&mut game, 10);
    assert!(happened(&game, turned_away, Deed::Wakes(Cue::Sound)));
    assert!(happened(&game, behind_a_wall, Deed::Wakes(Cue::Sound)));
    assert!(game.brain(ambusher).is_in(State::Spawn));
}

#[test]
fn a_stray_fireball_starts_a_feud_except_among_kin_or_with_an_arch_vile() {
    for (shooter, victim, is_hurt, is_feud) in [
        (Kind::Imp, Kind::Demon, true, true),
        (Kind::Imp, Kind::PainElemental, true, true),
        (Kind::Imp, Kind::ArchVile, true, true),
        (Kind::ArchVile, Kind::Demon, true, false),
        (Kind::Imp, Kind::Imp, false, false),
        (Kind::Baron, Kind::HellKnight, false, false),
        (Kind::HellKnight, Kind::Baron, false, false),
    ] {
        let mut game = pair(shooter, victim, false);
        game.world.launch(1, 3, false);
        run(&mut game, 20);
        let is_whole = game.brain(2).vars().health == game.world.bodies[2].params.spawn_health();
        let outcome = (!is_whole, happened(&game, 2, Deed::TurnsOn(1)));
        assert_eq!(outcome, (is_hurt, is_feud), "{shooter:?} at {victim:?}");
    }
}

#[test]
fn the_victim_of_a_pain_elemental_blames_the_lost_soul() {
    let mut game = pair(Kind::PainElemental, Kind::Baron, false);
    game.world.loaded_roll = Some(0.0);
    game.world.hurt(1, Some(2), 1, Harm::Direct);
    run(&mut game, 60);
    assert_eq!(game.world.bodies[3].params.kind(), Kind::LostSoul);
    assert!(happened(&game, 2, Deed::TurnsOn(3)) && !happened(&game, 2, Deed::TurnsOn(1)));
}

#[test]
fn an_arch_vile_raises_gibs_only_in_the_original() {
    for (damage, is_original, is_raised) in
        [(60, false, true), (200, false, false), (200, true, true)]
    {
        let mut game = pair(Kind::ArchVile, Kind::Imp, is_original);
        game.world.hurt(2, None, damage, Harm::Direct);
        run(&mut game, 40);
        game.world.teleport(MARINE, vec2(1300.0, 1000.0));
        run(&mut game, 200);
        assert_eq!(game.world.bodies[2].is_alive, is_raised, "{damage} {is_original}");
    }
}

#[test]
fn a_telefrag_gibs_a_cyberdemon_except_in_the_original() {
    for is_original in [false, true] {
        let mut game = pair(Kind::Cyberdemon, Kind::Imp, is_original);
        game.world.teleport(MARINE, game.world.bodies[1].at);
        game.settle();
        assert_eq!(game.brain(1).vars().health, 4000 - 10_000);
        assert_eq!(game.brain(1).state(), if is_original { State::Die } else { State::XDie });
    }
}

#[test]
fn every_seed_tours_the_level() {
    for seed in 1..=6 {
        let game = Game::play(seed, seed % 2 == 0, None);
        let count = |is: fn(Deed) -> bool| game.world.log.iter().filter(|it| is(it.2)).count();
        assert!(happened(&game, MARINE, Deed::Enters(ARENA)), "seed {seed}");
        assert!(marine::Host::all_clear(&game.world), "seed {seed}");
        assert!(count(|deed| matches!(deed, Deed::Raises(_))) > 0, "seed {seed}");
        assert!(count(|deed| matches!(deed, Deed::TurnsOn(1..))) > 0, "seed {seed}");
    }
}

#[test]
fn a_seed_tells_one_story_recorded_or_not() {
    let story = |seed, canvas| account::write(&Game::play(seed, false, canvas), 0);
    let mut canvas = Canvas::new(Recorder::new("Doom"));
    let first = story(1, None);
    assert_eq!(first, story(1, Some(&mut canvas)));
    assert_ne!(first, story(2, None));
}
