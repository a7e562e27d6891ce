//! What one state needs in order to be quiet.

use fsm_runtime::Time;

use super::{Bound, Constraint, Lane, Limit};
use crate::analysis::condition::{Condition, Threshold};
use crate::ir::*;

/// A state with more rules than this on and around it is never quiet, which bounds the work.
const MOST_RULES: usize = 32;

/// The case that a track is at `state`. It covers that state and those around it on the same track.
pub(super) struct Row<'a, 'l> {
    pub machine: &'a Machine,
    pub layout: &'l Layout,
    /// The states whose `tick` blocks a quiet step runs.
    pub ticks: &'l Table<StateId, bool>,
    pub state: StateId,
    pub switches: &'l [Lane],
    /// A bit for each switch, the first highest.
    pub setting: usize,
}

impl<'a> Row<'a, '_> {
    pub fn constraint(&self) -> Constraint<'a> {
        let Self { machine, layout, state, .. } = *self;
        let track = layout.states[state].track;
        let path = machine.path_up(state).take_while(|&it| layout.states[it].track == track);
        if path.clone().map(|it| machine.states[it].rules.len()).sum::<usize>() > MOST_RULES {
            return Constraint::Impossible;
        }
        Constraint::all(path.map(|it| self.turn(it)))
    }

    fn turn(&self, id: StateId) -> Constraint<'a> {
        let machine = self.machine;
        let child = machine.child_towards(id, self.state);
        let is_done = child.is_some_and(|child| machine.states[child].kind == StateKind::Final);
        let mut constraints =
            vec![Constraint::that(machine.states[id].tick.is_empty() || self.ticks[id])];
        let (mut is_held, mut may_be_held) = (false, false);
        let mut rules = machine.polled_rules(id);
        while let Some(rule) = rules.next() {
            let (guard, clock) = (rule.guard.as_ref(), self.layout.rules[rule.id]);
            if is_held && rule.yields_to_hold() || rule.stops_when_done && is_done {
                // The count of a `for` that is not tried must have been ended.
                constraints
                    .extend(clock.filter(|_| rule.timing.is_when()).map(|it| self.not_due(it)));
                continue;
            }
            let not_due = || self.not_due(self.layout.clock_of(rule));
            constraints.push(match &rule.timing {
                Timing::EachStep | Timing::Sustained { .. } if self.is_target_active(rule) => {
                    let sustain = rule.timing.time().zip(clock);
                    let outranks = rules.clone().any(Rule::yields_to_hold);
                    let held = match sustain {
                        // An earlier hold would end this count.
                        Some(_) if may_be_held => Constraint::Impossible,
                        Some((_, clock)) if self.is_due(clock) == Some(false) => {
                            Constraint::Impossible
                        }
                        sustain => self.held(guard, sustain),
                    };
                    // A `when` that holds does nothing, so its guard matters only to the rules that it outranks.
                    if guard.is_none_or(Expr::is_pure)
                        && sustain.is_none()
                        && (!outranks || held.is_impossible())
                    {
                        may_be_held = true;
                        continue;
                    }
                    is_held = !held.is_impossible();
                    held.or_else(|| self.idle(guard, clock))
                }
                Timing::Sustained { length }
                    if self.is_due(self.layout.clock_of(rule)) == Some(true) && !may_be_held =>
                {
                    self.counting(guard, length, self.layout.clock_of(rule))
                }
                Timing::EachStep | Timing::Sustained { .. } => self.idle(guard, clock),
                Timing::Once { delay } => {
                    let is_at_once = delay.constant() == Some(Value::Time(Time::ZERO));
                    let barred = || self.force_guard(guard, false);
                    if is_at_once && clock.is_some_and(|it| self.is_due(it).is_none()) {
                        barred().or_else(not_due)
                    } else {
                        not_due().or_else(barred)
                    }
                }
                // A beat moves the clock on whatever the guard says.
                Timing::Periodic { .. } => not_due(),
                Timing::Event { .. } | Timing::Completion => Constraint::NOTHING,
            });
        }
        Constraint::all(constraints)
    }

    /// Whether the rule's target is certain to be an active state inside the rule's own.
    fn is_target_active(&self, rule: &Rule) -> bool {
        matches!(rule.effect.target(), Some(Target::State(aim))
            if self.machine.is_inside(aim.state, rule.state)
                && self.machine.is_within(self.state, aim.state))
    }

    /// A `when` that points at an active state is met.
    fn held(
        &self,
        guard: Option<&'a Expr>,
        sustain: Option<(&'a Expr, RuleClock)>,
    ) -> Constraint<'a> {
        let counted = sustain.map(|(length, clock)| {
            Constraint::bound(
                Lane::Clock(clock.id()),
                Comparison::GreaterOrEqual,
                Limit::Tuning(length),
            )
        });
        Constraint::all(counted.into_iter().chain([self.force_guard(guard, true)]))
    }

    /// A `when` is not met, and is not counting.
    fn idle(&self, guard: Option<&'a Expr>, clock: Option<RuleClock>) -> Constraint<'a> {
        let parked = clock.map(|clock| self.not_due(clock));
        Constraint::all(parked.into_iter().chain([self.force_guard(guard, false)]))
    }

    /// A `when … for` has begun its count, goes on with it, and has not reached its end.
    fn counting(
        &self,
        guard: Option<&'a Expr>,
        length: &'a Expr,
        clock: RuleClock,
    ) -> Constraint<'a> {
        let early =
            Constraint::bound(Lane::Clock(clock.id()), Comparison::Less, Limit::Tuning(length));
        Constraint::all([early, self.force_guard(guard, true)])
    }

    /// Whether `lane` is on in this row, if it is a switch.
    fn switch(&self, lane: Lane) -> Option<bool> {
        let bit = self.switches.iter().rev().position(|&it| it == lane)?;
        Some(self.setting >> bit & 1 == 1)
    }

    fn is_due(&self, clock: RuleClock) -> Option<bool> {
        // The boxes are tested only while no alarm is due.
        let is_alarm = self.layout.clocks[clock.id()].is_alarm;
        let is_due = !is_alarm && !self.switch(Lane::Clock(clock.id()))?;
        (!is_due || clock.mark().is_zero()).then_some(is_due)
    }

    fn not_due(&self, clock: RuleClock) -> Constraint<'a> {
        let mark = Limit::Constant(Value::Time(clock.mark()).as_f64());
        match self.is_due(clock) {
            Some(is_due) => Constraint::that(!is_due),
            None => Constraint::bound(Lane::Clock(clock.id()), Comparison::Less, mark),
        }
    }

    fn force_guard(&self, guard: Option<&'a Expr>, wanted: bool) -> Constraint<'a> {
        guard.map_or(Constraint::that(wanted), |guard| self.force(&Condition::of(guard), wanted))
    }

    /// What makes `condition` come out as `wanted`, with no sensor asked and nothing drawn.
    fn force(&self, condition: &Condition<'a>, wanted: bool) -> Constraint<'a> {
        match condition {
            Condition::Tuning(tuning) => match tuning.constant() {
                Some(value) => Constraint::that(value.is_true() == wanted),
                None => {
                    Constraint::If { tuning, is: !wanted, then: Box::new(Constraint::Impossible) }
                }
            },
            Condition::Flag(flag) => self.force_flag(flag, wanted),
            &Condition::Threshold(Threshold { quantity, comparison, limit, factor, .. }) => {
                let comparison = if wanted { comparison } else { comparison.opposite() };
                self.lane(quantity).map_or(Constraint::Impossible, |lane| {
                    Constraint::Bound(Bound {
                        lane,
                        comparison,
                        limit: Limit::Tuning(limit),
                        factor,
                    })
                })
            }
            Condition::Opaque(_) => Constraint::Impossible,
            Condition::Not(operand) => self.force(operand, !wanted),
            Condition::All(operands) | Condition::Any(operands) if operands.len() > MOST_RULES => {
                Constraint::Impossible
            }
            Condition::All(operands) if !wanted => self.force_one(operands, wanted),
            Condition::Any(operands) if wanted => self.force_one(operands, wanted),
            Condition::All(operands) | Condition::Any(operands) => {
                Constraint::all(operands.iter().map(|operand| self.force(operand, wanted)))
            }
        }
    }

    /// An `&&` is false, or an `||` true, if any one operand is, so it is enough to force one. That
    /// one must come before any sensor or draw, since a quiet step would leave those out.
    fn force_one(&self, operands: &[Condition<'a>], wanted: bool) -> Constraint<'a> {
        let reached =
            operands.iter().position(|it| !it.is_pure()).map_or(operands.len(), |it| it + 1);
        let operands = &operands[..reached];
        let varying = operands.iter().filter(|it| !matches!(it, Condition::Tuning(_)));
        let constraints = varying
            .map(|it| self.force(it, wanted))
            .filter(|constraint| !constraint.is_impossible());
        let constraint = constraints.min_by_key(|constraint| !constraint.is_nothing());
        operands.iter().fold(constraint.unwrap_or(Constraint::Impossible), |constraint, operand| {
            let Condition::Tuning(tuning) = operand else { return constraint };
            Constraint::If { tuning, is: !wanted, then: Box::new(constraint) }
        })
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "what has no lane is never quiet")]
    fn force_flag(&self, flag: &'a Expr, wanted: bool) -> Constraint<'a> {
        let zero = Limit::Constant(0.0);
        let is_zero = |is_zero| if is_zero { Comparison::LessOrEqual } else { Comparison::Greater };
        match flag.kind {
            ExprKind::In(state) if self.machine.is_within(self.state, state) => {
                Constraint::that(wanted)
            }
            ExprKind::In(state) if !self.machine.can_coexist(self.state, state) => {
                Constraint::that(!wanted)
            }
            ExprKind::TimerReady(timer) => {
                Constraint::bound(Lane::Timer(timer), is_zero(wanted), zero)
            }
            _ => self.lane(flag).map_or(Constraint::Impossible, |lane| match self.switch(lane) {
                Some(is_on) => Constraint::that(is_on == wanted),
                None => Constraint::bound(lane, is_zero(!wanted), zero),
            }),
        }
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "what has no lane is never quiet")]
    fn lane(&self, quantity: &Expr) -> Option<Lane> {
        match quantity.kind {
            _ if matches!(quantity.ty, Type::Host(_)) => None,
            ExprKind::Input(input) => Some(Lane::Input(input)),
            ExprKind::Var(var) => Some(Lane::Var(var)),
            ExprKind::Elapsed(state) => {
                let id = self.layout.states[state].clock?.id;
                (!self.layout.clocks[id].is_alarm).then_some(Lane::Clock(id))
            }
            ExprKind::TimerRemaining(timer) => Some(Lane::Timer(timer)),
            _ => None,
        }
    }
}
