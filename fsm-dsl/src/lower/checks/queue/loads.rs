//! The graph of loads, and its nodes for blocks, rules and calls.

use std::collections::HashMap;

use super::states::StateLoads;
use crate::ir::*;
use crate::lower::graph::Edge;

/// `None` for a part that queues nothing.
pub type Load = Option<usize>;

#[derive(Clone, Copy, PartialEq)]
pub enum Combine {
    /// All the parts run.
    Sum,
    /// At most one does.
    Max,
    Item,
}

/// The first nodes are the events, then the states' completions.
pub struct Loads<'m> {
    pub machine: &'m Machine,
    pub edges: Vec<Vec<Edge>>,
    pub combines: Vec<Combine>,
    /// The nodes of `on done` rules.
    pub done_rules: HashMap<usize, StateId>,
    pub states: Table<StateId, StateLoads>,
    /// The blocks on a way through each choice.
    ways: Table<ChoiceId, Load>,
    pub transitions: HashMap<(StateId, bool, ResolvedTarget), Load>,
}

impl<'m> Loads<'m> {
    pub fn new(machine: &'m Machine) -> Self {
        let items = machine.events.len() + machine.states.len();
        Self {
            machine,
            edges: vec![Vec::new(); items],
            combines: vec![Combine::Item; items],
            done_rules: HashMap::new(),
            states: machine.states.map(|_| StateLoads::default()),
            ways: machine.choices.map(|_| None),
            transitions: HashMap::new(),
        }
    }

    /// Returns the load of any one call into the machine.
    pub fn build(&mut self, choice_order: &[ChoiceId]) -> Load {
        let machine = self.machine;
        for &id in choice_order {
            let ways: Vec<Load> =
                machine.choices[id].branches.iter().map(|it| self.blocks_of(&it.jump)).collect();
            self.ways[id] = self.combine(Combine::Max, ways);
        }
        machine.states.ids().rev().for_each(|state| self.measure_state(state));

        let mut handlers: Table<EventId, Vec<(StateId, Load)>> = machine.events.map(|_| Vec::new());
        for (_, rule) in machine.states.ids().flat_map(|state| machine.rules_of(state)) {
            match rule.timing {
                Timing::Event { event, .. } => handlers[event].push((rule.state, self.rule(rule))),
                Timing::Completion => self.add_done_rule(rule),
                Timing::EachStep
                | Timing::Sustained { .. }
                | Timing::Once { .. }
                | Timing::Periodic { .. } => {}
            }
        }
        let root = self.states[StateId::ROOT];
        let mut calls =
            vec![root.entry[History::Ignored as usize], root.exit, self.turn(StateId::ROOT)];
        for (event, handlers) in handlers.iter() {
            let load = self.handling(StateId::ROOT, handlers);
            self.edges[event.index()].extend(load.map(|to| Edge { to, span: None }));
            calls.push(load);
        }
        let parts = [self.combine(Combine::Max, calls), self.kept(StateId::ROOT)];
        self.combine(Combine::Sum, parts)
    }

    /// All that `state` and the states inside it can keep. Keeping an event and giving it back only
    /// move its load, so a call must allow for what was kept before it, and for no more.
    fn kept(&mut self, state: StateId) -> Load {
        let machine = self.machine;
        let inner: Vec<Load> =
            machine.states[state].children.iter().map(|&it| self.kept(it)).collect();
        let mut parts = vec![self.combine(self.across(state), inner)];
        for &Deferral { event, capacity, span, .. } in &machine.states[state].deferrals {
            let edges = vec![Edge { to: event.index(), span: Some(span) }; capacity];
            parts.push(Some(self.add_node(Combine::Sum, edges)));
        }
        self.combine(Combine::Sum, parts)
    }

    fn add_node(&mut self, combine: Combine, edges: Vec<Edge>) -> usize {
        self.edges.push(edges);
        self.combines.push(combine);
        self.edges.len() - 1
    }

    pub fn combine(&mut self, combine: Combine, parts: impl IntoIterator<Item = Load>) -> Load {
        let edges: Vec<Edge> =
            parts.into_iter().flatten().map(|to| Edge { to, span: None }).collect();
        if edges.len() > 1 {
            Some(self.add_node(combine, edges))
        } else {
            edges.first().map(|edge| edge.to)
        }
    }

    /// How the loads of the children of `state` add up.
    pub fn across(&self, state: StateId) -> Combine {
        if self.machine.states[state].kind == StateKind::Parallel {
            Combine::Sum
        } else {
            Combine::Max
        }
    }

