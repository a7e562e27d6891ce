//! Gives each row its height on the page, and each link a track in the gap below its row.

use super::Point;
use super::grid::{Grid, LOWER, UPPER, What};

const TRACK_GAP: i32 = 8;
/// Upright lines that are nearer than this look like one.
const NEAREST: i32 = 4;
/// Beside a box, for an arrow's tip and the corner before it.
const BESIDE_BOX: i32 = 16;
const BESIDE_OTHERS: i32 = 6;
/// With more links than this in a gap, finding their best order takes too long.
const MOST_COMPARED: usize = 200;

/// A link that has to run sideways.
#[derive(Clone, Copy)]
struct Turn {
    link: usize,
    upper: i32,
    lower: i32,
}

pub fn space_rows(grid: &mut Grid) {
    let mut y = 8;
    for index in 0..grid.rows.len() {
        let row = grid.rows[index].clone();
        let height = row.iter().map(|&item| grid.items[item].height).max().unwrap_or(0);
        let has_box = row.iter().any(|&item| matches!(grid.items[item].what, What::Node(_)));
        let clearance = if index % 2 == 0 && has_box { BESIDE_BOX } else { BESIDE_OTHERS };
        let is_linked = |side: usize| row.iter().any(|&it| !grid.items[it].links[side].is_empty());
        let [below, above] = [UPPER, LOWER].map(|side| if is_linked(side) { clearance } else { 2 });
        y += above;
        for &item in &row {
            let item = &mut grid.items[item];
            let spare = height - item.height;
            let is_box = matches!(item.what, What::Node(_)) && index % 2 == 0;
            item.top = match item.what {
                What::Gate(_) if index == 0 => 0,
                _ if is_box && item.links[UPPER].is_empty() => y,
                _ => y + spare / 2,
            };
        }
        y += height + below;
        y += assign_tracks(grid, &row, y);
    }
    grid.height = y + 8;
    for &gate in &grid.rows[grid.rows.len() - 1] {
        grid.items[gate].top = grid.height;
    }
}

/// Returns the height that the tracks take.
fn assign_tracks(grid: &mut Grid, row: &[usize], top: i32) -> i32 {
    let links = row.iter().flat_map(|&item| &grid.items[item].links[UPPER]);
    let turn = |&link: &usize| {
        let [upper, lower] = grid.links[link].ends.map(|port| grid.x(port));
        (upper != lower).then_some(Turn { link, upper, lower })
    };
    let uprights = links.clone().flat_map(|&link| grid.links[link].ends.map(|port| grid.x(port)));
    let turns = keep_apart(top_to_bottom(links.filter_map(turn).collect()), uprights.collect());
    let mut tracks: Vec<i32> = Vec::new();
    for turn in &turns {
        let in_the_way = turns.iter().zip(&tracks).filter(|(other, _)| other.overlaps(*turn));
        let track = in_the_way.map(|(_, track)| track + 1).max().unwrap_or(0);
        let y = top + track * TRACK_GAP + TRACK_GAP / 2;
        grid.links[turn.link].corners.extend([turn.upper, turn.lower].map(|x| Point { x, y }));
        tracks.push(track);
    }
    tracks.iter().max().map_or(0, |last| (last + 1) * TRACK_GAP)
}

fn top_to_bottom(mut turns: Vec<Turn>) -> Vec<Turn> {
    // Of lines that run the same way, the one that starts furthest along turns first.
    turns.sort_by_key(|turn| (turn.upper - turn.lower).signum() * turn.upper);
    if turns.len() > MOST_COMPARED {
        return turns;
    }
    let mut sorted: Vec<Turn> = Vec::new();
    for turn in turns {
        let (mut cost, mut best) = (0, (0, sorted.len()));
        for (place, &other) in sorted.iter().enumerate().rev() {
            cost += turn.cost_above(other) - other.cost_above(turn);
            if cost < best.0 {
                best = (cost, place);
            }
        }
        sorted.insert(best.1, turn);
    }
    sorted
}

/// Puts each turn below those that come down where it goes on, or the lines would merge. Where
/// that goes round in a circle, one line turns twice.
fn keep_apart(mut turns: Vec<Turn>, mut uprights: Vec<i32>) -> Vec<Turn> {
    let (mut sorted, mut is_sorted) = (Vec::new(), vec![false; turns.len()]);
    for first in 0..turns.len() {
        let mut waiting = Vec::from_iter((!is_sorted[first]).then_some(first));
        while let Some(&turn) = waiting.last() {
            let is_in_the_way = |&other: &usize| {
                other != turn && !is_sorted[other] && turns[turn].merges_above(turns[other])
            };
            match (0..turns.len()).find(is_in_the_way) {
                Some(other) if waiting.contains(&other) => {
                    let middle = turns[other].upper.midpoint(turns[other].lower);
                    let is_clear = |x: &i32| uprights.iter().all(|it| (it - x).abs() >= NEAREST);
                    let mut around =
                        (0..).flat_map(|distance| [middle + distance, middle - distance]);
                    let halfway = around.find(is_clear).unwrap_or(middle);
                    uprights.push(halfway);
                    sorted.push(Turn { lower: halfway, ..turns[other] });
                    turns[other].upper = halfway;
                }
                Some(other) => waiting.push(other),
                None => {
                    sorted.push(turns[turn]);
                    is_sorted[turn] = true;
                    waiting.pop();
                }
            }
        }
    }
    sorted
}

impl Turn {
    fn span(self) -> (i32, i32) {
        (self.upper.min(self.lower), self.upper.max(self.lower))
    }

    fn overlaps(self, other: Self) -> bool {
        self.span().0 < other.span().1 + TRACK_GAP && other.span().0 < self.span().1 + TRACK_GAP
    }

    /// One for each crossing, and far more if the two would run along each other.
    fn cost_above(self, other: Self) -> i32 {
        let crosses = |turn: Self, x: i32| i32::from(turn.span().0 < x && x < turn.span().1);
        let merges = i32::from(self.merges_above(other));
        crosses(self, other.upper) + crosses(other, self.lower) + 20 * merges
    }

    fn merges_above(self, other: Self) -> bool {
        (self.lower - other.upper).abs() < NEAREST
    }
}

pub fn points(grid: &Grid, chain: &[(usize, bool)], origin: Point) -> Vec<Point> {
    let mut points = Vec::new();
    for &(link, is_upward) in chain {
        let link = &grid.links[link];
        let [upper, lower] = link.ends.map(|port| (grid.x(port), &grid.items[port.item]));
        let mut part = vec![Point { x: upper.0, y: upper.1.top + upper.1.height }];
        part.extend(&link.corners);
        part.push(Point { x: lower.0, y: lower.1.top });
        if is_upward {
            part.reverse();
        }
        points.extend(part.into_iter().map(|it| Point { x: origin.x + it.x, y: origin.y + it.y }));
    }
    points
}
