//! What the replay shows. A bot has the colour of its state.

use fsm_examples::vec2;
use fsm_lang::record::{Color, Recorder, Shape};

use crate::Weapon;
use crate::arena::{self, BOUNDS, RADIUS};
use crate::world::{BLAST, FRAME, Loot, PLAYER, World};

pub fn scenery(recorder: &mut Recorder) {
    for [low, high] in arena::blocks().chain([BOUNDS]) {
        recorder.scenery(Shape::rect(low, high));
    }
}

pub fn frame(recorder: &mut Recorder, world: &World) {
    for item in world.items.iter().filter(|item| item.back_at <= world.now) {
        let color = match item.loot {
            Loot::Armor => Color::Blue,
            Loot::Gun(Weapon::RocketLauncher) => Color::Red,
            Loot::Gun(_) => Color::Yellow,
        };
        let half = vec2(14.0, 14.0);
        recorder.draw(Shape::rect(item.at - half, item.at + half).filled().color(color));
    }
    for (id, fighter) in world.fighters.iter().enumerate() {
        let Some(agent) = &fighter.agent else { continue };
        let (at, body) = (fighter.at, Shape::circle(fighter.at, RADIUS));
        if fighter.health <= 0 {
            agent.draw(body);
            continue;
        }
        agent.draw(if id == PLAYER { body.filled().color(Color::Green) } else { body.filled() });
        agent.draw(Shape::label(at - vec2(0.0, RADIUS * 4.0), fighter.health.to_string()));
        if fighter.weapon == Weapon::RocketLauncher {
            agent.draw(Shape::circle(at, RADIUS * 2.5).color(Color::Red));
        }
    }
    for rocket in &world.rockets {
        recorder.draw(Shape::point(rocket.at).color(Color::Red));
    }
    for shot in &world.tracers {
        recorder.draw(Shape::ray(shot.0, shot.1).color(Color::Yellow));
    }
    for &at in &world.blasts {
        recorder.draw(Shape::circle(at, BLAST).color(Color::Orange));
    }
    recorder.end_frame(FRAME);
}
