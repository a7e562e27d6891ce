//! Rules, branches and `if`s that never fire: `impossible_guard`, `shadowed_rule`,
//! `timer_never_fires` and `dead_code`.

mod blocks;
mod dead_code;
mod deadline;
mod impossible;
mod rivals;
mod shadowed;
mod timeline;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use blocks::{Blocks, Test};
use deadline::Deadline;

use super::context::LintContext;
use super::votes::{Votes, weaker};
use crate::analysis::read_write_set::ReadWriteSet;
use crate::analysis::solver::{Formula, Key, LONGEST, Purpose, Solver, View};
use crate::diagnostic::Diagnostic;
use crate::ir::*;
use crate::source::Span;

/// How many of the rules or branches just above one are compared with it. Leaving out the others is
/// sound, because fewer rivals can shadow only less.
const WINDOW: usize = 64;

#[derive(Clone, Copy)]
enum Subject<'a> {
    Rule(RuleId),
    Branch(&'a Choice, usize),
    If(&'a Test<'a>),
}

/// What never runs, apart from the rules and branches that get a warning.
pub struct Closed {
    /// The branches whose weight is never above 0, and each `else` that the guards above it leave
    /// no case for. Those get no warning, since some places ask for one.
    pub branches: HashSet<Span>,
    /// The text after each sure jump.
    pub statements: Vec<Span>,
}

pub fn check(context: &LintContext, votes: &mut Votes) -> Closed {
    context.budget.refill();
    let machine = context.machine;
    let Blocks { tests, dead, .. } = Blocks::of(context);
    for &(jump, after) in &dead {
        votes.cast(after.first, Some(dead_code::after_jump(jump, after)));
    }
    let mut suspects: Vec<(Subject, Option<Diagnostic>)> =
        subjects(machine, &tests).into_iter().map(|it| (it, None)).collect();
    let mut weightless: Vec<&Branch> =
        machine.choices.values().flat_map(|it| &it.branches).collect();
    for variant in context.tunings() {
        if suspects.is_empty() && weightless.is_empty() {
            break;
        }
        let mut checker = NeverChecker::new(context, variant);
        suspects.retain_mut(|(subject, verdict)| {
            let found = context.budget.spend(1).then(|| checker.verdict(*subject)).flatten();
            *verdict = found
                .map(|found| verdict.take().into_iter().fold(found, |new, old| weaker(old, new)));
            if verdict.is_none() {
                votes.cast(subject.span(machine), None);
            }
            verdict.is_some()
        });
        weightless.retain(|branch| {
            let weight = branch.weight.as_ref().and_then(|weight| checker.solver.fixed(weight));
            weight.is_some_and(|weight| weight.as_f64() <= 0.0) && context.budget.spend(1)
        });
    }
    let mut closed: HashSet<Span> = weightless.into_iter().map(|branch| branch.span).collect();
    for (subject, verdict) in suspects {
        match subject {
            Subject::Branch(choice, position) if choice.branches[position].guard.is_none() => {
                closed.insert(choice.branches[position].span);
            }
            _ => votes.cast(subject.span(machine), verdict),
        }
    }
    Closed { branches: closed, statements: dead.iter().map(|(_, after)| after.rest).collect() }
}

fn subjects<'a>(machine: &'a Machine, tests: &'a [Test<'a>]) -> Vec<Subject<'a>> {
    // A `tick` is no rule to its author, and runs also after an earlier rule has fired.
    let rules = machine.rules.values().filter(|rule| !rule.is_tick());
    let mut subjects: Vec<Subject> = rules.map(|rule| Subject::Rule(rule.id)).collect();
    for choice in machine.choices.values() {
        subjects
            .extend((0..choice.branches.len()).map(|position| Subject::Branch(choice, position)));
    }
    subjects.extend(tests.iter().map(Subject::If));
    subjects
}

impl Subject<'_> {
    fn span(self, machine: &Machine) -> Span {
        match self {
            Self::Rule(id) => machine.rules[id].span,
            Self::Branch(choice, position) => choice.branches[position].heading(),
            Self::If(test) => test.guard.span,
        }
    }
}

