//! Cuts each arrow into one leg for each state that it runs through, and gives nodes their rows.
//!
//! Row 0 is a state's top border and header, and the last row its bottom border. Children stand
//! in the even rows between; labels and the start dot in the odd ones.

use super::Effort;
use super::simplex::Problem;
use crate::{Chart, Shape};

/// What is inside one state.
#[derive(Default)]
pub struct Plan {
    pub children: Vec<usize>,
    /// One for each child.
    rows: Vec<usize>,
    pub last_row: usize,
    pub legs: Vec<Leg>,
}

#[derive(Clone, Copy)]
pub struct Leg {
    pub arrow: usize,
    pub from: End,
    pub to: End,
    /// Grows from the arrow's tail to its tip.
    pub position: i32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    Top,
    Bottom,
    /// An index into [`Plan::children`].
    Child(usize),
}

/// A plan for each node.
pub fn plan(chart: &Chart) -> Vec<Plan> {
    let with_children = |children| Plan { children, ..Plan::default() };
    let mut plans: Vec<Plan> = chart.children().into_iter().map(with_children).collect();
    for (index, arrow) in chart.arrows.iter().enumerate() {
        let is_loop = usize::from(arrow.from == arrow.to);
        let mut around = chart.path_up(arrow.from).skip(is_loop);
        let plan = &mut plans[around.find(|&it| chart.is_within(arrow.to, it)).unwrap_or(0)];
        let from = plan.towards(chart, arrow.from).unwrap_or(End::Top);
        let to = plan.towards(chart, arrow.to).unwrap_or(End::Bottom);
        plan.legs.push(Leg { arrow: index, from, to, position: 0 });
    }
    for state in 0..plans.len() {
        if !plans[state].children.is_empty() {
            plans[state].pick_rows(chart);
            continue_inward(chart, state, &mut plans);
        }
    }
    plans
}

/// Adds a leg to each child that an arrow runs on into.
fn continue_inward(chart: &Chart, state: usize, plans: &mut [Plan]) {
    for leg in plans[state].legs.clone() {
        let arrow = &chart.arrows[leg.arrow];
        for (near, far, node, step) in
            [(leg.from, leg.to, arrow.from, -1), (leg.to, leg.from, arrow.to, 1)]
        {
            let End::Child(child) = near else { continue };
            let outer = &plans[state];
            let border = if outer.row(far) < outer.row(near) { End::Top } else { End::Bottom };
            let inner = &mut plans[outer.children[child]];
            if let Some(end) = inner.towards(chart, node) {
                let (from, to) = if step < 0 { (end, border) } else { (border, end) };
                inner.legs.push(Leg { arrow: leg.arrow, from, to, position: leg.position + step });
            }
        }
    }
}

impl Plan {
    pub fn row(&self, end: End) -> usize {
        match end {
            End::Top => 0,
            End::Bottom => self.last_row,
            End::Child(child) => self.rows[child],
        }
    }

    pub fn passages(&self) -> usize {
        self.legs.iter().map(|leg| self.row(leg.from).abs_diff(self.row(leg.to))).sum()
    }

    /// The child that is or holds `node`.
    fn towards(&self, chart: &Chart, node: usize) -> Option<End> {
        chart.path_up(node).find_map(|it| self.children.binary_search(&it).ok()).map(End::Child)
    }

    fn pick_rows(&mut self, chart: &Chart) {
        let count = self.children.len();
        let start = self.legs.iter().find_map(|leg| match (leg.from, leg.to) {
            (End::Child(dot), End::Child(initial)) => {
                (chart.nodes[self.children[dot]].shape == Shape::Start).then_some((dot, initial))
            }
            _ => None,
        });
        let mut problem = Problem::default();
        (0..count).for_each(|_| _ = problem.variable());
        let (top, bottom) = (problem.variable(), problem.variable());
        for child in 0..count {
            problem.keep_apart(top, child, 1, 0);
            problem.keep_apart(child, bottom, 1, 0);
        }
        problem.keep_apart(top, bottom, 2, 1);
        let finished = self.finishing_times(start.map(|(_, initial)| initial));
        let variable_and_height = |end| match end {
            End::Top => (top, usize::MAX),
            End::Bottom => (bottom, 0),
            End::Child(child) => (child, finished[child]),
        };
        for leg in &self.legs {
            let (from, to) = (variable_and_height(leg.from), variable_and_height(leg.to));
            if from != to && start.is_none_or(|(dot, _)| dot != from.0) {
                let (upper, lower) = if from.1 > to.1 { (from.0, to.0) } else { (to.0, from.0) };
                problem.keep_apart(upper, lower, 1, 2);
            }
        }
        let values = problem.solve(Effort::for_chart(chart));
        let row = |variable: usize| 2 * (values[variable] - values[top]) as usize;
        (self.rows, self.last_row) = ((0..count).map(row).collect(), row(bottom));
        if let Some((dot, initial)) = start {
            self.rows[dot] = self.rows[initial] - 1;
        }
    }

    /// When a depth-first search is done with each child, from 1. An arrow points at an earlier
    /// time unless it closes a circle, so only those arrows have to run upward.
    fn finishing_times(&self, initial: Option<usize>) -> Vec<usize> {
        let mut unfollowed = vec![Vec::new(); self.children.len()];
        for leg in self.legs.iter().rev() {
            if let (End::Child(from), End::Child(to)) = (leg.from, leg.to) {
                unfollowed[from].push(to);
            }
        }
        let (mut times, mut is_seen) = (vec![0; unfollowed.len()], vec![false; unfollowed.len()]);
        let (mut path, mut now) = (Vec::new(), 0);
        for root in initial.into_iter().chain(0..times.len()) {
            let mut next = Some(root);
            loop {
                path.extend(next.filter(|&child| !std::mem::replace(&mut is_seen[child], true)));
                let Some(&child) = path.last() else { break };
                next = unfollowed[child].pop();
                if next.is_none() {
                    now += 1;
                    times[child] = now;
                    path.pop();
                }
            }
        }
        times
    }
}
