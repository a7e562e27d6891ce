//! Who is in the game, and the order of one frame.

use std::mem::take;

use fsm_examples::{Canvas, Dice, Vec2, vec2};
use fsm_lang::Time;
use fsm_lang::tuning::{self, Tuning};
use serde::{Deserialize, Serialize};

use crate::kinds::{CLAW, HATCHLING, KINDS, Kind, SEGMENT};
use crate::level::Level;
use crate::troop::Troop;
use crate::world::{Arm, Body, HZ, World};
use crate::{Running, boss, claw, draw, patroller, player, segment, traffic_light};
use crate::{cover_scavenger as cover, melee_scavenger as melee, patrol_scavenger as patrol};

pub const TIME_LIMIT: Time = Time::from_secs(180);

#[derive(Default, Serialize, Deserialize)]
pub struct Troops {
    pub lights: Troop<Running<traffic_light::TrafficLight>>,
    pub patrollers: Troop<Running<patroller::Patroller>>,
    pub melee: Troop<Running<melee::MeleeScavenger>>,
    pub cover: Troop<Running<cover::CoverScavenger>>,
    pub patrol: Troop<Running<patrol::PatrolScavenger>>,
    pub boss: Troop<Running<boss::Boss>>,
    pub claws: Troop<Running<claw::Claw>>,
    pub segments: Troop<Running<segment::Segment>>,
}

/// Its serde form is a saved game.
#[derive(Serialize, Deserialize)]
pub struct Game<'a> {
    pub world: World,
    pub troops: Troops,
    pub frame: u32,
    pub dice: Dice,
    /// The difficulty.
    #[serde(skip)]
    tuning: Tuning,
    #[serde(skip)]
    pub canvas: Option<&'a mut Canvas>,
}

impl<'a> Game<'a> {
    pub fn new(level: &'static str, seed: u64, mut canvas: Option<&'a mut Canvas>) -> Self {
        let world = World::new(Level::new(level));
        if let Some(canvas) = &mut canvas {
            draw::scenery(canvas, &world.level);
        }
        let tiles: Vec<_> = world.level.tiles().collect();
        let (troops, dice) = (Troops::default(), Dice::new(seed));
        let mut game = Self { world, troops, frame: 0, dice, tuning: Tuning::default(), canvas };
        for (at, tile) in tiles {
            if let Some(&(_, name, kind)) = KINDS.iter().find(|(letter, ..)| *letter == tile) {
                game.spawn(name, kind, at);
            }
        }
        game
    }

    fn spawn(&mut self, name: &str, untuned: Kind, at: Vec2) -> usize {
        let me = self.world.bodies.len();
        let kind = untuned.tuned(&self.tuning).expect("`tune` has tried the file on every kind");
        self.world.bodies.push(Body {
            name: name.to_owned(),
            kind,
            untuned,
            at,
            home: at,
            rise: 0.0,
            facing: [-1.0, 1.0][self.dice.below(2)],
            health: kind.full_health(),
            is_on_screen: false,
            is_crouching: false,
            lamp: None,
            turns: 0,
            strikes: 0,
            agent: None,
        });
        self.give_agent(me);
        let Self { world, troops, dice, .. } = self;
        let seed = dice.seed();
        match kind {
            Kind::Light(_) => troops.lights.spawn(world, me, seed),
            Kind::Patroller(_) => troops.patrollers.spawn(world, me, seed),
            Kind::Melee(_) => troops.melee.spawn(world, me, seed),
            Kind::Cover(_) => troops.cover.spawn(world, me, seed),
            Kind::Patrol(_) => troops.patrol.spawn(world, me, seed),
            Kind::Claw(_) => troops.claws.spawn(world, me, seed),
            Kind::Segment(_) => troops.segments.spawn(world, me, seed),
            Kind::Boss(_) => {
                troops.boss.spawn(world, me, seed);
                self.grow_arm(me, -1.0);
                self.grow_arm(me, 1.0);
            }
        }
        me
    }

