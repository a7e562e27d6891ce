//! The world in the replay.

use fsm_examples::{Vec2, vec2};
use fsm_lang::Time;
use fsm_lang::record::{Color, Recorder, Shape};

use crate::Lamp;
use crate::level::{HALF, Kind, Level};
use crate::world::{Body, HZ, World};

fn square(centre: Vec2, half: f32) -> Shape {
    Shape::rect(centre - vec2(half, half), centre + vec2(half, half))
}

pub fn scenery(recorder: &mut Recorder, level: &Level) {
    for (at, tile) in level.tiles() {
        match tile {
            b'#' => recorder.scenery(square(at, 0.5).filled()),
            b'=' => {
                recorder.scenery(Shape::rect(at + vec2(-0.5, 0.15), at + vec2(0.5, 0.5)).filled())
            }
            b'x' => recorder.scenery(square(at, 0.5)),
            _ => {}
        }
    }
}

pub fn frame(recorder: &mut Recorder, world: &World) {
    for arm in &world.arms {
        recorder.draw(Shape::ray(world.bodies[arm.boss].at, world.bodies[arm.claw].at));
    }
    for body in world.bodies.iter().filter(|body| !body.is_dead()) {
        let Some(agent) = &body.agent else { continue };
        agent.draw(figure(body));
        if body.kind.walks() {
            agent.draw(Shape::ray(body.at, body.at + vec2(body.facing * 0.9, 0.0)));
        } else if body.lamp.is_some() {
            agent.draw(
                Shape::ray(body.at - vec2(0.0, 0.5), body.at + vec2(0.0, 0.9)).color(Color::Gray),
            );
        }
    }
    for bullet in &world.bullets {
        let color = if bullet.is_from_player { Color::Green } else { Color::Red };
        recorder.draw(Shape::circle(bullet.at, 0.14).filled().color(color));
    }
    recorder.draw(Shape::circle(world.player.at, HALF).filled().color(Color::Green));
    recorder.draw(Shape::label(world.player.at + vec2(0.0, 1.2), "player").color(Color::Green));
    recorder.end_frame(Time::frame(HZ));
}

fn figure(body: &Body) -> Shape {
    let shape = match (body.kind, body.lamp) {
        (_, Some(lamp)) => Shape::circle(body.at + vec2(0.0, 1.2), 0.3).color(match lamp {
            Lamp::Green => Color::Green,
            Lamp::Yellow => Color::Yellow,
            Lamp::Red => Color::Red,
        }),
        (Kind::Boss, _) => Shape::circle(body.at, 1.1),
        (Kind::Claw, _) => Shape::circle(body.at, 0.55),
        (Kind::Segment, _) => Shape::circle(body.at, 0.35),
        _ if body.is_crouching => {
            Shape::rect(body.at - vec2(HALF, HALF), body.at + vec2(HALF, 0.0))
        }
        _ => square(body.at, HALF),
    };
    shape.filled()
}
