//! The world in the replay.

use fsm_examples::vec2;
use fsm_lang::Time;
use fsm_lang::record::{Color, Recorder, Shape};

use crate::game::Game;
use crate::guard::{Group, Params};
use crate::hosts::CONE;
use crate::map::{BODY_RADIUS, Map, PILLAR_RADIUS};
use crate::world::HZ;

/// How many frames a ray or a shot stays in view.
const AFTERGLOW: u32 = 15;

pub fn scenery(recorder: &mut Recorder, map: &Map) {
    for room in &map.rooms {
        for wall in &room.walls {
            let rim = wall.0.towards(wall.1).left() * 0.15;
            recorder.scenery(Shape::rect(wall.0 - rim, wall.1 + rim).filled());
        }
        for &pillar in &room.pillars {
            recorder.scenery(Shape::circle(pillar, PILLAR_RADIUS).filled());
        }
    }
}

pub fn frame(recorder: &mut Recorder, Game { world, brains, .. }: &Game) {
    let params = Params::DEFAULT;
    for (body, brain) in world.bodies.iter().zip(brains) {
        let Some(agent) = &body.agent else { continue };
        agent.draw(Shape::circle(body.at, BODY_RADIUS).filled());
        agent.draw(Shape::cone(body.at, body.facing, CONE.acos(), params.sight()));
        if brain.is_in(Group::Investigate) {
            let interest = brain.vars().interest;
            recorder.draw(Shape::circle(interest, 0.8).color(Color::Blue));
            recorder.draw(Shape::label(interest, "?").color(Color::Blue));
        }
    }
    let is_recent = |frame: u32| frame + AFTERGLOW >= world.frame;
    for ray in world.rays.iter().rev().take_while(|ray| is_recent(ray.frame)) {
        let color = if ray.is_barrel { Color::Red } else { Color::Cyan };
        recorder.draw(Shape::ray(ray.line.0, ray.line.1).color(color));
        if !ray.is_clear {
            recorder.draw(Shape::point(ray.line.1).color(color));
        }
    }
    for shot in world.shots.iter().rev().take_while(|shot| is_recent(shot.frame)) {
        let color = if shot.aim.is_some() { Color::Orange } else { Color::Green };
        recorder.draw(Shape::circle(shot.at, params.hearing()).color(color));
    }
    recorder.draw(Shape::circle(world.thief.at, BODY_RADIUS).filled().color(Color::Green));
    recorder.draw(Shape::label(world.thief.at - vec2(0.0, 1.5), "thief").color(Color::Green));
    recorder.end_frame(Time::frame(HZ));
}
