//! For each state, what must hold for a step to do nothing but move time on.
//!
//! Generated code turns this into a table of boxes, and runs its rules only outside the box.
//! Asking for more than is needed only costs speed; asking for less would change behaviour.

use fsm_runtime::Time;

use super::condition::{Condition, Threshold};
use crate::model::*;

/// Beyond this many range tests a step, the rules themselves are cheaper.
pub const MOST_LANES: usize = 8;
/// A state with more rules than this on and around it is never quiet, which bounds the work.
const MOST_RULES: usize = 32;

#[derive(Debug)]
pub struct QuietBounds<'a> {
    /// What the boxes bound.
    pub lanes: Vec<Lane>,
    /// Whether a state's box depends on whether clock 0 is due.
    pub has_phases: bool,
    /// For each state that a track can hold: while clock 0 is due, and while it is not.
    pub needs: Table<StateId, [Need<'a>; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    Input(InputId),
    Var(VarId),
    Clock(ClockId),
    /// What remains of it.
    Timer(TimerId),
}

#[derive(Clone, Debug)]
pub enum Need<'a> {
    Impossible,
    Bound(Bound<'a>),
    All(Vec<Self>),
    /// Only where `tuning`, which reads params alone, has the value `is`.
    If {
        tuning: &'a Expr,
        is: bool,
        then: Box<Self>,
    },
}

/// `lane comparison limit`; for a share, 100 times the lane.
#[derive(Clone, Copy, Debug)]
pub struct Bound<'a> {
    pub lane: Lane,
    pub comparison: Comparison,
    pub limit: Limit<'a>,
    pub is_share: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Limit<'a> {
    Constant(Value),
    Tuning(&'a Expr),
}

impl<'a> QuietBounds<'a> {
    /// `None` if the test would cost more than it saves.
    pub fn of(machine: &'a Machine, layout: &Layout) -> Option<Self> {
        let has_phases = !layout.clocks.is_empty() && layout.track_count == 1;
        let needs_of = |state: StateId| {
            [true, false].map(|is_due| {
                let phase = has_phases.then_some(is_due);
                match machine.states[state].kind {
                    // Only an inactive region's track holds the machine's own id.
                    _ if state == StateId::ROOT => Need::NOTHING,
                    StateKind::Compound => Need::Impossible,
                    _ => Row { machine, layout, state, phase }.need(),
                }
            })
        };
        let needs: Table<StateId, _> = machine.states.ids().map(needs_of).collect();
        let lanes = commonest_lanes(&needs, MOST_LANES / layout.track_count);
        let needs = needs.map(|phases| phases.each_ref().map(|need| need.within(&lanes)));
        let bounds = Self { lanes, has_phases, needs };
        (!bounds.lanes.is_empty() && bounds.is_mostly_quiet(machine, StateId::ROOT))
            .then_some(bounds)
    }

    /// Whether at least half of the ways for `state` to be active have a box.
    fn is_mostly_quiet(&self, machine: &Machine, state: StateId) -> bool {
        self.quiet_share(machine, state) >= 0.5
    }

    fn quiet_share(&self, machine: &Machine, id: StateId) -> f64 {
        let state = &machine.states[id];
        let inner = state.children.iter().map(|&child| self.quiet_share(machine, child));
        match state.kind {
            StateKind::Compound => inner.sum::<f64>() / state.children.len() as f64,
            _ if self.needs[id].iter().all(Need::is_impossible) => 0.0,
            _ => inner.product(),
        }
    }
}

fn commonest_lanes(needs: &Table<StateId, [Need; 2]>, most: usize) -> Vec<Lane> {
    // Enough to choose from, and few enough to search.
    const MOST_CANDIDATES: usize = 64;
    let mut counts: Vec<(Lane, usize)> = Vec::new();
    for need in needs.values().flatten() {
        need.visit_lanes(&mut |lane| match counts.iter().position(|(it, _)| *it == lane) {
            Some(index) => counts[index].1 += 1,
            None if counts.len() < MOST_CANDIDATES => counts.push((lane, 1)),
            None => {}
        });
    }
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts.into_iter().take(most).map(|(lane, _)| lane).collect()
}

impl<'a> Need<'a> {
    const NOTHING: Self = Self::All(Vec::new());

    pub fn is_impossible(&self) -> bool {
        matches!(self, Self::Impossible)
    }

    pub fn visit_lanes(&self, visit: &mut dyn FnMut(Lane)) {
        match self {
            Self::Impossible => {}
            Self::Bound(bound) => visit(bound.lane),
            Self::All(needs) => needs.iter().for_each(|need| need.visit_lanes(visit)),
            Self::If { then, .. } => then.visit_lanes(visit),
        }
    }

