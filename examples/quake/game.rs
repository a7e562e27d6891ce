//! The loop: step each brain, note what it took up, and move the rockets.

use fsm_examples::Canvas;
use fsm_lang::Time;

use crate::bot::{Bot, Group, State};
use crate::draw;
use crate::hosts::View;
use crate::player::Player;
use crate::world::{Deed, FRAME, PLAYER, World};

pub const MATCH: Time = Time::from_secs(180);

pub struct Game {
    pub world: World,
    player: Player,
    /// The brain of each fighter after the player.
    pub bots: Vec<Bot>,
}

impl Game {
    pub fn start(mut world: World) -> Self {
        let player = Player::start(&mut View { world: &mut world, me: PLAYER }, 0);
        let bots = (1..world.fighters.len()).map(|me| {
            let seed = world.dice.seed();
            Bot::start(&mut View { world: &mut world, me }, seed)
        });
        Self { bots: bots.collect(), player, world }
    }

    pub fn play(seed: u64, mut canvas: Option<&mut Canvas>) -> Self {
        let mut world = World::new(seed);
        if let Some(canvas) = &mut canvas {
            draw::scenery(canvas);
            for fighter in &mut world.fighters {
                fighter.agent = Some(canvas.agent(fighter.name));
            }
        }
        let mut game = Self::start(world);
        while game.world.now < MATCH {
            game.step();
            if let Some(canvas) = &mut canvas {
                draw::frame(canvas, &game);
            }
        }
        game
    }

    pub fn step(&mut self) {
        let world = &mut self.world;
        world.tracers.clear();
        world.blasts.clear();
        self.player.step(&mut View { world, me: PLAYER }, FRAME);
        for (me, bot) in (1..).zip(&mut self.bots) {
            let (before, enemy) = (bot.clone(), world.fighters[me].enemy);
            bot.step(&mut View { world, me }, FRAME);
            if bot.state() != before.state() {
                keep_score(world, me, enemy, &before, bot);
            }
        }
        world.move_rockets();
        world.now += FRAME;
    }
}

fn keep_score(world: &mut World, me: usize, enemy: Option<usize>, before: &Bot, after: &Bot) {
    if after.is_in(Group::Peace) && enemy.is_some_and(|it| world.fighters[it].health > 0) {
        world.note(me, Deed::LosesTrack);
    }
    let fighter = &mut world.fighters[me];
    let health = fighter.health;
    fighter.score.chases += u32::from(after.is_in(Group::Chase) && !before.is_in(Group::Chase));
    fighter.score.flights += u32::from(after.is_in(State::Flee));
    match (before.state(), after.state()) {
        (_, State::Hunt) => world.note(me, Deed::Hunts),
        (_, State::Flee) => world.note(me, Deed::Flees { health }),
        (_, State::Rest) => world.note(me, Deed::Rests { health }),
        (State::Rest, State::Stand) => world.note(me, Deed::Recovers),
        _ => {}
    }
}
