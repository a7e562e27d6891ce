//! What each event and completion leads to: no circle, and a bound on the queue.
//!
//! Each part of the machine gets a node whose *load* is the most that running it can add to the
//! queue. A queued item's load is that of handling it, and at least 1. Handling an item never
//! raises the queue's total load, so the load of a call bounds the queue's length during it.

use std::collections::HashMap;

use crate::diagnostic::{Code, Diagnostic};
use crate::limits::QUEUED_EVENTS;
use crate::lower::graph::{self, Edge};
use crate::lower::report::Report;
use crate::model::*;
use crate::source::Span;

/// `None` for a part that queues nothing.
type Load = Option<usize>;

#[derive(Clone, Copy, PartialEq)]
enum Combine {
    /// All the parts run.
    Sum,
    /// At most one does.
    Max,
    Item,
}

/// Returns the length that the queue needs.
pub fn length(machine: &Machine, choice_order: &[ChoiceId], report: &mut Report) -> usize {
    let mut queues =
        machine.rules.values().any(|rule| matches!(rule.trigger, Trigger::Done { .. }));
    machine.visit_statements(&mut |it| queues |= matches!(it.kind, StatementKind::Raise(..)));
    if !queues {
        return 0;
    }
    let mut loads = Loads::new(machine);
    let calls = loads.build(choice_order);
    let sorted = graph::sort(&loads.edges);
    for circle in &sorted.circles {
        let error = graph::circle_error(
            circle,
            "these events could go on for ever within one call",
            |node| loads.name(node),
        );
        let error = error.note("raised events and completions are all handled before the call returns, so no circle is allowed, even with a guard");
        report.error(error.help("let time pass somewhere on the way, as with `after 0s -> …;`"));
    }
    if !sorted.circles.is_empty() {
        return 0;
    }
    let mut values = vec![0; loads.edges.len()];
    for node in sorted.order {
        let parts = loads.edges[node].iter().map(|edge| values[edge.to]);
        values[node] = match loads.combines[node] {
            Combine::Sum => parts.sum(),
            Combine::Max => parts.max().unwrap_or(0),
            Combine::Item => parts.max().unwrap_or(0).max(1),
        };
        if values[node] > QUEUED_EVENTS {
            let message = format!("more than {QUEUED_EVENTS} events could be queued at once");
            let error = Diagnostic::new(Code::Limit, loads.place_of_excess(node, &values), message);
            report.error(
                error.label("the limit is passed here").help("raise fewer events in one call"),
            );
            return 0;
        }
    }
    calls.map_or(0, |node| values[node])
}

/// The first nodes are the events, then the states' completions.
struct Loads<'m> {
    machine: &'m Machine,
    edges: Vec<Vec<Edge>>,
    combines: Vec<Combine>,
    /// The nodes of `on done` rules.
    done_rules: HashMap<usize, StateId>,
    states: Table<StateId, StateLoads>,
    /// The blocks on a way through each choice.
    ways: Table<ChoiceId, Load>,
    transitions: HashMap<(StateId, bool, Aim), Load>,
}

#[derive(Clone, Copy, Default)]
struct StateLoads {
    own_exit: Load,
    /// Of the state and all inside it.
    exit: Load,
    exit_when_done: Load,
    exit_child: Load,
    exit_siblings: Load,
    own_entry: Load,
    /// Of the state and on inward, for each kind of [`History`].
    entry: [Load; 3],
    enter_siblings: Load,
}

