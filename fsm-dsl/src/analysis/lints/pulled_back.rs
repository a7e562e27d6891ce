//! `pulled_back`: a `when` that holds in one state, and cuts short the state that follows it.

use std::collections::HashSet;

use super::context::LintContext;
use super::stepper::{Leg, Run, Stepper, Witness, calls_action};
use super::votes::Votes;
use crate::analysis::read_write_set::ReadWriteSet;
use crate::analysis::solver::{Answer, Key, Purpose, Solver, View};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;
use crate::source::Span;

/// `never` holds the rules that never fire, and `blamed` those that have another warning.
pub fn check(
    context: &LintContext,
    reached: &Table<StateId, bool>,
    never: &Votes,
    blamed: &mut HashSet<Span>,
    found: &mut Vec<Diagnostic>,
) -> Vec<Witness> {
    context.budget.refill();
    let machine = context.machine;
    let (mut sources, mut witnesses) = (None, Vec::new());
    for when in machine.rules.values().filter(|it| matches!(it.timing, Timing::EachStep)) {
        let Some(&Target::State(ResolvedTarget { state: held, .. })) = when.effect.target() else {
            continue;
        };
        if !machine.is_inside(held, when.state) || blamed.contains(&when.span) {
            continue;
        }
        let rules = machine.subtree(held).flat_map(|it| machine.rules_of(it)).map(|it| it.1);
        let rules: Vec<&Rule> = rules.take_while(|_| context.budget.spend(1)).collect();
        let mut afters = rules.clone();
        afters.retain(|it| matches!(it.timing, Timing::Once { .. }) && reached[it.state]);
        if afters.is_empty() {
            continue;
        }
        let sources = sources.get_or_insert_with(|| sources_of(context));
        let suspect = Suspect { context, sources, when, held };
        if suspect.may_pull_back(&rules) {
            afters.retain(|it| !never.is_unanimous(it.span));
            suspect.drop_excused(&mut afters, &rules);
            if let Some((warning, witness)) = suspect.search(&afters) {
                blamed.insert(when.span);
                found.push(warning);
                witnesses.push(witness);
            }
        }
    }
    witnesses
}

/// The first and the last of the states whose rules can enter a state from outside.
type Sources = Table<StateId, Option<(StateId, StateId)>>;

/// An `initial`, a `history` and an event count as ways in from the machine itself.
fn sources_of(context: &LintContext) -> Sources {
    let machine = context.machine;
    let mut sources: Sources = machine.states.map(|_| None);
    let mut add = |from: StateId, end: StateId, counts_as: StateId| {
        for state in machine.path_up(end).take_while(|&it| !machine.is_within(from, it)) {
            context.budget.spend(1);
            let (first, last) = sources[state].unwrap_or((counts_as, counts_as));
            sources[state] = Some((first.min(counts_as), last.max(counts_as)));
        }
    };
    for (id, state) in machine.states.iter() {
        let initials = state.initial.iter().flat_map(|it| machine.ends(it)).map(|it| it.state);
        let regions = state.children.iter().copied().filter(|&it| machine.is_region(it));
        initials.chain(regions).for_each(|end| add(id, end, StateId::ROOT));
    }
    for rule in machine.rules.values() {
        let is_event = matches!(rule.timing, Timing::Event { .. });
        let source = if is_event { StateId::ROOT } else { rule.state };
        let ends = rule.effect.jumps().into_iter().flat_map(|it| machine.ends(&it.target));
        for end in ends.take_while(|_| context.budget.spend(1)) {
            add(rule.state, end.state, source);
            let is_recalled = |&it: &StateId| {
                end.history == History::Deep || machine.states[it].parent == Some(end.state)
            };
            let inside = machine.subtree(end.state).skip(1);
            let inside =
                inside.take_while(|_| end.history != History::Ignored && context.budget.spend(1));
            for state in inside.filter(is_recalled) {
                if !machine.is_within(rule.state, state) {
                    add(machine.states[state].parent.unwrap_or(state), state, source);
                }
            }
        }
    }
    sources
}

/// A `when` whose target, `held`, lies inside its own state.
struct Suspect<'a> {
    context: &'a LintContext<'a>,
    sources: &'a Sources,
    when: &'a Rule,
    held: StateId,
}

