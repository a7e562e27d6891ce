//! Follows a move through its transition, and through the events and completions that it queues.
//!
//! A run splits wherever a condition decides what comes next. One that meets something that cannot
//! be followed is dropped, so each run that is left is real.

use std::collections::VecDeque;

use super::{Move, Stepper, Turns, Way, calls_action, has_statement};
use crate::analysis::read_write_set::ReadWriteSet;
use crate::analysis::solver::{Formula, View};
use crate::ir::*;

/// The most events and completions that are followed in one step.
const MOST_HANDLED: usize = 16;

/// One transition.
#[derive(Clone, Copy)]
pub struct Leg {
    /// The leaf that it leaves.
    pub leaf: StateId,
    pub rule: RuleId,
    pub end: StateId,
}

/// One way in which a step goes.
#[derive(Clone)]
pub struct Run<'a> {
    pub leaf: StateId,
    pub needs: Vec<Formula>,
    pub writes: ReadWriteSet,
    pub legs: Vec<Leg>,
    /// The rules with no transition whose events led to one.
    pub raisers: Vec<RuleId>,
    /// It has left a state that is not just a wait of a `do`.
    pub has_left: bool,
    /// The leaves that the earlier steps left, for `history`.
    earlier: Vec<StateId>,
    /// The innermost state that the last transition left alone.
    scope: StateId,
    queue: VecDeque<Queued>,
    /// What led to the block that is running.
    causes: Vec<RuleId>,
    /// The bindings that have a known value.
    locals: Vec<(LocalId, Value)>,
    /// The jump that has ended the block.
    way: Option<Way<'a>>,
}

#[derive(Clone)]
enum Queued {
    Event { event: EventId, fields: Vec<Option<Value>>, causes: Vec<RuleId> },
    Completion(StateId),
}

type Runs<'a> = Vec<Run<'a>>;

impl Run<'_> {
    fn given(mut self, need: Formula) -> Option<Self> {
        let is_hopeless = need.is(false) || matches!(need, Formula::Unknown);
        self.needs.extend((!need.is(true)).then_some(need));
        (!is_hopeless).then_some(self)
    }
}

impl<'a> Stepper<'a> {
    /// How the step from `leaf` can end. `earlier` holds the leaves that were left before it.
    pub fn follow(&mut self, leaf: StateId, step: &Move<'a>, earlier: Vec<StateId>) -> Runs<'a> {
        let run = Run {
            leaf,
            needs: Vec::new(),
            writes: ReadWriteSet::NOTHING,
            legs: Vec::new(),
            raisers: Vec::new(),
            has_left: false,
            earlier,
            scope: leaf,
            queue: VecDeque::new(),
            causes: Vec::new(),
            locals: Vec::new(),
            way: None,
        };
        let mut runs = self.pass_turns(run, step);
        if let Some(rule) = step.rule {
            runs = self.each(runs, |this, run| match &step.way {
                Some(way) => this.transition(run, rule, way),
                None => this.fire(run, rule),
            });
            runs.retain(|run| !run.legs.is_empty());
            runs = self.each(runs, |this, run| this.finish_turns(run, rule.state));
        }
        for _ in 0..MOST_HANDLED {
            if runs.iter().all(|run| run.queue.is_empty()) {
                break;
            }
            runs = self.each(runs, Self::handle_next);
        }
        runs.retain(|run| run.queue.is_empty());
        runs
    }

    fn each(
        &mut self,
        runs: impl IntoIterator<Item = Run<'a>>,
        mut go_on: impl FnMut(&mut Self, Run<'a>) -> Runs<'a>,
    ) -> Runs<'a> {
        let mut next = Vec::new();
        for run in runs {
            if self.context.budget.spend(1 + next.len()) {
                next.append(&mut go_on(self, run));
            }
        }
        next
    }

    /// Runs what comes before the move's own rule.
    fn pass_turns(&mut self, mut run: Run<'a>, step: &Move<'a>) -> Runs<'a> {
        run.writes |= step.writes;
        let mut runs = Vec::from_iter(run.given(step.needs.clone()));
        for &rule in &step.raisers {
            runs = self.each(runs, |this, mut run| {
                let guard = this.solver.guard(rule.guard.as_ref(), View::From(run.leaf));
                let idle = run.clone().given(guard.negated());
                run.causes.clear();
                let mut runs = this.each(run.given(guard), |this, run| this.fire(run, rule));
                runs.extend(idle);
                runs
            });
        }
        runs
    }

