//! Sectors, the lines between them, and how sight and sound get through.

use fsm_examples::{Segment, Vec2, vec2};

pub struct Sector {
    pub name: &'static str,
    pub low: Vec2,
    pub high: Vec2,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Gap {
    Open,
    ShutDoor,
    BlocksSound,
}

/// An opening in the wall that two sectors share. It runs upward or to the right.
pub struct Line {
    pub joins: [usize; 2],
    pub span: Segment,
    pub gap: Gap,
}

pub struct Map {
    pub sectors: &'static [Sector],
    pub lines: Vec<Line>,
    pub walls: Vec<Segment>,
    /// The sectors that a noise has reached. As in Doom, the mark never fades.
    pub noisy: Vec<bool>,
}

impl Map {
    pub fn new(sectors: &'static [Sector], lines: Vec<Line>) -> Self {
        let mut walls = Vec::new();
        for &Sector { low, high, .. } in sectors {
            for corner in [vec2(low.x, high.y), vec2(high.x, low.y)] {
                walls.extend([Segment(low, corner), Segment(corner, high)]);
            }
        }
        for &Line { span, .. } in &lines {
            let cut = |wall: Segment| {
                if wall.distance(span.0) + wall.distance(span.1) < 1.0 {
                    vec![Segment(wall.0, span.0), Segment(span.1, wall.1)]
                } else {
                    vec![wall]
                }
            };
            walls = walls.into_iter().flat_map(cut).collect();
        }
        Self { sectors, lines, walls, noisy: vec![false; sectors.len()] }
    }

    pub fn sector_at(&self, at: Vec2) -> usize {
        let holds = |Sector { low, high, .. }: &Sector| {
            (low.x..=high.x).contains(&at.x) && (low.y..=high.y).contains(&at.y)
        };
        self.sectors.iter().position(holds).expect("walls keep every body on the map")
    }

    fn barriers(&self) -> impl Iterator<Item = Segment> {
        let doors = self.lines.iter().filter(|line| line.gap == Gap::ShutDoor);
        self.walls.iter().copied().chain(doors.map(|door| door.span))
    }

    /// How far along `ray`, from 0 to 1, a wall or a door stops it.
    pub fn stop(&self, ray: Segment) -> Option<f32> {
        self.barriers().filter_map(|barrier| ray.crossing(barrier)).min_by(f32::total_cmp)
    }

    pub fn has_room(&self, at: Vec2, radius: f32) -> bool {
        self.barriers().all(|Segment(low, high)| {
            at.x + radius <= low.x
                || at.x - radius >= high.x
                || at.y + radius <= low.y
                || at.y - radius >= high.y
        })
    }

    /// Sound floods through open lines. It passes one that blocks sound, but not a second.
    pub fn make_noise(&mut self, at: Vec2) {
        let mut fewest_blocks = vec![2; self.sectors.len()];
        let mut front = vec![(self.sector_at(at), 0)];
        while let Some((sector, blocks)) = front.pop() {
            if blocks >= fewest_blocks[sector] {
                continue;
            }
            fewest_blocks[sector] = blocks;
            self.noisy[sector] = true;
            for Line { joins, gap, .. } in &self.lines {
                if joins.contains(&sector) && *gap != Gap::ShutDoor {
                    let beyond = joins[usize::from(joins[0] == sector)];
                    front.push((beyond, blocks + u8::from(*gap == Gap::BlocksSound)));
                }
            }
        }
    }
}
