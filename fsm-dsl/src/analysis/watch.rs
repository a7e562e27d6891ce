//! What each state waits for. Both back ends work `next_wake` out from this plan.
//!
//! A [`Watch`] gives a [`Truth`](fsm_runtime::support::Truth) that stays the same while the
//! machine sleeps, and tells a [`Wake`](fsm_runtime::support::Wake) when it may not. For each
//! active state, `held` begins false, and then each [`Reaction`] in turn does this:
//!
//! ```text
//! let met = trigger;
//! wake.if_possible(met.and(|| acts));
//! held = held.or(|| met.and(|| holds));
//! ```

use super::trend::Trend;
use crate::ir::*;
use crate::source::{FileId, Span};

/// A guard or a choice with more parts than this keeps its state awake, which bounds the plan.
const MOST_PARTS: usize = 64;

#[derive(Clone, Debug)]
pub struct Reaction<'a> {
    pub trigger: Watch<'a>,
    /// Whether a step would then change or run anything.
    pub acts: Watch<'a>,
    /// Whether the rule would then hold.
    pub holds: Watch<'a>,
}

#[derive(Clone, Debug)]
pub enum Watch<'a> {
    Known(bool),
    /// Reads nothing that changes during sleep. Any sensor in it has its kept answer.
    Stable(&'a Expr),
    /// `Truth::Either`: it can change unannounced.
    Polled,
    /// `wake.now()`: it asks a sensor or draws.
    Now,
    /// `wake.kept(…)` for the sensor; then the watch if there is an answer, else `Truth::Either`.
    SensorCache(SensorId, Box<Self>),
    Active(StateId),
    Done(StateId),
    /// `held`.
    Held,
    /// `Truth::of(wake.reached(clock, mark))`.
    Reached(RuleClock),
    /// `wake.sustained(clock, guard, length)`.
    Sustained {
        clock: ClockId,
        guard: Box<Self>,
        length: &'a Expr,
    },
    /// `wake.ready(timer)`.
    Ready(TimerId),
    /// `wake.above(elapsed, mark)` if it is strict, else `wake.at_least(elapsed, mark)`.
    Elapsed {
        state: StateId,
        mark: &'a Expr,
        is_strict: bool,
    },
    /// `wake.monotone(…)` of the comparison, with each `elapsed` and timer read that far ahead.
    Monotone(&'a Expr, Comparison, &'a Expr),
    Not(Box<Self>),
    /// `Truth::and`, from the left.
    All(Vec<Self>),
    /// `Truth::or`, from the left.
    Any(Vec<Self>),
}

/// The plan for each state of a machine.
pub struct Watches<'a> {
    machine: &'a Machine,
    pub reactions: Table<StateId, Vec<Reaction<'a>>>,
}

impl<'a> Watches<'a> {
    pub fn of(machine: &'a Machine, layout: &Layout) -> Self {
        let planner = Planner { machine, layout };
        Self { machine, reactions: machine.states.ids().map(|id| planner.state(id)).collect() }
    }

    /// Whether it is certain that no step can be left out while `state` is active and has no
    /// active child but regions.
    pub fn is_restless(&self, state: StateId) -> bool {
        let reactions = self.machine.path_up(state).flat_map(|it| &self.reactions[it]);
        let may_be_false = |watch| self.may_be(watch, false, state);
        reactions.take(MOST_PARTS).any(|it| !may_be_false(&it.trigger) && !may_be_false(&it.acts))
    }

    /// Whether the machine can ever sleep before it is done.
    pub fn can_sleep(&self) -> bool {
        self.can_sleep_in(StateId::ROOT)
    }

    fn can_sleep_in(&self, id: StateId) -> bool {
        let state = &self.machine.states[id];
        let mut children = state.children.iter();
        match state.kind {
            StateKind::Compound => children.any(|&child| self.can_sleep_in(child)),
            StateKind::Final if state.parent == Some(StateId::ROOT) => false,
            _ => !self.is_restless(id) && children.all(|&child| self.can_sleep_in(child)),
        }
    }

    fn may_be(&self, watch: &Watch, wanted: bool, active: StateId) -> bool {
        let may_be = |watch, wanted| self.may_be(watch, wanted, active);
        match watch {
            Watch::Known(value) => *value == wanted,
            Watch::Polled | Watch::Now => false,
            Watch::SensorCache(_, inner) => may_be(inner, wanted),
            Watch::Active(state) if self.machine.is_within(active, *state) => wanted,
            Watch::Active(state) => !wanted || self.machine.can_coexist(active, *state),
            Watch::Sustained { guard, .. } => may_be(guard, true) || may_be(guard, false),
            Watch::Not(inner) => may_be(inner, !wanted),
            Watch::All(parts) | Watch::Any(parts) => {
                if matches!(watch, Watch::Any(_)) == wanted {
                    parts.iter().any(|part| may_be(part, wanted))
                } else {
                    parts.iter().all(|part| may_be(part, wanted))
                }
            }
            _ => true,
        }
    }
}

