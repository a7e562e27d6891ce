//! The chart of a machine, which `fsm-chart` draws.
#![warn(clippy::wildcard_enum_match_arm)]

mod label;

use std::collections::HashSet;

use self::label::Labels;
use crate::ir::{
    History, Id, Jump, Machine, RuleId, State, StateId, StateKind, Statement, Symbol, Target,
};
use crate::source::Sources;
use fsm_chart::{Arrow, Chart, Node, Note, Shape};

struct Builder<'a> {
    chart: Chart,
    machine: &'a Machine,
    labels: Labels<'a>,
    /// For each state, the nodes of its `history` and its `deep history`, once they are needed.
    histories: Vec<[Option<usize>; 2]>,
}

pub fn of(machine: &Machine, sources: &Sources) -> Chart {
    let labels = Labels { machine, sources };
    let histories = vec![[None; 2]; machine.states.len()];
    let mut builder = Builder { chart: Chart::default(), machine, labels, histories };
    machine.states.values().for_each(|state| builder.add_state(state));
    builder.chart.nodes[0].title.clone_from(&machine.name.text);
    builder.chart.nodes[0].docs = docs_of(&machine.name);
    for choice in machine.choices.values() {
        let keyword = choice.kind.keyword();
        let title = format!("{keyword} {}", choice.name.text);
        // A leaf's box has no inside, so its choices stand beside it.
        let owner = &machine.states[choice.state];
        let holder = owner.parent.filter(|_| owner.is_written_leaf()).unwrap_or(choice.state);
        let node = builder.chart.add(Shape::Choice, holder.index(), title);
        builder.chart.nodes[node].docs = docs_of(&choice.name);
    }
    builder.add_arrows();
    builder.chart
}

/// The chart in which a state with a `do` is a leaf, with an arrow to each place that the `do` jumps to.
pub fn without_waits(machine: &Machine, sources: &Sources) -> Chart {
    let Chart { mut nodes, arrows } = of(machine, sources);
    let mut owners = vec![None; nodes.len()];
    for (node, owner) in nodes.iter_mut().zip(&mut owners) {
        *owner =
            node.parent.take_if(|it| machine.states[StateId::from_index(*it)].sequence.is_some());
    }
    let (mut chart, mut seen) = (Chart { nodes, arrows: Vec::new() }, HashSet::new());
    for arrow in arrows.into_iter().filter(|arrow| owners[arrow.to].is_none()) {
        match (owners[arrow.from], arrow.to) {
            (None, _) => chart.arrows.push(arrow),
            (Some(from), to) if seen.insert((from, to)) => {
                chart.arrows.push(Arrow { from, to, label: "do".to_owned(), rule: None });
            }
            (Some(_), _) => {}
        }
    }
    chart
}

impl<'a> Builder<'a> {
    fn add_state(&mut self, state: &State) {
        let mut notes: Vec<_> =
            self.labels.pauses(state).map(|text| Note { text, rule: None }).collect();
        for (keyword, block) in [
            ("enter", &*state.enter),
            ("do", state.start()),
            ("tick", &state.tick),
            ("exit", &state.exit),
        ] {
            let text = self.labels.deeds(block).map(|deeds| format!("{keyword} {deeds}"));
            notes.extend(text.map(|text| Note { text, rule: None }));
        }
        for &id in &state.rules {
            let rule = &self.machine.rules[id];
            let deeds = self.labels.deeds(rule.effect.block());
            if rule.effect.target().is_none() && (deeds.is_some() || rule.effect.jumps().is_empty())
            {
                let text = joined(self.labels.trigger(rule), ' ', deeds);
                notes.push(Note { text, rule: Some(id.0) });
            }
        }
        self.chart.nodes.push(Node {
            shape: match state.kind {
                StateKind::Leaf => Shape::Leaf,
                StateKind::Final => Shape::Final,
                StateKind::Compound => Shape::Compound,
                StateKind::Parallel => Shape::Parallel,
            },
            parent: state.parent.map(Id::index),
            title: state.name.text.clone(),
            notes,
            docs: docs_of(&state.name),
        });
    }

    fn add_arrows(&mut self) {
        let machine = self.machine;
        for (id, state) in machine.states.iter() {
            if let Some(initial) = state.initial {
                let from = self.chart.add(Shape::Start, id.index(), String::new());
                let to = self.node_of(initial);
                self.chart.arrows.push(Arrow { from, to, label: String::new(), rule: None });
            }
            if let Some(sequence) = &state.sequence {
                self.add_start(id, &sequence.start);
            }
            let mut competing = Vec::new();
            for (rule_id, rule) in machine.rules_of(id) {
                for (jump, label) in self.labels.jumps(rule) {
                    if rule.yields_to_hold() && !state.is_hidden {
                        competing.push(self.chart.arrows.len());
                    }
                    self.add_jump(id.index(), jump, label, Some(rule_id));
                }
            }
            self.number(&competing);
        }
        for (id, choice) in machine.choices.iter() {
            let from = self.node_of(Target::Choice(id));
            let mut competing = Vec::new();
            for branch in &choice.branches {
                if branch.guard.is_some() && !choice.kind.is_weighted() {
                    competing.push(self.chart.arrows.len());
                }
                self.add_jump(from, &branch.jump, self.labels.branch(branch), None);
            }
            self.number(&competing);
        }
    }

    /// The way into a `do`, through a choice if it can begin at several waits.
    fn add_start(&mut self, state: StateId, start: &'a [Statement]) {
        let mut jumps = Vec::new();
        self.labels.find_jumps(start, "do", &mut jumps);
        let from = self.chart.add(Shape::Start, state.index(), String::new());
        let to = match jumps[..] {
            [(only, _)] => self.node_of(only.target),
            _ => {
                let fork = self.chart.add(Shape::Choice, state.index(), "do".to_owned());
                jumps.into_iter().for_each(|(jump, label)| self.add_jump(fork, jump, label, None));
                fork
            }
        };
        self.chart.arrows.push(Arrow { from, to, label: String::new(), rule: None });
    }

    /// A picture has no order of its own to show which guard is tried first.
    fn number(&mut self, arrows: &[usize]) {
        for (&arrow, number) in arrows.iter().zip(1..).filter(|_| arrows.len() > 1) {
            self.chart.arrows[arrow].label.insert_str(0, &format!("({number}) "));
        }
    }

    fn add_jump(&mut self, from: usize, jump: &Jump, label: String, rule: Option<RuleId>) {
        let to = self.node_of(jump.target);
        let label = joined(label, '\n', self.labels.deeds(&jump.block));
        self.chart.arrows.push(Arrow { from, to, label, rule: rule.map(|rule| rule.0) });
    }

    fn node_of(&mut self, target: Target) -> usize {
        let aim = match target {
            Target::Choice(choice) => return self.machine.states.len() + choice.index(),
            Target::State(aim) => aim,
        };
        if aim.history == History::Ignored || self.machine.states[aim.state].is_written_leaf() {
            return aim.state.index();
        }
        let is_deep = aim.history == History::Deep;
        let title = if is_deep { "deep history" } else { "history" };
        let add = || self.chart.add(Shape::History, aim.state.index(), title.to_owned());
        *self.histories[aim.state.index()][usize::from(is_deep)].get_or_insert_with(add)
    }
}

fn joined(first: String, between: char, second: Option<String>) -> String {
    match second {
        Some(second) => format!("{first}{between}{second}"),
        None => first,
    }
}

fn docs_of(symbol: &Symbol) -> String {
    symbol.docs.iter().map(|line| line.trim()).collect::<Vec<_>>().join("\n")
}
