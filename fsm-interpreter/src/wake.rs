//! `next_wake`: the plan of [`fsm_dsl::analysis::watch`], as closures that borrow nothing from it.

use std::fmt;

use fsm_runtime::Time;
use fsm_runtime::support::{Truth, Wake};

use super::prepared::Prepared;
use super::{Brain, Host};
use fsm_dsl::analysis::watch::{Watch, Watches, sustained_clocks};
use fsm_dsl::ir::*;

type Probe = Box<dyn Fn(&mut Lookout<'_>) -> Truth + Send + Sync>;

pub(super) struct WakePlan {
    /// The trigger of each reaction, whether it acts, and whether it holds.
    reactions: Table<StateId, Vec<[Probe; 3]>>,
    suspensions: Table<StateId, Option<Probe>>,
    /// Whether no step can be left out while the first track holds the state.
    is_restless: Table<StateId, bool>,
    sustained_clocks: Vec<(StateId, ClockId)>,
}

struct Lookout<'a> {
    machine: &'a Prepared,
    brain: &'a Brain,
    /// Works an expression out as it will be after some time.
    peek: &'a dyn Fn(&Expr, Time) -> Value,
    wake: Wake,
    held: Truth,
}

impl WakePlan {
    pub fn new(machine: &Machine, layout: &Layout) -> Self {
        let watches = Watches::of(machine, layout);
        let can_sleep = watches.can_sleep();
        Self {
            reactions: watches.reactions.map(|reactions| {
                reactions.iter().map(|it| [&it.trigger, &it.acts, &it.holds].map(probe)).collect()
            }),
            suspensions: watches.suspensions.map(|it| it.as_ref().map(probe)),
            is_restless: machine
                .states
                .ids()
                .map(|it| !can_sleep || watches.is_restless(it))
                .collect(),
            sustained_clocks: sustained_clocks(machine, layout),
        }
    }
}

impl fmt::Debug for WakePlan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WakePlan").finish_non_exhaustive()
    }
}

impl Prepared {
    /// For a brain that is running.
    pub fn next_wake(&self, brain: &Brain, host: &(impl Host + ?Sized)) -> Option<Time> {
        let innermost = brain.track(TrackId(0));
        if self.wake.is_restless[innermost] {
            return Some(Time::ZERO);
        }
        let peek = &|expr: &Expr, ahead| self.peek(brain, host, expr, ahead);
        let mut lookout =
            Lookout { machine: self, brain, peek, wake: Wake::NEVER, held: Truth::False };
        lookout.watch_track(innermost);
        lookout.wake.finish()
    }

    pub fn skip_unobserved(&self, brain: &mut Brain, dt: Time) {
        let before = brain.clone();
        brain.skip(dt);
        for &(state, clock) in &self.wake.sustained_clocks {
            if self.is_active(brain, state) {
                *brain.clock_mut(clock) = before.clock(clock);
            }
        }
    }

    /// The value of an expression that draws nothing, and whose sensors have kept their answers.
    fn peek(&self, brain: &Brain, host: &(impl Host + ?Sized), expr: &Expr, ahead: Time) -> Value {
        use ExprKind::*;
        let peek = |expr: &Expr| self.peek(brain, host, expr, ahead);
        let truth = |expr: &Expr| peek(expr).is_true();
        let known = "the plan reads only what a sleeping machine knows";
        match &expr.kind {
            Constant(value) => *value,
            Param(param) => host.params().values()[*param],
            Input(input) => host.input(*input),
            Sensor(id, _) => {
                self.kept_slots[*id].and_then(|slot| brain.kept(slot).answer()).expect(known)
            }
            Var(var) => brain.var(*var),
            Elapsed(state) => Value::Time(self.elapsed(brain, *state) + ahead),
            In(state) => Value::Bool(self.is_active(brain, *state)),
            Done(state) => Value::Bool(self.is_done(brain, *state)),
            TimerReady(timer) => Value::Bool(brain.timer(*timer).is_ready()),
            TimerRemaining(timer) => Value::Time(brain.timer(*timer).remaining_after(ahead)),
            // Only the host can compare its own values, so `evaluate` must not meet a comparison.
            Not(operand) => Value::Bool(!truth(operand)),
            All(operands) => Value::Bool(operands.iter().all(truth)),
            Any(operands) => Value::Bool(operands.iter().any(truth)),
            Compare(comparison, left, right) => Value::Bool(super::host::compare(
                host,
                left.ty,
                peek(left),
                *comparison,
                peek(right),
            )),
            Negate(_) | Hundredfold(_) | Arithmetic(..) | Cast(_) | Function(..) | Abs(_)
            | Sign(_) | Ticks(..) | If(..) | Let(..) => {
                expr.evaluate(&mut |leaf| Some(peek(leaf))).expect(known)
            }
            Local(_) | Bound(_) | Beats | Dt | Chance(_) | Pick { .. } | Count(_) | Observer(_) => {
                unreachable!("{known}")
            }
        }
    }
}