impl<'a> Suspect<'a> {
    /// What can be told without values. `rules` are those in the held state and inside it.
    fn may_pull_back(&self, rules: &[&'a Rule]) -> bool {
        let context = self.context;
        let reads_time = |it: &Expr| {
            use ExprKind::{Elapsed, TimerReady, TimerRemaining};
            matches!(it.kind, Elapsed(_) | TimerReady(_) | TimerRemaining(_))
        };
        rules.iter().flat_map(|rule| context.ends_of(rule)).any(|end| self.is_sequel(end))
            && self.when.guard.as_ref().is_some_and(|guard| guard.find(reads_time).is_none())
            && !self.changes_condition(
                context.writes_within[self.held] | context.rule_writes(self.when),
            )
    }

    /// Drops each `after` to whose state a jump that calls an action may be the way.
    fn drop_excused(&self, afters: &mut Vec<&Rule>, rules: &[&'a Rule]) {
        let (context, machine) = (self.context, self.context.machine);
        for rule in rules.iter().filter(|rule| calls_action(rule.effect.block())) {
            for end in context.ends_of(rule) {
                if machine.is_inside(end, self.held) && context.budget.spend(afters.len()) {
                    afters.retain(|it| {
                        machine.is_within(rule.state, it.state) && machine.is_inside(end, it.state)
                    });
                }
            }
        }
    }

    /// Whether the state only ever follows the held one.
    fn is_sequel(&self, state: StateId) -> bool {
        let machine = self.context.machine;
        let is_held = |it| machine.is_within(it, self.held);
        machine.is_inside(state, self.when.state)
            && !machine.can_coexist(state, self.held)
            && self.sources[state].is_some_and(|(first, last)| is_held(first) && is_held(last))
    }

    fn changes_condition(&self, writes: ReadWriteSet) -> bool {
        let reads =
            self.when.guard.iter().map(|it| ReadWriteSet::read_by(it, self.context.machine));
        { reads }.any(|it| it.without(ReadWriteSet::HOST | ReadWriteSet::STATES).intersects(writes))
    }

    fn search(&self, afters: &[&'a Rule]) -> Option<(Diagnostic, Witness)> {
        let context = self.context;
        for variant in context.tunings().take_while(|_| context.budget.spend(afters.len())) {
            let solver = context.solver(variant, Purpose::Reproduce);
            for &after in
                afters.iter().filter(|it| self.waits(&solver, it) && context.budget.spend(1))
            {
                if context.ends_of(after).is_empty() {
                    continue;
                }
                let mut stepper = Stepper::new(context, variant).awaiting(after, self.when.state);
                let step = stepper.wait_for(after);
                let runs = stepper.follow(after.state, &step, Vec::new());
                if let found @ Some(_) =
                    runs.into_iter().find_map(|run| self.undo(&mut stepper, run))
                {
                    return found;
                }
            }
        }
        None
    }

    /// Whether the rule is an `after` that is never due on the first step.
    fn waits(&self, solver: &Solver, rule: &Rule) -> bool {
        let tick = self.context.tick_at(rule.state, rule.span);
        let step = tick.map_or(0, |tick| tick.as_units() as Key);
        matches!(&rule.timing, Timing::Once { delay } if solver.wait(delay).0 > step)
    }

    /// Whether `run` leads to a sequel that the `when` leaves on the next step.
    fn undo(&self, stepper: &mut Stepper<'a>, mut run: Run) -> Option<(Diagnostic, Witness)> {
        let (context, machine) = (self.context, self.context.machine);
        let (last, before) = run.legs.split_last()?;
        let (after, sequel) = (run.legs[0], last.end);
        let is_completion =
            |leg: &Leg| matches!(machine.rules[leg.rule].timing, Timing::Completion);
        (self.is_sequel(sequel)
            && run.legs[1..].iter().all(is_completion)
            && before.iter().all(|leg| machine.is_inside(leg.end, self.held))
            && !self.changes_condition(context.writes_within[sequel]))
        .then_some(())?;
        let leaf = machine.written_state(run.leaf);
        let entered = machine.path_up(leaf).take_while(|&it| machine.is_within(it, sequel));
        let mut rules =
            entered.chain(machine.subtree(leaf)).flat_map(|it| machine.polled_rules(it));
        let wait = rules.find(|rule| self.waits(&stepper.solver, rule))?;

        let moves = stepper.moves_from(sequel);
        let back = moves.iter().find(|it| it.rule.is_some_and(|rule| rule.id == self.when.id))?;
        let holds = stepper.solver.guard(self.when.guard.as_ref(), View::From(after.leaf));
        run.needs.extend([holds, back.needs.clone()]);
        let Answer::With(solution) = stepper.solver.solve(&run.needs) else { return None };
        let values = stepper.values(&run.needs, &solution, run.writes | back.writes)?;

        let (held, name) = (context.name(self.held), context.name(sequel));
        let message = context.with_values(&values, format!("{name} lasts only one step"));
        let mut warning = Diagnostic::new(Code::PulledBack, self.when.span, message)
            .label(format!("this holds in {held}, and fires again in {name}"))
            .related(machine.rules[last.rule].span, format!("this goes on to {name}"))
            .related(wait.span, "this wait is cut short")
            .help("move the `when` into the states that it should leave; if the host ends its condition in time, add `#[allow(pulled_back)]`");
        let exprs: Vec<&Expr> =
            self.when.exprs().chain(machine.rules[after.rule].exprs()).collect();
        warning.notes.extend(context.variant_note(&stepper.solver, &exprs));
        let back = Leg { leaf: sequel, rule: self.when.id, end: self.held };
        let steps = vec![run.legs, vec![back]];
        Some((warning, Witness { variant: stepper.solver.variant, steps, values }))
    }
}
