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
//!
//! A state with a `suspend while` first wakes the machine unless its condition is certain to stay
//! as the last call found it. While it stands still, nothing else in it or inside it is watched.
//!
//! Waking too early only costs a step that does nothing, while waking too late would change what
//! the machine does. So the plan errs one way only: whatever it does not understand, or finds too
//! large, becomes [`Watch::Polled`] or [`Watch::Now`], and both keep the machine awake.
#![warn(clippy::wildcard_enum_match_arm)]

use super::condition::is_plain_choice;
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
    Cached(SensorId, Box<Self>),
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

/// The clock of each `when … for`, with the state that must be active for it to count.
pub fn sustained_clocks(machine: &Machine, layout: &Layout) -> Vec<(StateId, ClockId)> {
    let rules = machine.rules.values().filter(|it| matches!(it.timing, Timing::Sustained { .. }));
    rules.map(|rule| (rule.state, layout.clock_of(rule).id())).collect()
}

/// The plan for each state of a machine.
pub struct Watches<'a> {
    machine: &'a Machine,
    pub reactions: Table<StateId, Vec<Reaction<'a>>>,
    pub suspensions: Table<StateId, Option<Watch<'a>>>,
}

impl<'a> Watches<'a> {
    pub fn of(machine: &'a Machine, layout: &Layout) -> Self {
        let planner = Planner { machine, layout };
        let reactions = machine.states.ids().map(|id| planner.state(id)).collect();
        let suspensions = machine.states.values().map(|state| {
            let conditions = state.suspensions.iter().map(|it| planner.guard(it));
            (!state.suspensions.is_empty()).then(|| Watch::any(conditions))
        });
        Self { machine, reactions, suspensions: suspensions.collect() }
    }

    /// Whether it is certain that no step can be left out while `state` is active and has no
    /// active child but regions.
    pub fn is_restless(&self, state: StateId) -> bool {
        let may_be_false = |watch| self.may_be(watch, false, state);
        let mut budget = MOST_PARTS;
        self.machine.path_up(state).fold(false, |is_restless, id| {
            let mut reactions = self.reactions[id].iter().take(budget);
            budget -= reactions.len();
            let is_restless = is_restless
                || reactions.any(|it| !may_be_false(&it.trigger) && !may_be_false(&it.acts));
            match &self.suspensions[id] {
                Some(it) => !self.may_be(it, true, state) && (is_restless || !may_be_false(it)),
                None => is_restless,
            }
        })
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
            StateKind::Leaf | StateKind::Final | StateKind::Parallel => {
                !self.is_restless(id) && children.all(|&child| self.can_sleep_in(child))
            }
        }
    }

    /// False only if `watch` is certain never to be known as `wanted`. A wrong `true` just leaves
    /// the question to run time.
    fn may_be(&self, watch: &Watch, wanted: bool, active: StateId) -> bool {
        let may_be = |watch, wanted| self.may_be(watch, wanted, active);
        match watch {
            Watch::Known(value) => *value == wanted,
            Watch::Polled | Watch::Now => false,
            Watch::Cached(_, inner) => may_be(inner, wanted),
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
            Watch::Stable(_)
            | Watch::Done(_)
            | Watch::Held
            | Watch::Reached(_)
            | Watch::Ready(_)
            | Watch::Elapsed { .. }
            | Watch::Monotone(..) => true,
        }
    }
}

