//! One call into a machine, run on a symbolic state.
//!
//! The code follows the interpreter's. Where the brains of the state would go different ways, it
//! takes one [decision](Decisions), and keeps only the brains that go that way. The caller runs it
//! again for each other way.

mod block;
mod clocks;
mod events;
mod expression;
mod guard;
mod monitors;
mod transition;
mod turn;

use std::collections::VecDeque;

use fsm_dsl::ir::*;
use fsm_dsl::source::Span;
use fsm_runtime::Time;

use super::Impossible;
use super::decisions::Decisions;
use super::model::Model;
use super::precision::{Detail, Timed};
use super::state::{Control, Data, Mode, Slot, SmallMap};
use super::terms::{Term, Terms};
use super::zone::{HUGE, Instant, Limits, Zone};
use crate::problem::{Goal, Point};
use crate::range::{Key, Range};

type Path<T = ()> = Result<T, Impossible>;

/// The present of the state that the call begins in.
pub const BEFORE: Instant = Instant { stamp: 0, offset: 0 };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Start,
    Step,
    /// Any number of steps that change nothing. Single steps come to the same states, but slowly.
    Wait,
    Send(EventId),
    Stop,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand {
    Known(Value),
    Term(Term),
    /// The time from the second to the first, which is never negative.
    Span(Instant, Instant),
}

#[derive(Clone, Copy, Debug)]
enum Clock {
    Blind,
    /// With the moment at which it stopped, if it has.
    At(Instant, Option<Instant>),
}

/// What the host gives once for the whole call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Given {
    Input(InputId),
    Sensor(SensorId),
    Field(usize),
}

/// A relation between timestamps that a zone cannot hold. A real run has to keep it.
#[derive(Clone, Copy, Debug)]
pub enum Tie {
    /// `at` is a whole number of periods after `from`.
    Beat {
        at: Instant,
        from: Instant,
        period: Key,
    },
    Same(Instant, Instant),
    /// `at` is as long after `from` as `resumed` is after `paused`.
    Shift {
        at: Instant,
        from: Instant,
        paused: Instant,
        resumed: Instant,
    },
}

#[derive(Clone, Debug)]
pub enum Draw {
    Plain(Operand),
    /// The weights of a `random`, and the branch that was taken.
    Branch(Vec<Operand>, usize),
}

/// What it takes to turn the call into a real one.
#[derive(Clone, Debug, Default)]
pub struct Log {
    /// Each says that the first instant less the second is at most so much.
    pub constraints: Vec<(Instant, Instant, Key)>,
    pub ties: Vec<Tie>,
    /// Each term is the time from the second instant to the first.
    pub links: Vec<(Term, Instant, Instant)>,
    pub given: SmallMap<Given, Operand>,
    pub answers: Vec<(SensorId, Vec<Operand>, Operand)>,
    pub draws: Vec<(Span, Draw)>,
    /// Where the call may differ from a real one. A var comes with the value that was supposed.
    pub guesses: Vec<(Detail, Option<Operand>)>,
    /// The state's values before the call and after it.
    pub values_before: Vec<Operand>,
    pub values_after: Vec<Operand>,
    /// The timestamps of the state after it.
    pub stamps_after: Vec<Instant>,
    /// Each period that began with the machine, and its first end.
    pub first_periods: Vec<(Time, Instant)>,
    /// The lengths that the steps of a wait can have.
    pub frames: Option<Range>,
}

#[derive(Clone, Debug)]
enum Queued {
    Event { event: EventId, fields: Vec<Operand>, was_deferred: bool },
    Completion(StateId, Instant),
}

pub struct Call<'a> {
    model: &'a Model<'a>,
    machine: &'a Machine,
    pub decisions: Decisions,
    kind: Move,
    pub log: Log,
    pub terms: Terms<'a>,
    pub zone: Zone,
    pub now: Instant,
    pub has_met_goal: bool,
    pub all_entered: Vec<StateId>,
    /// `dt` is the time since this. It is the present outside a step, and where time stood still.
    frame: Instant,
    /// The same for the assumptions. Unless frames are tracked, a step may be shorter than they say.
    assumed_frame: Instant,
    /// Whose each timestamp of the state before the call is, after the present.
    stamp_owners: Vec<Timed>,

    is_over: bool,
    active: Vec<StateId>,
    still: Vec<StateId>,
    memory: SmallMap<StateId, StateId>,
    clocks: SmallMap<Timed, Clock>,
    slots: SmallMap<Slot, Operand>,
    counters: Vec<Range>,
    deferred: Vec<(StateId, EventId, Vec<Operand>)>,

    /// The states that this step or event has entered.
    entered: Vec<StateId>,
    queue: VecDeque<Queued>,
    locals: SmallMap<LocalId, Operand>,

    beats: Operand,
    /// See [`Self::junction`].
    postponed: Vec<(&'a [Expr], bool)>,
    /// Set while a line of the claim is evaluated.
    looking_at: Option<Point>,
}