    fn all(needs: impl IntoIterator<Item = Self>) -> Self {
        let possible = needs.into_iter().map(|need| (!need.is_impossible()).then_some(need));
        possible.collect::<Option<_>>().map_or(Self::Impossible, Self::All)
    }

    fn that(is_so: bool) -> Self {
        if is_so { Self::NOTHING } else { Self::Impossible }
    }

    fn bound(lane: Lane, comparison: Comparison, limit: Limit<'a>) -> Self {
        Self::Bound(Bound { lane, comparison, limit, is_share: false })
    }

    fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        if self.is_impossible() { other() } else { self }
    }

    /// The same need, where only `lanes` can be tested.
    fn within(&self, lanes: &[Lane]) -> Self {
        match self {
            Self::Bound(bound) if lanes.contains(&bound.lane) => self.clone(),
            Self::Bound(_) | Self::Impossible => Self::Impossible,
            Self::All(needs) => Self::all(needs.iter().map(|need| need.within(lanes))),
            &Self::If { tuning, is, ref then } => {
                Self::If { tuning, is, then: Box::new(then.within(lanes)) }
            }
        }
    }
}

/// One track holding `state`. It answers for that state and those around it on the same track.
struct Row<'a, 'l> {
    machine: &'a Machine,
    layout: &'l Layout,
    state: StateId,
    /// Whether clock 0 is due, if rows tell that.
    phase: Option<bool>,
}