impl Watch<'_> {
    pub fn is_known(&self, value: bool) -> bool {
        matches!(*self, Self::Known(known) if known == value)
    }

    fn negated(self) -> Self {
        match self {
            Self::Known(value) => Self::Known(!value),
            Self::Polled | Self::Now => self,
            Self::Not(inner) => *inner,
            _ => Self::Not(Box::new(self)),
        }
    }

    fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(parts, false, Self::All)
    }

    fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(parts, true, Self::Any)
    }

    fn joined(
        parts: impl IntoIterator<Item = Self>,
        decisive: bool,
        join: fn(Vec<Self>) -> Self,
    ) -> Self {
        let mut kept = Vec::new();
        for part in parts.into_iter().filter(|part| !part.is_known(!decisive)) {
            let is_last = part.is_known(decisive) || matches!(part, Self::Now);
            kept.push(part);
            if is_last {
                break;
            }
        }
        match kept.len() {
            0 => Self::Known(!decisive),
            1 => kept.remove(0),
            2..=MOST_PARTS => join(kept),
            _ => Self::Now,
        }
    }
}

struct Planner<'a, 'l> {
    machine: &'a Machine,
    layout: &'l Layout,
}

impl<'a> Planner<'a, '_> {
    fn state(&self, id: StateId) -> Vec<Reaction<'a>> {
        let ticks = self.runs_anything(&self.machine.states[id].tick);
        let tick =
            Reaction { trigger: ticks, acts: Watch::Known(true), holds: Watch::Known(false) };
        if tick.trigger.is_known(true) {
            return vec![tick];
        }
        let mut reactions = Vec::new();
        let mut may_be_held = false;
        for (rule, _) in self.machine.rules_of(id).filter(|(_, rule)| rule.trigger.is_polled()) {
            let reaction = self.rule(rule, may_be_held);
            may_be_held |= !reaction.holds.is_known(false);
            reactions.push(reaction);
        }
        reactions.push(tick);
        reactions.retain(|reaction| !reaction.trigger.is_known(false));
        reactions
    }

    fn runs_anything(&self, block: &'a [Statement]) -> Watch<'a> {
        Watch::any(block.iter().map(|statement| match &statement.kind {
            StatementKind::If { arms, otherwise } if otherwise.is_empty() => {
                Watch::any(arms.iter().map(|(guard, _)| self.guard(guard)))
            }
            _ => Watch::Known(true),
        }))
    }

    fn rule(&self, id: RuleId, may_be_held: bool) -> Reaction<'a> {
        let rule = &self.machine.rules[id];
        let retired = rule.stops_when_done.then_some(Watch::Done(rule.state));
        let outranked = (may_be_held && rule.yields_to_hold()).then_some(Watch::Held);
        let tried = Watch::any(retired.into_iter().chain(outranked)).negated();
        let guard = self.optional_guard(rule.trigger.guard());
        let (trigger, target) = match (&rule.trigger, self.layout.rules[id]) {
            (Trigger::When { sustain: Some(length), .. }, Some(clock)) => {
                let guard = Box::new(Watch::all([tried, guard]));
                (Watch::Sustained { clock: clock.id(), guard, length }, rule.effect.target())
            }
            // A beat moves the clock on whatever the guard says.
            (Trigger::Every { .. }, Some(clock)) => {
                (Watch::all([tried, Watch::Reached(clock)]), None)
            }
            (_, clock) => {
                let due = clock.map_or(Watch::Known(true), Watch::Reached);
                (Watch::all([tried, due, guard]), rule.effect.target())
            }
        };
        let holder = self.machine.could_hold(rule).then_some(rule.state);
        let way = |holding, budget: &mut usize| match target {
            Some(&target) => self.way(target, holder, holding, budget),
            None => Watch::Known(!holding),
        };
        let [acts, holds] = [false, true].map(|holding| way(holding, &mut { MOST_PARTS }));
        Reaction { trigger, acts, holds }
    }

    /// Whether settling `target` ends in a hold by a rule of `holder`; or, if not `holding`,
    /// whether it ends in a transition or a draw.
    fn way(
        &self,
        target: Target,
        holder: Option<StateId>,
        holding: bool,
        budget: &mut usize,
    ) -> Watch<'a> {
        let choice = match (target, holder) {
            (Target::State(aim), Some(holder)) if self.machine.is_inside(aim.state, holder) => {
                let active = Watch::Active(aim.state);
                return if holding { active } else { active.negated() };
            }
            (Target::Choice(choice), Some(_)) => &self.machine.choices[choice],
            (Target::Choice(choice), None) if !holding && self.machine.can_fail(target) => {
                &self.machine.choices[choice]
            }
            _ => return Watch::Known(!holding),
        };
        let Some(left) = budget.checked_sub(choice.branches.len()) else { return Watch::Now };
        *budget = left;
        choice.branches.iter().rev().fold(Watch::Known(false), |otherwise, branch| {
            let guard = self.optional_guard(branch.guard.as_ref());
            let onward = match &branch.weight {
                Some(weight) => self.opens(weight),
                None => self.way(branch.jump.target, holder, holding, budget),
            };
            let taken = Watch::all([guard.clone(), onward]);
            let passed = if choice.is_random { Watch::Known(true) } else { guard.negated() };
            Watch::any([taken, Watch::all([passed, otherwise])])
        })
    }

    fn opens(&self, weight: &'a Expr) -> Watch<'a> {
        static ZERO: Expr = Expr {
            kind: ExprKind::Constant(Value::F64(0.0)),
            ty: Type::F64,
            span: Span { file: FileId(0), start: 0, end: 0 },
        };
        match weight.constant() {
            Some(weight) => Watch::Known(weight.as_f64() > 0.0),
            None => self.reading(weight, || self.comparison(weight, Comparison::Greater, &ZERO)),
        }
    }

    fn optional_guard(&self, guard: Option<&'a Expr>) -> Watch<'a> {
        guard.map_or(Watch::Known(true), |guard| self.guard(guard))
    }

    fn guard(&self, guard: &'a Expr) -> Watch<'a> {
        let is_stable = || Trend::of(guard) == Trend::Flat && !self.is_polled(guard);
        match &guard.kind {
            ExprKind::Constant(value) => Watch::Known(value.is_true()),
            ExprKind::In(state) => Watch::Active(*state),
            ExprKind::TimerReady(timer) => Watch::Ready(*timer),
            _ if guard.is_pure() && is_stable() => Watch::Stable(guard),
            ExprKind::Not(operand) => self.guard(operand).negated(),
            ExprKind::All(operands) => Watch::all(operands.iter().map(|it| self.guard(it))),
            ExprKind::Any(operands) => Watch::any(operands.iter().map(|it| self.guard(it))),
            _ => self.reading(guard, || match &guard.kind {
                _ if is_stable() => Watch::Stable(guard),
                ExprKind::Compare(comparison, left, right) => {
                    self.comparison(left, *comparison, right)
                }
                _ => Watch::Polled,
            }),
        }
    }

    /// Wraps `inner` in what it takes to work `expr` out without asking or drawing.
    fn reading(&self, expr: &'a Expr, inner: impl FnOnce() -> Watch<'a>) -> Watch<'a> {
        let (mut kept, mut asks) = (Vec::new(), false);
        expr.walk(&mut |part| match part.kind {
            ExprKind::Sensor(id, _) if self.machine.sensors[id].kept_period().is_none() => {
                asks = true;
            }
            ExprKind::Sensor(id, _) if kept.len() <= MOST_PARTS && !kept.contains(&id) => {
                kept.push(id);
            }
            _ => asks |= part.is_draw(),
        });
        if asks || kept.len() > MOST_PARTS {
            return Watch::Now;
        }
        let inner = if self.is_polled(expr) { Watch::Polled } else { inner() };
        kept.into_iter().fold(inner, |inner, sensor| Watch::SensorCache(sensor, Box::new(inner)))
    }

    fn is_polled(&self, expr: &Expr) -> bool {
        let is_polled = |part: &Expr| match part.kind {
            ExprKind::Input(input) => !self.machine.inputs[input].is_pushed,
            ExprKind::Dt => true,
            _ => false,
        };
        expr.find(is_polled).is_some()
    }

    fn comparison(&self, left: &'a Expr, comparison: Comparison, right: &'a Expr) -> Watch<'a> {
        use Comparison::*;
        let (left_trend, right_trend) = (Trend::of(left), Trend::of(right));
        match (&left.kind, comparison, &right.kind) {
            _ if left_trend.plus(right_trend.reversed()) == Trend::Wild => Watch::Polled,
            (_, Equal, _) => Watch::all(
                [GreaterOrEqual, LessOrEqual].map(|half| self.comparison(left, half, right)),
            ),
            (_, NotEqual, _) => self.comparison(left, Equal, right).negated(),
            (&ExprKind::Elapsed(state), ..) if right_trend == Trend::Flat => {
                let is_strict = matches!(comparison, Greater | LessOrEqual);
                let passed = Watch::Elapsed { state, mark: right, is_strict };
                if matches!(comparison, Greater | GreaterOrEqual) {
                    passed
                } else {
                    passed.negated()
                }
            }
            (.., ExprKind::Elapsed(_)) if left_trend == Trend::Flat => {
                self.comparison(right, comparison.flipped(), left)
            }
            _ => Watch::Monotone(left, comparison, right),
        }
    }
}
