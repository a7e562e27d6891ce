//! `dead_end`.

use super::context::LintContext;
use super::votes::Votes;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;

/// `never` holds the rules that never fire.
pub fn check(
    context: &LintContext,
    reached: &Table<StateId, bool>,
    never: &Votes,
    votes: &mut Votes,
) {
    context.budget.refill();
    let machine = context.machine;
    let mut exits = None;
    let mut is_stuck =
        |leaf| !exits.get_or_insert_with(|| Exits::of(context, never)).can_leave(leaf);
    for (id, state) in machine.states.iter().filter(|&(id, _)| reached[id]) {
        if state.kind == StateKind::Leaf && !state.is_hidden {
            if state.rules.is_empty() && !state.has_tick {
                votes.cast(state.name.span, is_stuck(id).then(|| idle_leaf(context, id)));
            }
        } else if state.initial.is_some() && id != StateId::ROOT && !machine.is_region(id) {
            let mut finals = machine.finals_of(id).filter(|&it| reached[it]).peekable();
            if finals.peek().is_some() {
                let end =
                    finals.take_while(|_| !acts_when_done(context, state)).find(|&it| is_stuck(it));
                votes.cast(state.name.span, end.map(|end| stays_done(context, id, end)));
            }
        }
    }
}

/// Whether it has a `tick`, or a rule other than `on done`, that does not stop when it is done.
fn acts_when_done(context: &LintContext, state: &State) -> bool {
    let rules = &context.machine.rules;
    let goes_on = |statement: &Statement| match &statement.kind {
        StatementKind::Tick(_) => false,
        // The `if !done` around the `tick` of a used machine.
        StatementKind::If { arms, .. } => arms[0].site.is_some(),
        _ => true,
    };
    let used = state.uses.map(|it| &context.program.machines[it].states[StateId::ROOT]);
    let is_live = |rule: &Rule| !rule.stops_when_done && !matches!(rule.timing, Timing::Completion);
    state.has_tick && !used.is_some_and(|it| it.has_tick)
        || state.tick.iter().any(goes_on)
        || state.rules.iter().any(|&id| is_live(&rules[id]))
}

fn idle_leaf(context: &LintContext, id: StateId) -> Diagnostic {
    let State { name, vars, choices, parent, .. } = &context.machine.states[id];
    let is_at_top = parent.is_none_or(|it| it == StateId::ROOT || context.machine.is_region(it));
    let help = if context.machine.is_region(id) {
        "give it a rule or a `tick`, or give the `parallel` a rule that leaves".to_owned()
    } else if !(vars.is_empty() && choices.is_empty()) {
        "give it a rule or a `tick`".to_owned()
    } else if is_at_top {
        format!("give it a rule, or write `final {}` if it is meant to be the end", name.text)
    } else {
        format!("give it a rule, or write `final {}` and give its parent an `on done`", name.text)
    };
    Diagnostic::new(Code::DeadEnd, name.span, format!("`{}` is a dead end", name.text))
        .label("it has no rule and no `tick`, and no other rule leaves it")
        .help(help)
}

fn stays_done(context: &LintContext, id: StateId, end: StateId) -> Diagnostic {
    let states = &context.machine.states;
    let message = format!("{} is a dead end once it is in {}", context.name(id), context.name(end));
    Diagnostic::new(Code::DeadEnd, states[id].name.span, message)
        .label("it does nothing when it is done")
        .related(states[end].name.span, "no rule that can fire here leaves this")
        .help("say what comes next, with `on done -> …;`; if it is meant to stay, add `#[allow(dead_end)]`")
}

/// The rules that can leave a leaf or a `final`.
struct Exits<'a> {
    context: &'a LintContext<'a>,
    never: &'a Votes,
    /// The state's own rules that jump. A `parallel` also has those inside it that leave it.
    rules: Table<StateId, Vec<&'a Rule>>,
}

impl<'a> Exits<'a> {
    fn of(context: &'a LintContext<'a>, never: &'a Votes) -> Self {
        let machine = context.machine;
        let (mut rules, has_parallel) =
            (machine.states.map(|_| Vec::new()), machine.has_parallel());
        for rule in machine.rules.values().take_while(|_| context.budget.spend(1)) {
            let ends = context.ends_of(rule);
            rules[rule.state].extend((!ends.is_empty()).then_some(rule));
            for outer in machine.path_up(rule.state).skip(1).take_while(|_| has_parallel) {
                if machine.states[outer].kind == StateKind::Parallel
                    && ends.iter().any(|&end| !machine.is_inside(end, outer))
                {
                    rules[outer].push(rule);
                }
            }
        }
        Self { context, never, rules }
    }

    fn can_leave(&self, leaf: StateId) -> bool {
        let LintContext { machine, budget, .. } = self.context;
        let mut rules = machine.path_up(leaf).flat_map(|state| &self.rules[state]);
        rules.any(|rule| !budget.spend(1) || self.leaves(rule, leaf)) || !budget.spend(1)
    }

