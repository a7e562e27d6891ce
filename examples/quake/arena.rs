//! The map: a grid of corridors between square blocks.

use fsm_examples::{Segment, Vec2, vec2};

const COLUMNS: usize = 6;
const ROWS: usize = 4;
const PITCH: f32 = 400.0;
const HALF_CORRIDOR: f32 = 70.0;
pub const CROSSINGS: usize = COLUMNS * ROWS;
pub const RADIUS: f32 = 22.0;

/// The low and the high corner of the map.
pub const BOUNDS: [Vec2; 2] = [
    vec2(-HALF_CORRIDOR, -HALF_CORRIDOR),
    vec2((COLUMNS - 1) as f32 * PITCH + HALF_CORRIDOR, (ROWS - 1) as f32 * PITCH + HALF_CORRIDOR),
];
/// The crossings at the corners, in the order of a lap.
pub const LAP: [usize; 4] = [0, COLUMNS - 1, CROSSINGS - 1, CROSSINGS - COLUMNS];

pub fn crossing(number: usize) -> Vec2 {
    vec2((number % COLUMNS) as f32, (number / COLUMNS) as f32) * PITCH
}

/// The low and the high corner of each block.
pub fn blocks() -> impl Iterator<Item = [Vec2; 2]> {
    (0..CROSSINGS - COLUMNS).filter(|number| number % COLUMNS < COLUMNS - 1).map(|number| {
        [HALF_CORRIDOR, PITCH - HALF_CORRIDOR].map(|inset| crossing(number) + vec2(inset, inset))
    })
}

/// A line between two places in the open meets a block only if it meets one of its diagonals.
pub fn is_clear(from: Vec2, to: Vec2) -> bool {
    let meets = |a, b| Segment(from, to).crossing(Segment(a, b)).is_some();
    !blocks().any(|[low, high]| meets(low, high) || meets(vec2(low.x, high.y), vec2(high.x, low.y)))
}

pub fn has_room(at: Vec2, radius: f32) -> bool {
    let is_inside = |[low, high]: [Vec2; 2], margin: f32| {
        (low.x - margin..high.x + margin).contains(&at.x)
            && (low.y - margin..high.y + margin).contains(&at.y)
    };
    is_inside(BOUNDS, -radius) && !blocks().any(|block| is_inside(block, radius))
}

/// The crossings that can be walked to in a straight line, but for one that is underfoot.
pub fn ways_from(at: Vec2) -> impl Iterator<Item = Vec2> {
    let is_next = move |to: Vec2| (RADIUS..PITCH * 1.25).contains(&at.distance(to));
    (0..CROSSINGS).map(crossing).filter(move |&to| is_next(to) && is_clear(at, to))
}