    /// The states that a rule of `source` has left alone still have their turn.
    fn finish_turns(&mut self, run: Run<'a>, source: StateId) -> Runs<'a> {
        let machine = self.machine;
        if !machine.is_within(run.scope, source) {
            return vec![run];
        }
        let mut turns = Turns::new();
        turns.writes = self.context.writes(&machine.states[source].tick);
        let path: Vec<StateId> =
            machine.path_up(run.scope).take_while(|&it| it != source).collect();
        path.iter().rev().for_each(|&state| self.take_turn(state, run.leaf, &mut turns));
        self.pass_turns(run, &turns.then(None, None, Formula::TRUE))
    }

    fn fire(&mut self, mut run: Run<'a>, rule: &'a Rule) -> Runs<'a> {
        let view = View::From(run.leaf);
        run.causes.push(rule.id);
        let runs = match &rule.effect {
            Effect::Jump(jump) => self.choose(run, jump, view),
            Effect::Block(block) => self.block(run, block, view),
        };
        self.each(runs, |this, mut run| match run.way.take() {
            Some(way) => {
                run.causes.pop();
                run.raisers.append(&mut run.causes);
                this.transition(run, rule, &way)
            }
            None => vec![run],
        })
    }

    fn choose(&mut self, run: Run<'a>, jump: &'a Jump, view: View) -> Runs<'a> {
        // What is waited for must be a sure jump.
        if self.awaited.is_some() && self.machine.can_fail(jump.target) {
            return Vec::new();
        }
        let ways = self.ways(jump.target, Some(&jump.block), view).into_iter();
        let take = |way: Way<'a>| {
            let is_taken = way.is_taken.clone();
            Run { way: Some(way), ..run.clone() }.given(is_taken)
        };
        ways.filter(|way| !way.acts()).filter_map(take).collect()
    }

    /// The view is from the leaf for the block of a rule, and else unsettled.
    fn block(&mut self, run: Run<'a>, block: &'a [Statement], view: View) -> Runs<'a> {
        block.iter().fold(vec![run], |runs, statement| {
            self.each(runs, |this, run| match run.way {
                Some(_) => vec![run],
                None => this.statement(run, statement, view),
            })
        })
    }

    fn statement(&mut self, mut run: Run<'a>, statement: &'a Statement, view: View) -> Runs<'a> {
        let alone = std::slice::from_ref(statement);
        let writes = self.context.writes(alone);
        let jumps = |it: &StatementKind| matches!(it, StatementKind::Jump(_));
        if !writes.intersects(ReadWriteSet::TRANSITION) && !has_statement(alone, jumps) {
            run.writes |= writes;
            // An action of a rule may end its condition, as one of a jump may.
            let acts = view != View::Unsettled && calls_action(alone);
            return if acts { Vec::new() } else { vec![run] };
        }
        match &statement.kind {
            StatementKind::Raise(event, fields) => {
                let fields = fields.iter().map(|field| self.value(&run, field)).collect();
                let causes = run.causes.clone();
                run.queue.push_back(Queued::Event { event: *event, fields, causes });
                vec![run]
            }
            StatementKind::Jump(jump) => {
                let fails = self.solver.has_way(jump.target, view).negated();
                let mut runs = self.choose(run.clone(), jump, view);
                runs.extend(run.given(fails));
                runs
            }
            StatementKind::If { arms, otherwise } => {
                let mut runs = Vec::new();
                for arm in arms {
                    let guard = self.condition(&run, Some(&arm.guard), view);
                    // A `for` comes to its end, if one waits for long enough.
                    let is_lap = arm.site.is_none() && self.awaited.is_some();
                    let taken = run.clone().given(guard.clone());
                    runs.extend(self.each(taken, |this, run| this.block(run, &arm.block, view)));
                    match run.given(if is_lap { Formula::TRUE } else { guard.negated() }) {
                        Some(passed) => run = passed,
                        None => return runs,
                    }
                }
                runs.extend(self.block(run, otherwise, view));
                runs
            }
            _ => Vec::new(),
        }
    }

    fn value(&self, run: &Run, expr: &Expr) -> Option<Value> {
        expr.evaluate(&mut |leaf| match leaf.kind {
            ExprKind::Param(id) => Some(self.solver.params[id]),
            ExprKind::Local(id) => Some(run.locals.iter().rfind(|it| it.0 == id)?.1),
            _ => None,
        })
    }

    /// For a condition outside a turn, where a state may have just been entered.
    fn condition(&mut self, run: &Run, guard: Option<&'a Expr>, view: View) -> Formula {
        let Some(guard) = guard else { return Formula::TRUE };
        if guard.find(|it| matches!(it.kind, ExprKind::Elapsed(_))).is_some() {
            return Formula::Unknown;
        }
        match self.value(run, guard) {
            Some(value) => Formula::Constant(value.is_true()),
            None => self.solver.guard(Some(guard), view),
        }
    }

    fn transition(&mut self, mut run: Run<'a>, rule: &Rule, way: &Way<'a>) -> Runs<'a> {
        let (machine, leaf, end) = (self.machine, run.leaf, way.end.state);
        let source = match machine.static_scope(rule.state, end) {
            StaticScope::Outward { .. } => rule.state,
            StaticScope::Inward => leaf,
        };
        let StaticScope::Outward { leave, enter } = machine.static_scope(source, end) else {
            return Vec::new();
        };
        if leave != enter && machine.is_region(leave) {
            return Vec::new();
        }
        run.legs.push(Leg { leaf, rule: rule.id, end });
        run.has_left |= !machine.states[leave].is_hidden;
        run.scope = machine.states[leave].parent.unwrap_or(leave);
        run.causes.clear();
        let mut blocks = Vec::new();
        for state in machine.path_up(leaf).take_while(|&it| machine.is_within(it, leave)) {
            let State { exit, deferrals, .. } = &machine.states[state];
            for kept in deferrals.iter().filter(|it| self.context.is_raised(it.event)) {
                run.writes |= self.context.event_writes(kept.event);
            }
            blocks.extend((!exit.is_empty()).then_some(exit));
        }
        let runs = self.blocks(run, blocks.iter().chain(&way.blocks));
        self.each(runs, |this, run| this.enter(run, enter, way.end))
    }

    fn blocks<'b>(&mut self, run: Run<'a>, blocks: impl Iterator<Item = &'b &'a Block>) -> Runs<'a>
    where
        'a: 'b,
    {
        blocks.fold(vec![run], |runs, block| {
            self.each(runs, |this, run| this.block(run, block, View::Unsettled))
        })
    }

    /// Enters a state, and those inside it on the way to `aim` and on to a leaf.
    fn enter(&mut self, mut run: Run<'a>, id: StateId, aim: ResolvedTarget) -> Runs<'a> {
        let state = &self.machine.states[id];
        state.vars.iter().for_each(|&var| run.writes |= ReadWriteSet::var(var));
        run.leaf = id;
        if state.enter.is_empty() {
            return self.enter_inside(run, id, aim).unwrap_or_default();
        }
        let runs = self.block(run, &state.enter, View::Unsettled);
        self.each(runs, |this, run| this.enter_inside(run, id, aim).unwrap_or_default())
    }

    fn enter_inside(
        &mut self,
        mut run: Run<'a>,
        id: StateId,
        mut aim: ResolvedTarget,
    ) -> Option<Runs<'a>> {
        let machine = self.machine;
        let state = &machine.states[id];
        if aim.state == id
            && aim.history != History::Ignored
            && !state.is_leaf()
            && state.sequence.is_none()
        {
            // What it remembers is known only if the steps have been there.
            let mut left = run.earlier.iter().copied().chain(run.legs.iter().map(|it| it.leaf));
            let last = machine.written_state(left.rfind(|&it| machine.is_inside(it, id))?);
            aim = match aim.history {
                History::Deep => ResolvedTarget { state: last, ..aim },
                _ => ResolvedTarget::at(machine.child_towards(id, last)?),
            };
        }
        Some(match (state.kind, state.initial) {
            (StateKind::Leaf, _) => vec![run],
            (StateKind::Final, _) => {
                let mut done = machine.completed_by(id);
                let parent = done.next().filter(|&it| it != StateId::ROOT)?;
                // Whether a `parallel` is done is up to its other regions.
                (!done.any(|it| machine.has_on_done(it) && machine.can_be_done(it)))
                    .then_some(())?;
                run.queue.extend(machine.has_on_done(parent).then_some(Queued::Completion(parent)));
                vec![run]
            }
            (StateKind::Parallel, _) => {
                let mut runs = Vec::new();
                for &region in &state.children {
                    let aim = match machine.is_within(aim.state, region) {
                        true => aim,
                        false if aim.history == History::Deep => continue,
                        false => ResolvedTarget::at(region),
                    };
                    let (stay, writes) = self.other_regions(region, true);
                    let run = Run { writes: run.writes | writes, ..run.clone() }.given(stay);
                    runs.extend(self.each(run, |this, run| this.enter(run, region, aim)));
                }
                runs
            }
            (_, None) if first_wait(state).is_none() => {
                run.writes |= self.context.start_writes(state);
                vec![run]
            }
            (_, None) => {
                let runs = self.block(run, state.start(), View::Unsettled);
                self.each(runs, |this, mut run| match run.way.take() {
                    Some(Way { end, .. }) => this.enter(run, end.state, end),
                    None => Vec::new(),
                })
            }
            _ if aim.state != id => self.enter(run, machine.child_towards(id, aim.state)?, aim),
            (_, Some(initial)) => {
                let mut runs = Vec::new();
                for way in self.ways(initial, None, View::Unsettled).iter().filter(|it| !it.acts())
                {
                    let child = machine.child_towards(id, way.end.state)?;
                    if let Some(run) = run.clone().given(way.is_taken.clone()) {
                        let taken = self.blocks(run, way.blocks.iter());
                        runs.extend(self.each(taken, |this, run| this.enter(run, child, way.end)));
                    }
                }
                runs
            }
        })
    }

    fn handle_next(&mut self, mut run: Run<'a>) -> Runs<'a> {
        let (machine, leaf) = (self.machine, run.leaf);
        match run.queue.pop_front() {
            Some(Queued::Completion(state))
                if machine.states[leaf].kind == StateKind::Final
                    && machine.states[leaf].parent == Some(state) =>
            {
                run.causes.clear();
                self.offer(run, machine.completion_rules(state).collect(), &[], &[])
            }
            Some(Queued::Event { event, fields, causes }) => {
                let handlers = &self.context.handlers[event];
                self.context.budget.spend(handlers.len());
                let handlers = handlers.iter().filter(|it| machine.can_coexist(it.state, leaf));
                let (mut own, others): (Vec<&Rule>, Vec<&Rule>) =
                    handlers.partition(|it| machine.is_within(leaf, it.state));
                own.sort_by_key(|it| std::cmp::Reverse(it.state));
                let stays = |rule: &&'a Rule| {
                    let common = machine.common_ancestor(rule.state, leaf);
                    let ends = self.context.ends_of(rule);
                    common != leaf && ends.iter().all(|&end| machine.is_inside(end, common))
                };
                let conditions =
                    machine.path_up(leaf).flat_map(|it| &machine.states[it].suspensions);
                let is_awake =
                    if others.iter().all(stays) { Formula::TRUE } else { Formula::FALSE };
                let mut needs = vec![is_awake];
                for condition in conditions {
                    needs.push(self.condition(&run, Some(condition), View::From(leaf)).negated());
                }
                run.causes = causes;
                let run = run.given(Formula::all(needs));
                run.map_or_else(Vec::new, |run| self.offer(run, own, &others, &fields))
            }
            _ => vec![run],
        }
    }

    /// Tries `rules` in order. Those of other regions, in `others`, may use an event up too.
    fn offer(
        &mut self,
        mut run: Run<'a>,
        mut rules: Vec<&'a Rule>,
        others: &[&Rule],
        fields: &[Option<Value>],
    ) -> Runs<'a> {
        let (machine, view) = (self.machine, View::From(run.leaf));
        rules.retain(|rule| !self.is_stopped(rule, run.leaf));
        let mut takers: Vec<StateId> = others.iter().map(|rule| rule.state).collect();
        let mut runs = Vec::new();
        for rule in rules {
            let is_too_late = takers.iter().any(|&it| machine.is_inside(it, rule.state));
            if is_too_late || !self.context.budget.spend(takers.len() + 1) {
                return runs;
            }
            if let Timing::Event { bindings, .. } = &rule.timing {
                run.locals =
                    bindings.iter().zip(fields).filter_map(|(it, value)| it.zip(*value)).collect();
            }
            let has_way =
                rule.effect.target().map_or(Formula::TRUE, |&it| self.solver.has_way(it, view));
            let fires =
                Formula::all(vec![self.condition(&run, rule.guard.as_ref(), view), has_way]);
            if !self.solver.never(&[&run.needs[..], std::slice::from_ref(&fires)].concat()) {
                takers.push(rule.state);
            }
            let taken = run.clone().given(fires.clone());
            runs.extend(self.each(taken, |this, run| this.fire(run, rule)));
            match run.given(fires.negated()) {
                Some(passed) => run = passed,
                None => return runs,
            }
        }
        runs.push(run);
        runs
    }
}

/// The wait in which the state's `do` always begins. Any other `do` is taken as a leaf, which has
/// to be left before its waits have a turn.
pub fn first_wait(state: &State) -> Option<StateId> {
    let is_straight = matches!(state.start().last()?.kind, StatementKind::Jump(_));
    state.first_waits().pop().filter(|_| is_straight && state.first_waits().len() == 1)
}
