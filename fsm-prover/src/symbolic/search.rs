//! A breadth-first search of the symbolic states, which drops each that an earlier one covers.

use std::collections::HashMap;
use std::rc::Rc;

use super::call::{Call, Move, limits_of};
use super::decisions::Decisions;
use super::model::Model;
use super::state::{Control, Data};
use super::widening::Widening;
use super::zone::Zone;
use crate::problem::Point;
use crate::range::Range;

/// One way through one call.
#[derive(Clone)]
pub struct Edge {
    from: usize,
    pub kind: Move,
    pub decisions: Decisions,
}

struct Node {
    control: Rc<Control>,
    data: Data,
    edge: Option<Edge>,
    is_covered: bool,
}

pub struct Search<'a> {
    model: &'a Model<'a>,
    /// The first is the state before the start.
    nodes: Vec<Node>,
    /// The nodes that no other covers.
    by_control: HashMap<Rc<Control>, Vec<usize>>,
    pub widening: Widening,
    moves: Vec<Move>,
    /// The node that is being expanded, and the next of its moves.
    next: (usize, usize),
}

impl<'a> Search<'a> {
    pub fn new(model: &'a Model<'a>) -> Self {
        let counters = vec![Range::new(0, 0); model.counters.len()];
        let data = Data { values: Vec::new(), counters, zone: Zone::new() };
        let events = model.machine.events.iter().filter(|(_, event)| !event.is_private);
        // All events that nothing hears are the same call.
        let (heard, unheard): (Vec<_>, Vec<_>) =
            events.map(|it| it.0).partition(|&it| model.is_heard[it]);
        let stops = model.goal.moment().is_some_and(|it| Point::of(it) == Point::AfterStop);
        let moves = (stops.then_some(Move::Stop).into_iter())
            .chain(model.limits_steps.then_some(Move::Wait))
            .chain([Move::Step])
            .chain(heard.into_iter().chain(unheard.into_iter().take(1)).map(Move::Send));
        Self {
            model,
            nodes: vec![Node { control: Rc::default(), data, edge: None, is_covered: false }],
            by_control: HashMap::new(),
            widening: Widening::default(),
            moves: moves.collect(),
            next: (0, 0),
        }
    }

    pub fn state_count(&self) -> usize {
        self.nodes.len()
    }

    /// The next few paths to the goal. With none, it has seen all states or spent its budget.
    pub fn next_paths(&mut self) -> Vec<Vec<Edge>> {
        while let Some(node) =
            self.nodes.get(self.next.0).filter(|_| !self.model.problem.budget.is_spent())
        {
            let (from, index) = self.next;
            let moves = if from == 0 { &[Move::Start][..] } else { &self.moves };
            let Some(&kind) = moves.get(index).filter(|_| !node.is_covered) else {
                self.next = (from + 1, 0);
                continue;
            };
            self.next.1 += 1;
            if node.control.is_over && kind != Move::Stop {
                continue;
            }
            let paths: Vec<_> =
                self.expand(from, kind).into_iter().map(|it| self.path_to(it)).collect();
            if !paths.is_empty() {
                return paths;
            }
        }
        Vec::new()
    }

    /// Runs the call again as it went on the edge.
    pub fn rerun(&self, edge: &Edge) -> Call<'a> {
        let Node { control, data, .. } = &self.nodes[edge.from];
        Call::new(self.model, (control, data), edge.kind, edge.decisions.rewound())
    }

    /// Returns the first ways through the call that meet the goal.
    fn expand(&mut self, from: usize, kind: Move) -> Vec<Edge> {
        const MOST_WAYS: usize = 4;
        let (mut decisions, mut to_goal) = (Decisions::default(), Vec::new());
        loop {
            let Node { control, data, .. } = &self.nodes[from];
            let mut call = Call::new(self.model, (control, data), kind, decisions);
            let after = call.run();
            decisions = call.decisions;
            if let Some((control, data)) =
                after.ok().filter(|_| call.has_met_goal || kind != Move::Stop)
            {
                if !call.has_met_goal {
                    self.add(control, data, || Edge { from, kind, decisions: decisions.rewound() });
                } else if to_goal.len() < MOST_WAYS {
                    to_goal.push(Edge { from, kind, decisions: decisions.rewound() });
                }
            }
            if to_goal.len() == MOST_WAYS
                || !decisions.advance()
                || self.model.problem.budget.is_spent()
            {
                return to_goal;
            }
        }
    }

    fn add(&mut self, control: Control, mut data: Data, edge: impl FnOnce() -> Edge) {
        let (budget, size) = (self.model.problem.budget, data.zone.size());
        budget.charge(30 + size.pow(3) / 16);
        data.zone.extrapolate(&limits_of(self.model, &control));
        self.widening.widen(self.model, &control, &mut data);
        let entry = self.by_control.entry(Rc::new(control));
        let (control, alike) = (Rc::clone(entry.key()), entry.or_default());
        budget.charge(alike.len() / 2);
        if alike.iter().rev().any(|&it| self.nodes[it].data.covers(&data)) {
            return;
        }
        alike.retain(|&it| {
            let node = &mut self.nodes[it];
            node.is_covered = data.covers(&node.data);
            !node.is_covered
        });
        // Memory is charged for too, so the budget bounds it.
        budget.charge(alike.len() / 2 + size.pow(2) + 3 * data.values.len());
        alike.push(self.nodes.len());
        self.nodes.push(Node { control, data, edge: Some(edge()), is_covered: false });
    }

    fn path_to(&self, last: Edge) -> Vec<Edge> {
        let back = std::iter::successors(Some(last), |edge| self.nodes[edge.from].edge.clone());
        let mut path: Vec<_> = back.collect();
        path.reverse();
        path
    }
}