    fn leaves(&self, rule: &Rule, leaf: StateId) -> bool {
        let machine = self.context.machine;
        let is_final = machine.states[leaf].kind == StateKind::Final;
        let is_done = is_final && machine.states[leaf].parent == Some(rule.state);
        let way = Way { context: self.context, rule, leaf, weighs: is_final };
        if !machine.can_coexist(rule.state, leaf) || is_done && rule.stops_when_done {
            return false;
        }
        // It has a warning of its own, and would leave once that is mended.
        if is_final && self.never.is_unanimous(rule.span) {
            return Way { weighs: false, ..way }.is_open();
        }
        if matches!(rule.timing, Timing::Completion) && machine.is_inside(leaf, rule.state) {
            let takes_it = |it: &Rule| {
                it.guard.as_ref().is_none_or(|guard| way.value(guard) == Some(true))
                    && !it.effect.target().is_some_and(|&it| machine.can_fail(it))
            };
            let above = machine.completion_rules(rule.state).take_while(|it| it.id != rule.id);
            if !is_done || { above }.any(|it| self.context.budget.spend(1) && takes_it(it)) {
                return false;
            }
        }
        way.is_open()
    }
}

/// Looks for a way by which a rule leaves a leaf.
#[derive(Clone, Copy)]
struct Way<'a> {
    context: &'a LintContext<'a>,
    rule: &'a Rule,
    leaf: StateId,
    /// Whether the `in(…)` of conditions count. Nothing else in them does.
    weighs: bool,
}

impl Way<'_> {
    fn is_open(self) -> bool {
        self.rule.guard.as_ref().is_none_or(|guard| self.value(guard) != Some(false))
            && match &self.rule.effect {
                Effect::Jump(jump) => self.target(&jump.target),
                Effect::Block(block) => self.block(block),
            }
    }

    fn block(self, block: &[Statement]) -> bool {
        block.iter().any(|statement| match &statement.kind {
            StatementKind::Jump(jump) => self.target(&jump.target),
            StatementKind::If { arms, otherwise } => {
                let arms = arms.iter().map(|arm| (Some(&arm.guard), &arm.block));
                self.open(arms.chain([(None, otherwise)]), true).any(|block| self.block(block))
            }
            StatementKind::Breakable(block) => self.block(block),
            _ => false,
        })
    }

    fn target(self, target: &Target) -> bool {
        let machine = self.context.machine;
        let ends = |target| machine.ends(target).iter().any(|end| self.ends_outside(end.state));
        let Target::Choice(id) = *target else { return ends(target) };
        let Choice { kind, branches, .. } = &machine.choices[id];
        let branches = branches.iter().map(|it| (it.guard.as_ref(), &it.jump.target));
        self.open(branches, !kind.is_weighted()).any(ends)
    }

    /// The arms that may be taken.
    fn open<'e, T>(
        self,
        arms: impl Iterator<Item = (Option<&'e Expr>, T)>,
        is_first_taken: bool,
    ) -> impl Iterator<Item = T> {
        let mut is_settled = false;
        arms.filter_map(move |(guard, arm)| {
            let value = guard.and_then(|guard| self.value(guard));
            let is_open = !is_settled && value != Some(false);
            is_settled |= is_first_taken && value == Some(true);
            is_open.then_some(arm)
        })
    }

    fn ends_outside(self, end: StateId) -> bool {
        let machine = self.context.machine;
        match machine.static_scope(self.rule.state, end) {
            _ if !self.context.budget.spend(1) => true,
            StaticScope::Outward { leave, .. } => machine.is_within(self.leaf, leave),
            // A `when` holds, where other rules restart their target.
            StaticScope::Inward if machine.is_within(self.leaf, end) => !self.rule.timing.is_when(),
            StaticScope::Inward => !machine.can_coexist(self.leaf, end),
        }
    }

    /// The value of a condition, if being in the leaf settles it.
    fn value(self, condition: &Expr) -> Option<bool> {
        let machine = self.context.machine;
        match &condition.kind {
            _ if !self.weighs || !self.context.budget.spend(1) => None,
            &ExprKind::In(state) if machine.is_within(self.leaf, state) => Some(true),
            &ExprKind::In(state) => (!machine.can_coexist(self.leaf, state)).then_some(false),
            ExprKind::Not(part) => self.value(part).map(|value| !value),
            ExprKind::Let(_, body) => self.value(body),
            ExprKind::All(parts) | ExprKind::Any(parts) => {
                let decisive = Some(matches!(condition.kind, ExprKind::Any(_)));
                let values: Vec<_> = parts.iter().map(|part| self.value(part)).collect();
                match values.contains(&decisive) {
                    true => decisive,
                    false => decisive.map(|it| !it).filter(|_| !values.contains(&None)),
                }
            }
            _ => None,
        }
    }
}
