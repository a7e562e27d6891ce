//! Places a chart's boxes and routes its arrows.
//!
//! Each state that holds others is laid out alone, in rows, and is then one box to its parent.
//! Boxes and labels stand in the rows, and lines turn only in the gaps between rows, so no line
//! can meet a box or a label on its way.
//!
//! 1. `legs` cuts arrows at the borders that they cross and picks rows, from the outside in.
//! 2. From the inside out, `grid` fills the rows, `order` sorts each to avoid crossings, `place`
//!    moves items sideways to make lines straight, and `route` spaces the rows and draws lines.

mod caption;
mod geometry;
mod grid;
mod legs;
mod order;
mod place;
mod route;
mod simplex;

use std::fmt;

pub use caption::{Caption, Role};
pub use geometry::{Point, Rect};
use grid::{Grid, Outline, What};

use crate::Chart;

/// The most rows that all arrows together may pass, which bounds time and memory.
const MOST_PASSAGES: usize = 200_000;

#[derive(Debug)]
pub struct Drawing {
    /// One for each node.
    pub boxes: Vec<Rect>,
    /// One for each node.
    pub captions: Vec<Caption>,
    /// One for each arrow.
    pub routes: Vec<Route>,
}

#[derive(Clone, Debug, Default)]
pub struct Route {
    /// Its corners, from tail to tip. It starts and ends upright.
    pub points: Vec<Point>,
    pub label: Option<Caption>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct TooLarge;

impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("it has too many long arrows for one picture")
    }
}

pub fn lay_out(chart: &Chart) -> Result<Drawing, TooLarge> {
    let plans = legs::plan(chart);
    if plans.iter().map(legs::Plan::passages).sum::<usize>() > MOST_PASSAGES {
        return Err(TooLarge);
    }
    let label = |text: &str| (!text.is_empty()).then(|| Caption::of_label(text));
    let routes = chart.arrows.iter().map(|it| Route { points: vec![], label: label(&it.label) });
    let mut drawing = Drawing {
        boxes: vec![Rect::default(); chart.nodes.len()],
        captions: chart.nodes.iter().map(Caption::of_node).collect(),
        routes: routes.collect(),
    };

    let mut outlines: Vec<Outline> = drawing.captions.iter().map(Outline::around).collect();
    let (mut grids, effort) = (Vec::new(), Effort::for_chart(chart));
    for (state, plan) in plans.iter().enumerate().rev().filter(|(_, it)| !it.children.is_empty()) {
        let mut grid = Grid::new(chart, state, plan, &outlines, &drawing);
        order::reduce_crossings(&mut grid, effort);
        place::place(&mut grid, &outlines, effort);
        route::space_rows(&mut grid);
        outlines[state] = grid.outline();
        grids.push((state, grid));
    }
    drawing.boxes[0] = Rect { x: 0, y: 0, width: outlines[0].width, height: outlines[0].height };

    let mut pieces = vec![Vec::new(); chart.arrows.len()];
    for (state, grid) in grids.iter().rev() {
        let origin = drawing.boxes[*state].corner();
        drawing.take_places(*state, grid, origin);
        for (leg, chain) in plans[*state].legs.iter().zip(&grid.chains) {
            pieces[leg.arrow].push((leg.position, route::points(grid, chain, origin)));
        }
    }
    for (route, mut pieces) in drawing.routes.iter_mut().zip(pieces) {
        pieces.sort_by_key(|(position, _)| *position);
        route.points = geometry::corners(pieces.into_iter().flat_map(|(_, points)| points));
    }
    Ok(drawing)
}

/// How many elementary steps one search for a better layout may take. Counting steps rather
/// than time gives the same picture on every machine.
#[derive(Clone, Copy)]
struct Effort(usize);

impl Effort {
    fn for_chart(chart: &Chart) -> Self {
        Self(4_000_000 / (1 + chart.nodes.len() / 200))
    }
}

impl Drawing {
    fn take_places(&mut self, state: usize, grid: &Grid, origin: Point) {
        for item in &grid.items {
            let area = item.area().moved(origin);
            match item.what {
                What::Header => self.captions[state].area = area,
                What::Node(node) => (self.boxes[node], self.captions[node].area) = (area, area),
                What::Label(arrow) => {
                    self.routes[arrow].label.iter_mut().for_each(|label| label.area = area);
                }
                What::Gate(_) | What::Passage => {}
            }
        }
    }
}