impl<'a> Call<'a> {
    pub fn new(
        model: &'a Model<'a>,
        (control, data): (&Control, &Data),
        kind: Move,
        decisions: Decisions,
    ) -> Self {
        let machine = model.machine;
        model.problem.budget.charge(30 + data.zone.size().pow(2) / 4 + control.active.len());
        let mut terms = Terms::new(model.problem.budget, &model.precision.shaved);
        let (mut log, mut ranges) = (Log::default(), data.values.iter());
        let mut load = |ty: Type| {
            let range = ranges.next().copied().unwrap_or(Range::EMPTY);
            let value = range
                .value(ty)
                .map_or_else(|| Operand::Term(terms.free(ty, range)), Operand::Known);
            log.values_before.push(value);
            value
        };
        let slots = control.slots.iter().map(|&slot| (slot, load(slot_type(machine, slot))));
        let slots = SmallMap(slots.collect());
        let deferred = control.deferred.iter().map(|&(state, event)| {
            (state, event, machine.events[event].fields.iter().map(|it| load(it.ty)).collect())
        });
        let deferred = deferred.collect();
        let mut stamp_owners = Vec::new();
        let mut stamp = |owner| {
            stamp_owners.push(owner);
            Instant::of(stamp_owners.len())
        };
        let clocks = control.clocks.iter().map(|&(timed, mode)| match mode {
            Mode::Blind => (timed, Clock::Blind),
            _ => (timed, Clock::At(stamp(timed), (mode == Mode::Frozen).then(|| stamp(timed)))),
        });
        Self {
            model,
            machine,
            decisions,
            kind,
            clocks: SmallMap(clocks.collect()),
            stamp_owners,
            log,
            terms,
            zone: data.zone.clone(),
            now: BEFORE,
            has_met_goal: false,
            all_entered: Vec::new(),
            frame: BEFORE,
            assumed_frame: BEFORE,
            is_over: control.is_over,
            active: control.active.clone(),
            still: control.still.clone(),
            memory: SmallMap(control.memory.clone()),
            slots,
            counters: data.counters.clone(),
            deferred,
            entered: Vec::new(),
            queue: VecDeque::new(),
            locals: SmallMap::default(),

            beats: Operand::Known(Value::U32(1)),
            postponed: Vec::new(),
            looking_at: None,
        }
    }

    /// Returns the state after the call. Its zone is still to be extrapolated.
    pub fn run(&mut self) -> Path<(Control, Data)> {
        match self.kind {
            Move::Start => self.start()?,
            Move::Step | Move::Wait => self.step()?,
            Move::Send(event) => {
                let fields = self.machine.events[event].fields.iter().enumerate();
                let fields = fields.map(|(index, field)| {
                    let range = Range::of_host(self.model.problem.program, field.ty);
                    self.given(Given::Field(index), field.ty, range)
                });
                let fields = fields.collect();
                self.queue.push_back(Queued::Event { event, fields, was_deferred: false });
            }
            Move::Stop => {
                self.is_over = true;
                self.exit(StateId::ROOT)?;
            }
        }
        self.drain_queue()?;
        self.note_suspensions()?;
        self.returned()?;
        if self.kind == Move::Wait {
            self.fit_frames()?;
        }
        if self.model.assumes_dt
            && self.zone.difference(self.now, self.assumed_frame).low > 0
            && !self.model.precision.tracks(Detail::Frames)
        {
            self.log.guesses.push((Detail::Frames, None));
        }
        self.follow_links()?;
        let state = self.store();
        // What is postponed only has to be possible, so one way to meet it is enough.
        let settled = self.decisions.position();
        self.settle_postponed()?;
        self.decisions.close_from(settled);
        Ok(state)
    }

    fn start(&mut self) -> Path {
        self.start_observers();
        self.start_periods()?;
        self.enter(StateId::ROOT, ResolvedTarget::at(StateId::ROOT), self.now)
    }

    fn step(&mut self) -> Path {
        self.now = self.zone.add_stamp();
        self.bound(BEFORE, self.now, 0)?;
        if self.kind == Move::Wait {
            self.frame = self.zone.add_stamp();
            self.bound(self.frame, self.now, 0)?;
        }
        self.assumed_frame = self.frame;
        let is_relaxed = self.model.assumes_dt && !self.model.precision.tracks(Detail::Frames);
        if is_relaxed && self.kind == Move::Step {
            self.assumed_frame = self.zone.add_stamp();
            self.bound(self.assumed_frame, BEFORE, 0)?;
            self.log.ties.push(Tie::Same(self.assumed_frame, BEFORE));
        }
        self.bound(
            self.now,
            self.assumed_frame,
            self.model.problem.longest_step.as_units() as Key,
        )?;
        self.assume_of_frame()?;

        if self.kind == Move::Step && matches!(self.model.goal, Goal::TimePasses) {
            self.has_met_goal = self.is_at_most(BEFORE, self.now, -1, None)?;
        }
        self.take_turns(StateId::ROOT, self.frame)
    }

