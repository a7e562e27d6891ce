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
use crate::legend::line_of;
use crate::source::{Sources, Span};
use fsm_chart::{Arrow, Chart, Node, Note, Shape};

/// Is given the span of a state's name, a rule, a branch's heading, a jump in a block, a deferral or
/// a suspension. Several ways can lead to one jump of a `do`, so that comes with the span of the
/// wait that has ended, or of the name of the state that is entered.
pub type IsMissed<'a> = &'a dyn Fn(Span, Option<Span>) -> bool;

struct Builder<'a> {
    chart: Chart,
    machine: &'a Machine,
    labels: Labels<'a>,
    is_missed: IsMissed<'a>,
    /// For each state, the nodes of its `history` and its `deep history`, once they are needed.
    histories: Vec<[Option<usize>; 2]>,
}

pub fn of(machine: &Machine, sources: &Sources) -> Chart {
    marked(machine, sources, &|_, _| false)
}

/// The chart, with a mark on each part that the tests have missed.
pub fn marked(machine: &Machine, sources: &Sources, is_missed: IsMissed<'_>) -> Chart {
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
        // A machine is also run as a part or a base of another.
        let is_missed =
            id != StateId::ROOT && !self.is_idle_end(id) && (self.is_missed)(state.name.span, None);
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

    /// Whether this is the end of a `do` that never ends.
    fn is_idle_end(&self, id: StateId) -> bool {
        let State { is_hidden: true, kind: StateKind::Final, parent: Some(parent), .. } =
            self.machine.states[id]
        else {
            return false;
        };
        let owner = &self.machine.states[parent];
        let rules = owner.children.iter().flat_map(|&wait| self.machine.rules_of(wait));
        let mut targets = rules.flat_map(|(_, rule)| rule.effect.jumps()).map(|jump| jump.target);
        !owner.first_waits().contains(&id)
            && !targets.any(|it| matches!(it, Target::State(aim) if aim.state == id))
    }

    fn note(&self, text: String, span: Span, rule: Option<u32>) -> Note {
        let is_missed = (self.is_missed)(span, None);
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
                let arrow = Arrow { from, label, rule: site, ..Arrow::default() };
                match &rule.effect {
                    Effect::Jump(jump) => {
                        let label = numbered(rank, None, arrow.label);
                        self.add_jump(Arrow { label, ..arrow }, jump, rule.span, None);
                    }
                    Effect::Block(block) => {
                        self.add_jumps(arrow, block, rank, state.is_hidden.then_some(rule.span));
                    }
                }
            }
        }
        for (id, choice) in machine.choices.iter() {
            let from = self.node_of(Target::Choice(id));
            for (branch, rank) in order::ranked_branches(choice) {
                let label = numbered(rank, None, self.labels.branch(branch));
                let arrow = Arrow { from, label, rule: Some(branch.site.0), ..Arrow::default() };
                self.add_jump(arrow, &branch.jump, branch.heading(), None);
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
                self.add_jumps(arrow, start, None, Some(self.machine.states[state].name.span));
                fork
            }
        };
        self.chart.arrows.push(Arrow { from, to, ..Arrow::default() });
    }

    /// Adds an arrow like `first` for each jump in the block of a rule.
    fn add_jumps(
        &mut self,
        first: Arrow,
        block: &'a [Statement],
        rank: Option<usize>,
        origin: Option<Span>,
    ) {
        let ways = ways::through(block, &first.label, self.labels);
        let are_several = ways.len() > 1;
        for (index, Way { jump, label, after }) in ways.into_iter().enumerate() {
            let label = numbered(rank, are_several.then_some(index), label);
            // No trace may light a jump that nothing leads to.
            let rule = first.rule.filter(|_| after.as_ref().is_none_or(|it| !it.is_empty()));
            let after = after.unwrap_or_default();
            let line =
                self.machine.can_fail(jump.target).then(|| line_of(jump.span, self.labels.sources));
            self.add_jump(Arrow { label, rule, after, line, ..first }, jump, jump.span, origin);
        }
    }

    /// Gives `arrow` its target and its deeds. `span` is what has to be reached for it to be taken.
    fn add_jump(&mut self, arrow: Arrow, jump: &Jump, span: Span, origin: Option<Span>) {
        let (to, is_missed) = (self.node_of(jump.target), (self.is_missed)(span, origin));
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
