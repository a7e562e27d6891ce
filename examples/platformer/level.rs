//! The tiles, and how bodies move among them.

use fsm_examples::{Vec2, vec2};

use crate::world::DT;

/// `#` is rock, `=` a ledge, `x` a crate, `@` the player, and the rest is in `kinds::KINDS`.
pub const TOWER: &str = include_str!("tower.txt");
/// Half the side of a body.
pub const HALF: f32 = 0.45;
const GRAVITY: f32 = 30.0;

/// Tiles are 1 by 1, and `y` grows upward.
#[derive(Default)]
pub struct Level {
    rows: Vec<&'static [u8]>,
}

impl Level {
    pub fn new(text: &'static str) -> Self {
        Self { rows: text.lines().rev().map(str::as_bytes).collect() }
    }

    /// Each tile's centre and letter, from the top down.
    pub fn tiles(&self) -> impl Iterator<Item = (Vec2, u8)> {
        self.rows.iter().enumerate().rev().flat_map(|(y, row)| {
            let centre = move |x: usize| vec2(x as f32 + 0.5, y as f32 + 0.5);
            row.iter().enumerate().map(move |(x, &tile)| (centre(x), tile))
        })
    }

    fn tile(&self, at: Vec2) -> u8 {
        let row = self.rows.get(at.y as usize).filter(|_| at.x >= 0.0 && at.y >= 0.0);
        row.and_then(|row| row.get(at.x as usize)).copied().unwrap_or(b'#')
    }

    /// Only rock stops a bullet.
    pub fn is_rock(&self, at: Vec2) -> bool {
        self.tile(at) == b'#'
    }

    pub fn is_solid(&self, at: Vec2) -> bool {
        b"#=x".contains(&self.tile(at))
    }

    /// Whether no rock lies on the line, which is tried every half tile.
    pub fn is_open(&self, from: Vec2, to: Vec2) -> bool {
        let way = from.towards(to) * 0.5;
        (0..(from.distance(to) * 2.0) as u16).all(|n| !self.is_rock(from + way * f32::from(n)))
    }

    /// How far it is from `at` to the first of the next few tiles that passes `test`.
    pub fn ahead(&self, at: Vec2, facing: f32, test: impl Fn(Vec2) -> bool) -> f32 {
        let mut columns = [0.0, 1.0, 2.0, 3.0].map(|n| at.x.floor() + 0.5 + n * facing).into_iter();
        let found = columns.find(|&x| test(vec2(x, at.y)));
        found.map_or(f32::INFINITY, |x| ((x - at.x) * facing - 0.5).max(0.0))
    }

    /// Returns whether there was room.
    pub fn walk(&self, at: &mut Vec2, speed: f32) -> bool {
        let front = *at + vec2(speed * DT + HALF * speed.signum(), 0.0);
        let has_room = !self.is_solid(front);
        if has_room {
            at.x += speed * DT;
        }
        has_room
    }

    /// Returns whether the body stands on something.
    pub fn fall(&self, at: &mut Vec2, rise: &mut f32) -> bool {
        *rise -= GRAVITY * DT;
        let end = *at + vec2(0.0, *rise * DT + HALF * rise.signum());
        if !self.is_solid(end) {
            at.y += *rise * DT;
            return false;
        }
        let has_landed = std::mem::take(rise) < 0.0;
        if has_landed {
            at.y = end.y.floor() + 1.0 + HALF;
        }
        has_landed
    }
}
