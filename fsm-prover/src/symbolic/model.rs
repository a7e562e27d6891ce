//! The part of a machine that one search looks at: what can touch the goal, at one precision.

use std::collections::BTreeSet;

use fsm_dsl::ir::*;

use super::precision::{Counter, Detail, Precision, Timed};
use crate::problem::{Goal, Point, Problem, guard_of, reads_dt};
use crate::range::{Key, key_of};

pub struct Model<'a> {
    pub problem: &'a Problem<'a>,
    pub machine: &'a Machine,
    pub goal: &'a Goal,
    pub precision: &'a Precision,
    /// Those that the goal and the assumptions read.
    pub observers: BTreeSet<ObserverId>,
    /// Each with the constants that it is compared with.
    pub counters: Vec<(Counter, Vec<Key>)>,
    /// The actions and events that have a moment or an observer.
    pub observed: BTreeSet<Subject>,
    /// Whether the state lies in a region that is left out.
    pub is_sliced: Table<StateId, bool>,
    /// Whether the event is observed, or a state that is left in has a use for it.
    pub is_heard: Table<EventId, bool>,
    /// Whether some jump asks for the state's history.
    pub remembers: Table<StateId, bool>,
    /// Whether the rule can do anything that is tracked.
    pub matters: Table<RuleId, bool>,
    pub assumes_dt: bool,
    keeps_answers: bool,
}

/// The expressions of a claim that a search for the goal evaluates.
fn claim_exprs<'a>(problem: &Problem<'a>, goal: &'a Goal) -> impl Iterator<Item = &'a Expr> {
    let assumed =
        problem.assumptions().flat_map(|(moment, it)| guard_of(moment).into_iter().chain([it]));
    goal.exprs().chain(assumed)
}

/// Tracks what the goal and the assumptions name.
pub fn track_named(precision: &mut Precision, problem: &Problem<'_>, goal: &Goal) {
    let regions =
        |state| problem.machine.path_up(state).filter(|&it| problem.machine.is_region(it));
    let mut details = Vec::new();
    for expr in claim_exprs(problem, goal) {
        problem.walk(expr, &mut |part| match part.kind {
            ExprKind::Var(var) => details.push(Detail::Var(var)),
            ExprKind::In(state) => details.extend(regions(state).map(Detail::Region)),
            ExprKind::Elapsed(state) => details.push(Detail::Clock(Timed::Elapsed(state))),
            ExprKind::TimerReady(timer) | ExprKind::TimerRemaining(timer) => {
                details.push(Detail::Clock(Timed::Timer(timer)));
            }
            _ => details.extend(count_comparison(problem, part).map(|it| Detail::Counter(it.0))),
        });
    }
    if let Goal::Enter(states) = goal {
        details.extend(states.iter().flat_map(|&it| regions(it)).map(Detail::Region));
    }
    details.into_iter().for_each(|detail| precision.track(detail));
}

/// A comparison of counts, as one of a counter with a constant.
pub fn count_comparison(problem: &Problem<'_>, expr: &Expr) -> Option<(Counter, Comparison, Key)> {
    let ExprKind::Compare(comparison, left, right) = &expr.kind else { return None };
    let [(first, added), (second, against)] =
        [count_sum(problem, left)?, count_sum(problem, right)?];
    match (first, second) {
        (Some(plus), minus) if minus.is_none_or(|minus| plus <= minus) => {
            Some((Counter { plus, minus }, *comparison, against - added))
        }
        (minus, plus) => {
            Some((Counter { plus: plus?, minus }, comparison.flipped(), added - against))
        }
    }
}

/// A side that is a count, a constant or their sum.
fn count_sum(problem: &Problem<'_>, side: &Expr) -> Option<(Option<ObserverId>, Key)> {
    match &side.kind {
        _ if side.ty != Type::U32 => None,
        ExprKind::Observer(id) => Some((Some(*id), 0)),
        ExprKind::Arithmetic(first, rest) if !side.is_tuning() => {
            rest.iter().try_fold(count_sum(problem, first)?, |sum, (operator, operand)| {
                let (count, constant) = count_sum(problem, operand)?;
                let is_sum = *operator == Arithmetic::Add && sum.0.and(count).is_none();
                is_sum.then(|| (sum.0.or(count), sum.1 + constant))
            })
        }
        _ => Some((None, key_of(problem.constant(side)?))),
    }
}

