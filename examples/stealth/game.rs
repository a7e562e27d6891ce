//! The loop: tell the guards of each shot, step them, and count what they do.

use fsm_examples::{Canvas, Dice, Vec2, vec2};
use fsm_lang::Time;

use crate::draw;
use crate::guard::{Event, Group, Guard, Params, State};
use crate::hosts::View;
use crate::map::Map;
use crate::thief::Thief;
use crate::world::{Body, HZ, Shot, Tally, World};

pub const SECONDS: u32 = 60;
/// The eye, the barrel, and the test for a friend in the way.
const RAYS_OF_A_GUARD: u64 = 3;

#[derive(Clone, Copy)]
pub struct Site {
    pub columns: usize,
    pub rows: usize,
    pub guards: usize,
}

/// Small enough to watch.
pub const MUSEUM: Site = Site { columns: 3, rows: 3, guards: 12 };
pub const FORTRESS: Site = Site { columns: 10, rows: 10, guards: 200 };

pub struct Game {
    pub world: World,
    pub brains: Vec<Guard>,
    shots_heard: usize,
}

impl Game {
    pub fn new(map: Map, thief: Vec2, bodies: Vec<Body>, dice: &mut Dice) -> Self {
        let (thief, rays, shots) = (Thief::new(thief), Vec::new(), Vec::new());
        let mut world =
            World { map, thief, bodies, frame: 0, rays, shots, tally: Tally::default() };
        let brains = (0..world.bodies.len())
            .map(|me| Guard::start(&mut View { world: &mut world, me }, dice.seed()))
            .collect();
        Self { world, brains, shots_heard: 0 }
    }

    pub fn thief_fires(&mut self) {
        let world = &mut self.world;
        world.shots.push(Shot { at: world.thief.at, frame: world.frame, aim: None });
    }

    pub fn step_guards(&mut self) {
        let world = &mut self.world;
        let noises: Vec<_> = world.shots[self.shots_heard..].iter().map(|shot| shot.at).collect();
        self.shots_heard = world.shots.len();
        for (me, brain) in self.brains.iter_mut().enumerate() {
            let (before, place) = (brain.clone(), world.bodies[me].at);
            let view = &mut View { world, me };
            for &at in &noises {
                brain.send(view, Event::Gunshot { at, range: place.distance(at) });
            }
            brain.step(view, Time::frame(HZ));
            world.tally.count(&before, brain, place.distance(world.thief.at));
        }
        world.part_bodies();
        world.frame += 1;
    }
}

impl Tally {
    fn count(&mut self, before: &Guard, after: &Guard, range: f32) {
        if before.state() != after.state() {
            let entered = |group: Group| u64::from(after.is_in(group) && !before.is_in(group));
            self.investigations += entered(Group::Investigate);
            self.chases += entered(Group::Alert);
            self.blocked_barrels += u64::from(after.is_in(State::ClearCorner));
            self.steps_aside += u64::from(after.is_in(State::StepAside));
        }
        self.raycasts_of_all += RAYS_OF_A_GUARD;
        if range <= Params::DEFAULT.sight() {
            self.raycasts_in_range += RAYS_OF_A_GUARD;
        }
    }
}

pub fn play(site: Site, seed: u64, mut canvas: Option<&mut Canvas>) -> World {
    let dice = &mut Dice::new(seed);
    let map = Map::new(site.columns, site.rows, dice);
    let bodies = (0..site.guards).map(|number| {
        let home = number % map.rooms.len();
        let first_corner = home + number / map.rooms.len() * 2;
        let agent = canvas.as_mut().map(|it| it.agent(format!("guard {}", number + 1)));
        Body {
            at: map.corner(home, first_corner),
            facing: vec2(1.0, 0.0),
            home,
            first_corner,
            agent,
        }
    });
    let bodies = bodies.collect();
    let mut game = Game::new(map, vec2(1.0, 13.0), bodies, dice);
    if let Some(canvas) = &mut canvas {
        draw::scenery(canvas, &game.world.map);
    }
    for _ in 0..SECONDS * HZ {
        if game.world.thief.step(&game.world.map, dice) {
            game.thief_fires();
        }
        game.step_guards();
        if let Some(canvas) = &mut canvas {
            draw::frame(canvas, &game);
        }
    }
    game.world
}
