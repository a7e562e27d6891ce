//! What the replay and the window show. A bot has the colour of its state.

use fsm_examples::{Canvas, Shape, vec2};
use fsm_lang::record::Color;

use crate::Weapon;
use crate::arena::{self, BOUNDS, RADIUS};
use crate::game::Game;
use crate::world::{BLAST, FRAME, Loot, PLAYER};

pub fn scenery(canvas: &mut Canvas) {
    for [low, high] in arena::blocks().chain([BOUNDS]) {
        canvas.scenery(Shape::rect(low, high));
    }
}

pub fn frame(canvas: &mut Canvas, Game { world, bots, .. }: &Game) {
    for item in world.items.iter().filter(|item| item.back_at <= world.now) {
        let color = match item.loot {
            Loot::Armor => Color::Blue,
            Loot::Gun(Weapon::RocketLauncher) => Color::Red,
            Loot::Gun(_) => Color::Yellow,
        };
        let half = vec2(14.0, 14.0);
        canvas.draw(Shape::rect(item.at - half, item.at + half).filled().color(color));
    }
    for (id, fighter) in world.fighters.iter().enumerate() {
        let Some(agent) = &fighter.agent else { continue };
        let (at, body) = (fighter.at, Shape::circle(fighter.at, RADIUS));
        let state = id.checked_sub(1).map(|it| bots[it].state());
        let mut pen = canvas.pen(agent, at + vec2(0.0, RADIUS * 4.0), state);
        if fighter.health <= 0 {
            pen.draw(body);
            continue;
        }
        pen.draw(if id == PLAYER { body.filled().color(Color::Green) } else { body.filled() });
        pen.draw(Shape::label(at - vec2(0.0, RADIUS * 4.0), fighter.health.to_string()));
        if fighter.weapon == Weapon::RocketLauncher {
            pen.draw(Shape::circle(at, RADIUS * 2.5).color(Color::Red));
        }
    }
    for rocket in &world.rockets {
        canvas.draw(Shape::point(rocket.at).color(Color::Red));
    }
    for shot in &world.tracers {
        canvas.draw(Shape::ray(shot.0, shot.1).color(Color::Yellow));
    }
    for &at in &world.blasts {
        canvas.draw(Shape::circle(at, BLAST).color(Color::Orange));
    }
    canvas.end_frame(FRAME);
}