impl<'a> Model<'a> {
    pub fn new(problem: &'a Problem<'a>, goal: &'a Goal, precision: &'a Precision) -> Self {
        let machine = problem.machine;
        problem.budget.charge(10 * (machine.states.len() + machine.rules.len()));
        let mut model = Self {
            problem,
            machine,
            goal,
            precision,
            observers: BTreeSet::new(),
            counters: Vec::new(),
            observed: BTreeSet::new(),
            is_sliced: machine.states.map(|_| false),
            is_heard: machine.events.map(|_| false),
            remembers: machine.states.map(|_| false),
            matters: Table::default(),
            keeps_answers: precision.tracked().any(|it| matches!(it.0, Detail::Kept(_))),
            assumes_dt: problem.assumptions().any(|(_, it)| reads_dt(it)),
        };
        model.find_observers();
        let jumps = machine.rules.values().flat_map(|rule| rule.effect.jumps());
        let targets =
            jumps.map(|it| &it.target).chain(machine.states.values().flat_map(|it| &it.initial));
        for end in targets.flat_map(|target| machine.ends(target)) {
            match end.history {
                History::Ignored => {}
                History::Shallow => model.remembers[end.state] = true,
                History::Deep => {
                    machine.subtree(end.state).for_each(|it| model.remembers[it] = true)
                }
            }
        }
        model.slice();
        model.matters = machine.rules.map(|rule| {
            rule.effect.target().is_some()
                || model.block_matters(rule.effect.block())
                || rule.exprs().any(|it| model.keeps_answer(it))
        });
        model
    }

    fn find_observers(&mut self) {
        let problem = self.problem;
        for expr in claim_exprs(problem, self.goal) {
            problem.walk(expr, &mut |part| {
                if let ExprKind::Observer(id) = part.kind {
                    self.observers.insert(id);
                }
                if let Some((counter, _, constant)) = count_comparison(problem, part) {
                    match self.counters.iter_mut().find(|it| it.0 == counter) {
                        Some((_, constants)) => constants.push(constant),
                        None => self.counters.push((counter, vec![constant])),
                    }
                }
            });
        }
        for moment in problem.assumptions().map(|it| it.0).chain(self.goal.moment()) {
            if let Point::On(subject) = Point::of(moment) {
                self.observed.insert(subject);
            }
        }
        for &id in &self.observers {
            if let Observer::Since(pattern) | Observer::Count(pattern) =
                &problem.claim.observers[id]
            {
                self.observed.insert(pattern.subject);
            }
        }
    }

    /// Leaves out each region that cannot touch the rest. To keep one makes more events heard,
    /// which can keep another.
    fn slice(&mut self) {
        let machine = self.machine;
        let mut sliced: Vec<_> = machine.states.ids().filter(|&it| machine.is_region(it)).collect();
        loop {
            self.is_sliced = machine.states.map(|_| false);
            for state in sliced.iter().flat_map(|&region| machine.subtree(region)) {
                self.is_sliced[state] = true;
            }
            let is_observed = |event| self.observed.contains(&Subject::Event(event));
            self.is_heard = machine.events.ids().map(is_observed).collect();
            for state in machine.states.ids().filter(|&it| !self.is_sliced[it]) {
                events_of(machine, state).for_each(|event| self.is_heard[event] = true);
            }
            let before = sliced.len();
            sliced.retain(|&region| !self.needs_region(region));
            if sliced.len() == before {
                return;
            }
        }
    }