/// A rule as formulas, for the moment at which it is tried.
struct Terms {
    guard: Formula,
    /// Its target, if it has one, leads somewhere.
    way: Formula,
    /// The least `elapsed` at which it can fire.
    earliest: Key,
    /// True whenever it fires or holds.
    fires: Formula,
    /// True whenever it is tried and does neither. A `for` is taken to have run its course.
    misses: Formula,
    reads: ReadWriteSet,
    writes: ReadWriteSet,
    ends: Vec<StateId>,
    surely_leaves: bool,
}

/// Gives verdicts for one set of param values.
struct NeverChecker<'a> {
    solver: Solver<'a>,
    machine: &'a Machine,
    context: &'a LintContext<'a>,
    terms: HashMap<RuleId, Rc<Terms>>,
    deadlines: HashMap<StateId, Option<Deadline>>,
    timelines: HashMap<StateId, Option<Deadline>>,
}

impl<'a> NeverChecker<'a> {
    fn new(context: &'a LintContext<'a>, variant: Option<VariantId>) -> Self {
        let (machine, solver) = (context.machine, context.solver(variant, Purpose::Refute));
        Self {
            solver,
            machine,
            context,
            terms: HashMap::new(),
            deadlines: HashMap::new(),
            timelines: HashMap::new(),
        }
    }

    fn verdict(&mut self, subject: Subject<'a>) -> Option<Diagnostic> {
        let span = subject.span(self.machine);
        match subject {
            Subject::Rule(id) => {
                if let Some(warning) = self.dead_rule(&self.machine.rules[id]) {
                    return Some(warning);
                }
                let is_active = self.solver.is_active(self.machine.rules[id].state);
                let fires = Formula::all(vec![self.terms(id).fires.clone(), is_active]);
                if self.solver.never(std::slice::from_ref(&fires)) {
                    return self.impossible_rule(id);
                }
                self.too_late(id, &fires).or_else(|| self.shadowed_rule(id, &fires))
            }
            Subject::Branch(choice, position) => {
                let guard = choice.branches[position].guard.as_ref();
                let impossible = guard.and_then(|it| self.impossible_branch(it, span));
                impossible.or_else(|| self.shadowed_branch(choice, position))
            }
            Subject::If(test) => self.impossible_if(test).or_else(|| self.dead_if(test)),
        }
    }

    fn terms(&mut self, id: RuleId) -> Rc<Terms> {
        if let Some(known) = self.terms.get(&id) {
            return Rc::clone(known);
        }
        let (rule, solver) = (&self.machine.rules[id], &mut self.solver);
        let guard = solver.guard(rule.guard.as_ref(), View::Settled);
        let way =
            rule.effect.target().map_or(Formula::TRUE, |&it| solver.has_way(it, View::Settled));
        let (earliest, latest) = rule.timing.time().map_or((0, 0), |time| solver.wait(time));
        let ready = Formula::all(vec![guard.clone(), way.clone()]);
        let is_due = match rule.timing {
            Timing::EachStep | Timing::Sustained { .. } => Formula::TRUE,
            // A beat that finds the guard false is lost, and nothing says when the next comes.
            Timing::Periodic { .. } if !ready.is(true) => Formula::Unknown,
            _ if latest == LONGEST => Formula::Unknown,
            Timing::Once { .. }
            | Timing::Periodic { .. }
            | Timing::Event { .. }
            | Timing::Completion => solver.elapsed_within(rule.state, latest, Key::MAX),
        };
        let terms = Rc::new(Terms {
            fires: Formula::all(vec![
                ready.clone(),
                solver.elapsed_within(rule.state, earliest, LONGEST),
            ]),
            misses: Formula::all(vec![ready.clone(), is_due]).negated(),
            reads: solver.reads(&ready),
            writes: self.context.rule_writes(rule),
            ends: self.context.ends_of(rule),
            surely_leaves: self.context.surely_leaves(rule),
            guard,
            way,
            earliest,
        });
        self.terms.insert(id, Rc::clone(&terms));
        terms
    }

    /// The rules of the state that are written above `id`.
    fn rules_above(&self, id: RuleId) -> &'a [RuleId] {
        let rules = &self.machine.states[self.machine.rules[id].state].rules;
        // A state's rules are numbered in the order in which they are tried.
        &rules[..rules.partition_point(|&it| it < id)]
    }
}
