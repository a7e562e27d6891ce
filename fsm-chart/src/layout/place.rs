//! Gives each item and each port its place from left to right.

use std::cmp::Reverse;

use super::Effort;
use super::grid::{Grid, Item, LOWER, Outline, PORT_GAP, UPPER, What};
use super::simplex::Problem;

/// Between a state's border and what is inside it.
const MARGIN: i32 = 16;

pub fn place(grid: &mut Grid, outlines: &[Outline], effort: Effort) {
    let sides = (0..grid.items.len()).flat_map(|item| [(item, UPPER), (item, LOWER)]);
    let mut places = vec![0; grid.items.len()];
    grid.rows.iter().flat_map(|row| row.iter().zip(0..)).for_each(|(&it, at)| places[it] = at);
    sides.clone().for_each(|(item, side)| spread_ports(grid, item, side, &places));
    place_items(grid, effort);
    for (item, side) in sides {
        if let What::Node(node) = grid.items[item].what {
            slide_ports(grid, item, side, &outlines[node].gates[side]);
        }
    }
}

fn free_links(grid: &Grid, item: usize, side: usize) -> Vec<usize> {
    let links = grid.items[item].links[side].iter().copied();
    links.filter(|&link| grid.links[link].ends[side].is_free).collect()
}

/// A first guess, which keeps a box in the middle of its lines.
fn spread_ports(grid: &mut Grid, item: usize, side: usize, places: &[usize]) {
    let mut links = free_links(grid, item, side);
    links.sort_by_key(|&link| places[grid.links[link].ends[1 - side].item]);
    let (width, shares) = (grid.items[item].width, links.len() as i32 + 1);
    for (link, share) in links.into_iter().zip(1..) {
        grid.links[link].ends[side].offset = width / shares * share - width / 2;
    }
}

fn place_items(grid: &mut Grid, effort: Effort) {
    let mut problem = Problem::default();
    grid.items.iter().for_each(|_| _ = problem.variable());
    let (left, right) = (problem.variable(), problem.variable());
    problem.keep_apart(left, right, 0, 6);
    let half = |item: usize| grid.items[item].width / 2;
    for row in &grid.rows {
        let (Some(&first), Some(&last)) = (row.first(), row.last()) else { continue };
        problem.keep_apart(left, first, MARGIN + half(first), 0);
        problem.keep_apart(last, right, MARGIN + half(last), 0);
        for pair in row.windows(2) {
            let gap = gap(&grid.items[pair[0]], &grid.items[pair[1]]);
            problem.keep_apart(pair[0], pair[1], half(pair[0]) + gap + half(pair[1]), 0);
        }
    }
    for link in &grid.links {
        let [upper, lower] = link.ends;
        // A bend is least welcome in the middle of a long line.
        let weight = if upper.is_free || lower.is_free { 2 } else { 5 };
        problem.pull_together(upper.item, upper.offset - lower.offset, lower.item, weight);
    }
    let values = problem.solve(effort);
    let needed = (values[right] - values[left]) as i32;
    grid.width = (grid.width.max(needed) + 1) / 2 * 2;
    for (item, value) in grid.items.iter_mut().zip(&values) {
        item.centre = match item.what {
            What::Header => MARGIN + item.width / 2,
            _ => (value - values[left]) as i32 + (grid.width - needed) / 2,
        };
    }
}

fn gap(left: &Item, right: &Item) -> i32 {
    match (left.what, right.what) {
        (What::Node(_), What::Node(_)) => 24,
        _ => PORT_GAP,
    }
}

/// Moves each free port as near to the other end of its link as the box and its gates allow.
fn slide_ports(grid: &mut Grid, item: usize, side: usize, gates: &[(usize, i32)]) {
    let Item { centre, width, .. } = grid.items[item];
    let reach = width / 2 - PORT_GAP;
    let mut links: Vec<(usize, i32)> = free_links(grid, item, side)
        .into_iter()
        .map(|link| (link, grid.x(grid.links[link].ends[1 - side]) - centre))
        .collect();
    // Those that come from furthest away take the corners.
    links.sort_by_key(|(_, wanted)| Reverse(wanted.abs()));
    let mut taken: Vec<i32> = gates.iter().map(|(_, offset)| *offset).collect();
    taken.sort_unstable();
    for (link, wanted) in links {
        let is_open = |offset: &i32| {
            let next = taken.partition_point(|other| *other <= offset - PORT_GAP / 2);
            offset.abs() <= reach && taken.get(next).is_none_or(|it| *it >= offset + PORT_GAP / 2)
        };
        let nearest = wanted.clamp(-reach, reach);
        let at = |step: i32| (0..=width / step).flat_map(move |it| [it * step, -it * step]);
        let mut candidates = at(PORT_GAP).chain(at(1)).map(|distance| nearest + distance);
        let offset = candidates.find(is_open).unwrap_or(nearest);
        taken.insert(taken.partition_point(|other| *other < offset), offset);
        grid.links[link].ends[side].offset = offset;
    }
}
