//! Who is in the game, and the order of one frame.

use std::mem::take;

use fsm_examples::{Dice, Vec2, vec2};
use fsm_lang::Time;
use fsm_lang::record::Recorder;

use crate::level::{KINDS, Kind, Level};
use crate::troop::Troop;
use crate::world::{Arm, Body, HZ, World};
use crate::{boss, claw, draw, patroller, player, segment, traffic_light};
use crate::{cover_scavenger as cover, melee_scavenger as melee, patrol_scavenger as patrol};

pub const TIME_LIMIT: Time = Time::from_secs(180);

#[derive(Default)]
pub struct Troops {
    pub lights: Troop<traffic_light::TrafficLight>,
    pub patrollers: Troop<patroller::Patroller>,
    pub melee: Troop<melee::MeleeScavenger>,
    pub cover: Troop<cover::CoverScavenger>,
    pub patrol: Troop<patrol::PatrolScavenger>,
    pub boss: Troop<boss::Boss>,
    pub claws: Troop<claw::Claw>,
    pub segments: Troop<segment::Segment>,
}

pub struct Game<'a> {
    pub world: World,
    pub troops: Troops,
    pub frame: u32,
    dice: Dice,
    recorder: Option<&'a mut Recorder>,
}

impl<'a> Game<'a> {
    pub fn new(level: &'static str, seed: u64, mut recorder: Option<&'a mut Recorder>) -> Self {
        let world = World::new(Level::new(level));
        if let Some(recorder) = &mut recorder {
            draw::scenery(recorder, &world.level);
        }
        let tiles: Vec<_> = world.level.tiles().collect();
        let (troops, dice) = (Troops::default(), Dice::new(seed));
        let mut game = Self { world, troops, frame: 0, dice, recorder };
        for (at, tile) in tiles {
            if let Some(&(_, name, kind)) = KINDS.iter().find(|(letter, ..)| *letter == tile) {
                game.spawn(name, kind, at);
            }
        }
        game
    }

    fn spawn(&mut self, name: &'static str, kind: Kind, at: Vec2) -> usize {
        let Self { world, troops, dice, recorder, .. } = self;
        let (me, namesakes) = (world.bodies.len(), world.named(name).count());
        let title = if namesakes == 0 { name.into() } else { format!("{name} {}", namesakes + 1) };
        world.bodies.push(Body {
            name,
            kind,
            at,
            home: at,
            rise: 0.0,
            facing: [-1.0, 1.0][dice.below(2)],
            health: kind.full_health(),
            is_on_screen: false,
            is_crouching: false,
            lamp: None,
            turns: 0,
            strikes: 0,
            agent: recorder.as_mut().map(|recorder| recorder.agent(title)),
        });
        let seed = dice.seed();
        match kind {
            Kind::Light => troops.lights.spawn(world, me, seed),
            Kind::Patroller(_) => troops.patrollers.spawn(world, me, seed),
            Kind::Melee(_) => troops.melee.spawn(world, me, seed),
            Kind::Cover(_) => troops.cover.spawn(world, me, seed),
            Kind::Patrol(_) => troops.patrol.spawn(world, me, seed),
            Kind::Claw => troops.claws.spawn(world, me, seed),
            Kind::Segment => troops.segments.spawn(world, me, seed),
            Kind::Boss => {
                troops.boss.spawn(world, me, seed);
                self.grow_arm(me, -1.0);
                self.grow_arm(me, 1.0);
            }
        }
        me
    }

    fn grow_arm(&mut self, boss: usize, side: f32) {
        let at = self.world.bodies[boss].at + vec2(side * 5.0, -1.0);
        let claw_id = self.troops.claws.crowd.next_id();
        let claw = self.spawn("claw", Kind::Claw, at);
        // A segment may ask about its arm as soon as it starts.
        let first = claw + 1;
        let segments = (first..first + 2).collect();
        self.world.arms.push(Arm { boss, claw, claw_id, segments, side, clings: false });
        for _ in 0..2 {
            self.spawn("segment", Kind::Segment, at);
        }
    }

    /// All of a frame but the player's part.
    pub fn step_world(&mut self) {
        for at in take(&mut self.world.eggs) {
            self.spawn("hatchling", Kind::Melee(&melee::Params::RUNT), at);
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
        player::shoot(&mut self.world, &mut self.dice);
        self.step_world();
        if let Some(recorder) = &mut self.recorder {
            draw::frame(recorder, &self.world);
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
