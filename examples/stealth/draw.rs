//! What the replay and the window show.

use fsm_examples::{Canvas, Shape, vec2};
use fsm_lang::Time;
use fsm_lang::record::Color;

use crate::game::Game;
use crate::guard::{Group, Params};
use crate::hosts::CONE;
use crate::map::{BODY_RADIUS, Map, PILLAR_RADIUS};
use crate::world::HZ;

/// How many frames a ray or a shot stays in view.
const AFTERGLOW: u32 = 15;

pub fn scenery(canvas: &mut Canvas, map: &Map) {
    for room in &map.rooms {
        for wall in &room.walls {
            let rim = wall.0.towards(wall.1).left() * 0.15;
            canvas.scenery(Shape::rect(wall.0 - rim, wall.1 + rim).filled());
        }
        for &pillar in &room.pillars {
            canvas.scenery(Shape::circle(pillar, PILLAR_RADIUS).filled());
        }
    }
}

pub fn frame(canvas: &mut Canvas, Game { world, brains, .. }: &Game) {
    let params = Params::DEFAULT;
    for (body, brain) in world.bodies.iter().zip(brains) {
        let Some(agent) = &body.agent else { continue };
        let mut pen = canvas.pen(agent, body.at + vec2(0.0, 1.3), brain.active());
        pen.draw(Shape::circle(body.at, BODY_RADIUS).filled());
        pen.draw(Shape::cone(body.at, body.facing, CONE.acos(), params.sight()));
        if brain.is_in(Group::Investigate) {
            let interest = brain.vars().interest;
            canvas.draw(Shape::circle(interest, 0.8).color(Color::Blue));
            canvas.draw(Shape::label(interest, "?").color(Color::Blue));
        }
    }
    let is_recent = |frame: u32| frame + AFTERGLOW >= world.frame;
    for ray in world.rays.iter().rev().take_while(|ray| is_recent(ray.frame)) {
        let color = if ray.is_barrel { Color::Red } else { Color::Cyan };
        canvas.draw(Shape::ray(ray.line.0, ray.line.1).color(color).overlay());
        if !ray.is_clear {
            canvas.draw(Shape::point(ray.line.1).color(color).overlay());
        }
    }
    for shot in world.shots.iter().rev().take_while(|shot| is_recent(shot.frame)) {
        let color = if shot.aim.is_some() { Color::Orange } else { Color::Green };
        canvas.draw(Shape::circle(shot.at, params.hearing()).color(color).overlay());
    }
    canvas.draw(Shape::circle(world.thief.at, BODY_RADIUS).filled().color(Color::Green));
    canvas.draw(Shape::label(world.thief.at - vec2(0.0, 1.5), "thief").color(Color::Green));
    canvas.end_frame(Time::frame(HZ));
}
