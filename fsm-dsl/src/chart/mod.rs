//! The chart of a machine, which `fsm-chart` draws.
#![warn(clippy::wildcard_enum_match_arm)]

mod label;
mod order;
mod ways;

use std::collections::HashSet;

use self::label::Labels;
use self::order::numbered;
use self::ways::Way;
use crate::ir::{
    Effect, History, Id, Jump, Machine, State, StateId, StateKind, Statement, Symbol, Target,
};
use crate::source::{Sources, Span};
use fsm_chart::{Arrow, Chart, Node, Note, Shape};

struct Builder<'a> {
    chart: Chart,
    machine: &'a Machine,
    labels: Labels<'a>,
    is_missed: &'a dyn Fn(Span) -> bool,
    /// For each state, the nodes of its `history` and its `deep history`, once they are needed.
    histories: Vec<[Option<usize>; 2]>,
}

pub fn of(machine: &Machine, sources: &Sources) -> Chart {
    marked(machine, sources, &|_| false)
}

/// The chart, with a mark on each part that the tests have missed. `is_missed` is given the span of
/// a state's name, a rule, a branch's heading, a jump in a block, a deferral or a suspension.
pub fn marked(machine: &Machine, sources: &Sources, is_missed: &dyn Fn(Span) -> bool) -> Chart {
    let labels = Labels { machine, sources };
    let histories = vec![[None; 2]; machine.states.len()];
    let mut builder = Builder { chart: Chart::default(), machine, labels, is_missed, histories };
    machine.states.iter().for_each(|(id, state)| builder.add_state(id, state));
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
                chart.arrows.push(Arrow { from, to, label: "do".to_owned(), ..Arrow::default() });
            }
            (Some(_), _) => {}
        }
    }
    chart
}

impl<'a> Builder<'a> {
    fn add_state(&mut self, id: StateId, state: &State) {
        let pauses = self.labels.pauses(state);
        let mut notes: Vec<_> = pauses.map(|(text, span)| self.note(text, span, None)).collect();
        for (keyword, block) in [
            ("enter", &*state.enter),
            ("do", state.start()),
            ("tick", &state.tick),
            ("exit", &state.exit),
        ] {
            let text = self.labels.deeds(block).map(|deeds| format!("{keyword} {deeds}"));
            notes.extend(text.map(|text| Note { text, rule: None, is_missed: false }));
        }
        for (rule, rank) in order::ranked_rules(self.machine, id) {
            let deeds = self.labels.deeds(rule.effect.block());
            if rule.effect.target().is_none() && (deeds.is_some() || rule.effect.jumps().is_empty())
            {
                let text = numbered(rank, None, joined(self.labels.trigger(rule), ' ', deeds));
                // A `tick` counts as fired only when it jumps, but it runs on every step.
                let span = if rule.is_tick() { state.name.span } else { rule.span };
                notes.push(self.note(text, span, Some(rule.id.0)));
            }
        }
        // A machine is also run as a part or a base of another, and a `do` need have no end.
        let is_end = state.is_hidden && state.kind == StateKind::Final;
        let is_missed = id != StateId::ROOT && !is_end && (self.is_missed)(state.name.span);
        self.chart.nodes.push(Node {
            shape: match state.kind {
                StateKind::Leaf => Shape::Leaf,
                StateKind::Final => Shape::Final,
                StateKind::Compound => Shape::Compound,
                StateKind::Parallel => Shape::Parallel,
            },
            parent: state.parent.map(Id::index),
            title: crossed(state.name.text.clone(), is_missed),
            notes,
            docs: docs_of(&state.name),
            is_missed,
        });
    }

    fn note(&self, text: String, span: Span, rule: Option<u32>) -> Note {
        let is_missed = (self.is_missed)(span);
        Note { text: crossed(text, is_missed), rule, is_missed }
    }

    fn add_arrows(&mut self) {
        let machine = self.machine;
        for (id, state) in machine.states.iter() {
            let from = id.index();
            if let Some(initial) = state.initial {
                let (from, to) =
                    (self.chart.add(Shape::Start, from, String::new()), self.node_of(initial));
                self.chart.arrows.push(Arrow { from, to, ..Arrow::default() });
            }
            if let Some(sequence) = &state.sequence {
                self.add_start(id, &sequence.start);
            }
            for (rule, rank) in order::ranked_rules(machine, id) {
                let (label, site) = (self.labels.trigger(rule), Some(rule.id.0));
                // Several waits can lead to one jump, which then has an arrow from each.
                let is_missed = state.is_hidden && (self.is_missed)(rule.span);
                let arrow = Arrow { from, label, rule: site, is_missed, ..Arrow::default() };
                match &rule.effect {
                    Effect::Jump(jump) => {
                        let label = numbered(rank, None, arrow.label);
                        self.add_jump(Arrow { label, ..arrow }, jump, rule.span);
                    }
                    Effect::Block(block) => self.add_jumps(arrow, block, rank),
                }
            }
        }
        for (id, choice) in machine.choices.iter() {
            let from = self.node_of(Target::Choice(id));
            for (branch, rank) in order::ranked_branches(choice) {
                let label = numbered(rank, None, self.labels.branch(branch));
                let arrow = Arrow { from, label, rule: Some(branch.site.0), ..Arrow::default() };
                self.add_jump(arrow, &branch.jump, branch.heading());
            }
        }
    }

    /// The way into a `do`, through a choice if it can begin at several waits.
    fn add_start(&mut self, state: StateId, start: &'a [Statement]) {
        let from = self.chart.add(Shape::Start, state.index(), String::new());
        let to = match self.machine.states[state].first_waits()[..] {
            [only] => only.index(),
            _ => {
                let fork = self.chart.add(Shape::Choice, state.index(), "do".to_owned());
                let arrow = Arrow { from: fork, label: "do".to_owned(), ..Arrow::default() };
                self.add_jumps(arrow, start, None);
                fork
            }
        };
        self.chart.arrows.push(Arrow { from, to, ..Arrow::default() });
    }

    /// Adds an arrow like `first` for each jump in the block of a rule.
    fn add_jumps(&mut self, first: Arrow, block: &'a [Statement], rank: Option<usize>) {
        let ways = ways::through(block, &first.label, self.labels);
        let are_several = ways.len() > 1;
        for (index, Way { jump, label, after }) in ways.into_iter().enumerate() {
            let label = numbered(rank, are_several.then_some(index), label);
            // No trace may light a jump that nothing leads to.
            let rule = first.rule.filter(|_| after.as_ref().is_none_or(|it| !it.is_empty()));
            let after = after.unwrap_or_default();
            self.add_jump(Arrow { label, rule, after, ..first }, jump, jump.span);
        }
    }

    /// Gives `arrow` its target and its deeds. `span` is what has to be reached for it to be taken.
    fn add_jump(&mut self, arrow: Arrow, jump: &Jump, span: Span) {
        let (to, is_missed) =
            (self.node_of(jump.target), arrow.is_missed || (self.is_missed)(span));
        let label = crossed(joined(arrow.label, '\n', self.labels.deeds(&jump.block)), is_missed);
        self.chart.arrows.push(Arrow { to, label, is_missed, ..arrow });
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

/// A cross shows in every format, and without colour.
fn crossed(text: String, is_missed: bool) -> String {
    if is_missed { format!("× {text}") } else { text }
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
