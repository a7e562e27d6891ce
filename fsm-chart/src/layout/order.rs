//! Sorts each row so that few lines cross.

use fsm_runtime::support::Dice;

use super::Effort;
use super::grid::{Grid, LOWER, Port, UPPER};

const TRIES: usize = 24;
const SWEEPS: usize = 6;

struct Sorter<'a> {
    grid: &'a Grid,
    rows: Vec<Vec<usize>>,
    /// Of each item in its row.
    places: Vec<usize>,
}

pub fn reduce_crossings(grid: &mut Grid, effort: Effort) {
    let mut sorter = Sorter { grid, rows: grid.rows.clone(), places: vec![0; grid.items.len()] };
    (0..grid.rows.len()).for_each(|row| sorter.number(row));
    let (mut fewest, mut best) = (sorter.crossings(), sorter.rows.clone());
    let sweeps = (effort.0 / (100 * grid.links.len() + 1)).clamp(2, TRIES * SWEEPS);
    let mut dice = Dice::new(0);
    for sweep in 0..sweeps {
        if fewest == 0 {
            break;
        }
        if sweep % SWEEPS == 0 && sweep > 0 {
            sorter.shuffle(&mut dice);
        }
        sorter.sweep((sweep + sweep / SWEEPS).is_multiple_of(2));
        let crossings = sorter.crossings();
        if crossings < fewest {
            (fewest, best) = (crossings, sorter.rows.clone());
        }
    }
    grid.rows = best;
}

impl Sorter<'_> {
    fn number(&mut self, row: usize) {
        self.rows[row].iter().enumerate().for_each(|(place, &item)| self.places[item] = place);
    }

    /// The items of a row that may move: all but the header.
    fn movable(&mut self, row: usize) -> &mut [usize] {
        &mut self.rows[row][usize::from(row == 0)..]
    }

    fn shuffle(&mut self, dice: &mut Dice) {
        for row in 0..self.rows.len() {
            self.movable(row).sort_by_cached_key(|_| dice.draw(None).to_bits());
            self.number(row);
        }
    }

    /// Where a port is along its row, in thousandths of an item.
    fn position(&self, port: Port) -> i64 {
        let width = self.grid.items[port.item].width.max(1);
        1000 * self.places[port.item] as i64 + 1000 * i64::from(port.offset) / i64::from(width)
    }

    /// Where the links of which `item` is the end `side` lead.
    fn far_ends(&self, item: usize, side: usize) -> impl ExactSizeIterator<Item = i64> {
        let links = self.grid.items[item].links[side].iter();
        links.map(move |&link| self.position(self.grid.links[link].ends[1 - side]))
    }

    fn sweep(&mut self, is_downward: bool) {
        let count = self.rows.len();
        let rows = (0..count).map(|row| if is_downward { row } else { count - 1 - row });
        rows.clone().for_each(|row| self.sort(row, if is_downward { LOWER } else { UPPER }));
        rows.for_each(|row| self.swap_neighbours(row));
    }

    /// Sorts by the mean of where each item's links lead. An item with none keeps its place.
    fn sort(&mut self, row: usize, side: usize) {
        let (mut places, mut keyed) = (Vec::new(), Vec::new());
        for (place, &item) in self.rows[row].iter().enumerate() {
            let ends = self.far_ends(item, side);
            let count = ends.len() as i64;
            if count > 0 {
                places.push(place);
                keyed.push((ends.sum::<i64>() / count, item));
            }
        }
        keyed.sort_by_key(|(mean, _)| *mean);
        places.into_iter().zip(keyed).for_each(|(place, (_, item))| self.rows[row][place] = item);
        self.number(row);
    }

    fn swap_neighbours(&mut self, row: usize) {
        for right in 1 + usize::from(row == 0)..self.rows[row].len() {
            let (first, second) = (self.rows[row][right - 1], self.rows[row][right]);
            let mut saved = 0;
            for side in [UPPER, LOWER] {
                for end in self.far_ends(first, side) {
                    saved += self.far_ends(second, side).map(|it| (end - it).signum()).sum::<i64>();
                }
            }
            if saved > 0 {
                self.rows[row].swap(right - 1, right);
                self.places.swap(first, second);
            }
        }
    }

    fn crossings(&self) -> usize {
        let mut crossings = 0;
        for row in &self.rows {
            let links = row.iter().flat_map(|&item| &self.grid.items[item].links[UPPER]);
            let mut spans: Vec<[i64; 2]> =
                links.map(|&link| self.grid.links[link].ends.map(|it| self.position(it))).collect();
            spans.sort_unstable();
            let mut lower_ends = Vec::new();
            for [_, lower] in spans {
                let place = lower_ends.partition_point(|&earlier| earlier <= lower);
                crossings += lower_ends.len() - place;
                lower_ends.insert(place, lower);
            }
        }
        crossings
    }
}