    fn needs_region(&self, region: StateId) -> bool {
        let machine = self.machine;
        let parallel = machine.states[region].parent.unwrap_or(StateId::ROOT);
        let is_within = |state| machine.is_within(state, region);
        let leaves = |target: &Target| {
            machine.ends(target).iter().any(|end| !is_within(end.state))
                || matches!(*target, Target::Choice(it) if !is_within(machine.choices[it].state))
        };
        let touches = |id: StateId| {
            let state = &machine.states[id];
            let branches = state.choices.iter().flat_map(|&it| &machine.choices[it].branches);
            let rules = machine.rules_of(id).map(|(_, rule)| rule);
            let mut targets: Vec<_> = state.initial.iter().collect();
            targets.extend(branches.clone().map(|it| &it.jump.target));
            targets.extend(rules.clone().flat_map(|it| it.effect.jumps()).map(|it| &it.target));
            let mut blocks = vec![&state.enter[..], &state.exit, &state.tick, state.start()];
            blocks.extend(branches.clone().map(|it| &it.jump.block[..]));
            blocks.extend(rules.clone().map(|it| &it.effect.block()[..]));
            let mut guards = rules.flat_map(Rule::exprs).chain(branches.flat_map(|it| &it.guard));
            targets.into_iter().any(leaves)
                || blocks.into_iter().any(|block| any_statement(block, |it| self.has_effect(it)))
                || guards.any(|it| self.keeps_answer(it))
                || state.deferrals.iter().any(|it| self.is_heard[it.event])
        };
        // Whether such a jump holds, and what it leaves, depends on what is active in the region.
        let mut outer = machine.path_up(parallel).flat_map(|it| machine.rules_of(it));
        let aims_inside =
            |jump: &&Jump| machine.ends(&jump.target).iter().any(|it| is_within(it.state));
        self.precision.tracks(Detail::Region(region))
            || machine.can_be_done(parallel)
            || outer.any(|(_, rule)| rule.effect.jumps().iter().any(aims_inside))
            || machine.subtree(region).any(touches)
    }

    /// Whether the statement itself changes something that is tracked, other than by a jump.
    fn has_effect(&self, statement: &Statement) -> bool {
        let is_tracked = match statement.kind {
            StatementKind::Call(action, _) => self.observed.contains(&Subject::Action(action)),
            StatementKind::Assign(var, _) => self.precision.tracks(Detail::Var(var)),
            StatementKind::Raise(event, _) => self.is_heard[event],
            StatementKind::Timer(timer, _) => self.tracks_clock(Timed::Timer(timer)),
            _ => false,
        };
        is_tracked || self.keeps_answers && statement.exprs().iter().any(|it| self.keeps_answer(it))
    }

    pub fn block_matters(&self, block: &[Statement]) -> bool {
        use StatementKind::{Break, Jump, Tick};
        any_statement(block, |it| {
            matches!(it.kind, Jump(_) | Break | Tick(_)) || self.has_effect(it)
        })
    }

    /// Whether the expression asks a periodic sensor whose kept answer is tracked.
    pub fn keeps_answer(&self, expr: &Expr) -> bool {
        let is_kept = |it: &Expr| matches!(it.kind, ExprKind::Sensor(id, _) if self.precision.tracks(Detail::Kept(id)));
        self.keeps_answers && expr.find(is_kept).is_some()
    }

    pub fn tracks_clock(&self, clock: Timed) -> bool {
        self.precision.tracks(Detail::Clock(clock))
    }

    /// The clock that a periodic sensor shares with those of the same period.
    pub fn period_clock(&self, sensor: SensorId) -> Timed {
        let period = self.problem.period(sensor);
        let first = self.machine.sensors.ids().find(|&it| self.problem.period(it) == period);
        Timed::Period(first.unwrap_or(sensor))
    }

    /// The state whose time the clock counts, if it has one.
    pub fn owner(&self, clock: Timed) -> Option<StateId> {
        match clock {
            Timed::Rule(rule) => Some(self.machine.rules[rule].state),
            Timed::Elapsed(state) => Some(state),
            Timed::Timer(_) | Timed::Var(_) | Timed::Period(_) | Timed::Observer(_) => None,
        }
    }
}

/// The events that the state has a rule for, or defers.
pub fn events_of(machine: &Machine, state: StateId) -> impl Iterator<Item = EventId> {
    let handled = machine.event_rules(state).filter_map(|rule| match rule.timing {
        Timing::Event { event, .. } => Some(event),
        _ => None,
    });
    handled.chain(machine.states[state].deferrals.iter().map(|it| it.event))
}

fn any_statement(block: &[Statement], test: impl Fn(&Statement) -> bool) -> bool {
    let mut is_found = false;
    walk_block(block, &mut |statement| is_found = is_found || test(statement));
    is_found
}
