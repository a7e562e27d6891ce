//! The inside of one state, as rows of items, and links between neighbouring rows.

use super::legs::{End, Leg, Plan};
use super::{Caption, Drawing, Point, Rect};
use crate::{Chart, Shape};

/// Between two lines that meet one side of a box.
pub const PORT_GAP: i32 = 14;

#[derive(Default)]
pub struct Grid {
    pub items: Vec<Item>,
    /// The header is always the first item of the first row.
    pub rows: Vec<Vec<usize>>,
    pub links: Vec<Link>,
    /// For each leg, its links from tail to tip, and whether it runs up each.
    pub chains: Vec<Vec<(usize, bool)>>,
    pub width: i32,
    pub height: i32,
}

pub struct Item {
    pub what: What,
    pub width: i32,
    pub height: i32,
    pub centre: i32,
    pub top: i32,
    /// Indexed by [`UPPER`] and [`LOWER`]: the links of which this item is that end.
    pub links: [Vec<usize>; 2],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum What {
    Header,
    Node(usize),
    Label(usize),
    /// Where an arrow meets the state's border.
    Gate(usize),
    /// Where a line runs through a row.
    Passage,
}

pub const UPPER: usize = 0;
pub const LOWER: usize = 1;

pub struct Link {
    pub ends: [Port; 2],
    /// From the top down.
    pub corners: Vec<Point>,
}

#[derive(Clone, Copy)]
pub struct Port {
    pub item: usize,
    /// From the item's centre.
    pub offset: i32,
    /// Whether it may be anywhere on its side.
    pub is_free: bool,
}

/// A node as its parent sees it.
pub struct Outline {
    pub width: i32,
    pub height: i32,
    /// For the bottom border and the top one, in the order of [`Item::links`]: the arrows that
    /// meet it from inside, sorted, and how far from the centre.
    pub gates: [Vec<(usize, i32)>; 2],
}

impl Outline {
    pub fn around(caption: &Caption) -> Self {
        Self { width: caption.area.width, height: caption.area.height, gates: Default::default() }
    }
}

impl Item {
    pub fn area(&self) -> Rect {
        Rect {
            x: self.centre - self.width / 2,
            y: self.top,
            width: self.width,
            height: self.height,
        }
    }
}

impl Port {
    fn fixed(item: usize, offset: i32) -> Self {
        Self { item, offset, is_free: false }
    }
}

impl Grid {
    pub fn new(
        chart: &Chart,
        state: usize,
        plan: &Plan,
        outlines: &[Outline],
        drawing: &Drawing,
    ) -> Self {
        let mut grid = Self { rows: vec![Vec::new(); plan.last_row + 1], ..Self::default() };
        // A child's item has the child's own index.
        for (child, &node) in plan.children.iter().enumerate() {
            let Outline { width, height, .. } = outlines[node];
            grid.add(What::Node(node), plan.row(End::Child(child)), width, height);
        }
        let header = drawing.captions[state].area;
        grid.add(What::Header, 0, header.width, header.height);
        for leg in &plan.legs {
            let tail = chart.arrows[leg.arrow].from;
            let is_first = match leg.from {
                End::Child(child) => plan.children[child] == tail,
                End::Top | End::Bottom => state == tail,
            };
            let label = drawing.routes[leg.arrow].label.as_ref().filter(|_| is_first);
            let ends = [leg.from, leg.to].map(|end| grid.port(chart, plan, outlines, leg, end));
            let rows = [leg.from, leg.to].map(|end| plan.row(end));
            grid.add_chain(leg.arrow, ends, rows, label.map(|label| label.area));
        }
        for (item, &node) in grid.items.iter_mut().zip(&plan.children) {
            if !matches!(chart.nodes[node].shape, Shape::Start | Shape::Compound | Shape::Parallel)
            {
                let most = item.links[UPPER].len().max(item.links[LOWER].len());
                item.width = item.width.max((most as i32 + 1) * PORT_GAP);
            }
        }
        let ends_here = chart.arrows.iter().filter(|it| it.from == state || it.to == state).count();
        let gates = grid.rows[0].len().max(grid.rows[plan.last_row].len());
        // Room for the arrows that the parent will attach between the gates.
        grid.width = 2 * PORT_GAP * (ends_here + gates + 1) as i32;
        grid
    }

    pub fn x(&self, port: Port) -> i32 {
        self.items[port.item].centre + port.offset
    }

    pub fn outline(&self) -> Outline {
        let gates = [self.rows.len() - 1, 0].map(|row| {
            let gate = |item: &Item| match item.what {
                What::Gate(arrow) => Some((arrow, item.centre - self.width / 2)),
                _ => None,
            };
            let mut gates: Vec<_> =
                self.rows[row].iter().filter_map(|&item| gate(&self.items[item])).collect();
            gates.sort_unstable();
            gates
        });
        Outline { width: self.width, height: self.height, gates }
    }

    fn add(&mut self, what: What, row: usize, width: i32, height: i32) -> usize {
        self.rows[row].push(self.items.len());
        self.items.push(Item { what, width, height, centre: 0, top: 0, links: Default::default() });
        self.items.len() - 1
    }

    fn port(
        &mut self,
        chart: &Chart,
        plan: &Plan,
        outlines: &[Outline],
        leg: &Leg,
        end: End,
    ) -> Port {
        let End::Child(item) = end else {
            return Port::fixed(self.add(What::Gate(leg.arrow), plan.row(end), 0, 0), 0);
        };
        let node = plan.children[item];
        let gate = outlines[node].gates.iter().find_map(|gates| {
            gates.binary_search_by_key(&leg.arrow, |gate| gate.0).ok().map(|it| gates[it].1)
        });
        let is_free = gate.is_none() && chart.nodes[node].shape != Shape::Start;
        Port { item, offset: gate.unwrap_or(0), is_free }
    }

    /// The label goes in the row next to the tail, where a reader looks for it.
    fn add_chain(&mut self, arrow: usize, ends: [Port; 2], rows: [usize; 2], label: Option<Rect>) {
        let mut label = label.map(|area| (What::Label(arrow), area));
        let mut stop = |grid: &mut Self, row| {
            let (what, area) = label.take().unwrap_or((What::Passage, Rect::default()));
            grid.add(what, row, area.width, area.height)
        };
        let ([mut last, tip], [mut row, tip_row]) = (ends, rows);
        let mut chain = Vec::new();
        if row == tip_row {
            let label = stop(self, row + 1);
            chain.push(self.link(last, Port::fixed(label, -PORT_GAP), false));
            chain.push(self.link(Port::fixed(label, PORT_GAP), tip, true));
        }
        let is_upward = tip_row < row;
        while row != tip_row {
            row = if is_upward { row - 1 } else { row + 1 };
            let next = if row == tip_row { tip } else { Port::fixed(stop(self, row), 0) };
            chain.push(self.link(last, next, is_upward));
            last = next;
        }
        self.chains.push(chain);
    }

    fn link(&mut self, from: Port, to: Port, is_upward: bool) -> (usize, bool) {
        let ends = if is_upward { [to, from] } else { [from, to] };
        for side in [UPPER, LOWER] {
            self.items[ends[side].item].links[side].push(self.links.len());
        }
        self.links.push(Link { ends, corners: Vec::new() });
        (self.links.len() - 1, is_upward)
    }
}