    /// Keeps the lengths of a wait that can be made of the steps which the claim allows.
    fn fit_frames(&mut self) -> Path {
        let frames @ Range { low, high, .. } = self.zone.difference(self.now, self.assumed_frame);
        self.log.frames = Some(frames);
        let level = self.model.precision.level(Detail::Frames);
        if high == 0 || high > HUGE || low == high && level > 1 {
            return Err(Impossible);
        }
        if level == 0 {
            return Ok(());
        }
        if low == high {
            self.log.guesses.push((Detail::Frames, None));
            self.log.ties.push(Tie::Beat { at: self.now, from: BEFORE, period: low });
            return self.bound(BEFORE, self.now, -low);
        }
        // From so many steps on, the totals leave no gaps.
        let steps = (high - 1) / (high - low);
        self.bound(BEFORE, self.now, -low.saturating_mul(steps).min(HUGE))
    }

    /// Ends a wait in which something would change.
    fn change(&self) -> Path {
        if self.kind == Move::Wait { Err(Impossible) } else { Ok(()) }
    }

    fn store(&mut self) -> (Control, Data) {
        let (model, machine) = (self.model, self.machine);
        let active = &mut self.active;
        active.sort();
        self.still.sort();
        self.memory.0.sort();
        let is_in_scope = |var: VarId| match &machine.vars[var] {
            Var { waits: Some(waits), .. } => active.iter().any(|it| waits.contains(it)),
            Var { state, .. } => *state == StateId::ROOT || active.contains(state),
        };
        self.clocks.0.retain(|it| match it.0 {
            Timed::Var(var) => is_in_scope(var),
            timed => model.owner(timed).is_none_or(|owner| active.contains(&owner)),
        });
        self.clocks.0.sort_by_key(|it| it.0);
        self.slots.0.retain(|it| !matches!(it.0, Slot::Var(var) if !is_in_scope(var)));
        self.slots.0.sort_by_key(|it| it.0);
        let mut stamps = vec![self.now];
        let clocks = self.clocks.0.iter().map(|&(timed, clock)| {
            let Clock::At(instant, frozen) = clock else { return (timed, Mode::Blind) };
            stamps.extend([instant].into_iter().chain(frozen));
            (timed, if frozen.is_some() { Mode::Frozen } else { Mode::Running })
        });
        let control = Control {
            is_over: self.is_over,
            active: self.active.clone(),
            still: self.still.clone(),
            memory: self.memory.0.clone(),
            clocks: clocks.collect(),
            slots: self.slots.0.iter().map(|it| it.0).collect(),
            deferred: self.deferred.iter().map(|it| (it.0, it.1)).collect(),
        };
        let fields = self.deferred.iter().flat_map(|it| it.2.iter().copied());
        self.log.values_after = self.slots.0.iter().map(|it| it.1).chain(fields).collect();
        let values = self.log.values_after.iter().map(|&it| self.range(it)).collect();
        let data =
            Data { values, counters: self.counters.clone(), zone: self.zone.project(&stamps) };
        self.log.stamps_after = stamps;
        (control, data)
    }

    fn is_active(&self, state: StateId) -> bool {
        self.active.contains(&state)
    }

    fn active_child(&self, state: StateId) -> Option<StateId> {
        self.active.iter().copied().find(|&it| self.machine.states[it].parent == Some(state))
    }

    fn is_done(&self, id: StateId) -> bool {
        let states = &self.machine.states;
        match states[id].kind {
            StateKind::Parallel => states[id].children.iter().all(|&region| self.is_done(region)),
            _ => self.active_child(id).is_some_and(|child| states[child].kind == StateKind::Final),
        }
    }

    /// Whether `state` is active, and was so before this step or event.
    fn is_undisturbed(&self, state: StateId) -> bool {
        self.is_active(state) && !self.entered.contains(&state)
    }

    /// Decides something that is not tracked.
    fn guess(&mut self, detail: Detail) -> bool {
        self.log.guesses.push((detail, None));
        self.decisions.take(2) == 1
    }
}

fn slot_type(machine: &Machine, slot: Slot) -> Type {
    match slot {
        Slot::Var(var) => machine.vars[var].ty,
        Slot::Kept(sensor) => machine.sensors[sensor].ty,
    }
}

/// The limits of the timestamps of a state.
pub fn limits_of(model: &Model<'_>, control: &Control) -> Vec<Limits> {
    let mut limits = vec![Limits::default()];
    for &(timed, mode) in &control.clocks {
        match mode {
            Mode::Blind => {}
            Mode::Running => limits.push(model.precision.limits(timed)),
            Mode::Frozen => limits.extend([model.precision.widest_limits(); 2]),
        }
    }
    limits
}
