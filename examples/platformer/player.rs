//! The player. Its script runs on, jumps crates, obeys lights, and shoots; or else keys steer it.

use fsm_examples::{Dice, Vec2, vec2};
use serde::{Deserialize, Serialize};

use crate::Lamp;
use crate::world::{Body, Bullet, World};

const SPEED: f32 = 5.0;
const JUMP: f32 = 9.0;
/// A steered player can reach the ledges.
const LEAP: f32 = 14.5;
const RANGE: f32 = 7.0;

#[derive(Serialize, Deserialize)]
pub struct Player {
    pub at: Vec2,
    rise: f32,
    pub facing: f32,
    frames_to_reload: usize,
}

impl Player {
    pub fn new(at: Vec2) -> Self {
        Self { at, rise: 0.0, facing: 1.0, frames_to_reload: 0 }
    }
}

pub fn run(World { player, level, bodies, .. }: &mut World) {
    let is_standing = level.fall(&mut player.at, &mut player.rise);
    let must_wait = |body: &Body| {
        let offset = body.at - player.at;
        let is_ahead = |gap: f32| (0.0..gap).contains(&(offset.x * player.facing));
        let is_red = body.lamp == Some(Lamp::Red) && offset.y.abs() < 1.0;
        let is_threat = body.is_live_enemy() && body.is_on_screen && offset.length() < RANGE;
        is_red && is_ahead(1.5) || is_threat && is_ahead(4.0)
    };
    if is_standing && bodies.iter().any(must_wait) {
        return;
    }
    if !level.walk(&mut player.at, SPEED * player.facing) {
        if level.is_rock(player.at + vec2(player.facing, 0.0)) {
            player.facing = -player.facing;
        } else if is_standing {
            player.rise = JUMP;
        }
    }
}

/// `way` is 1 for right, -1 for left, and 0 to stand.
pub fn steer(World { player, level, .. }: &mut World, way: f32, jumps: bool) {
    if level.fall(&mut player.at, &mut player.rise) && jumps {
        player.rise = LEAP;
    }
    if way != 0.0 {
        player.facing = way;
        level.walk(&mut player.at, SPEED * way);
    }
}

/// The nearest enemy that is in range and not in cover.
pub fn target(World { player, bodies, .. }: &World) -> Option<Vec2> {
    let range = |at: &Vec2| at.distance(player.at);
    let exposed =
        bodies.iter().filter(|it| it.is_live_enemy() && it.is_on_screen && !it.is_crouching);
    let nearest = exposed.map(|body| body.at).min_by(|a, b| range(a).total_cmp(&range(b)));
    nearest.filter(|at| range(at) < RANGE)
}

/// Reloads, and fires at `target` if the gun is ready.
pub fn shoot(World { player, bullets, .. }: &mut World, target: Option<Vec2>, dice: &mut Dice) {
    player.frames_to_reload = player.frames_to_reload.saturating_sub(1);
    if let Some(target) = target.filter(|_| player.frames_to_reload == 0) {
        let velocity = player.at.towards(target) * 30.0;
        bullets.push(Bullet { at: player.at, velocity, is_from_player: true });
        player.frames_to_reload = 24 + dice.below(20);
    }
}
