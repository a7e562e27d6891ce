//! What the replay and the window show.

use std::fmt::Display;

use fsm_examples::{Canvas, Shape, Vec2, vec2};
use fsm_lang::Time;
use fsm_lang::record::Color;

use crate::Lamp;
use crate::game::Troops;
use crate::kinds::Kind;
use crate::level::{HALF, Level};
use crate::troop::{Brain, Troop};
use crate::world::{Body, HZ, World};

fn square(centre: Vec2, half: f32) -> Shape {
    Shape::rect(centre - vec2(half, half), centre + vec2(half, half))
}

pub fn scenery(canvas: &mut Canvas, level: &Level) {
    for (at, tile) in level.tiles() {
        match tile {
            b'#' => canvas.scenery(square(at, 0.5).filled()),
            b'=' => {
                canvas.scenery(Shape::rect(at + vec2(-0.5, 0.15), at + vec2(0.5, 0.5)).filled())
            }
            b'x' => canvas.scenery(square(at, 0.5)),
            _ => {}
        }
    }
}

pub fn frame(canvas: &mut Canvas, world: &World, troops: &Troops) {
    for arm in &world.arms {
        canvas.draw(Shape::ray(world.bodies[arm.boss].at, world.bodies[arm.claw].at));
    }
    bodies(canvas, world, &troops.patrollers, |brain| brain.active());
    bodies(canvas, world, &troops.melee, |brain| brain.active());
    bodies(canvas, world, &troops.cover, |brain| brain.active());
    bodies(canvas, world, &troops.patrol, |brain| brain.active());
    // The regions of the arms have only one state.
    bodies(canvas, world, &troops.boss, |brain| brain.active().take(2));
    bodies(canvas, world, &troops.claws, |brain| brain.active());
    bodies(canvas, world, &troops.segments, |_| None::<&str>);
    bodies(canvas, world, &troops.lights, |_| None::<&str>);
    for bullet in &world.bullets {
        let color = if bullet.is_from_player { Color::Green } else { Color::Red };
        canvas.draw(Shape::circle(bullet.at, 0.14).filled().color(color));
    }
    canvas.draw(Shape::circle(world.player.at, HALF).filled().color(Color::Green));
    canvas.draw(Shape::label(world.player.at + vec2(0.0, 1.2), "player").color(Color::Green));
    canvas.end_frame(Time::frame(HZ));
}

/// `states` gives those that the overlay names.
fn bodies<M: Brain, S: IntoIterator<Item: Display>>(
    canvas: &mut Canvas,
    world: &World,
    troop: &Troop<M>,
    states: impl Fn(&M) -> S,
) {
    for (number, brain) in troop.brains() {
        let body = &world.bodies[number];
        let Some(agent) = body.agent.as_ref().filter(|_| !body.is_dead()) else { continue };
        let height = if body.kind.walks() { 1.0 } else { 1.6 };
        let mut pen = canvas.pen(agent, body.at + vec2(0.0, height), states(&brain));
        pen.draw(figure(body));
        if body.kind.walks() {
            pen.draw(Shape::ray(body.at, body.at + vec2(body.facing * 0.9, 0.0)));
        } else if body.lamp.is_some() {
            let pole = Shape::ray(body.at - vec2(0.0, 0.5), body.at + vec2(0.0, 0.9));
            pen.draw(pole.color(Color::Gray));
        }
        if body.is_on_screen {
            pen.draw(Shape::ray(body.at, world.player.at).color(Color::Cyan).overlay());
        }
        if body.is_on_screen || matches!(body.kind, Kind::Claw(_)) {
            for range in body.kind.ranges() {
                pen.draw(Shape::circle(body.at, range).overlay());
            }
        }
    }
}

fn figure(body: &Body) -> Shape {
    let shape = match (body.kind, body.lamp) {
        (_, Some(lamp)) => Shape::circle(body.at + vec2(0.0, 1.2), 0.3).color(match lamp {
            Lamp::Green => Color::Green,
            Lamp::Yellow => Color::Yellow,
            Lamp::Red => Color::Red,
        }),
        (Kind::Boss(_), _) => Shape::circle(body.at, 1.1),
        (Kind::Claw(_), _) => Shape::circle(body.at, 0.55),
        (Kind::Segment(_), _) => Shape::circle(body.at, 0.35),
        _ if body.is_crouching => {
            Shape::rect(body.at - vec2(HALF, HALF), body.at + vec2(HALF, 0.0))
        }
        _ => square(body.at, HALF),
    };
    shape.filled()
}