impl Watch<'_> {
    pub fn is_known(&self, value: bool) -> bool {
        matches!(*self, Self::Known(known) if known == value)
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "any watch can be wrapped")]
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
        for rule in self.machine.polled_rules(id) {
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
                Watch::any(arms.iter().map(|arm| self.guard(&arm.guard)))
            }
            &StatementKind::Tick(rule) => {
                let rule = &self.machine.rules[rule];
                let stopped = Watch::any(rule.stops_when_done.then_some(Watch::Done(rule.state)));
                Watch::all([stopped.negated(), self.runs_anything(rule.effect.block())])
            }
            StatementKind::For(_)
            | StatementKind::Call(..)
            | StatementKind::Assign(..)
            | StatementKind::Let(..)
            | StatementKind::Raise(..)
            | StatementKind::Timer(..)
            | StatementKind::If { .. }
            | StatementKind::Breakable(_)
            | StatementKind::Break
            | StatementKind::Jump(_) => Watch::Known(true),
        }))
    }

    fn rule(&self, rule: &'a Rule, may_be_held: bool) -> Reaction<'a> {
        let stopped = rule.stops_when_done.then_some(Watch::Done(rule.state));
        let outranked = (may_be_held && rule.yields_to_hold()).then_some(Watch::Held);
        let tried = Watch::any(stopped.into_iter().chain(outranked)).negated();
        let (guard, target) = (self.optional_guard(rule.guard.as_ref()), rule.effect.target());
        let clock = || self.layout.clock_of(rule);
        let (trigger, target) = match &rule.timing {
            Timing::EachStep => (Watch::all([tried, guard]), target),
            Timing::Sustained { length } => {
                let guard = Box::new(Watch::all([tried, guard]));
                (Watch::Sustained { clock: clock().id(), guard, length }, target)
            }
            Timing::Once { .. } => (Watch::all([tried, Watch::Reached(clock()), guard]), target),
            // A beat moves the clock on whatever the guard says.
            Timing::Periodic { .. } => (Watch::all([tried, Watch::Reached(clock())]), None),
            Timing::Event { .. } | Timing::Completion => (Watch::Known(false), None),
        };
        let holder = self.machine.could_hold(rule).then_some(rule.state);
        let outcome = |holding, budget: &mut usize| match target {
            Some(&target) => self.outcome(target, holder, holding, budget),
            None => Watch::Known(!holding),
        };
        let [acts, holds] = [false, true].map(|holding| outcome(holding, &mut { MOST_PARTS }));
        Reaction { trigger, acts, holds }
    }

    /// Whether resolving `target` ends in a hold by a rule of `holder`; or, if not `holding`,
    /// whether it ends in a transition or a draw.
    fn outcome(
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
        if choice.kind == ChoiceKind::Best && holder.is_some() {
            return self.best_outcome(&choice.branches, holder, holding, budget);
        }
        choice.branches.iter().rev().fold(Watch::Known(false), |otherwise, branch| {
            let guard = self.optional_guard(branch.guard.as_ref());
            let onward = match &branch.weight {
                Some(weight) => self.opens(weight),
                None => self.outcome(branch.jump.target, holder, holding, budget),
            };
            let taken = Watch::all([guard.clone(), onward]);
            let passed =
                if choice.kind.is_weighted() { Watch::Known(true) } else { guard.negated() };
            Watch::any([taken, Watch::all([passed, otherwise])])
        })
    }

    /// The same for a `best`, where a branch is taken if it is open and no other beats it.
    fn best_outcome(
        &self,
        branches: &'a [Branch],
        holder: Option<StateId>,
        holding: bool,
        budget: &mut usize,
    ) -> Watch<'a> {
        let Some(left) = budget.checked_sub(branches.len() * (branches.len().max(1) - 1)) else {
            return Watch::Now;
        };
        *budget = left;
        let weighed = || {
            branches.iter().enumerate().filter_map(|(at, it)| Some((at, it, it.weight.as_ref()?)))
        };
        Watch::any(weighed().map(|(position, branch, weight)| {
            let rivals = weighed().filter(|it| it.0 != position).map(|(at, rival, theirs)| {
                let wins =
                    if at < position { Comparison::GreaterOrEqual } else { Comparison::Greater };
                let compared = || self.reading(weight, || self.comparison(theirs, wins, weight));
                Watch::all([
                    self.optional_guard(rival.guard.as_ref()),
                    self.reading(theirs, compared),
                ])
            });
            Watch::all([
                self.optional_guard(branch.guard.as_ref()),
                self.opens(weight),
                Watch::any(rivals).negated(),
                self.outcome(branch.jump.target, holder, holding, budget),
            ])
        }))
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
        use ExprKind::*;
        let is_stable = || Trend::of(guard) == Trend::Flat && !self.is_polled(guard);
        let stable_or = |otherwise: &dyn Fn() -> Watch<'a>| {
            self.reading(guard, || if is_stable() { Watch::Stable(guard) } else { otherwise() })
        };
        match &guard.kind {
            Constant(value) => Watch::Known(value.is_true()),
            In(state) => Watch::Active(*state),
            TimerReady(timer) => Watch::Ready(*timer),
            _ if guard.is_pure() && is_stable() => Watch::Stable(guard),
            Not(operand) => self.guard(operand).negated(),
            All(operands) => Watch::all(operands.iter().map(|it| self.guard(it))),
            Any(operands) => Watch::any(operands.iter().map(|it| self.guard(it))),
            Compare(comparison, left, right) => {
                stable_or(&|| self.comparison(left, *comparison, right))
            }
            If(arms, otherwise) if is_plain_choice(guard, arms) => {
                arms.iter().rev().fold(self.guard(otherwise), |rest, (guard, value)| {
                    let guard = self.guard(guard);
                    let taken = Watch::all([guard.clone(), self.guard(value)]);
                    Watch::any([taken, Watch::all([guard.negated(), rest])])
                })
            }
            Let(bindings, body) if bindings.iter().all(|(local, _)| local.is_none()) => {
                let asked = bindings.iter().map(|(_, it)| self.reading(it, || Watch::Known(true)));
                Watch::all(asked.chain([self.guard(body)]))
            }
            If(..)
            | Let(..)
            | Bound(_)
            | Beats
            | Sign(_)
            | Ticks(..)
            | Param(_)
            | Input(_)
            | Sensor(..)
            | Var(_)
            | Local(_)
            | Elapsed(_)
            | Dt
            | Done(_)
            | TimerRemaining(_)
            | Negate(_)
            | Hundredfold(_)
            | Arithmetic(..)
            | Cast(_)
            | Function(..)
            | Abs(_)
            | Chance(_)
            | Pick { .. }
            | Count(_)
            | Observer(_) => stable_or(&|| Watch::Polled),
        }
    }

    /// Wraps `inner` in what it takes to work `expr` out without asking or drawing.
    fn reading(&self, expr: &'a Expr, inner: impl FnOnce() -> Watch<'a>) -> Watch<'a> {
        let (mut kept, mut asks) = (Vec::new(), false);
        expr.walk(&mut |part| {
            asks |= part.is_draw();
            let ExprKind::Sensor(id, _) = part.kind else { return };
            if self.machine.sensors[id].kept_period().is_none() {
                asks = true;
            } else if kept.len() <= MOST_PARTS && !kept.contains(&id) {
                kept.push(id);
            }
        });
        if asks || kept.len() > MOST_PARTS {
            return Watch::Now;
        }
        let inner = if self.is_polled(expr) { Watch::Polled } else { inner() };
        kept.into_iter().fold(inner, |inner, sensor| Watch::Cached(sensor, Box::new(inner)))
    }

    /// Whether `expr` reads something that can change during sleep without a wake-up.
    fn is_polled(&self, expr: &Expr) -> bool {
        // Only the host can compare its values, and the interpreter cannot ask it from inside these.
        let hides_host_value = |part: &Expr| {
            matches!(part.kind, ExprKind::If(..) | ExprKind::Let(..))
                && part.find(|it| matches!(it.ty, Type::Host(_))).is_some()
        };
        let is_polled = |part: &Expr| {
            matches!(part.kind, ExprKind::Input(input) if !self.machine.inputs[input].is_pushed)
                || matches!(part.kind, ExprKind::Dt)
                || hides_host_value(part)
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