    pub fn completion(&self, state: StateId) -> usize {
        self.machine.events.len() + state.index()
    }

    /// Leaves out jumps, of which at most one is taken.
    pub fn block(&mut self, block: &[Statement]) -> Load {
        let mut parts = Vec::new();
        for statement in block {
            parts.push(match &statement.kind {
                StatementKind::Raise(event, _) => Some(self.add_node(
                    Combine::Max,
                    vec![Edge { to: event.index(), span: Some(statement.span) }],
                )),
                StatementKind::If { arms, otherwise } => {
                    let arms: Vec<Load> = arms
                        .iter()
                        .map(|arm| &arm.block)
                        .chain([otherwise])
                        .map(|it| self.block(it))
                        .collect();
                    self.combine(Combine::Max, arms)
                }
                StatementKind::Breakable(block) => self.block(block),
                StatementKind::Break
                | StatementKind::Call(..)
                | StatementKind::Assign(..)
                | StatementKind::Let(..)
                | StatementKind::Timer(..)
                | StatementKind::For(_)
                | StatementKind::Tick(_)
                | StatementKind::Jump(_) => None,
            });
        }
        self.combine(Combine::Sum, parts)
    }

    fn blocks_of(&mut self, jump: &Jump) -> Load {
        let own = self.block(&jump.block);
        self.combine(Combine::Sum, [own, self.way(jump.target)])
    }

    pub fn way(&self, target: Target) -> Load {
        if let Target::Choice(id) = target { self.ways[id] } else { None }
    }

    fn jumps(&mut self, rule: &Rule) -> Load {
        let is_done = matches!(rule.timing, Timing::Completion);
        let mut jumps = Vec::new();
        for jump in rule.effect.jumps() {
            let ends = self.machine.ends(&jump.target);
            let ends: Vec<Load> =
                ends.iter().map(|&aim| self.transition(rule.state, is_done, aim)).collect();
            let parts = [self.blocks_of(jump), self.combine(Combine::Max, ends)];
            jumps.push(self.combine(Combine::Sum, parts));
        }
        self.combine(Combine::Max, jumps)
    }

    fn own_block(&mut self, rule: &Rule) -> Load {
        let Effect::Block(block) = &rule.effect else { return None };
        match self.machine.states[rule.state].is_hidden {
            true => self.ways(block, None, None),
            false => self.block(block),
        }
    }

    fn rule(&mut self, rule: &Rule) -> Load {
        let parts = [self.own_block(rule), self.jumps(rule)];
        self.combine(Combine::Sum, parts)
    }

    fn add_done_rule(&mut self, rule: &Rule) {
        let edges = self.rule(rule).map(|to| Edge { to, span: None }).into_iter().collect();
        let (node, completion) = (self.add_node(Combine::Max, edges), self.completion(rule.state));
        self.done_rules.insert(node, rule.state);
        self.edges[completion].push(Edge { to: node, span: Some(rule.span) });
    }

    fn turn(&mut self, state: StateId) -> Load {
        let machine = self.machine;
        let (mut all, mut jumps) = (vec![self.block(&machine.states[state].tick)], Vec::new());
        for rule in machine.polled_rules(state) {
            all.push(self.own_block(rule));
            jumps.push(self.jumps(rule));
        }
        all.extend(machine.tick_rules(state).map(|rule| self.rule(rule)));
        let children: Vec<Load> =
            machine.states[state].children.iter().map(|&child| self.turn(child)).collect();
        all.extend([self.combine(Combine::Max, jumps), self.combine(self.across(state), children)]);
        self.combine(Combine::Sum, all)
    }

    /// Handling one event within `state`, given its rules there in the order of their states.
    fn handling(&mut self, state: StateId, rules: &[(StateId, Load)]) -> Load {
        let machine = self.machine;
        let (own, mut rest) = rules.split_at(rules.partition_point(|(owner, _)| *owner == state));
        let mut children = Vec::new();
        while let Some(child) =
            rest.first().and_then(|(owner, _)| machine.child_towards(state, *owner))
        {
            let (inside, after) =
                rest.split_at(rest.partition_point(|(owner, _)| machine.is_within(*owner, child)));
            children.push(self.handling(child, inside));
            rest = after;
        }
        let inner = self.combine(self.across(state), children);
        self.combine(Combine::Max, own.iter().map(|(_, load)| *load).chain([inner]))
    }
}
