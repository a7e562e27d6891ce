//! A machine in the form that is quickest to run: the IR's own rules and blocks, and beside them
//! what would be slow to look up or work out on each step.

mod build;
mod guard;

use fsm_dsl::source::Span;
use fsm_runtime::Time;

pub(super) use guard::{Guard, LimitId};

use super::Brain;
use super::tracing::Tracing;
use super::wake::WakePlan;
use fsm_dsl::ir::*;

#[derive(Debug)]
pub(super) struct Prepared {
    pub states: Table<StateId, State>,
    pub choices: Table<ChoiceId, Choice>,
    pub guards: Table<SiteId, Guard>,
    /// The `tick` blocks that can jump.
    pub ticks: Table<RuleId, Option<Rule>>,
    /// Initialisers.
    pub vars: Table<VarId, Expr>,
    /// Where a periodic sensor lies in `periods`, and among a brain's kept answers.
    pub kept_slots: Table<SensorId, Option<usize>>,
    pub periods: Vec<Expr>,
    /// What each [`LimitId`] stands for.
    pub limits: Vec<Expr>,
    /// The states that have a `suspend while`, outer ones first.
    pub suspendable: Box<[StateId]>,
    pub sizes: Sizes,
    pub wake: WakePlan,
    pub tracing: Option<Tracing>,
}

/// How much room a brain and the scratch need.
#[derive(Debug)]
pub(super) struct Sizes {
    pub tracks: usize,
    pub clocks: usize,
    pub timers: usize,
    pub memories: usize,
    pub draws: bool,
    pub locals: usize,
    pub arguments: usize,
    pub queue: usize,
    pub event_fields: usize,
    pub deferred: usize,
}

#[derive(Debug)]
pub(super) struct State {
    pub kind: StateKind,
    /// The machine is its own parent.
    pub parent: StateId,
    pub last: StateId,
    pub track: TrackId,
    /// What the track holds once this state has been left.
    pub outer: StateId,
    /// The states of the track down to this one that have something to do in a turn.
    pub turns: Box<[StateId]>,
    /// The states of the track down to this one that have a `suspend while`.
    pub suspenders: Box<[StateId]>,
    pub suspensions: Box<[Expr]>,
    pub name: Span,
    /// For a state that has any, its clocks and those of the states inside it.
    pub inner_clocks: Box<[ClockId]>,
    pub deferrals: Box<[Deferral]>,
    pub regions: Box<[StateId]>,
    pub initial: Option<Target>,
    /// What its `do` runs in place of an `initial`.
    pub start: Block,
    pub is_written_leaf: bool,
    pub ignores_head_start: bool,
    pub clock: Option<StateClock>,
    /// The slot that holds the child for `history`.
    pub memory: Option<usize>,
    pub vars: Box<[VarId]>,
    pub enter: Block,
    pub exit: Block,
    pub tick: Block,
    pub polled: Box<[PreparedRule]>,
    pub on_events: Box<[PreparedRule]>,
    pub on_done: Box<[PreparedRule]>,
}

#[derive(Debug)]
pub(super) struct PreparedRule {
    pub rule: Rule,
    pub guard: Guard,
    clock: Option<RuleClock>,
    pub parks_clock: bool,
    pub hands_on_overshoot: bool,
    pub reads_beats: bool,
}

impl Prepared {
    #[inline]
    pub fn is_active(&self, brain: &Brain, id: StateId) -> bool {
        let state = &self.states[id];
        (id..=state.last).contains(&brain.track(state.track))
    }

    pub fn is_done(&self, brain: &Brain, id: StateId) -> bool {
        let state = &self.states[id];
        if state.kind == StateKind::Parallel {
            return state.regions.iter().all(|&region| self.is_done(brain, region));
        }
        let innermost = &self.states[brain.track(state.track)];
        innermost.kind == StateKind::Final && innermost.parent == id
    }

    #[inline]
    pub fn elapsed(&self, brain: &Brain, state: StateId) -> Time {
        self.states[state].clock.map_or(Time::ZERO, |clock| brain.clock(clock.id).elapsed())
    }
}

impl PreparedRule {
    /// For a rule that has a time.
    #[inline]
    pub fn clock(&self) -> RuleClock {
        self.clock.expect("each rule with a time is given a clock")
    }
}
