//! Square rooms with a door in each inner wall, and round pillars.

use fsm_examples::{Dice, Segment, Vec2, vec2};

const ROOM: f32 = 14.0;
pub const PILLAR_RADIUS: f32 = 1.0;
pub const BODY_RADIUS: f32 = 0.5;
const DOOR: f32 = 3.5;

pub struct Room {
    pub centre: Vec2,
    pub walls: Vec<Segment>,
    pub pillars: Vec<Vec2>,
}

pub struct Map {
    columns: usize,
    rows: usize,
    pub rooms: Vec<Room>,
}

impl Map {
    pub fn new(columns: usize, rows: usize, dice: &mut Dice) -> Self {
        let room = |index: usize| {
            let (column, row) = (index % columns, index / columns);
            let centre = vec2(column as f32 + 0.5, row as f32 + 0.5) * ROOM;
            let mut walls = Vec::new();
            for (outwards, has_door) in [
                (vec2(-1.0, 0.0), column > 0),
                (vec2(1.0, 0.0), column + 1 < columns),
                (vec2(0.0, -1.0), row > 0),
                (vec2(0.0, 1.0), row + 1 < rows),
            ] {
                let middle = centre + outwards * (ROOM / 2.0);
                let gap = if has_door { DOOR / 2.0 } else { 0.0 };
                for along in [outwards.left(), -outwards.left()] {
                    walls.push(Segment(middle + along * gap, middle + along * (ROOM / 2.0)));
                }
            }
            let pillars = [-2.2, 2.2].map(|x| centre + vec2(x, dice.between(-2.5, 2.5)));
            Room { centre, walls, pillars: pillars.into() }
        };
        Self { columns, rows, rooms: (0..columns * rows).map(room).collect() }
    }

    fn cell(&self, point: Vec2) -> (usize, usize) {
        let along = |place: f32, count: usize| ((place / ROOM) as usize).min(count - 1);
        (along(point.x, self.columns), along(point.y, self.rows))
    }

    pub fn room_index(&self, point: Vec2) -> usize {
        let (column, row) = self.cell(point);
        row * self.columns + column
    }

    /// The corners of a round of a room, which are clear of its pillars.
    pub fn corner(&self, room: usize, number: usize) -> Vec2 {
        let corners = [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)];
        self.rooms[room].centre + corners[number % 4] * 4.8
    }

    /// A raycast: the first point at which `ray` meets a wall or a pillar.
    pub fn obstacle(&self, ray: Segment) -> Option<Vec2> {
        let (from, to) = (self.cell(ray.0), self.cell(ray.1));
        let span = |a: usize, b: usize| a.min(b)..=a.max(b);
        let rooms = span(from.1, to.1)
            .flat_map(|row| span(from.0, to.0).map(move |column| row * self.columns + column));
        let shares = rooms.map(|index| &self.rooms[index]).flat_map(|room| {
            let walls = room.walls.iter().filter_map(move |&wall| ray.crossing(wall));
            walls.chain(room.pillars.iter().filter_map(move |&at| entry(ray, at, PILLAR_RADIUS)))
        });
        shares.min_by(f32::total_cmp).map(|share| ray.at(share))
    }

    /// Where to head for on the way to `goal`: the goal itself, or just past the next door.
    pub fn waypoint(&self, from: Vec2, goal: Vec2) -> Vec2 {
        let (here, there) = (self.cell(from), self.cell(goal));
        let sign = |a: usize, b: usize| if b > a { 1.0 } else { -1.0 };
        let outwards = match (here.0 != there.0, here.1 != there.1) {
            (true, _) => vec2(sign(here.0, there.0), 0.0),
            (_, true) => vec2(0.0, sign(here.1, there.1)),
            _ => return goal,
        };
        self.rooms[self.room_index(from)].centre + outwards * (ROOM / 2.0 + 0.2)
    }

    /// Where a body ends up after a short step, sliding along what is in its way.
    pub fn slide(&self, from: Vec2, step: Vec2) -> Vec2 {
        let room = &self.rooms[self.room_index(from)];
        let mut at = from + step;
        for &pillar in &room.pillars {
            at = keep_away(at, pillar, PILLAR_RADIUS + BODY_RADIUS);
        }
        // Walls lie only on the rim of a room.
        let offset = at - room.centre;
        if offset.x.abs().max(offset.y.abs()) > ROOM / 2.0 - BODY_RADIUS {
            for wall in &room.walls {
                at = keep_away(at, wall.at(wall.nearest(at)), BODY_RADIUS);
            }
        }
        at
    }
}

pub fn keep_away(at: Vec2, from: Vec2, gap: f32) -> Vec2 {
    if at.distance(from) < gap { from + from.towards(at) * gap } else { at }
}

/// How far along `ray`, from 0 to 1, it enters a circle.
pub fn entry(ray: Segment, centre: Vec2, radius: f32) -> Option<f32> {
    let miss = ray.distance(centre);
    (miss < radius).then(|| {
        let depth = (radius * radius - miss * miss).sqrt();
        (ray.nearest(centre) - depth / ray.0.distance(ray.1)).max(0.0)
    })
}
