//! A breadth-first search of the symbolic states, which drops each that an earlier one covers.

use std::collections::BTreeMap;

use fsm_dsl::ir::StateId;
use fsm_runtime::Time;

use super::call::{Call, Move, limits_of};
use super::decisions::Decisions;
use super::model::Model;
use super::state::{Control, Data};
use super::state_set::{Node, StateSet};
use super::widening::Widening;

use crate::problem::Point;

/// One way through one call.
#[derive(Clone)]
pub struct Edge {
    pub from: usize,
    pub kind: Move,
    pub decisions: Decisions,
}

pub struct Search<'a> {
    model: &'a Model<'a>,
    states: StateSet,
    /// How each state but the first was come to.
    edges: Vec<Edge>,
    pub widening: Widening,
    /// The first way into each state, if that is asked for.
    pub entries: Option<BTreeMap<StateId, Edge>>,
    moves: Vec<Move>,
    /// The node that is being expanded, and the next of its moves.
    next: (usize, usize),
}

impl<'a> Search<'a> {
    pub fn new(model: &'a Model<'a>) -> Self {
        let events = model.machine.events.iter().filter(|(_, event)| !event.is_private);
        // All events that nothing hears are the same call.
        let (heard, unheard): (Vec<_>, Vec<_>) =
            events.map(|it| it.0).partition(|&it| model.is_heard[it]);
        let stops = model.goal.moment().is_some_and(|it| Point::of(it) == Point::AfterStop);
        let moves = (stops.then_some(Move::Stop).into_iter())
            .chain(
                (model.assumes_dt || model.problem.longest_step < Time::MAX).then_some(Move::Wait),
            )
            .chain([Move::Step])
            .chain(heard.into_iter().chain(unheard.into_iter().take(1)).map(Move::Send));
        Self {
            model,
            states: StateSet::new(model.counters.len()),
            edges: Vec::new(),
            widening: Widening::default(),
            entries: None,
            moves: moves.collect(),
            next: (0, 0),
        }
    }

    /// The next few paths to the goal. With none, it has seen all states or spent its budget.
    pub fn next_paths(&mut self) -> Vec<Vec<Edge>> {
        while let Some(node) =
            self.states.get(self.next.0).filter(|_| !self.model.problem.budget.is_spent())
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
        let Node { control, data, .. } = &self.states[edge.from];
        Call::new(self.model, (control, data), edge.kind, edge.decisions.rewound())
    }

    /// Returns the first ways through the call that meet the goal.
    fn expand(&mut self, from: usize, kind: Move) -> Vec<Edge> {
        const MOST_WAYS: usize = 4;
        let (mut decisions, mut to_goal) = (Decisions::default(), Vec::new());
        loop {
            let Node { control, data, .. } = &self.states[from];
            let mut call = Call::new(self.model, (control, data), kind, decisions);
            let after = call.run();
            decisions = call.decisions;
            if let Some((control, data)) =
                after.ok().filter(|_| call.has_met_goal || kind != Move::Stop)
            {
                for &state in self.entries.as_ref().map_or(&[][..], |_| &call.all_entered) {
                    let edge = || Edge { from, kind, decisions: decisions.rewound() };
                    self.entries.get_or_insert_default().entry(state).or_insert_with(edge);
                }
                if !call.has_met_goal || self.entries.is_some() {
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
        if self.states.insert(control, data, budget) {
            self.edges.push(edge());
        }
    }

    pub fn path_to(&self, last: Edge) -> Vec<Edge> {
        let back = std::iter::successors(Some(last), |edge| {
            self.edges.get(edge.from.checked_sub(1)?).cloned()
        });
        let mut path: Vec<_> = back.collect();
        path.reverse();
        path
    }
}