impl<'a> Row<'a, '_> {
    fn need(&self) -> Need<'a> {
        let Self { machine, layout, state, .. } = *self;
        let track = layout.states[state].track;
        let path = machine.path_up(state).take_while(|&it| layout.states[it].track == track);
        if path.clone().map(|it| machine.states[it].rules.len()).sum::<usize>() > MOST_RULES {
            return Need::Impossible;
        }
        Need::all(path.map(|it| self.turn(it)))
    }

    fn turn(&self, id: StateId) -> Need<'a> {
        let machine = self.machine;
        let child = machine.child_towards(id, self.state);
        let is_done = child.is_some_and(|child| machine.states[child].kind == StateKind::Final);
        let mut needs = vec![Need::that(machine.states[id].tick.is_empty())];
        let (mut is_held, mut may_be_held) = (false, false);
        let mut rules = machine.rules_of(id);
        while let Some((rule_id, rule)) = rules.next() {
            let clock = self.layout.rules[rule_id];
            needs.push(match &rule.trigger {
                Trigger::On { .. } | Trigger::Done { .. } => continue,
                // The count of a `for` that is not tried must have been ended.
                Trigger::When { .. }
                    if is_held && rule.yields_to_hold() || rule.stops_when_done && is_done =>
                {
                    clock.map_or(Need::NOTHING, |clock| self.not_due(clock))
                }
                _ if rule.stops_when_done && is_done => continue,
                Trigger::When { guard, sustain } if self.holds(rule) => {
                    let outranks = rules.clone().any(|(_, later)| later.yields_to_hold());
                    let held = match sustain.as_ref().zip(clock) {
                        // An earlier hold would end this count.
                        Some(_) if may_be_held => Need::Impossible,
                        sustain => self.held(guard, sustain),
                    };
                    if guard.is_pure() && sustain.is_none() && (!outranks || held.is_impossible()) {
                        may_be_held = true;
                        continue;
                    }
                    is_held = !held.is_impossible();
                    held.or_else(|| self.idle(guard, clock))
                }
                Trigger::When { guard, .. } => self.idle(guard, clock),
                Trigger::After { delay, guard: Some(guard) } => {
                    let is_at_once = delay.constant() == Some(Value::Time(Time::ZERO));
                    let barred = || self.force(&Condition::of(guard), false);
                    let early = || clock.map_or(Need::Impossible, |clock| self.not_due(clock));
                    if is_at_once && clock.is_some_and(|it| self.is_due(it).is_none()) {
                        barred().or_else(early)
                    } else {
                        early().or_else(barred)
                    }
                }
                Trigger::After { .. } | Trigger::Every { .. } => {
                    clock.map_or(Need::Impossible, |clock| self.not_due(clock))
                }
            });
        }
        Need::all(needs)
    }

    /// Whether the rule's target is certain to be an active state inside the rule's own.
    fn holds(&self, rule: &Rule) -> bool {
        matches!(rule.effect.target(), Some(Target::State(aim))
            if self.machine.is_inside(aim.state, rule.state)
                && self.machine.is_within(self.state, aim.state))
    }

    /// A `when` that points at an active state is met.
    fn held(&self, guard: &'a Expr, sustain: Option<(&'a Expr, RuleClock)>) -> Need<'a> {
        let counted = sustain.map(|(length, clock)| {
            Need::bound(Lane::Clock(clock.id()), Comparison::GreaterOrEqual, Limit::Tuning(length))
        });
        Need::all(counted.into_iter().chain([self.force(&Condition::of(guard), true)]))
    }

    /// A `when` is not met, and is not counting.
    fn idle(&self, guard: &'a Expr, clock: Option<RuleClock>) -> Need<'a> {
        let parked = clock.map(|clock| self.not_due(clock));
        Need::all(parked.into_iter().chain([self.force(&Condition::of(guard), false)]))
    }

    fn is_due(&self, clock: RuleClock) -> Option<bool> {
        let is_due = self.phase.filter(|_| clock.id() == ClockId(0))?;
        (!is_due || clock.mark().is_zero()).then_some(is_due)
    }

    fn not_due(&self, clock: RuleClock) -> Need<'a> {
        let mark = Limit::Constant(Value::Time(clock.mark()));
        match self.is_due(clock) {
            Some(is_due) => Need::that(!is_due),
            None => Need::bound(Lane::Clock(clock.id()), Comparison::Less, mark),
        }
    }

    /// What makes `condition` come out as `wanted`, with no sensor asked and nothing drawn.
    fn force(&self, condition: &Condition<'a>, wanted: bool) -> Need<'a> {
        match condition {
            Condition::Tuning(tuning) => match tuning.constant() {
                Some(value) => Need::that(value.is_true() == wanted),
                None => Need::If { tuning, is: !wanted, then: Box::new(Need::Impossible) },
            },
            Condition::Flag(flag) => self.force_flag(flag, wanted),
            &Condition::Threshold(Threshold { quantity, comparison, limit, is_share, .. }) => {
                let comparison = if wanted { comparison } else { comparison.opposite() };
                self.lane(quantity).map_or(Need::Impossible, |lane| {
                    Need::Bound(Bound { lane, comparison, limit: Limit::Tuning(limit), is_share })
                })
            }
            Condition::Opaque(_) => Need::Impossible,
            Condition::Not(operand) => self.force(operand, !wanted),
            Condition::All(operands) | Condition::Any(operands) if operands.len() > MOST_RULES => {
                Need::Impossible
            }
            Condition::All(operands) if !wanted => self.force_one(operands, wanted),
            Condition::Any(operands) if wanted => self.force_one(operands, wanted),
            Condition::All(operands) | Condition::Any(operands) => {
                Need::all(operands.iter().map(|operand| self.force(operand, wanted)))
            }
        }
    }

    /// One operand decides. It must be reached before any sensor or draw is.
    fn force_one(&self, operands: &[Condition<'a>], wanted: bool) -> Need<'a> {
        let reached =
            operands.iter().position(|it| !it.is_pure()).map_or(operands.len(), |it| it + 1);
        let operands = &operands[..reached];
        let varying = operands.iter().filter(|it| !matches!(it, Condition::Tuning(_)));
        let need = varying.map(|it| self.force(it, wanted)).find(|need| !need.is_impossible());
        operands.iter().fold(need.unwrap_or(Need::Impossible), |need, operand| match operand {
            Condition::Tuning(tuning) => Need::If { tuning, is: !wanted, then: Box::new(need) },
            _ => need,
        })
    }

    fn force_flag(&self, flag: &'a Expr, wanted: bool) -> Need<'a> {
        let zero = Limit::Constant(Value::U32(0));
        let is_zero = |is_zero| if is_zero { Comparison::LessOrEqual } else { Comparison::Greater };
        match flag.kind {
            ExprKind::In(state) if self.machine.is_within(self.state, state) => Need::that(wanted),
            ExprKind::In(state) if !self.machine.can_coexist(self.state, state) => {
                Need::that(!wanted)
            }
            ExprKind::TimerReady(timer) => Need::bound(Lane::Timer(timer), is_zero(wanted), zero),
            _ => self
                .lane(flag)
                .map_or(Need::Impossible, |lane| Need::bound(lane, is_zero(!wanted), zero)),
        }
    }

    fn lane(&self, quantity: &Expr) -> Option<Lane> {
        match quantity.kind {
            _ if matches!(quantity.ty, Type::Host(_)) => None,
            ExprKind::Input(input) => Some(Lane::Input(input)),
            ExprKind::Var(var) => Some(Lane::Var(var)),
            ExprKind::Elapsed(state) => Some(Lane::Clock(self.layout.states[state].clock?.id)),
            ExprKind::TimerRemaining(timer) => Some(Lane::Timer(timer)),
            _ => None,
        }
    }
}