    /// Gives a body its row in the replay.
    fn give_agent(&mut self, me: usize) {
        let (bodies, name) = (&self.world.bodies, &self.world.bodies[me].name);
        let title = match bodies[..me].iter().filter(|body| body.name == *name).count() {
            0 => name.clone(),
            namesakes => format!("{name} {}", namesakes + 1),
        };
        self.world.bodies[me].agent = self.canvas.as_mut().map(|canvas| canvas.agent(title));
    }

    fn grow_arm(&mut self, boss: usize, side: f32) {
        let at = self.world.bodies[boss].at + vec2(side * 5.0, -1.0);
        let claw_id = self.troops.claws.crowd.next_id();
        let claw = self.spawn("claw", CLAW, at);
        // A segment may ask about its arm as soon as it starts.
        let first = claw + 1;
        let segments = (first..first + 2).collect();
        self.world.arms.push(Arm { boss, claw, claw_id, segments, side, clings: false });
        for _ in 0..2 {
            self.spawn("segment", SEGMENT, at);
        }
    }

    /// Sets the difficulty of all that live now or hatch later. A mistake changes nothing.
    pub fn tune(&mut self, tuning: Tuning) -> Result<(), tuning::Error> {
        for kind in KINDS.iter().map(|(.., kind)| kind).chain([&CLAW, &SEGMENT]) {
            kind.tuned(&tuning)?;
        }
        for (me, body) in self.world.bodies.iter_mut().enumerate() {
            body.retune(body.untuned.tuned(&tuning)?);
            // A sleeper does not notice that its params have changed.
            self.world.stirred.push(me);
        }
        self.tuning = tuning;
        Ok(())
    }

    /// Goes on from another game of this level, such as a saved one, at this one's difficulty.
    pub fn resume(&mut self, mut other: Self) -> Result<(), tuning::Error> {
        other.tune(self.tuning.clone())?;
        (other.world.level, other.canvas) = (take(&mut self.world.level), self.canvas.take());
        *self = other;
        (0..self.world.bodies.len()).for_each(|me| self.give_agent(me));
        Ok(())
    }

    /// All of a frame but the player's part.
    pub fn step_world(&mut self) {
        for at in take(&mut self.world.eggs) {
            self.spawn("hatchling", HATCHLING, at);
        }
        let Self { world, troops, .. } = self;
        world.move_bodies();
        for body in world.move_bullets() {
            troops.melee.send(world, body, melee::Event::Hit);
            troops.cover.send(world, body, cover::Event::Hit);
        }
        let stirred = take(&mut world.stirred);
        troops.lights.step(world, &stirred);
        troops.patrollers.step(world, &stirred);
        troops.melee.step(world, &stirred);
        troops.cover.step(world, &stirred);
        troops.patrol.step(world, &stirred);
        // Before the claws: a change of grip wakes the segments only on the next frame.
        troops.segments.step(world, &stirred);
        troops.boss.step(world, &stirred);
        troops.claws.step(world, &stirred);
        let orders = world.orders.take();
        troops.claws.deliver(world, orders);
        self.frame += 1;
    }

    pub fn step(&mut self) {
        player::run(&mut self.world);
        let target = player::target(&self.world);
        player::shoot(&mut self.world, target, &mut self.dice);
        self.step_world();
        self.draw();
    }

    pub fn draw(&mut self) {
        if let Some(canvas) = &mut self.canvas {
            draw::frame(canvas, &self.world, &self.troops);
        }
    }

    pub fn is_won(&self) -> bool {
        self.world.named("boss").any(Body::is_dead)
    }

    pub fn is_over(&self) -> bool {
        self.is_won() || u64::from(self.frame / HZ) >= TIME_LIMIT.as_secs()
    }

    pub fn play(mut self) -> Self {
        while !self.is_over() {
            self.step();
        }
        self
    }
}