impl Lookout<'_> {
    fn watch_track(&mut self, innermost: StateId) {
        let Self { machine, brain, .. } = *self;
        for &state in &machine.states[innermost].turns {
            if let Some(condition) = &machine.wake.suspensions[state] {
                let condition = condition(self);
                self.wake.unless_unchanged(brain.is_still(state), condition);
                if brain.is_still(state) {
                    return;
                }
            }
            self.held = Truth::False;
            for [trigger, acts, holds] in &machine.wake.reactions[state] {
                let met = trigger(self);
                let acts = met.and(|| acts(self));
                self.wake.if_possible(acts);
                self.held = self.held.or(|| met.and(|| holds(self)));
            }
        }
        for &region in &machine.states[innermost].regions {
            self.watch_track(brain.track(machine.states[region].track));
        }
    }

    fn value(&self, expr: &Expr) -> Value {
        (self.peek)(expr, Time::ZERO)
    }

    fn has_answer(&mut self, sensor: SensorId) -> bool {
        self.machine.kept_slots[sensor].is_some_and(|slot| {
            let period = self.value(&self.machine.periods[slot]).time();
            self.wake.kept(self.brain.kept(slot), period).is_some()
        })
    }
}

fn probe(watch: &Watch<'_>) -> Probe {
    match *watch {
        Watch::Known(value) => Box::new(move |_| Truth::of(value)),
        Watch::Polled => Box::new(|_| Truth::Either),
        Watch::Now => Box::new(|at| at.wake.now()),
        Watch::Held => Box::new(|at| at.held),
        Watch::Active(state) => {
            Box::new(move |at| Truth::of(at.machine.is_active(at.brain, state)))
        }
        Watch::Done(state) => Box::new(move |at| Truth::of(at.machine.is_done(at.brain, state))),
        Watch::Ready(timer) => Box::new(move |at| at.wake.ready(at.brain.timer(timer))),
        Watch::Reached(clock) => {
            Box::new(move |at| Truth::of(at.wake.reached(at.brain.clock(clock.id()), clock.mark())))
        }
        Watch::Stable(expr) => {
            let expr = expr.clone();
            Box::new(move |at| Truth::of(at.value(&expr).is_true()))
        }
        Watch::Cached(sensor, ref inner) => {
            let inner = probe(inner);
            Box::new(move |at| if at.has_answer(sensor) { inner(at) } else { Truth::Either })
        }
        Watch::Sustained { clock, ref guard, length } => {
            let (guard, length) = (probe(guard), length.clone());
            Box::new(move |at| {
                let (guard, length) = (guard(at), at.value(&length).time());
                at.wake.sustained(at.brain.clock(clock), guard, length)
            })
        }
        Watch::Elapsed { state, mark, is_strict } => {
            let (test, mark) = (if is_strict { Wake::above } else { Wake::at_least }, mark.clone());
            Box::new(move |at| {
                let (elapsed, mark) = (at.machine.elapsed(at.brain, state), at.value(&mark).time());
                test(&mut at.wake, elapsed, mark)
            })
        }
        Watch::Monotone(left, comparison, right) => {
            let (left, right) = (left.clone(), right.clone());
            Box::new(move |Lookout { wake, peek, .. }| {
                wake.monotone(|ahead| peek(&left, ahead).compare(comparison, peek(&right, ahead)))
            })
        }
        Watch::Not(ref inner) => {
            let inner = probe(inner);
            Box::new(move |at| !inner(at))
        }
        Watch::All(ref parts) => {
            let parts: Vec<_> = parts.iter().map(probe).collect();
            Box::new(move |at| parts.iter().fold(Truth::True, |all, part| all.and(|| part(at))))
        }
        Watch::Any(ref parts) => {
            let parts: Vec<_> = parts.iter().map(probe).collect();
            Box::new(move |at| parts.iter().fold(Truth::False, |any, part| any.or(|| part(at))))
        }
    }
}
