//! What the replay and the window show. A living monster has the colour of its state.

use fsm_examples::{Canvas, Shape, vec2};
use fsm_lang::record::Color;

use crate::game::TIC;
use crate::level::TELEPORTER;
use crate::map::{Gap, Map};
use crate::monster::{Monster, State};
use crate::world::{MARINE, World};

pub fn scenery(canvas: &mut Canvas, map: &Map) {
    for wall in &map.walls {
        let half = vec2(3.0, 3.0);
        canvas.scenery(Shape::rect(wall.0 - half, wall.1 + half).filled());
    }
    canvas.scenery(Shape::circle(TELEPORTER, 32.0).color(Color::Purple));
}

pub fn frame(canvas: &mut Canvas, world: &World, brains: &[Monster]) {
    for (sector, &is_noisy) in world.map.sectors.iter().zip(&world.map.noisy) {
        let at = vec2((sector.low.x + sector.high.x) / 2.0, sector.low.y + 36.0);
        let color = if is_noisy { Color::Yellow } else { Color::Gray };
        canvas.draw(Shape::label(at, sector.name).color(color));
    }
    for line in &world.map.lines {
        let (span, half) = (line.span, vec2(8.0, 8.0));
        canvas.draw(match line.gap {
            Gap::Open => continue,
            Gap::BlocksSound => Shape::ray(span.0, span.1).color(Color::Cyan),
            Gap::ShutDoor => Shape::rect(span.0 - half, span.1 + half).filled().color(Color::Blue),
        });
    }
    for (id, body) in world.bodies.iter().enumerate() {
        let Some(agent) = &body.agent else { continue };
        let (at, radius) = (body.at, body.params.radius());
        let states = id.checked_sub(1).filter(|_| body.is_alive).map(|it| brains[it].state());
        let mut pen = canvas.pen(agent, at + vec2(0.0, radius + 32.0), states);
        let circle = Shape::circle(at, radius);
        if id == MARINE {
            pen.draw(circle.filled().color(Color::Blue));
            pen.draw(Shape::circle(at, radius * 2.5).color(Color::Blue));
        } else if body.is_alive {
            pen.draw(if body.params.shadow() { circle } else { circle.filled() });
        } else {
            if !brains[id - 1].is_in(State::Gone) {
                pen.draw(Shape::circle(at, radius * 0.6).color(Color::Gray));
            }
            continue;
        }
        pen.draw(Shape::ray(at, at + body.facing * (radius + 16.0)));
        if let Some(rival) = body.target.filter(|&target| id != MARINE && target != MARINE) {
            pen.draw(Shape::ray(at, world.bodies[rival].at).color(Color::Pink).overlay());
        }
    }
    for projectile in &world.projectiles {
        let color = if projectile.is_rocket { Color::Red } else { Color::Orange };
        canvas.draw(Shape::point(projectile.at).color(color));
    }
    for (_, tracer) in &world.tracers {
        canvas.draw(Shape::ray(tracer.0, tracer.1).color(Color::Yellow));
    }
    for &(_, at, radius) in &world.blasts {
        canvas.draw(Shape::circle(at, radius).color(Color::Red));
    }
    canvas.end_frame(TIC);
}