impl<'m> Loads<'m> {
    fn new(machine: &'m Machine) -> Self {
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
    fn build(&mut self, choice_order: &[ChoiceId]) -> Load {
        let machine = self.machine;
        for &id in choice_order {
            let ways: Vec<Load> =
                machine.choices[id].branches.iter().map(|it| self.blocks_of(&it.jump)).collect();
            self.ways[id] = self.combine(Combine::Max, ways);
        }
        machine.states.ids().rev().for_each(|state| self.measure_state(state));

        let mut handlers: Table<EventId, Vec<(StateId, Load)>> = machine.events.map(|_| Vec::new());
        for (_, rule) in machine.states.ids().flat_map(|state| machine.rules_of(state)) {
            match rule.trigger {
                Trigger::On { event, .. } => handlers[event].push((rule.state, self.rule(rule))),
                Trigger::Done { .. } => self.add_done_rule(rule),
                _ => {}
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
        self.combine(Combine::Max, calls)
    }

    fn add_node(&mut self, combine: Combine, edges: Vec<Edge>) -> usize {
        self.edges.push(edges);
        self.combines.push(combine);
        self.edges.len() - 1
    }

    fn combine(&mut self, combine: Combine, parts: impl IntoIterator<Item = Load>) -> Load {
        let edges: Vec<Edge> =
            parts.into_iter().flatten().map(|to| Edge { to, span: None }).collect();
        if edges.len() > 1 {
            Some(self.add_node(combine, edges))
        } else {
            edges.first().map(|edge| edge.to)
        }
    }

    /// How the loads of the children of `state` add up.
    fn across(&self, state: StateId) -> Combine {
        if self.machine.states[state].kind == StateKind::Parallel {
            Combine::Sum
        } else {
            Combine::Max
        }
    }

    fn children(&mut self, state: StateId, part: impl Fn(StateId, &StateLoads) -> Load) -> Load {
        let parts: Vec<Load> = self.machine.states[state]
            .children
            .iter()
            .map(|&it| part(it, &self.states[it]))
            .collect();
        self.combine(self.across(state), parts)
    }

    /// For each child, the load of all the others, in linear space.
    fn siblings(&mut self, state: StateId, part: impl Fn(&StateLoads) -> Load) -> Vec<Load> {
        let (children, across) = (&self.machine.states[state].children, self.across(state));
        let mut loads = Vec::new();
        let (mut before, mut after) = (None, None);
        for &child in children {
            loads.push(before);
            before = self.combine(across, [before, part(&self.states[child])]);
        }
        for (load, &child) in loads.iter_mut().zip(children).rev() {
            *load = self.combine(across, [*load, after]);
            after = self.combine(across, [after, part(&self.states[child])]);
        }
        loads
    }

    fn completion(&self, state: StateId) -> usize {
        self.machine.events.len() + state.index()
    }

    /// Leaves out jumps, of which at most one is taken.
    fn block(&mut self, block: &Block) -> Load {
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
                        .map(|(_, it)| it)
                        .chain([otherwise])
                        .map(|it| self.block(it))
                        .collect();
                    self.combine(Combine::Max, arms)
                }
                _ => None,
            });
        }
        self.combine(Combine::Sum, parts)
    }

    fn blocks_of(&mut self, jump: &Jump) -> Load {
        let own = self.block(&jump.block);
        self.combine(Combine::Sum, [own, self.way(jump.target)])
    }

    fn way(&self, target: Target) -> Load {
        if let Target::Choice(id) = target { self.ways[id] } else { None }
    }

    /// The states inside have been measured.
    fn measure_state(&mut self, id: StateId) {
        let machine = self.machine;
        let state = &machine.states[id];
        let exits = self.siblings(id, |it| it.exit);
        let entries = self.siblings(id, |it| it.entry[History::Ignored as usize]);
        for ((&child, exit), entry) in state.children.iter().zip(exits).zip(entries) {
            (self.states[child].exit_siblings, self.states[child].enter_siblings) = (exit, entry);
        }

        let own_exit = self.block(&state.exit);
        let exit_child = self.children(id, |_, it| it.exit);
        let is_done = |child| {
            state.kind == StateKind::Parallel || machine.states[child].kind == StateKind::Final
        };
        let exit_done_child =
            self.children(id, |child, it| it.exit_when_done.filter(|_| is_done(child)));

        let mut entering = vec![self.block(&state.enter)];
        if state.kind == StateKind::Final {
            let completed = machine
                .completed_by(id)
                .filter(|&it| machine.has_on_done(it) && machine.can_be_done(it));
            entering.extend(completed.map(|it| Some(self.completion(it))));
        }
        let own_entry = self.combine(Combine::Sum, entering);
        let [any_child, any_descendant] = [History::Ignored, History::Deep]
            .map(|history| self.children(id, |_, it| it.entry[history as usize]));
        let initial = state.initial.map_or(any_child, |target| self.initial(id, target));
        let entry = [None, any_child, any_descendant].map(|recalled| {
            let inner = self.combine(Combine::Max, [initial, recalled]);
            self.combine(Combine::Sum, [own_entry, inner])
        });
        let [exit, exit_when_done] =
            [exit_child, exit_done_child].map(|it| self.combine(Combine::Sum, [own_exit, it]));
        self.states[id] = StateLoads {
            own_exit,
            exit,
            exit_when_done,
            exit_child,
            own_entry,
            entry,
            ..self.states[id]
        };
    }

    fn initial(&mut self, state: StateId, target: Target) -> Load {
        let machine = self.machine;
        let entry = |aim: &Aim| self.entry(machine.child_towards(state, aim.state)?, *aim);
        let entries: Vec<Load> = machine.ends(&target).iter().map(entry).collect();
        let entry = self.combine(Combine::Max, entries);
        self.combine(Combine::Sum, [self.way(target), entry])
    }

    /// Adds to the load of `inner` that of each state around it up to `top`, with their other
    /// regions. `parts` gives a state's own load, and that of its siblings.
    fn outward(
        &mut self,
        inner: StateId,
        top: StateId,
        load: Load,
        parts: fn(&StateLoads) -> [Load; 2],
    ) -> Load {
        let machine = self.machine;
        let mut loads = vec![load];
        for state in machine.path_up(inner).take_while(|&state| state != top) {
            let parent = machine.states[state].parent.unwrap_or(top);
            loads.push(parts(&self.states[parent])[0]);
            loads.push(parts(&self.states[state])[1].filter(|_| machine.is_region(state)));
        }
        self.combine(Combine::Sum, loads)
    }

    fn entry(&mut self, top: StateId, aim: Aim) -> Load {
        let load = self.states[aim.state].entry[aim.history as usize];
        self.outward(aim.state, top, load, |it| [it.own_entry, it.enter_siblings])
    }

    fn transition(&mut self, source: StateId, is_done: bool, aim: Aim) -> Load {
        if let Some(&load) = self.transitions.get(&(source, is_done, aim)) {
            return load;
        }
        let machine = self.machine;
        let mut ways = Vec::new();
        if let Route::Outward { leave, enter } = machine.route(source, aim.state) {
            let inner =
                if is_done { self.states[source].exit_when_done } else { self.states[source].exit };
            ways.push((
                self.outward(source, leave, inner, |it| [it.own_exit, it.exit_siblings]),
                enter,
            ));
        } else if is_done && machine.states[source].kind == StateKind::Compound {
            let exit = self.children(source, |child, it| {
                it.exit.filter(|_| machine.states[child].kind == StateKind::Final)
            });
            ways.extend(machine.child_towards(source, aim.state).map(|top| (exit, top)));
        } else {
            for top in machine.path_up(aim.state).take_while(|&state| state != source) {
                let parent = machine.states[top].parent.unwrap_or(source);
                match (top == aim.state, machine.is_region(top)) {
                    (true, true) => ways.push((self.states[top].exit, top)),
                    (true, false) => ways.push((self.states[parent].exit_child, top)),
                    (false, false) if machine.states[parent].children.len() > 1 => {
                        ways.push((self.states[top].exit_siblings, top))
                    }
                    // It is active whenever its parent is, so it stays.
                    (false, _) => {}
                }
            }
        }
        let mut loads = Vec::new();
        for (exit, top) in ways {
            let entry = self.entry(top, aim);
            loads.push(self.combine(Combine::Sum, [exit, entry]));
        }
        let load = self.combine(Combine::Max, loads);
        self.transitions.insert((source, is_done, aim), load);
        load
    }

    fn jumps(&mut self, rule: &Rule) -> Load {
        let is_done = matches!(rule.trigger, Trigger::Done { .. });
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
        if let Effect::Block(block) = &rule.effect { self.block(block) } else { None }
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
        for (_, rule) in machine.rules_of(state).filter(|(_, rule)| rule.trigger.is_polled()) {
            all.push(self.own_block(rule));
            jumps.push(self.jumps(rule));
        }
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

    fn name(&self, node: usize) -> String {
        match self.done_rules.get(&node) {
            Some(&state) => format!("`{}` being done", self.machine.states[state].name.text),
            None => format!("`{}`", self.machine.events[EventId::from_index(node)].name.text),
        }
    }

    /// A `raise` or `on done` in the part of `node` that takes it past the limit.
    fn place_of_excess(&self, node: usize, values: &[usize]) -> Span {
        let mut total = 0;
        let excess = self.edges[node].iter().find(|edge| {
            total += values[edge.to];
            total > QUEUED_EVENTS
        });
        let mut onward = std::iter::successors(excess, |edge| self.edges[edge.to].last());
        onward.find_map(|edge| edge.span).unwrap_or(self.machine.name.span)
    }
}
