//! A machine in the form that is quickest to run. Its ids are those of the model.

mod build;
mod guard;

use fsm_runtime::Time;
use fsm_runtime::support::ResolvedTarget;
pub(super) use guard::{Guard, LimitId};

use super::Brain;
use super::tracing::Tracing;
use super::wake::WakePlan;
use fsm_dsl::ir::{
    ActionId, ChoiceId, ClockId, EventId, Expr, LocalId, RuleClock, RuleId, SensorId, StateClock,
    StateId, StateKind, Table, TimerId, TrackId, VarId,
};

#[derive(Debug)]
pub(super) struct Prepared {
    pub states: Table<StateId, State>,
    pub choices: Table<ChoiceId, Choice>,
    /// Initialisers.
    pub vars: Table<VarId, Expr>,
    /// Where a periodic sensor lies in `periods`, and among a brain's kept answers.
    pub kept_slots: Table<SensorId, Option<usize>>,
    pub periods: Vec<Expr>,
    /// What each [`LimitId`] stands for.
    pub limits: Vec<Expr>,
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
    pub regions: Box<[StateId]>,
    pub initial: Option<Target>,
    pub clock: Option<StateClock>,
    /// The slot that holds the child for `history`.
    pub memory: Option<usize>,
    pub vars: Box<[VarId]>,
    pub enter: Block,
    pub exit: Block,
    pub tick: Block,
    pub polled: Box<[Polled]>,
    pub on_events: Box<[OnEvent]>,
    pub on_done: Box<[Rule]>,
}

#[derive(Debug)]
pub(super) struct Rule {
    pub id: RuleId,
    pub guard: Guard,
    pub stops_when_done: bool,
    pub effect: Effect,
}

/// A rule that is tried in its state's turn.
#[derive(Debug)]
pub(super) struct Polled {
    pub timing: Timing,
    pub rule: Rule,
}

#[derive(Debug)]
pub(super) enum Timing {
    When,
    Sustained { clock: ClockId, length: Box<Expr> },
    After { clock: RuleClock, delay: Box<Expr>, parks: bool, hands_on_overshoot: bool },
    Every { clock: ClockId, period: Box<Expr> },
}

#[derive(Debug)]
pub(super) struct OnEvent {
    pub event: EventId,
    pub bindings: Box<[Option<LocalId>]>,
    pub rule: Rule,
}

#[derive(Debug)]
pub(super) enum Effect {
    Jump(Jump),
    Block(Block),
}

#[derive(Debug)]
pub(super) struct Jump {
    pub target: Target,
    pub block: Block,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Target {
    State(ResolvedTarget),
    Choice(ChoiceId),
}

#[derive(Debug)]
pub(super) struct Choice {
    pub is_random: bool,
    pub branches: Box<[Branch]>,
}

#[derive(Debug)]
pub(super) struct Branch {
    pub site: u32,
    pub guard: Guard,
    pub weight: Option<Expr>,
    pub jump: Jump,
}

pub(super) type Block = Box<[Statement]>;

#[derive(Debug)]
pub(super) enum Statement {
    Call(ActionId, Box<[Expr]>),
    Assign(VarId, Expr),
    Let(LocalId, Expr),
    Raise(EventId, Box<[Expr]>),
    StartTimer(TimerId, Expr),
    StopTimer(TimerId),
    PauseTimer(TimerId),
    ResumeTimer(TimerId),
    If(Box<[Arm]>),
    Jump(Jump),
}

/// An `else` is an arm whose guard always holds, and which has no site.
#[derive(Debug)]
pub(super) struct Arm {
    pub site: Option<u32>,
    pub guard: Guard,
    pub block: Block,
}

impl State {
    pub fn is_leaf(&self) -> bool {
        matches!(self.kind, StateKind::Leaf | StateKind::Final)
    }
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

impl Polled {
    /// Whether the rule is passed over once an earlier one beside it holds.
    #[inline]
    pub fn yields_to_hold(&self) -> bool {
        matches!(self.timing, Timing::When | Timing::Sustained { .. })
            && matches!(self.rule.effect, Effect::Jump(_))
    }
}
